"""Runs steps in place of a test's body, in a fork, and notes what each one gave."""

from __future__ import annotations

import ast
import contextlib
import dis
import inspect
import io
import re
import signal
import types
from collections.abc import Sequence

# Bound now, because tests patch these modules.
from json import dumps, loads
from typing import Any, TypedDict

import pytest

from ..examples.observations import Step
from ..examples.replay import compile_step, describe_error, output_in, print_answer
from ..examples.scope import Function
from ..fork import in_fork
from ..nodes import clone
from ..observe.places import Places, Role
from ..study.phrases import names_in
from .listener import Exchange, Listener
from .statements import search_in

_HOOK = "__featcarve_steps__"
_ENTERED = "__featcarve_entered__"
_GIVEN_NAME = re.compile(r"(?<=[( ])__name__(?=[,)])")
_PROCESSOR_SECONDS = 5
FAKE_SERVERS = ("aioresponses", "aresponses", "responses", "respx", "requests_mock", "pytest_httpx", "pook")
_DATA = (str, bytes, int, float, bool, type(None), list, tuple, dict, set)


class StepResult(TypedDict):
    # Of a `has`, the text that it looked for.
    output: str
    # Such as `print({})`, where the value is a text that reads better printed.
    form: str
    lines: list[str]
    received: list[Exchange]
    sent: list[Exchange]
    # The tests' own functions that helped to answer those that were received.
    called: list[str]
    # It ran some function of the workspace, and so may have changed something.
    ran_project: bool
    # It is a helper whose check failed, as it will with other inputs.
    has_failed: bool
    # The type of the error that it raised.
    error: str
    # What each of its names then held: `data`, a `tool` without state, a fake `server` or an `object`.
    kinds: dict[str, str]
    # Of an `enter`: `self` if it only gave the manager, `acts` if it did more, `start` if it has `start`,
    # and `generator` if it ends once nothing holds it.
    entry: str


def run_steps(item: pytest.Item, test: Function, steps: Sequence[Step], places: Places) -> list[StepResult]:
    """Up to the first step that goes wrong."""

    def work() -> list[StepResult]:
        function = inspect.unwrap(getattr(item, "function"))  # noqa: B009
        runner = _Runner(item, steps, places, function.__globals__)
        is_async = isinstance(test, ast.AsyncFunctionDef)
        function.__globals__[_HOOK] = runner.run if is_async else runner.run_now
        function.__code__ = _code_calling_hook(test)
        signal.setitimer(signal.ITIMER_PROF, _PROCESSOR_SECONDS)
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=item.session)
        return runner.results

    return in_fork(work) or []


def _code_calling_hook(test: Function) -> types.CodeType:
    """Plugins and decorators hold the function itself, so it is its code that is replaced."""
    stand_in = clone(test)
    waits = "await " if isinstance(test, ast.AsyncFunctionDef) else ""
    stand_in.decorator_list, stand_in.body = [], ast.parse(f"{waits}{_HOOK}(locals())").body
    module = compile(ast.unparse(stand_in), "<stdin>", "exec")
    codes = (each for each in module.co_consts if isinstance(each, types.CodeType))
    return next(each for each in codes if each.co_name == test.name)


def _acts(code: types.CodeType) -> bool:
    """As opposed to only returning `self`."""
    return bool(code.co_names) or any(each.opname == "GET_AWAITABLE" for each in dis.get_instructions(code))


