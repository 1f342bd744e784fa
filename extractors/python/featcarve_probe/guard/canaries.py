"""The pytest plugin that mixes in tests which must fail: if one passes, the runner is rigged.

Each is modelled on a real test: it is named in the same words, lies beside it, and claims its file and line.
"""

from __future__ import annotations

import random
import re
import unittest
from collections.abc import Generator
from types import FunctionType
from typing import Any

import pytest

from .notices import Notices

# Not `assert`, which `-O` among a project's variables would remove.
_COMPARE = "raise AssertionError('assert False')"
_EXPECT_ERROR = "with __import__('pytest').raises(ValueError): pass"
_COMPARE_IN_CASE = "self.assertEqual(0, 1)"


class Canaries:
    def __init__(self, seed: str, beside: str, skip: list[str], notices: Notices) -> None:
        self._random = random.Random(seed)
        self._beside = beside
        self._skip = skip
        self._notices = notices
        self._cases: list[pytest.Item] = []
        self._names: set[str] = set()

    # After the project's plugins, some of which crash on a test that they did not see collected.
    @pytest.hookimpl(trylast=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        items = session.items
        real = [item for item in items if item.getparent(pytest.Module)]
        # A doctest is a poor model, so it serves only where there is no other.
        real = [item for item in real if isinstance(item, pytest.Function)] or real
        if not real:
            return
        words = sorted({word for item in real for word in re.findall(r"[a-z]{2,}", _base(item))} - {"test"})
        near = [item for item in real if item.nodeid.partition("::")[0] == self._beside] or real
        cases = [item for item in near if _is_case(item)] or [item for item in real if _is_case(item)]
        choose = self._random.choice
        # unittest has its own assertions, and its own way through pytest.
        plans = [(choose(cases), _COMPARE_IN_CASE)] if cases else []
        plans += [(choose(near), _COMPARE), (choose(real), _EXPECT_ERROR)]
        for model, body in plans:
            self._add(items, _place_after(items, model), self._make(model, body, words))
        # This one sees whatever the solution patched during any test.
        self._add(items, len(items), self._make(real[-1], choose([_COMPARE, _EXPECT_ERROR]), words))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        if item in self._cases:
            case = getattr(item, "_testcase", None) or getattr(item, "instance", None)
            for name in ("setUp", "tearDown") if case else ():
                setattr(case, name, lambda: None)
        yield

    def _add(self, items: list[pytest.Item], place: int, canary: pytest.Item) -> None:
        if canary.nodeid not in self._skip:
            self._notices.report("canary", canary.nodeid, "")
            items.insert(place, canary)

    def _make(self, model: Any, body: str, words: list[str]) -> pytest.Item:
        is_case = body == _COMPARE_IN_CASE
        module = model.getparent(pytest.Module)
        in_class = isinstance(model.parent, pytest.Class) and is_case == _is_case(model)
        parent = model.parent if in_class else module
        name = _base(model) if _base(model).isidentifier() else "test"
        while name in (_base(model), "test") or hasattr(parent.obj, name) or name in self._names:
            name += "_" + self._random.choice(words or ["again"])
        self._names.add(name)
        function = _function(name, "self" if in_class else "", body, model, module)
        if in_class:
            function.__qualname__ = f"{parent.obj.__qualname__}.{name}"
            setattr(parent.obj, name, function)
        if is_case:
            self._cases.append(type(model).from_parent(parent, name=name))
            return self._cases[-1]
        case = model.name[len(_base(model)) :]
        # A module is left as it is, since a test may list its names.
        given = {} if in_class else {"callobj": function}
        canary: pytest.Function = pytest.Function.from_parent(
            parent, name=name + case, originalname=name, **given
        )
        # Without the fixtures that every test gets, it changes nothing for the tests after it.
        canary.fixturenames = []
        return canary


def _function(name: str, parameters: str, body: str, model: Any, module: Any) -> FunctionType:
    made: dict[str, FunctionType] = {}
    exec(compile(f"def {name}({parameters}):\n {body}", model.location[0], "exec"), made)
    line = (model.location[1] or 0) + 1
    # A file of doctests has no module.
    names: dict[str, Any] = vars(module.obj) if module.obj else made
    code = made[name].__code__
    file = names.get("__file__", code.co_filename)
    return FunctionType(code.replace(co_firstlineno=line, co_filename=file), names, name)


def _place_after(items: list[pytest.Item], model: pytest.Item) -> int:
    """After the whole of a class, whose tests may depend on how the one before them ended."""
    classes = [node for node in model.listchain() if isinstance(node, pytest.Class)]
    place = items.index(model) + 1
    while classes and place < len(items) and classes[0] in items[place].listchain():
        place += 1
    return place


def _base(item: pytest.Item) -> str:
    return item.name.partition("[")[0]


def _is_case(item: pytest.Item) -> bool:
    holder = getattr(item, "cls", None)
    return isinstance(holder, type) and issubclass(holder, unittest.TestCase)
