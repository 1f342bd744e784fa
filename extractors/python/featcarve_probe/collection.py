"""The pytest plugins that make collection cheap, which is most of a short run."""

from __future__ import annotations

import gc
import inspect
from collections.abc import Iterable
from typing import Any

import pytest

from .job import Job


def select(items: list[pytest.Item], job: Job) -> list[pytest.Item]:
    """The tests that are to run."""
    most = job.list_above
    if most and (
        len(items) > most["cases"] or len({function_of(item.nodeid) for item in items}) > most["functions"]
    ):
        return []
    skip = frozenset(job.skip)
    kept = [item for item in items if item.nodeid not in skip]
    if job.only is None:
        return kept
    only = frozenset(job.only)
    return [item for item in kept if item.nodeid in only or (job.trace and function_of(item.nodeid) in only)]


def function_of(test: str) -> str:
    file, separator, name = test.partition("::")
    return file + separator + name.partition("[")[0]


class OnlyListed:
    """Keeps pytest from expanding the functions that will not run, which may have thousands of cases."""

    def __init__(self, tests: Iterable[str]) -> None:
        self._wanted: dict[str, set[tuple[str, ...]]] = {}
        self._is_plain: dict[str, bool] = {}
        for test in tests:
            file, _, rest = test.partition("::")
            self._wanted.setdefault(file, set()).add(tuple(rest.partition("[")[0].split("::")))

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: Any, name: str, obj: object) -> list[pytest.Item] | None:
        if not inspect.isfunction(obj):
            return None
        file = collector.nodeid.partition("::")[0]
        wanted = self._wanted.get(file, set())
        if file not in self._is_plain:
            # A plugin may name tests as it likes, and then no function can be ruled out.
            self._is_plain[file] = all(_leads_somewhere(collector.module, path) for path in wanted)
        path = (*collector.nodeid.split("::")[1:], name)
        return [] if self._is_plain[file] and path not in wanted else None


class FewerGcPasses:
    """Nearly all objects that imports and collection make stay alive, so there is little to free."""

    def __init__(self, usual: tuple[int, ...]) -> None:
        self._usual = usual
        self._relaxed = gc.get_threshold()

    @pytest.hookimpl(trylast=True)
    def pytest_collection_finish(self) -> None:
        # Now, so that no test is blamed for what an import left open.
        gc.collect(0)
        if gc.get_threshold() == self._relaxed:
            gc.set_threshold(*self._usual)

    def pytest_sessionfinish(self) -> None:
        # pytest ends with full collections, which can change no result.
        gc.freeze()


def _leads_somewhere(module: object, path: Iterable[str]) -> bool:
    found = module
    for name in path:
        found = inspect.getattr_static(found, name, None)
    return found is not None
