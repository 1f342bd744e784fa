"""Runs a script as an interactive session would, in a process of its own."""

from __future__ import annotations

import ast
import asyncio
import contextlib
import inspect
import io
import logging
import os
import re
import signal
import socket
import sys
import traceback
import types
from collections.abc import Iterator, Sequence
from typing import TypedDict

from ..fork import in_fork
from ..nodes import source_of
from .observations import Step
from .watching import Ranges, watching

_SECONDS = 5
_WRITES = re.compile(r"\.write(_text|_bytes)?\(")
_MOCK_ID = re.compile(r"\bid='\d+'(?=>)")


class Answer(TypedDict):
    kind: str
    code: str
    output: str
    lines: list[str]


def import_early(script: Sequence[Step]) -> None:
    """So that the scripts' processes share the cost."""
    for _, statement in script:
        if isinstance(statement, (ast.Import, ast.ImportFrom)):
            with contextlib.suppress(BaseException), contextlib.redirect_stdout(io.StringIO()):
                exec(ast.unparse(statement), {})


def replay(script: Sequence[Step], feature: Ranges) -> list[Answer]:
    """The steps up to the first that goes wrong, each with its output and the feature's lines that it ran."""

    def work() -> list[Answer]:
        import_early(script)
        signal.alarm(_SECONDS)
        return list(_perform(script, {os.path.abspath(file): ranges for file, ranges in feature.items()}))

    return in_fork(work) or []


def outputs_of(script: Sequence[Step]) -> list[str]:
    """Only for a fork."""
    signal.alarm(_SECONDS)
    return [answer["output"] for answer in _perform(script, {})]


def _perform(script: Sequence[Step], feature: Ranges) -> Iterator[Answer]:
    workspace, loop = os.getcwd(), asyncio.new_event_loop()
    # A future that a step makes must belong to the loop that the next one waits on.
    asyncio.set_event_loop(loop)
    # As under pytest, what is logged is not printed.
    logging.root.addHandler(logging.NullHandler())
    session = sys.modules["__main__"] = types.ModuleType("__main__")
    for kind, statement in script:
        source = source_of(statement)
        printed, lines = io.StringIO(), set[tuple[str, int]]()
        try:
            with _printing_to(printed), watching(workspace, feature, lines):
                code = compile_step(statement, source)
                value = eval(code, vars(session))
                if code.co_flags & inspect.CO_COROUTINE:
                    value = loop.run_until_complete(value)
                # How many characters were written to a file is no answer.
                if lines or kind != "run" or not _WRITES.search(source):
                    source = print_answer(value).format(source)
        except (Exception, SystemExit) as error:
            if kind != "raise" or isinstance(error, NameError) or _is_for_want_of_network(error):
                return
            # The feature may be the error, and word its own message.
            with watching(workspace, feature, lines):
                output = printed.getvalue() + describe_error(error)
        else:
            if kind == "raise":
                return
            output = output_in(printed)
        ran = {f"{os.path.relpath(file, workspace)}:{line}" for file, line in lines}
        yield {"kind": kind, "code": source, "output": output, "lines": sorted(ran)}


@contextlib.contextmanager
def _printing_to(printed: io.StringIO) -> Iterator[None]:
    """A terminal shows both streams."""
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        yield


def compile_step(statement: ast.stmt, source: str) -> types.CodeType:
    mode = "eval" if isinstance(statement, ast.Expr) else "exec"
    code: types.CodeType = compile(source, "<stdin>", mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return code


def print_answer(value: object) -> str:
    """Gives the form of the input that prints it so, with `{}` for the expression."""
    if isinstance(value, str) and _is_table(value):
        print(value.removesuffix("\n"))
        return "print({}, end='')" if value.endswith("\n") else "print({})"
    if type(value) is set and value:
        # Its own order changes with the hash seed.
        print(f"{{{', '.join(sorted(map(repr, value)))}}}")
    elif value is not None:
        print(repr(value))
    return "{}"


def describe_error(error: BaseException) -> str:
    last_words = "".join(traceback.format_exception_only(type(error), error)).rstrip("\n")
    return f"Traceback (most recent call last):\n  ...\n{last_words}"


def output_in(printed: io.StringIO) -> str:
    return _MOCK_ID.sub("id=...", printed.getvalue().removesuffix("\n"))


def _is_for_want_of_network(error: BaseException | None) -> bool:
    """The test had a fake server, and the session has none."""
    while error is not None and not isinstance(error, (ConnectionError, socket.gaierror)):
        error = error.__cause__ or error.__context__
    return error is not None


def _is_table(text: str) -> bool:
    """A text of several lines is easier to read printed, where that hides nothing."""
    lines = text.removesuffix("\n").split("\n") if type(text) is str else []
    return (
        len(lines) > 2
        and lines[-1] != ""
        and all(each.isprintable() and not each.endswith(" ") for each in lines)
    )


def lines_of(answers: Sequence[Answer]) -> set[str]:
    return {line for answer in answers for line in answer["lines"]}
