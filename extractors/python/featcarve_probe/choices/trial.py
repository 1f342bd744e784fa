"""Runs the tests that reach a choice, with that choice made otherwise."""

from __future__ import annotations

import contextlib
import signal
from collections.abc import Sequence
from typing import TypeVar

import pytest

from ..events import EventLog
from ..fork import in_fork
from ..job import Job
from ..mutants.forks import set_session_up
from .alter import Feature
from .find import Choice

Each = TypeVar("Each")
Tests = tuple[pytest.Item, ...]

# Counts and not times, so that every machine tries the same.
_MAX_CHOICES = 80
_MAX_OMISSIONS = 60
_MAX_RUNS = 640
_MAX_AT_ONCE = 30
_FEW_TESTS = 12
_PROCESSOR_SECONDS = 5


class _Unsteady(Exception):
    """The tests cannot be run in a fork, even unaltered."""


def try_choices(
    job: Job, items: Sequence[pytest.Item], feature: Feature, reach: dict[str, list[int]]
) -> None:
    """`reach` gives the tests that run each line, by their places in the job's list."""
    trial = _Trial(job, items, feature, reach)
    # What few tests reach is least likely to be in an example.
    reached = sorted(filter(trial.reaching, feature.choices), key=lambda each: len(trial.reaching(each)))
    if not reached:
        return
    set_session_up(items[0])
    feature.find_functions()
    values = [each for each in reached if each.kind != "omission"][:_MAX_CHOICES]
    omissions = [each for each in reached if each.kind == "omission" and len(trial.reaching(each)) > 1]
    most = _MAX_RUNS // max(len(values), 1)
    with contextlib.suppress(_Unsteady):
        unnoticed = [each for each in values if not trial.report(each, trial.reaching(each), most)]
        trial.try_together(
            [*unnoticed, *filter(trial.passes_as_omission, _spread(omissions, _MAX_OMISSIONS))]
        )


class _Trial:
    def __init__(
        self, job: Job, items: Sequence[pytest.Item], feature: Feature, reach: dict[str, list[int]]
    ) -> None:
        self._log, self._feature, self._items = EventLog(job.output, "choices"), feature, items
        # An endless loop should end well before the watchdog, which would put the result in doubt.
        self._processor_seconds = min(_PROCESSOR_SECONDS, job.test_limit / 4)
        listed = job.only or []
        ids = {line: {listed[place] for place in places} for line, places in reach.items()}
        self._reaching: dict[str, list[pytest.Item]] = {}
        for choice in feature.choices:
            own = {test for line in choice.lines for test in ids.get(line, ())}
            self._reaching[choice.id] = [item for item in items if item.nodeid in own]
        self._failing_anyway: dict[Tests, list[str] | None] = {}
        self._can_pass: set[str] = set()
        self._passed: dict[str, set[pytest.Item]] = {}

    def reaching(self, choice: Choice) -> list[pytest.Item]:
        return self._reaching[choice.id]

    def report(self, choice: Choice, tests: Sequence[pytest.Item], most: int) -> bool:
        """Tries some of the tests, and tells whether one checks the choice."""
        checking = self._checking([choice], _spread(tests, most))
        if checking:
            about = {name: getattr(choice, name) for name in ("id", "kind", "value", "label", "lines")}
            self._log.emit("choice", tests=checking, **about, **choice.usage._asdict())
        return bool(checking)

    def passes_as_omission(self, choice: Choice) -> bool:
        """What every test needs is shown with its line. Only what some do without is worth a report."""
        tests = _spread(self.reaching(choice), 2)
        failed = self._failures([choice], tests)
        if failed is not None and len(failed) == 1:
            failing = [each for each in tests if each.nodeid in failed]
            others = [each for each in self.reaching(choice) if each not in tests]
            self.report(choice, [*failing, *others], _FEW_TESTS)
        return failed == []

    def try_together(self, choices: Sequence[Choice]) -> None:
        """One test in a hundred may check a choice on the main path. A run with all altered finds it."""
        untried = {
            choice.id: [each for each in self.reaching(choice) if each not in self._passed[choice.id]]
            for choice in choices
            if choice.id in self._passed
        }
        left = [choice for choice in choices if untried.get(choice.id)]
        tests = tuple(item for item in self._items if any(item in each for each in untried.values()))
        starts = range(0, len(tests), _MAX_AT_ONCE)
        failed = {test for at in starts for test in self._checking(left, tests[at : at + _MAX_AT_ONCE])}
        for choice in left:
            self.report(choice, [each for each in untried[choice.id] if each.nodeid in failed], _MAX_AT_ONCE)

    def _checking(self, choices: Sequence[Choice], tests: Tests) -> list[str]:
        failed = self._failures(choices, tests) if tests else []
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

        def work() -> list[str]:
            self._feature.alter(*choices)
            return _run(tests, self._processor_seconds)

        failed: list[str] | None = in_fork(work)
        if failed is not None:
            self._can_pass.update(each.nodeid for each in tests if each.nodeid not in failed)
        if len(choices) == 1 and failed == []:
            self._passed.setdefault(choices[0].id, set()).update(tests)
        return failed


def _spread(items: Sequence[Each], most: int) -> tuple[Each, ...]:
    count = min(most, len(items))
    return tuple(items[index * len(items) // count] for index in range(count))


def _run(items: Sequence[pytest.Item], processor_seconds: float) -> list[str]:
    """Gives those that fail."""
    failed: dict[str, None] = {}

    class Reports:
        def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
            if report.failed:
                failed[report.nodeid] = None

    session = items[0].session
    session.config.option.maxfail = 0
    session.config.pluginmanager.register(Reports())
    for item, following in zip(items, [*items[1:], session]):
        signal.setitimer(signal.ITIMER_PROF, processor_seconds)
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
    return list(failed)
