"""Runs the tests that reach a choice, with that choice made otherwise."""

from __future__ import annotations

import contextlib
import os
import signal
from collections.abc import Collection, Sequence
from typing import TypedDict, TypeVar

import pytest

from ..events import EventLog
from ..fork import in_fork
from ..job import Job
from ..mutants.forks import set_session_up
from .alter import Feature
from .find import Choice
from .rejections import complaint_in, rejects

Each = TypeVar("Each")
Tests = tuple[pytest.Item, ...]

# Counts and not times, so that every machine tries the same.
_MAX_CHOICES = 80
_MAX_OMISSIONS = 60
_MAX_RUNS = 640
_MAX_AT_ONCE = 30
_FEW_TESTS = 12
_RARE = 1 / 3
_PROCESSOR_SECONDS = 5


class _Unsteady(Exception):
    """The tests cannot be run in a fork, even unaltered."""


class Request(TypedDict):
    # The tests that run each line, by their places in the job's list.
    reach: dict[str, list[int]]
    # These are slow, so they only try many choices at once.
    waiting: list[str]
    test_files: list[str]


def try_choices(job: Job, items: Sequence[pytest.Item], feature: Feature, request: Request) -> None:
    trial = _Trial(job, items, feature, request)
    # What few tests reach is least likely to be in an example.
    reached = sorted(filter(trial.reaching, feature.choices), key=lambda each: len(trial.reaching(each)))
    if not reached:
        return
    # What its fixtures load, no fork has to.
    set_session_up(
        min(
            items,
            key=lambda item: (item.nodeid in request["waiting"], -len(getattr(item, "fixturenames", ()))),
        )
    )
    values = [each for each in reached if each.kind != "omission"][:_MAX_CHOICES]
    omissions = [each for each in reached if each.kind == "omission" and len(trial.quick(each)) > 1]
    most = _MAX_RUNS // max(len(values), 1)
    with contextlib.suppress(_Unsteady):
        unnoticed = [each for each in values if not trial.report(each, trial.quick(each), most)]
        trial.try_together(
            [*unnoticed, *filter(trial.passes_as_omission, _spread(omissions, _MAX_OMISSIONS))]
        )


