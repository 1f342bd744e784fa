"""Undoes what `featcarve-services start` did for the agent that worked in this container."""

from __future__ import annotations

import hashlib
import json
import subprocess
import sys
from pathlib import Path, PurePosixPath

from spec import File, GradingSpec

# Where `featcarve-services` keeps its state.
_STATE = Path(__file__).with_name("state")


def stop_agent_servers() -> None:
    """They hold the ports, and data that the agent may have changed."""
    if (_STATE / "started").exists():
        control = Path(__file__).with_name("services") / "control.py"
        subprocess.run([sys.executable, "-ESB", control, "stop", _STATE], check=False)


def without_setup_files(
    spec: GradingSpec, original: dict[str, File], solution: dict[str, File]
) -> dict[str, File]:
    """Set-up runs again, and must find the workspace as it did the first time."""
    try:
        written = json.loads((_STATE / "out/written.json").read_bytes())
    except (OSError, ValueError):
        return solution
    made = set(map(PurePosixPath, written["made"]))
    files = {
        path: file
        for path, file in solution.items()
        if path in spec.reference or made.isdisjoint([PurePosixPath(path), *PurePosixPath(path).parents])
    }
    for path, digest in zip(written["changed"], written["digests"]):
        now = hashlib.sha256(files[path].content).hexdigest() if path in files else ""
        if now == digest and path in original:
            files[path] = original[path]
    return files
