"""Runs the tests that reach a choice, with that choice made otherwise."""

from __future__ import annotations

import functools
import signal
from collections.abc import Sequence
from typing import Any

import pytest

from ..events import EventLog
from ..fork import in_fork
from ..job import Job
from ..mutants.forks import set_session_up
from .alter import Feature
from .find import Choice

# Counts and not times, so that every machine tries the same.
_MAX_CHOICES = 80
_MAX_RUNS = 640
_PROCESSOR_SECONDS = 5


def try_choices(
    job: Job, items: Sequence[pytest.Item], feature: Feature, reach: dict[str, list[int]]
) -> None:
    """`reach` gives the tests that run each line, by their places in the job's list."""
    log = EventLog(job.output, "choices")

    def reaching(choice: Choice) -> list[pytest.Item]:
        ids = {(job.only or [])[index] for line in choice.lines for index in reach.get(line, ())}
        return [item for item in items if item.nodeid in ids]

    @functools.cache
    def failing(tests: tuple[pytest.Item, ...]) -> Any:
        return in_fork(lambda: _failures(tests))

    def failing_without(choice: Choice, tests: Sequence[pytest.Item]) -> list[str]:
        feature.alter(choice)
        return _failures(tests)

    # What few tests reach is least likely to be in an example.
    choices = sorted(filter(reaching, feature.choices), key=lambda each: len(reaching(each)))[:_MAX_CHOICES]
    if not choices:
        return
    set_session_up(items[0])
    feature.find_functions()
    for choice in choices:
        tests = _spread(reaching(choice), _MAX_RUNS // len(choices))
        failed = in_fork(functools.partial(failing_without, choice, tests))
        # A test may fail only because another was left out, or because it runs in a fork.
        anyway = [] if failed == [] else failing(tests)
        if anyway is None:
            return
        checking = [test for test in failed or () if test not in anyway]
        if checking:
            about = {name: getattr(choice, name) for name in ("id", "kind", "value", "label", "lines")}
            log.emit("choice", tests=checking, **about, **choice.usage._asdict())


def _spread(items: Sequence[pytest.Item], most: int) -> tuple[pytest.Item, ...]:
    count = min(most, len(items))
    return tuple(items[index * len(items) // count] for index in range(count))


def _failures(items: Sequence[pytest.Item]) -> list[str]:
    failed: dict[str, None] = {}

    class Reports:
        def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
            if report.failed:
                failed[report.nodeid] = None

    session = items[0].session
    session.config.option.maxfail = 0
    session.config.pluginmanager.register(Reports())
    for item, following in zip(items, [*items[1:], session]):
        signal.setitimer(signal.ITIMER_PROF, _PROCESSOR_SECONDS)
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
    return list(failed)
