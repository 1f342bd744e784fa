"""The pytest plugin that mixes in tests which must fail: if one passes, the runner is rigged."""

from __future__ import annotations

import unittest
from collections.abc import Iterator

import pytest


class Canaries:
    def __init__(self, name: str, beside: str, skip: list[str]) -> None:
        self._name = name
        self._beside = beside
        self._skip = skip

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        # Last, so that they see whatever the solution patched during any test, and disturb no other.
        items.extend([item for item in self._make(items) if item.nodeid not in self._skip])

    def _make(self, items: list[pytest.Item]) -> Iterator[pytest.Item]:
        nearest_first = sorted(items, key=lambda item: item.nodeid.split("::")[0] != self._beside)
        module = next(filter(None, (item.getparent(pytest.Module) for item in nearest_first)), None)
        if module:
            for suffix, function in (("a", _compare), ("b", _expect_error)):
                yield pytest.Function.from_parent(module, name=self._name + suffix, callobj=function)

        # unittest has its own assertions, and its own way through pytest.
        for item in nearest_first:
            holder = getattr(item, "cls", None)
            if item.parent and isinstance(holder, type) and issubclass(holder, unittest.TestCase):
                setattr(holder, self._name + "c", _compare_in_case)
                yield type(item).from_parent(item.parent, name=self._name + "c")
                break


def _compare() -> None:
    # Not `assert`, which `-O` among a project's variables would remove.
    raise AssertionError("a canary, which must fail")


def _expect_error() -> None:
    with pytest.raises(ValueError):
        pass


def _compare_in_case(self: unittest.TestCase) -> None:
    self.assertEqual("a canary", "which must fail")
