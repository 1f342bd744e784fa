"""Runs one test process on a copy of the solution, through the probe that verified the task."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

from folders import write_folder
from signed_events import read_events
from spec import File, GradingSpec

_SERVER_START_SECONDS = 60
# The status of `services/control.py` when a server cannot start.
_SERVICE_FAILED = 97


class MachineFault(Exception):
    """Says nothing about the solution."""


class Ended(NamedTuple):
    # None if the whole run's time ran out.
    status: int | None
    events: list[dict[str, Any]]
    is_forged: bool
    has_hung: bool
    log: str


class GradingRun:
    def __init__(self, spec: GradingSpec, root: Path, user: int | None) -> None:
        self._spec, self._root, self._user = spec, root, user

    def run(self, files: dict[str, File], request: dict[str, Any]) -> Ended:
        spec, root = self._spec, self._root
        job = {**self._rooted(spec.job), **request}
        write_folder(Path(job["workspace"]), files)
        shutil.copytree(Path(__file__).with_name("probe"), root / "probe")
        (root / "probe/job.json").write_text(json.dumps(job), encoding="ascii")
        (root / "probe/pytest.ini").write_text(spec.ini, encoding="utf-8")
        (root / "home").mkdir()
        if spec.plan:
            shutil.copytree(Path(__file__).with_name("services"), root / "services")
            (root / "services/plan.json").write_text(json.dumps(spec.plan), encoding="ascii")
        if self._user is not None:
            subprocess.run(["chown", "-hR", f"{self._user}:{self._user}", root], check=True)

        status, log = self._prepare_and_run(Path(job["workspace"]))
        events, is_forged = read_events(Path(job["output"], "tests"), request["guard"]["key"])
        hang = Path(job["output"], "hang")
        return Ended(status, events, is_forged, hang.is_file() and hang.stat().st_size > 0, log)

    def _prepare_and_run(self, workspace: Path) -> tuple[int | None, str]:
        spec, folder = self._spec, self._root / "services"
        tests, cwd = self._rooted(spec.launch), workspace / spec.cwd
        if not spec.plan:
            return self._python(tests, cwd, spec.seconds)
        control = ["-ESB", folder / "control.py"]
        seconds = len(spec.plan["setup"]) * spec.plan["command_seconds"] + _SERVER_START_SECONDS
        status, log = self._python([*control, "prepare", folder, workspace], self._root, seconds)
        if status == _SERVICE_FAILED:
            raise MachineFault(log.strip().splitlines()[-1])
        if status != 0:
            return status, log
        serving = [*control, "run", folder, workspace, sys.executable, *tests]
        status, more = self._python(serving, cwd, spec.seconds)
        return status, log + more

    def _python(self, arguments: list[Any], cwd: Path, seconds: float) -> tuple[int | None, str]:
        env = {
            "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)]),
            **self._rooted(self._spec.env),
            **{name: os.environ[name] for name in self._spec.pass_env if name in os.environ},
        }
        # A file, not a pipe, which a process that the tests leave behind would hold open.
        with open(self._root / "log", "w+", encoding="utf-8", errors="replace") as log:
            process = subprocess.Popen(
                [sys.executable, *arguments],
                cwd=cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                user=self._user,
                group=self._user,
                extra_groups=None if self._user is None else [],
            )
            ending = ""
            try:
                process.wait(seconds)
            except subprocess.TimeoutExpired:
                ending = f"\nThe tests did not end in {seconds:.0f} seconds."
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            log.seek(0)
            return process.returncode, log.read(1_000_000) + ending

    def _rooted(self, value: object) -> Any:
        """The same data, with its paths under this run's root."""
        return json.loads(json.dumps(value).replace(self._spec.root, json.dumps(str(self._root))[1:-1]))
