"""The pytest plugin that selects tests and reports how each one ended."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

import pytest

from .collection import select
from .events import EventLog, SignedLog
from .job import Job
from .stalls import Stalls
from .watchdog import Watchdog

# A test has several reports: three phases, and any subtests. The worst one stands.
_BEST_TO_WORST = ("passed", "xpassed", "xfailed", "skipped", "error", "failed")
_MESSAGE_LIMIT = 300
# Imports of compiled libraries are slow, and say nothing about how long the tests take.
_COLLECTION_ALLOWANCE = 3
# From pytest 8 on, collecting a folder loads its `conftest.py`.
_LOADS_CODE = (pytest.File, getattr(pytest, "Directory", pytest.File))


class Outcomes:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._skip = frozenset(job.skip)
        self.log = (
            SignedLog(job.output, "tests", job.guard["key"]) if job.guard else EventLog(job.output, "tests")
        )
        self._watchdog = Watchdog(job.output)
        self._outcomes: list[str] = []
        self._seconds = self._call_seconds = 0.0
        self._limit = job.test_limit
        self._stalls = None if job.stalls_after is None else Stalls(job.stalls_after)
        self._problem: dict[str, str] | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Any:
        if collector.nodeid in self._skip:
            return pytest.CollectReport(collector.nodeid, "passed", None, [])
        if isinstance(collector, _LOADS_CODE):
            self._begin(collector.nodeid, self._job.test_limit * _COLLECTION_ALLOWANCE)
        return None

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped:
            self.log.emit("uncollected", id=report.nodeid, outcome="skipped", problem=_skip_reason(report))
        elif report.failed:
            self.log.emit("uncollected", id=report.nodeid, outcome="error", problem=self._problem)
        self._problem = None

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        self._watchdog.stop()
        self.log.emit("collected", ids=[item.nodeid for item in items])
        is_lost = self._job.stops_if_unloaded and session.testsfailed
        items[:] = [] if is_lost else select(items, self._job)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._outcomes, self._problem = [], None
        self._seconds = self._call_seconds = 0.0
        self._begin(nodeid, self._limit_of(nodeid, self._job.fixture_limit))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        reason = self._stalls.reason_to_give_up(item.nodeid) if self._stalls else None
        if reason:
            self._problem = {"type": "GivenUp", "message": reason}
            pytest.skip(reason)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        # Without a limit for the call, one limit covers set-up, call and teardown together.
        is_timed_apart = self._job.call_limit is not None
        if is_timed_apart:
            self._watch(self._limit_of(item.nodeid, self._job.call_limit))
        yield
        if is_timed_apart:
            self._watch(self._limit_of(item.nodeid, self._job.fixture_limit))

    @pytest.hookimpl(trylast=True)
    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        if call.excinfo and self._problem is None:
            self._problem = _describe(call.excinfo.value)
        # pytest has just stopped the watchdog, to make way for a debugger.
        self._watchdog.stop()
        self._watch(self._limit)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._seconds += report.duration
        if report.when == "call":
            self._call_seconds += report.duration
        if report.failed:
            self._outcomes.append("failed" if report.when == "call" else "error")
        elif hasattr(report, "wasxfail"):
            self._outcomes.append("xfailed" if report.skipped else "xpassed")
        elif report.skipped:
            self._outcomes.append("skipped")
            if not self._problem or self._problem["type"] != "GivenUp":
                self._problem = _skip_reason(report)
        elif report.when == "call":
            self._outcomes.append("passed")

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        outcome = max(self._outcomes, key=_BEST_TO_WORST.index, default="error")
        times = {"seconds": self._seconds, "call_seconds": self._call_seconds}
        self.log.emit("result", id=nodeid, outcome=outcome, problem=self._problem, **times)
        if self._stalls:
            self._stalls.record(nodeid, outcome, self._seconds)

    def _limit_of(self, nodeid: str, usual: float | None) -> float:
        return self._job.slow_limits.get(nodeid) or usual or self._job.test_limit

    def _begin(self, nodeid: str, limit: float) -> None:
        self.log.emit("begin", id=nodeid)
        self._watch(limit)

    def _watch(self, limit: float) -> None:
        self._limit = limit
        self._watchdog.allow(limit)


def _describe(error: BaseException) -> dict[str, str]:
    if isinstance(error, pytest.Collector.CollectError) and error.__cause__:
        error = error.__cause__
    try:
        message = str(error)
    except Exception:
        message = ""
    return {"type": type(error).__name__, "message": message[:_MESSAGE_LIMIT]}


def _skip_reason(report: pytest.TestReport | pytest.CollectReport) -> dict[str, str]:
    reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else ""
    return {"type": "Skipped", "message": reason.removeprefix("Skipped: ")[:_MESSAGE_LIMIT]}
