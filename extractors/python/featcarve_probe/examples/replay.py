"""Runs a script as an interactive session would, in a process of its own."""

from __future__ import annotations

import ast
import contextlib
import io
import itertools
import json
import os
import signal
import sys
import traceback
import types
from collections.abc import Iterator, Sequence
from typing import Any

from .observations import Step

Ranges = dict[str, list[list[int]]]

_SECONDS = 5
_IMPORT_SECONDS = 60
# A step of more calls and lines tests speed, and is no example. Unlike time, a count is the same everywhere.
_MAX_EVENTS = 1_000_000


def import_early(script: Sequence[Step]) -> None:
    """So that the scripts' processes share the cost."""
    for _, statement in script:
        if isinstance(statement, (ast.Import, ast.ImportFrom)):
            with contextlib.suppress(BaseException), contextlib.redirect_stdout(io.StringIO()):
                exec(ast.unparse(statement), {})


def replay(script: Sequence[Step], feature: Ranges) -> list[dict[str, Any]]:
    """The steps up to the first that goes wrong, each with its output and the feature's lines that it ran."""
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            signal.alarm(_IMPORT_SECONDS)
            import_early(script)
            signal.alarm(_SECONDS)
            with open(writer, "w", encoding="ascii") as pipe:
                json.dump(list(_perform(script, feature)), pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, encoding="ascii") as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return list(json.loads(answer)) if answer.endswith("]") else []


def _perform(script: Sequence[Step], feature: Ranges) -> Iterator[dict[str, Any]]:
    session = sys.modules["__main__"] = types.ModuleType("__main__")
    for kind, statement in script:
        source = ast.unparse(statement)
        printed, lines = io.StringIO(), set[tuple[str, int]]()
        try:
            with contextlib.redirect_stdout(printed), _watching(feature, lines):
                if isinstance(statement, ast.Expr):
                    value = eval(source, vars(session))
                    if value is not None:
                        print(repr(value))
                else:
                    exec(source, vars(session))
        except Exception as error:
            if kind != "raise" or isinstance(error, NameError):
                return
            last_words = "".join(traceback.format_exception_only(type(error), error)).rstrip("\n")
            output = f"Traceback (most recent call last):\n  ...\n{last_words}"
        else:
            if kind == "raise":
                return
            output = printed.getvalue().removesuffix("\n")
        ran = {f"{os.path.basename(file)}:{line}" for file, line in lines}
        yield {"code": source, "output": output, "lines": sorted(ran)}


@contextlib.contextmanager
def _watching(feature: Ranges, lines: set[tuple[str, int]]) -> Iterator[None]:
    events = itertools.count()

    def count() -> None:
        if next(events) > _MAX_EVENTS:
            os._exit(0)

    def on_call(frame: types.FrameType, _event: str, _argument: Any) -> Any:
        count()
        code = frame.f_code
        ranges = feature.get(code.co_filename, ())
        return on_line if any(first <= code.co_firstlineno <= last for first, last in ranges) else None

    def on_line(frame: types.FrameType, _event: str, _argument: Any) -> Any:
        count()
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return on_line

    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(None)
