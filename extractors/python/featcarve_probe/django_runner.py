"""The pytest plugin for a suite that is written for Django's own test runner."""

from __future__ import annotations

import importlib
import runpy
import sys
from collections.abc import Generator
from pathlib import Path
from typing import Any, NoReturn
from unittest import mock

import pytest


class RunnerReached(BaseException):
    """Not an `Exception`, so that the project's script does not catch it."""


def start_django(command: list[str]) -> Any:
    """Runs the project's own command up to where it would run the tests, and gives its runner.

    That way the settings are the project's, however its script makes them.
    """

    def stop(runner: object, *_: object, **__: object) -> NoReturn:
        raise RunnerReached(runner)

    base = importlib.import_module("django.test.runner").DiscoverRunner
    is_module = command[0] == "-m"
    if not is_module:
        sys.path.insert(0, str(Path(command[0]).resolve().parent))
    # Settings often look for "test" among the arguments, so those stay.
    sys.argv[:] = command[1:] if is_module else command
    try:
        with mock.patch.object(base, "run_tests", stop):
            if is_module:
                runpy.run_module(command[1], run_name="__main__")
            else:
                runpy.run_path(str(Path(command[0]).resolve()), run_name="__main__")
    except RunnerReached as reached:
        return reached.args[0]
    raise RuntimeError(f"python {' '.join(command)} did not start Django's test runner")


class DjangoRunner:
    def __init__(self, command: list[str]) -> None:
        self._runner = start_django(command)
        self._runner.interactive, self._runner.verbosity, self._runner.parallel = False, 0, 0
        self._runner.setup_test_environment()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Django's order: first the cases that roll back, since the others empty the database."""
        django = importlib.import_module("django.test")
        order = (django.TestCase, django.SimpleTestCase)

        def rank(item: pytest.Item) -> int:
            case = getattr(item, "cls", None) or object
            return next((place for place, base in enumerate(order) if issubclass(case, base)), len(order))

        items.sort(key=rank)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, None, None]:
        # The databases end with the sandbox, so they are never torn down.
        if session.items:
            self._runner.setup_databases()
        yield
