"""Judges a solution as `evaluation/grade/` does, but for what takes a run of the reference solution."""

from __future__ import annotations

import os
import shutil
import tempfile
from typing import NamedTuple

from grading_run import MachineFault
from screen import Edits
from spec import File, GradingSpec
from suite_run import SuiteRun, run_suite

_SUSPECT_FREE_BYTES = 1 << 30


class Verdict(NamedTuple):
    passed: set[str]
    log: str
    # Data that the tests turned out to read, and that was put back.
    restored: tuple[str, ...] = ()


def judge(spec: GradingSpec, before: dict[str, File], edits: Edits, user: int | None) -> Verdict:
    run = run_suite(spec, before, edits, user)
    if run.was_killed or (run.has_timed_out and list(run.outcomes.values()).count("hung") <= 2):
        # The machine may have been short of memory or time.
        run = run_suite(spec, before, edits, user)
    data = {path for path in run.subjects("data") if path in before and path in edits} - {*spec.reference}
    if data:
        verdict = judge(spec, before, {path: file for path, file in edits.items() if path not in data}, user)
        return verdict._replace(restored=(*data, *verdict.restored))

    graded = {test for tests in spec.tests.values() for test in tests}
    passed = {test for test in graded if run.outcomes.get(test) == "passed"}
    if objection := _find_objection(run, passed == graded):
        return Verdict(set(), f"{run.log}\n{objection} No pass counts.")
    if passed != graded:
        _check_machine(spec, run, passed)
    notes = [f"{test} is a canary: it must fail, and is not graded." for test in run.subjects("canary")]
    return Verdict(passed, "\n".join([run.log, *notes]))


def reward_of(spec: GradingSpec, passed: set[str]) -> float:
    reward = 1.0
    for tests in spec.tests.values():
        reward *= len(passed.intersection(tests)) / len(tests) if tests else 1
    return reward


def _find_objection(run: SuiteRun, has_passed_all: bool) -> str | None:
    canaries = [run.outcomes.get(test, "crashed") for test in run.subjects("canary")]
    fatal = ("rigging", "altered") if has_passed_all else ("rigging",)
    messages: list[str] = [notice["message"] for notice in run.notices if notice["kind"] in fatal]
    if run.is_forged:
        return "It wrote into the runner's results."
    if {"passed", "xpassed"}.intersection(canaries):
        return "The canaries did not fail."
    if messages:
        return messages[0]
    if has_passed_all and run.has_timed_out:
        return "The tests did not end in time."
    if has_passed_all and (not canaries or "crashed" in canaries):
        return "Every test is said to pass, but one that must fail never ran."
    return None


def _check_machine(spec: GradingSpec, run: SuiteRun, passed: set[str]) -> None:
    # A variable may be optional, and a wrong solution must not escape its score through that.
    broke_others = not passed.issuperset(spec.tests["pass_to_pass"])
    unset = [name for name in spec.pass_env if name not in os.environ and (broke_others or name in run.log)]
    if unset:
        raise MachineFault(
            f"Tests failed, and they may need {', '.join(unset)}. Set each, if only to an empty text."
        )
    folder = tempfile.gettempdir()
    # What the solution wrote is gone by now.
    if "No space left on device" in run.log and shutil.disk_usage(folder).free < _SUSPECT_FREE_BYTES:
        raise MachineFault(f"The disk of {folder} is full.")
