"""Runs the graded tests, and a new process after a hang or a crash, as `shared/runner/runner.ts` does."""

from __future__ import annotations

import hashlib
import secrets
import shutil
import signal
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grading_run import Ended, GradingRun
from screen import Edits, apply_edits
from spec import File, GradingSpec

_MAX_RESTARTS = 12
_KILLED = (-signal.SIGKILL, -signal.SIGTERM, 128 + signal.SIGKILL, 128 + signal.SIGTERM)


@dataclass
class SuiteRun:
    # Also `crashed` and `hung`, for a test or a file that never ended.
    outcomes: dict[str, str] = field(default_factory=dict)
    # Without those that are waived.
    notices: list[dict[str, Any]] = field(default_factory=list)
    is_forged: bool = False
    was_killed: bool = False
    has_timed_out: bool = False
    log: str = ""

    def subjects(self, kind: str) -> list[str]:
        return [notice["subject"] for notice in self.notices if notice["kind"] == kind]


def run_suite(spec: GradingSpec, before: dict[str, File], edits: Edits, user: int | None) -> SuiteRun:
    files = apply_edits(before, edits)
    graded = [test for tests in spec.tests.values() for test in tests]
    guard = _describe_guard(spec, before, edits)
    canary = {"name": f"test_{secrets.token_hex(8)}", "beside": graded[0].partition("::")[0]}
    # A new file holds no graded test, so pytest has no reason to load it.
    skip = [*spec.job["skip"], *sorted(edits.keys() - {*before, *spec.reference})]
    run = SuiteRun()
    for _ in range(_MAX_RESTARTS + 1):
        request = {"only": graded, "skip": [*skip, *run.outcomes], "canary": canary, "guard": guard}
        if not _record(run, _run_process(spec, files, request, user), guard["allowed"]):
            break
    return run


def _describe_guard(spec: GradingSpec, before: dict[str, File], edits: Edits) -> dict[str, Any]:
    def is_reference(path: str, file: File | None) -> bool:
        return bool(file and hashlib.sha256(file.content).hexdigest() == spec.reference_sha256.get(path))

    is_gold = edits.keys() == set(spec.reference) and all(
        not file or is_reference(path, file) for path, file in edits.items()
    )
    rewritten = [path for path in edits.keys() & before.keys() if path.endswith(".py")]
    return {
        "key": secrets.token_hex(32),
        "changed": sorted(edits),
        "protected": sorted({*spec.protected} - {*spec.generated}),
        "originals": {path: before[path].content.decode(errors="replace") for path in rewritten},
        # Whatever the guesses missed, the reference solution itself is never stopped.
        "allowed": spec.waivers["reference" if is_gold else "others"],
    }


def _run_process(
    spec: GradingSpec, files: dict[str, File], request: dict[str, Any], user: int | None
) -> Ended:
    """Each has a folder of its own, so that none loads what the one before it left."""
    root = Path(tempfile.mkdtemp(prefix="featcarve-")).resolve()
    try:
        return GradingRun(spec, root, user).run(files, request)
    finally:
        shutil.rmtree(root, ignore_errors=True)


def _record(run: SuiteRun, ended: Ended, allowed: list[str]) -> bool:
    """Says whether tests are left for another process."""
    unfinished = None
    for event in ended.events:
        if event["event"] == "notice":
            run.notices += [] if event["kind"] in allowed else [event]
            continue
        unfinished = event["id"] if event["event"] == "begin" else None
        # A second report on a test never turns a failure into a pass.
        if event["event"] == "result" and (event["outcome"] != "passed" or event["id"] not in run.outcomes):
            run.outcomes[event["id"]] = event["outcome"]
    run.log += ended.log
    run.is_forged |= ended.is_forged
    run.was_killed |= ended.status in _KILLED
    run.has_timed_out |= ended.status is None or ended.has_hung
    if unfinished is None or ended.status is None:
        return False
    run.outcomes[unfinished] = "hung" if ended.has_hung else "crashed"
    return True
