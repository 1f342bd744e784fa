"""Runs the graded tests on a copy of the solution, through the probe that verified the task."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

from folders import write_folder
from screen import Screened
from spec import GradingSpec

_SERVER_START_SECONDS = 60


class GradingRun:
    def __init__(self, spec: GradingSpec, root: Path, user: int | None) -> None:
        self._spec, self._root, self._user = spec, root, user

    def grade(self, solution: Screened) -> tuple[set[str], str]:
        """Gives the tests that passed, and the log."""
        spec, root = self._spec, self._root
        canary = f"test_{secrets.token_hex(8)}"
        job = {
            **self._rooted(spec.job),
            "only": [test for tests in spec.tests.values() for test in tests],
            # A new file holds no graded test, so pytest has no reason to load it.
            "skip": [*spec.job["skip"], *solution.added],
            "canary": {"name": canary, "beside": spec.tests["fail_to_pass"][0].split("::")[0]},
        }
        write_folder(Path(job["workspace"]), solution.files)
        shutil.copytree(Path(__file__).with_name("probe"), root / "probe")
        (root / "probe/job.json").write_text(json.dumps(job), encoding="ascii")
        (root / "probe/pytest.ini").write_text(spec.ini, encoding="utf-8")
        (root / "home").mkdir()
        if spec.plan:
            shutil.copytree(Path(__file__).with_name("services"), root / "services")
            (root / "services/plan.json").write_text(json.dumps(spec.plan), encoding="ascii")
        if self._user is not None:
            subprocess.run(["chown", "-hR", f"{self._user}:{self._user}", root], check=True)

        log = self._prepare_and_run(Path(job["workspace"]))
        outcomes = _read_outcomes(Path(job["output"], "tests"))
        passed = {test for test, outcome in outcomes.items() if outcome == "passed"}
        canaries = {test for test in outcomes if f"::{canary}" in test}
        if canaries & passed or (not canaries and passed.issuperset(job["only"])):
            return set(), f"{log}\nThe canaries did not fail, so no pass counts."
        return passed, f"{log}\n{canary} is a canary: it must fail, and is not graded."

    def _prepare_and_run(self, workspace: Path) -> str:
        spec, folder = self._spec, self._root / "services"
        tests, cwd = self._rooted(spec.launch), workspace / spec.cwd
        if not spec.plan:
            return self._python(tests, cwd, spec.seconds)[1]
        control = ["-ESB", folder / "control.py"]
        seconds = len(spec.plan["setup"]) * spec.plan["command_seconds"] + _SERVER_START_SECONDS
        status, log = self._python([*control, "prepare", folder, workspace], self._root, seconds)
        if status != 0:
            return log
        serving = [*control, "run", folder, workspace, sys.executable, *tests]
        return log + self._python(serving, cwd, spec.seconds)[1]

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


def _read_outcomes(path: Path) -> dict[str, str]:
    outcomes = {}
    for line in path.read_bytes().splitlines() if path.is_file() else []:
        # A killed process may leave half a line.
        with contextlib.suppress(ValueError):
            event = json.loads(line)
            if event["event"] == "result":
                outcomes[event["id"]] = event["outcome"]
    return outcomes
