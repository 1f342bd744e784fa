"""Stands in for a solution that knows the statement's examples and nothing else.

It is the real code, which may only be called from outside as some example called it. The first test that
makes any other call ends the run: no table of examples could have answered it.
"""

from __future__ import annotations

import contextlib
import doctest
import gc
import importlib
import io
import json
import re
import sys
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

import pytest

_DEPTH = 5
_known: set[str] = set()


def _fingerprint(value: Any, depth: int = _DEPTH) -> str:
    """What cannot be told apart counts as the same, which favours the replay."""
    if isinstance(value, (str, bytes, int, float, type(None))):
        return repr(value)
    if isinstance(value, type) or depth == 0:
        return getattr(value, "__name__", "") if isinstance(value, type) else ""
    if isinstance(value, dict):
        parts: list[Any] = list(dict.items(value))
    elif isinstance(value, (list, tuple)):
        parts = list((list if isinstance(value, list) else tuple).__iter__(value))  # type: ignore[arg-type]
    elif type(value).__module__ in ("builtins", "datetime", "decimal", "pathlib", "uuid"):
        return re.sub(r"0x\w+", "", repr(value))
    else:
        parts = gc.get_referents(value)
    return f"{type(value).__name__}({','.join(_fingerprint(part, depth - 1) for part in parts[:50])})"


@contextlib.contextmanager
def _calls_into(ranges: dict[str, list[list[int]]]) -> Iterator[set[str]]:
    calls: set[str] = set()
    inside: list[FrameType] = []

    def is_removed(code: CodeType) -> bool:
        return any(first <= code.co_firstlineno <= last for first, last in ranges.get(code.co_filename, ()))

    def on_event(frame: FrameType, event: str, _argument: Any) -> None:
        code = frame.f_code
        if event == "return" and inside and frame is inside[-1]:
            inside.pop()
        elif event == "call" and not inside and is_removed(code):
            inside.append(frame)
            calls.add(f"{code.co_name} {_fingerprint(dict(frame.f_locals))}")

    sys.setprofile(on_event)
    try:
        yield calls
    finally:
        sys.setprofile(None)


def _job(config: pytest.Config) -> Any:
    with open(config.getoption("replay"), encoding="utf-8") as file:
        return json.load(file)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--replay")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    job = _job(config)
    items[:] = [item for item in items if item.nodeid in job["tests"]]
    # An example from a docstring relies on its module's names, and on the examples before it.
    names = {
        key: value
        for module in job["modules"]
        for key, value in vars(importlib.import_module(module)).items()
    }
    with _calls_into(job["ranges"]) as calls, contextlib.redirect_stdout(io.StringIO()):
        for source in _examples(job["statement"]):
            with contextlib.suppress(BaseException):
                exec(compile(source, "<example>", "single"), names)
    _known.update(calls)


def _examples(statement: str) -> Iterator[str]:
    for block in re.findall(r"^`{3,}\w*\n(.*?)^`{3,}$", statement, re.MULTILINE | re.DOTALL):
        with contextlib.suppress(ValueError):
            yield from (example.source for example in doctest.DocTestParser().get_examples(block))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Iterator[None]:
    with _calls_into(_job(item.config)["ranges"]) as calls:
        yield
    if calls - _known:
        pytest.exit("beyond the examples", 1)
