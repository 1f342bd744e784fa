"""Puts fresh inputs to the code in the workspace. The right answers are never in this sandbox."""

from __future__ import annotations

import ast
import contextlib
import functools
import inspect
import io
import json
import os
import signal
import sys
import types
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, TypedDict

from .events import EventLog
from .fork import in_fork
from .garbage import collect_seldom
from .job import read_job
from .process import ready_for
from .services import reset_services

_PROCESSOR_SECONDS = 2
_SECONDS = 10
# Code that hangs or crashes this often is asked no more.
_MAX_LOST = 3
_MAX_ANSWER = 2000
_DIGITS = 9


class Step(TypedDict):
    """`kind` is `run`, `show` for a step whose value and output matter, or `raise` where its error does."""

    kind: str
    code: str


def run(folder: str) -> None:
    """Reads `answers.json` in the folder, and writes `answers`. The current folder is the workspace."""
    request, log = prepare_sessions(folder, "answers")
    run_prelude(request["prelude"])
    lost = 0
    for place, steps in enumerate(request["inputs"]):
        answers = answer(steps)
        log.emit("answered", place=place, answers=answers or [])
        lost += answers is None
        if lost >= _MAX_LOST:
            break
    # The project may have started threads on import.
    os._exit(0)


def prepare_sessions(folder: str, name: str) -> tuple[dict[str, Any], EventLog]:
    """Readies this process to run the project's code. Gives the request and the log of that name."""
    warnings.simplefilter("ignore")
    collect_seldom()
    with open(os.path.join(folder, f"{name}.json"), encoding="utf-8") as file:
        request = json.load(file)
    job = read_job()
    log = EventLog(job.output, name)
    sys.path.append(os.getcwd())
    ready_for(job)
    return request, log


def run_prelude(statements: Sequence[str]) -> None:
    """Imports, mostly, so that the inputs' processes share their cost."""
    for statement in statements:
        with contextlib.suppress(BaseException), contextlib.redirect_stdout(io.StringIO()):
            exec(statement, {})


def answer(steps: Sequence[Step]) -> list[str] | None:
    """One text for each question, up to the first step that goes wrong. None if it hangs or crashes."""

    def work() -> list[str]:
        signal.setitimer(signal.ITIMER_PROF, _PROCESSOR_SECONDS)
        signal.alarm(_SECONDS)
        return [text[:_MAX_ANSWER] for text in _perform(steps)]

    reset_services()
    answers: list[str] | None = in_fork(work)
    return answers


def _perform(steps: Sequence[Step]) -> Iterator[str]:
    session = sys.modules["__main__"] = types.ModuleType("__main__")
    for step in steps:
        printed = io.StringIO()
        try:
            with contextlib.redirect_stdout(printed):
                value = _evaluate(step["code"], vars(session))
                shown = _describe(value) if step["kind"] == "show" else ""
        except (Exception, SystemExit) as error:
            if step["kind"] != "raise" or isinstance(error, NameError):
                return
            # Its words, and any class of the project's own, are the solution's to choose.
            yield "raises " + next(each for each in type(error).__mro__ if _is_built_in(each)).__name__
        else:
            if step["kind"] == "raise":
                return
            if step["kind"] == "show":
                yield printed.getvalue() + shown


def _evaluate(source: str, names: dict[str, Any]) -> object:
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    try:
        code = compile(source, "<stdin>", "eval", flags, dont_inherit=True)
    except SyntaxError:
        code = compile(source, "<stdin>", "exec", flags, dont_inherit=True)
    value = eval(code, names)
    return _loop().run_until_complete(value) if code.co_flags & inspect.CO_COROUTINE else value


@functools.cache
def _loop() -> Any:
    # It is slow to import, and few inputs need it.
    import asyncio

    return asyncio.new_event_loop()


def _is_built_in(kind: type) -> bool:
    return kind.__module__ == "builtins"


def _describe(value: object) -> str:
    """As `repr`, but the same for values that a test would take for equal."""
    if isinstance(value, dict):
        pairs = (f"{_describe(key)}: {_describe(each)}" for key, each in value.items())
        return f"{{{', '.join(sorted(pairs))}}}"
    if isinstance(value, (set, frozenset)):
        return f"{{{', '.join(sorted(map(_describe, value)))}}}"
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(_describe, value))}]"
    if type(value) is float:
        return f"{value + 0:.{_DIGITS}g}"
    return repr(value)
