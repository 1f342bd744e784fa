"""Decides whether the tests catch each mutant, in the cheapest way that is sound for it."""

from __future__ import annotations

import functools
import gc
import json
import os
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import pytest

from ..events import EventLog
from ..job import Job
from ..services import reset_services
from .forks import collect, hangs, run_to_first_failure
from .plan import Mutant, Plan, compiles, on_disk
from .swap import Swap, Swapper


class ForkResult(NamedTuple):
    status: str
    # How many tests began.
    begun: int


class Judge:
    def __init__(self, job: Job, plan: Plan) -> None:
        self._job, self._plan = job, plan
        self._tests = job.only or []
        self._log = EventLog(job.output, "verdicts")
        self._verdicts = os.path.join(job.output, "verdicts")
        self._outcomes = os.path.join(job.output, "tests")

    def judge_all(self) -> None:
        # Otherwise a collection in a fork would touch, and so copy, all of its parent's memory.
        gc.freeze()
        hangs(self._judge_swappable)
        judged = {event["index"] for event in _read_events(self._verdicts)}
        for mutant in self._plan.mutants:
            if mutant.number not in judged:
                self._record(mutant, self._judge_reimported)

    def _judge_swappable(self) -> None:
        swapper = Swapper(str(edit.path) for mutant in self._plan.mutants for edit in mutant.edits)

        def with_tests(items: list[pytest.Item]) -> None:
            swapper.finish_loading()
            gc.freeze()
            if len(items) >= len(self._tests):
                for mutant in self._plan.mutants:
                    self._record(mutant, lambda each: self._judge_swapped(each, swapper.plan(each), items))

        collect(self._job, with_tests)

    def _judge_swapped(self, mutant: Mutant, swap: Swap | None, items: list[pytest.Item]) -> str | None:
        if swap is None:
            return None
        chosen = _with_fixture_users(items, frozenset(mutant.reaching))
        if not chosen:
            return "passed"

        def run_swapped() -> None:
            swap.apply()
            self._run(chosen)

        # Child interpreters read the file.
        with on_disk(mutant):
            status, begun = self._try(run_swapped, [item.nodeid for item in chosen])
        if status == "passed":
            return status
        # A test may fail only because another was left out, or because it runs in a fork.
        again = chosen[: max(begun, 1)]
        control = self._try(lambda: self._run(again), [item.nodeid for item in again])
        return status if control.status == "passed" else None

    def _judge_reimported(self, mutant: Mutant) -> str:
        if not compiles(mutant):
            return "invalid"
        if not mutant.reaching:
            return "passed"
        with on_disk(mutant):
            status = self._import_and_run()
        return status if status == "passed" or self._passes_unchanged else "unknown"

    @functools.cached_property
    def _passes_unchanged(self) -> bool:
        return self._import_and_run() == "passed"

    def _import_and_run(self) -> str:
        """With every test, because all of them see what an import did."""

        def with_tests(items: list[pytest.Item]) -> None:
            if len(items) >= len(self._tests):
                self._run(items)

        return self._try(lambda: collect(self._job, with_tests), self._tests).status

    def _run(self, items: list[pytest.Item]) -> None:
        run_to_first_failure(items, self._plan.processor_limit)

    def _try(self, work: Callable[[], None], tests: list[str]) -> ForkResult:
        open(self._outcomes, "w").close()
        reset_services()
        has_hung = hangs(work)
        events = _read_events(self._outcomes)
        passed = {event["id"] for event in events if event.get("outcome") == "passed"}
        status = "passed" if passed.issuperset(tests) else "hung" if has_hung else "failed"
        return ForkResult(status, sum(event["event"] == "begin" for event in events))

    def _record(self, mutant: Mutant, judge: Callable[[Mutant], str | None]) -> None:
        started = time.perf_counter()
        status = judge(mutant)
        if status:
            seconds = time.perf_counter() - started
            self._log.emit("verdict", index=mutant.number, status=status, seconds=seconds)


def _with_fixture_users(items: list[pytest.Item], reaching: frozenset[str]) -> list[pytest.Item]:
    """Only the first user of a shared fixture is seen to run its code, but any user may check it."""
    shared = {fixture for item in items if item.nodeid in reaching for fixture in _shared_fixtures(item)}
    return [
        item for item in items if item.nodeid in reaching or not shared.isdisjoint(_shared_fixtures(item))
    ]


def _shared_fixtures(item: pytest.Item) -> list[object]:
    by_name = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
    return [
        fixture
        for name, fixtures in by_name.items()
        for fixture in fixtures
        if fixture.scope != "function" and name != "tmp_path_factory"
    ]


def _read_events(path: str) -> list[dict[str, Any]]:
    with open(path, encoding="ascii") as file:
        return [json.loads(line) for line in file if line.endswith("\n")]
