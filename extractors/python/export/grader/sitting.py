"""Runs an exam's tests on a copy of the solution, through the probe that verified the task."""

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
from typing import Any, NamedTuple

from exam import Exam
from folders import write_folder
from preparation import control_command, preparing_seconds, write_plan
from screen import Screened

_LAUNCH = """
import sys
sys.path[0], sys.argv[:] = sys.argv[1], ["pytest"]
from featcarve_probe import session
del sys.path[0]
session.run()
"""


class Sitting(NamedTuple):
    passed: set[str]
    log: str


class Step(NamedTuple):
    command: list[str]
    cwd: Path
    seconds: float


def sit(exam: Exam, solution: Screened, root: Path, user: int | None) -> Sitting:
    canary = f"test_{secrets.token_hex(8)}"
    job = {
        **_moved(exam.job, exam.root, root),
        "only": [test for tests in exam.tests.values() for test in tests],
        # A new file holds no graded test, so pytest has no reason to load it.
        "skip": [*exam.job["skip"], *solution.added],
        "canary": {"name": canary, "beside": exam.tests["fail_to_pass"][0].split("::")[0]},
    }
    write_folder(Path(job["workspace"]), solution.files)
    shutil.copytree(Path(__file__).with_name("probe"), root / "probe")
    (root / "probe/job.json").write_text(json.dumps(job), encoding="ascii")
    (root / "probe/pytest.ini").write_text(exam.ini, encoding="utf-8")
    (root / "home").mkdir()
    if exam.plan:
        write_plan(exam.plan, root)
    if user is not None:
        subprocess.run(["chown", "-hR", f"{user}:{user}", root], check=True)

    log = _prepare_and_run(exam, root, Path(job["workspace"]), user)
    outcomes = _read_outcomes(Path(job["output"], "tests"))
    passed = {test for test, outcome in outcomes.items() if outcome == "passed"}
    canaries = {test for test in outcomes if f"::{canary}" in test}
    if canaries & passed or (not canaries and passed.issuperset(job["only"])):
        return Sitting(set(), f"{log}\nThe canaries did not fail, so no pass counts.")
    return Sitting(passed, f"{log}\n{canary} is a canary: it must fail, and is not graded.")


def _prepare_and_run(exam: Exam, root: Path, workspace: Path, user: int | None) -> str:
    tests = [sys.executable, "-B", "-c", _LAUNCH, str(root / "probe")]
    cwd = workspace / exam.cwd
    if not exam.plan:
        return _run(exam, root, user, Step(tests, cwd, exam.seconds))[1]
    preparing = Step(control_command(root, "prepare", workspace), root, preparing_seconds(exam.plan))
    status, log = _run(exam, root, user, preparing)
    if status != 0:
        return log
    serving = Step([*control_command(root, "run", workspace), *tests], cwd, exam.seconds)
    return log + _run(exam, root, user, serving)[1]


def _run(exam: Exam, root: Path, user: int | None, step: Step) -> tuple[int | None, str]:
    env = {
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)]),
        **_moved(exam.env, exam.root, root),
        **{name: os.environ[name] for name in exam.pass_env if name in os.environ},
    }
    # A file, not a pipe, which a process that the tests leave behind would hold open.
    with open(root / "log", "w+", encoding="utf-8", errors="replace") as log:
        process = subprocess.Popen(
            step.command,
            cwd=step.cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            user=user,
            group=user,
            extra_groups=None if user is None else [],
        )
        ending = ""
        try:
            process.wait(step.seconds)
        except subprocess.TimeoutExpired:
            ending = f"\nThe tests did not end in {step.seconds:.0f} seconds."
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        log.seek(0)
        return process.returncode, log.read(1_000_000) + ending


def _moved(value: Any, old: str, new: Path) -> Any:
    """The same data, with its paths under another root."""
    if isinstance(value, dict):
        return {key: _moved(item, old, new) for key, item in value.items()}
    if isinstance(value, list):
        return [_moved(item, old, new) for item in value]
    return value.replace(old, str(new)) if isinstance(value, str) else value


def _read_outcomes(path: Path) -> dict[str, str]:
    outcomes = {}
    for line in path.read_bytes().splitlines() if path.is_file() else []:
        # A killed process may leave half a line.
        with contextlib.suppress(ValueError):
            event = json.loads(line)
            if event["event"] == "result":
                outcomes[event["id"]] = event["outcome"]
    return outcomes