class _Trial:
    def __init__(self, job: Job, items: Sequence[pytest.Item], feature: Feature, request: Request) -> None:
        self._log, self._feature, self._items = EventLog(job.output, "choices"), feature, items
        self._waiting = frozenset(request["waiting"])
        self._test_files = {os.path.join(job.workspace, file) for file in request["test_files"]}
        # An endless loop should end well before the watchdog, which would put the result in doubt.
        self._processor_seconds = min(_PROCESSOR_SECONDS, job.test_limit / 4)
        listed = job.only or []
        ids = {line: {listed[place] for place in places} for line, places in request["reach"].items()}
        self._reaching: dict[str, list[pytest.Item]] = {}
        for choice in feature.choices:
            own = {test for line in choice.lines for test in ids.get(line, ())}
            self._reaching[choice.id] = [item for item in items if item.nodeid in own]
        self._failing_anyway: dict[Tests, list[str] | None] = {}
        self._can_pass: set[str] = set()
        # With each choice altered. One that only ever hung is not here.
        self._passed: dict[str, set[pytest.Item]] = {}
        self._complaints: dict[str, dict[str, str]] = {}

    def reaching(self, choice: Choice) -> list[pytest.Item]:
        return self._reaching[choice.id]

    def quick(self, choice: Choice) -> list[pytest.Item]:
        return [item for item in self.reaching(choice) if item.nodeid not in self._waiting]

    def report(self, choice: Choice, tests: Sequence[pytest.Item], most: int) -> bool:
        """Tries some of the tests, and tells whether one checks the choice."""
        tried = _spread(tests, most)
        checking = self._checking([choice], tried)
        # A task can spare the few tests that check it, but only if it knows them all.
        if 0 < len(checking) <= _RARE * len(tried) and len(tests) <= len(tried) + _MAX_AT_ONCE:
            checking += self._checking([choice], tuple(each for each in tests if each not in tried))
        if checking:
            self._emit(choice, checking)
        return bool(checking)

    def passes_as_omission(self, choice: Choice) -> bool:
        """What every test needs is shown with its line. Only what some do without is worth a report."""
        tests = _spread(self.quick(choice), 2)
        failed = self._failures([choice], tests)
        if failed is not None and len(failed) == 1:
            failing = [each for each in tests if each.nodeid in failed]
            others = [each for each in self.quick(choice) if each not in tests]
            self.report(choice, [*failing, *others], _FEW_TESTS)
        return failed == []

    def try_together(self, choices: Sequence[Choice]) -> None:
        """One test in a hundred may check a choice on the main path. A run with all altered finds it."""
        self._bisect([each for each in choices if each.id in self._passed], self._items)

    def _bisect(self, choices: Sequence[Choice], suspects: Sequence[pytest.Item]) -> None:
        """Halves the choices for as long as some test fails with them."""
        untried = {each.id: set(self.reaching(each)) - self._passed[each.id] for each in choices}
        left = [each for each in choices if not untried[each.id].isdisjoint(suspects)]
        tests = tuple(item for item in suspects if any(item in each for each in untried.values()))
        starts = range(0, len(tests), _MAX_AT_ONCE)
        failed = [test for at in starts for test in self._checking(left, tests[at : at + _MAX_AT_ONCE])]
        if failed and len(left) == 1:
            self._emit(left[0], failed)
        elif failed:
            for half in (left[: len(left) // 2], left[len(left) // 2 :]):
                self._bisect(half, [item for item in tests if item.nodeid in failed])

    def _emit(self, choice: Choice, checking: list[str]) -> None:
        about = {name: getattr(choice, name) for name in ("id", "kind", "value", "label", "lines")}
        tried = len(checking) + len(self._passed[choice.id].intersection(self.reaching(choice)))
        complaints = (self._complaints[choice.id][test] for test in checking)
        about["is_rejected"] = all(rejects(each, choice.value) for each in complaints)
        self._log.emit("choice", tests=checking, tried=tried, **about, **choice.usage._asdict())

    def _checking(self, choices: Sequence[Choice], tests: Tests) -> list[str]:
        failed = self._failures(choices, tests)
        if failed is not None and self._can_pass.issuperset(failed):
            return failed
        # One that has not passed yet may need a test that was left out, or fail in any fork.
        if tests not in self._failing_anyway:
            self._failing_anyway[tests] = self._failures([], tests)
        anyway = self._failing_anyway[tests]
        if anyway is None:
            raise _Unsteady
        return [test for test in failed or () if test not in anyway]

    def _failures(self, choices: Sequence[Choice], tests: Tests) -> list[str] | None:
        """None if the run hangs or crashes."""

        def work() -> dict[str, str]:
            self._feature.alter(*choices)
            return _run(tests, self._processor_seconds, self._test_files)

        self._feature.find_functions()
        failed: dict[str, str] | None = in_fork(work) if tests else {}
        if failed is None:
            return None
        passed = {each for each in tests if each.nodeid not in failed}
        self._can_pass.update(each.nodeid for each in passed)
        for choice in choices:
            self._passed.setdefault(choice.id, set()).update(passed)
            self._complaints.setdefault(choice.id, {}).update(failed)
        return list(failed)


def _spread(items: Sequence[Each], most: int) -> tuple[Each, ...]:
    count = min(most, len(items))
    return tuple(items[index * len(items) // count] for index in range(count))


def _run(
    items: Sequence[pytest.Item], processor_seconds: float, test_files: Collection[str]
) -> dict[str, str]:
    """Gives those that fail, each with any complaint of other code."""
    failed: dict[str, str] = {}

    class Reports:
        def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
            if report.failed:
                failed.setdefault(report.nodeid, "")

        def pytest_exception_interact(self, node: pytest.Item, call: pytest.CallInfo[None]) -> None:
            if call.excinfo and node.nodeid in failed:
                failed[node.nodeid] = failed[node.nodeid] or complaint_in(call.excinfo, test_files)

    session = items[0].session
    session.config.option.maxfail = 0
    session.config.pluginmanager.register(Reports())
    for item, following in zip(items, [*items[1:], session]):
        signal.setitimer(signal.ITIMER_PROF, processor_seconds)
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
    return failed
