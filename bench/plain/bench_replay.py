"""Stands in for a solution that knows the statement's examples and nothing else.

It is the real code, which may only be called from outside as some example called it. The first test that
makes any other call ends the run: no table of examples could have answered it. Calls that serve a command
or a request count as known when an example shows that command or request, with that answer.
"""

from __future__ import annotations

import ast
import asyncio
import contextlib
import gc
import importlib
import inspect
import io
import json
import pathlib
import re
import sys
import tempfile
import threading
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

from bench_exchanges import Exchange, Exchanges, exchanges_in
from bench_markdown import Part, examples_in, read_parts

import pytest

_DEPTH = 5
# An example may wait for what its missing fixtures would have done.
_SECONDS = 5
_known: set[str] = set()
_shown: list[Exchange] = []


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
def _calls_into(ranges: dict[str, list[list[int]]]) -> Iterator[list[tuple[str, Exchange | None]]]:
    """Each call from outside, with the command or request that it served."""
    calls: list[tuple[str, Exchange | None]] = []
    inside: dict[int, FrameType] = {}
    exchanges = Exchanges()

    def is_removed(code: CodeType) -> bool:
        return any(first <= code.co_firstlineno <= last for first, last in ranges.get(code.co_filename, ()))

    def on_event(frame: FrameType, event: str, argument: Any) -> None:
        code, thread = frame.f_code, threading.get_ident()
        if event == "return":
            exchanges.leave(frame, argument)
            if inside.get(thread) is frame:
                del inside[thread]
        elif event == "call":
            exchanges.enter(frame)
            if thread not in inside and is_removed(code):
                inside[thread] = frame
                # A program's `main` takes its input from the command line.
                given = _fingerprint(dict(frame.f_locals)) + _fingerprint(sys.argv)
                calls.append((f"{code.co_name} {given}", exchanges.current))

    # A test client may run the application in a thread of its own.
    threading.setprofile(on_event)
    getattr(threading, "setprofile_all_threads", sys.setprofile)(on_event)
    try:
        yield calls
    finally:
        getattr(threading, "setprofile_all_threads", sys.setprofile)(None)
        threading.setprofile(None)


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
    names["tmp_path"] = pathlib.Path(tempfile.mkdtemp())
    blocks = [part for part in read_parts(job["statement"]) if part.kind == "code"]
    with _calls_into(job["ranges"]) as calls, contextlib.redirect_stdout(io.StringIO()):
        ran = list(_run_examples(blocks, names))
    _known.update(call for call, _ in calls)
    _shown.extend(exchange for block in blocks for exchange in exchanges_in(block))
    with open(job["counts"], "w", encoding="utf-8") as file:
        json.dump({"examples": len(ran), "broken": ran.count(False), "exchanges": len(_shown)}, file)


def _run_examples(blocks: list[Part], names: dict[str, Any]) -> Iterator[bool]:
    """Whether each ran, or raised as it said it would. One that cannot run teaches the replay nothing."""
    with contextlib.closing(asyncio.new_event_loop()) as loop:
        asyncio.set_event_loop(loop)
        for example in (example for block in blocks for example in examples_in(block)):
            try:
                code = compile(f"{example.source}\n", "<example>", "single", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
                result = eval(code, names)
                if code.co_flags & inspect.CO_COROUTINE:
                    loop.run_until_complete(asyncio.wait_for(result, _SECONDS))
            except BaseException as error:
                yield type(error).__name__ in example.output
            else:
                yield True
    asyncio.set_event_loop(asyncio.new_event_loop())


def _is_known(call: str, served: Exchange | None) -> bool:
    return call in _known or (served is not None and any(shown.covers(served) for shown in _shown))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Iterator[None]:
    with _calls_into(_job(item.config)["ranges"]) as calls:
        yield
    if not all(_is_known(call, served) for call, served in calls):
        pytest.exit("beyond the examples", 1)
