"""The pytest plugin that tells the recorder which test or shared fixture is running."""

from __future__ import annotations

import itertools
from collections.abc import Generator
from typing import Any

import pytest

from . import children
from .job import Job
from .recorder import Recorder


class Tracing:
    def __init__(self, job: Job) -> None:
        self._recorder = Recorder(job.workspace, job.output, is_child=False)
        self._numbers = itertools.count()
        self._live_fixtures: dict[Any, str] = {}
        self._interrupted: dict[Any, str] = {}
        children.follow(self._recorder)
        self._switch("session")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._switch(f"test:{nodeid}")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> None:
        # Unlike `fixturenames`, this has the fixtures that were requested while the test ran.
        used = getattr(getattr(item, "_request", None), "_fixture_defs", {}).values()
        shared = [self._live_fixtures[fixture] for fixture in used if fixture in self._live_fixtures]
        if shared:
            self._recorder.log.emit("uses", owner=f"test:{item.nodeid}", fixtures=shared)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, None, None]:
        if fixturedef.scope == "function":
            yield
            return
        owner = self._live_fixtures[fixturedef] = f"fixture:{next(self._numbers)}"
        previous = self._switch(owner)
        yield
        self._switch(previous)

        def before_teardown() -> None:
            self._interrupted[fixturedef] = self._switch(owner)

        # Finalizers run last to first, so this one comes before the fixture's own.
        fixturedef.addfinalizer(before_teardown)

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        if fixturedef in self._interrupted:
            self._switch(self._interrupted.pop(fixturedef))

    def pytest_runtest_logfinish(self) -> None:
        self._switch("session")

    def pytest_collection_finish(self) -> None:
        self._switch("session")

    def _switch(self, owner: str) -> str:
        previous = self._recorder.owner
        self._recorder.switch(owner)
        return previous
