"""Runs the commands that prepare a workspace, and notes what they wrote."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from service_plan import Plan, SetupError

# How much of a failed command's output is shown. A skipped step must leave room for the tests' output.
_PASSED_OVER_BYTES = 8000
_FATAL_BYTES = 1_000_000


def run_setup(plan: Plan, workspace: Path) -> None:
    before = dict(_stamps(workspace))
    try:
        for command in plan.setup:
            _run(command, plan, workspace)
    finally:
        after = dict(_stamps(workspace))
        written = {
            # Only the outermost paths, so that later files in a folder that set-up made are ignored too.
            "made": [
                path for path in after if path not in before and (os.path.dirname(path) or ".") in before
            ],
            "changed": [path for path, stamp in before.items() if after.get(path) != stamp],
        }
        written["digests"] = [_digest(workspace / path) for path in written["changed"]]
        (plan.folder / "out").mkdir(exist_ok=True)
        (plan.folder / "out/written.json").write_text(json.dumps(written))


def _run(command: str, plan: Plan, workspace: Path) -> None:
    # A file, not a pipe, which a process that the command leaves behind would hold open.
    with tempfile.TemporaryFile(dir=plan.folder) as log:
        process = subprocess.Popen(
            ["/bin/sh", "-ec", 'cd "$1"; exec /bin/sh -ec "$2"', "sh", workspace / plan.cwd, command],
            # Bytecode of this moment would hide a later change of the same size in the same second.
            env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            preexec_fn=os.setpgrp,
        )
        try:
            status = process.wait(plan.command_seconds)
            ending = f"exited with status {status}" if status else None
        except subprocess.TimeoutExpired:
            ending = f"did not end in {plan.command_seconds:.0f} seconds"
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        if ending is None:
            return
        shown = _FATAL_BYTES if plan.strict else _PASSED_OVER_BYTES
        log.seek(max(0, log.seek(0, os.SEEK_END) - shown))
        lines = log.read().decode(errors="replace").strip().splitlines()

    for line in lines:
        print("setup |", line, file=sys.stderr)
    failure = f"{json.dumps(command, ensure_ascii=False)} {ending}{_cause(lines)}"
    if plan.strict:
        raise SetupError(f"the set-up command {failure}")
    print(f"Passed over the set-up command {failure}", file=sys.stderr)


def _cause(lines: list[str]) -> str:
    """Hints and links often follow the line that names the error."""
    errors = [line for line in lines if "error:" in line.lower() or "Error)" in line]
    return f": {(errors or lines)[-1].strip()[:500]}" if lines else ""


def _digest(path: Path) -> str:
    if path.is_symlink():
        return hashlib.sha256(os.fsencode(os.readlink(path))).hexdigest()
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""


def _stamps(workspace: Path) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Each path, with what changes when a file is written."""
    for folder, folders, files in os.walk(workspace):
        folders[:] = sorted(name for name in folders if name != ".git")
        yield os.path.relpath(folder, workspace), ()
        links = [name for name in folders if os.path.islink(os.path.join(folder, name))]
        for name in sorted(files + links):
            path = os.path.join(folder, name)
            info = os.lstat(path)
            yield (
                os.path.relpath(path, workspace),
                (info.st_ino, info.st_size, info.st_mtime_ns, info.st_mode),
            )
