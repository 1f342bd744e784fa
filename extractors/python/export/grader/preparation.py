"""Servers and set-up: the grader's own, and those of the agent that worked in this container."""

from __future__ import annotations

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path, PurePosixPath
from typing import Any

from exam import Exam, File

_CONTROL = Path(__file__).with_name("services")
# Where `featcarve-services` keeps its state.
_AGENTS = Path(__file__).with_name("state")
_START_SECONDS = 60


def write_plan(plan: dict[str, Any], root: Path) -> None:
    shutil.copytree(_CONTROL, root / "services")
    (root / "services/plan.json").write_text(json.dumps(plan), encoding="ascii")


def control_command(root: Path, action: str, workspace: Path) -> list[str]:
    folder = root / "services"
    return [sys.executable, "-ESB", str(folder / "control.py"), action, str(folder), str(workspace)]


def preparing_seconds(plan: dict[str, Any]) -> float:
    return len(plan["setup"]) * float(plan["command_seconds"]) + _START_SECONDS


def end_own_servers() -> None:
    """Those that the agent left running, which hold the ports and its data."""
    if (_AGENTS / "started").exists():
        subprocess.run([sys.executable, "-ESB", _CONTROL / "control.py", "stop", _AGENTS], check=False)


def without_setup_files(exam: Exam, original: dict[str, File], solution: dict[str, File]) -> dict[str, File]:
    """Set-up runs again, and must find the workspace as it did the first time."""
    try:
        written = json.loads((_AGENTS / "out/written.json").read_bytes())
    except (OSError, ValueError):
        return solution
    made = set(map(PurePosixPath, written["made"]))
    files = {
        path: file
        for path, file in solution.items()
        if path in exam.reference or made.isdisjoint([PurePosixPath(path), *PurePosixPath(path).parents])
    }
    for path, digest in zip(written["changed"], written["digests"]):
        now = hashlib.sha256(files[path].content).hexdigest() if path in files else ""
        if now == digest and path in original:
            files[path] = original[path]
    return files