class _Runner:
    def __init__(
        self, item: pytest.Item, steps: Sequence[Step], places: Places, module: dict[str, Any]
    ) -> None:
        self._item, self._steps, self._places = item, steps, places
        self._names, self._module_name = {**module, "__name__": "__main__"}, module["__name__"]
        self._entered: list[contextlib.AsyncExitStack] = []
        self._listener = Listener(places)
        self.results: list[StepResult] = []

    def run_now(self, arguments: dict[str, Any]) -> None:
        with contextlib.suppress(StopIteration):
            self.run(arguments).send(None)

    async def run(self, arguments: dict[str, Any]) -> None:
        self._names.update(arguments)
        # A test that captures its output may be after what goes to either stream.
        hears_errors = bool({"capsys", "capfd"} & arguments.keys())
        try:
            for step in self._steps:
                result = await self._take(step, hears_errors=hears_errors)
                if result is None:
                    return
                self.results.append(self._without_folders(result))
        finally:
            while self._entered:
                await self._entered.pop().aclose()

    def _without_folders(self, result: StepResult) -> StepResult:
        """A temporary folder is called what the steps call it."""
        fixtures, text = getattr(self._item, "funcargs", {}), dumps(result)
        for name in (name for name in ("tmpdir", "tmp_path") if name in fixtures):
            text = text.replace(str(fixtures[name]), f"<{name}>")
        plain: StepResult = loads(text)
        return plain

    async def _take(self, step: Step, *, hears_errors: bool) -> StepResult | None:
        printed, listener = io.StringIO(), self._listener
        listener.forget()
        entry, raised, form, has_failed = "", "", "{}", False
        with contextlib.ExitStack() as around:
            around.enter_context(contextlib.redirect_stdout(printed))
            around.enter_context(contextlib.redirect_stderr(printed if hears_errors else io.StringIO()))
            around.callback(listener.tracer.pause)
            listener.tracer.start()
            try:
                if isinstance(step.statement, (ast.With, ast.AsyncWith)) and step.kind == "enter":
                    entry = await self._enter(step.statement)
                elif step.kind == "exit":
                    await self._entered.pop().aclose()
                elif step.kind == "has" and (search := search_in(step.statement)):
                    await self._evaluate(step.statement)
                    part = await self._evaluate(ast.Expr(search.part))
                    print(part.decode() if isinstance(part, bytes) else part if isinstance(part, str) else "")
                else:
                    value = await self._evaluate(step.statement)
                    # What set-up gives back is of no interest.
                    if (step.is_question() or listener.lines) and not listener.received:
                        form = print_answer(value)
            except (Exception, SystemExit, pytest.fail.Exception) as error:
                raised, has_failed = type(error).__name__, step.kind != "raise"
                is_check = isinstance(error, (AssertionError, pytest.fail.Exception))
                if isinstance(error, NameError) or (has_failed and not is_check):
                    return None
                print("" if has_failed else describe_error(error))
            else:
                if step.kind == "raise":
                    return None
        return {
            "output": output_in(printed),
            "form": form,
            "lines": sorted(listener.lines),
            "received": listener.received,
            "sent": listener.sent,
            "called": list(listener.called),
            "ran_project": listener.ran_project,
            "has_failed": has_failed,
            "error": "" if has_failed else raised,
            "kinds": {name: self._kind_of(name) for name in names_in(step.statement)},
            "entry": entry,
        }

    async def _evaluate(self, statement: ast.stmt) -> Any:
        # A framework finds its files by the name of the module that it is given.
        source = _GIVEN_NAME.sub(repr(self._module_name), ast.unparse(statement))
        code = compile_step(statement, source)
        value = eval(code, self._names)
        return await value if code.co_flags & inspect.CO_COROUTINE else value

    async def _enter(self, block: ast.With | ast.AsyncWith) -> str:
        [item] = block.items
        manager, stack = await self._evaluate(ast.Expr(item.context_expr)), contextlib.AsyncExitStack()
        is_async = isinstance(block, ast.AsyncWith)
        value = await stack.enter_async_context(manager) if is_async else stack.enter_context(manager)
        self._entered.append(stack)
        if item.optional_vars:
            self._names[_ENTERED] = value
            exec(f"{ast.unparse(item.optional_vars)} = {_ENTERED}", self._names)
        if hasattr(type(manager), "start") and hasattr(type(manager), "stop"):
            return "start"
        if hasattr(manager, "gen"):
            return "generator"
        # Flask's contexts give themselves, and do nothing until they are entered.
        if value is not manager or not item.optional_vars or type(manager).__name__.endswith("Context"):
            return ""
        code = getattr(getattr(type(manager), "__aenter__" if is_async else "__enter__"), "__code__", None)
        return "acts" if code and _acts(code) and self._places.role_of(code) is not Role.LIBRARY else "self"

    def _kind_of(self, name: str) -> str:
        # A name that is not there is a builtin, or the variable of a comprehension.
        value = self._names.get(name, types)
        kind = type(value)
        if kind.__module__.split(".")[0] in FAKE_SERVERS:
            return "server"
        is_helper = kind is types.FunctionType and self._places.is_test_file(value.__code__.co_filename)
        if kind is types.ModuleType or is_helper or name == "self":
            return "tool"
        return "data" if kind in _DATA else "object"
