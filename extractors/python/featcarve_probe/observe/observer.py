"""The pytest plugin that watches calls cross the feature's boundary."""

from __future__ import annotations

import contextlib
import dis
import inspect
from collections import Counter
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from ..events import EventLog
from . import doubles
from .calls import Argument, Call, read_call, sketch_arguments
from .frameworks import READERS, callee_of, given_to
from .places import Places, Role
from .spans import Ending, OnEnd, Spans
from .tracer import Tracer
from .transcript import Transcript
from .values import Speller, attributes_of
from .waits import Waits

# Of one function in one test. A loop says nothing new after that.
_MAX_CALLS = 12
# A test with more calls of the project checks speed or size, and is watched no further.
_LONG_TEST = 100_000
# A test that asks to wait so many seconds is too slow to be run again and again.
_LONG_WAIT = 0.25
_MAX_MESSAGE = 300
_MAX_INITIAL = 40
_YIELDS = inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR
_SOURCE = (Role.PROJECT, Role.FEATURE)
_WATCHED_NAMES = {name for _, name in READERS} | {"__enter__", "setattr", "_increment_mock_call"}


class Observer:
    def __init__(self, places: Places, output: str) -> None:
        self._places = places
        self._log = EventLog(output, "observations")
        self._spans, self._waits = Spans(), Waits()
        self._replacements: list[doubles.Replacement] = []
        # By identity, since hashing a code object reads all of it. Holding them keeps their ids theirs.
        self._kinds: dict[int, tuple[Role | None, bool]] = {}
        self._codes: list[CodeType] = []
        self._tracer = Tracer(self._on_call, self._is_dull)
        self._begin("")

    def pytest_collection_finish(self) -> None:
        self._log.emit("django", settings=doubles.django_settings())

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._begin(nodeid)
        self._tracer.start()

    def pytest_runtest_logfinish(self) -> None:
        self._tracer.pause()
        if self._waits.take_seconds() >= _LONG_WAIT:
            self._emit("waits")

    def _begin(self, test: str) -> None:
        self._test = test
        self._transcript = Transcript(self._places)
        self._calls: Counter[int] = Counter()
        self._said: set[str] = set()
        self._all_calls = 0
        self._spans.forget()

    def _emit(self, kind: str, **fields: Any) -> None:
        if repr((kind, fields)) not in self._said:
            self._said.add(repr((kind, fields)))
            self._log.emit(kind, test=self._test, **fields)

    def _on_call(self, frame: FrameType, _event: str, _argument: Any) -> Callable[..., Any] | None:
        """It runs for every call of a test, so the commonest cases leave first."""
        code = frame.f_code
        role, is_interface = self._kinds.get(id(code)) or self._learn(code)
        if role is None:
            return None
        self._all_calls += 1
        if self._all_calls > _LONG_TEST:
            self._tracer.stop()
            self._emit("long")
            return None
        if frame.f_trace:
            # A generator or a coroutine goes on.
            return frame.f_trace
        key_of = self._places.key_of if role is Role.FEATURE else None
        caller = frame.f_back and self._kinds.get(id(frame.f_back.f_code))
        is_inner = caller and role in _SOURCE and caller[0] in ((Role.FEATURE,) if is_interface else _SOURCE)
        on_end = None if is_inner or self._calls[id(code)] > _MAX_CALLS else self._enter(frame, role)
        if on_end:
            frame.f_trace_lines = key_of is not None
            return self._spans.follow(on_end, key_of)
        return self._on_line if key_of else None

    def _is_dull(self, code: CodeType) -> bool:
        role, _ = self._kinds.get(id(code)) or self._learn(code)
        return role is None

    def _learn(self, code: CodeType) -> tuple[Role | None, bool]:
        """No role for a library's function that is of no interest."""
        role = self._places.role_of(code)
        is_dull = role is Role.LIBRARY and code.co_name not in _WATCHED_NAMES
        self._codes.append(code)
        self._kinds[id(code)] = None if is_dull else role, self._places.is_interface(code)
        return self._kinds[id(code)]

    def _enter(self, frame: FrameType, role: Role) -> OnEnd | None:
        # An object that cannot be described costs an observation, and must not fail the test.
        with contextlib.suppress(Exception):
            if role is Role.LIBRARY:
                return self._enter_library(frame)
            if role is not Role.TEST:
                return self._enter_project(frame)
            self._enter_test_code(frame)
        return None

    def _on_line(self, frame: FrameType, event: str, _argument: Any) -> Callable[..., Any]:
        if event == "line":
            self._spans.note_line(self._places.key_of(frame))
        return self._on_line

    def _enter_project(self, frame: FrameType) -> OnEnd | None:
        code, places = frame.f_code, self._places
        caller = places.role_of_caller(frame)
        is_interface = places.is_interface(code)
        if not (caller is Role.TEST or (is_interface and caller is not Role.FEATURE)):
            return None
        self._calls[id(code)] += 1
        call = read_call(frame) if self._calls[id(code)] <= _MAX_CALLS else None
        if call is None:
            return None
        at = places.key_of(frame) if is_interface else None
        arguments = sketch_arguments(call.arguments, Speller(places))
        if at:
            named = inspect.getargs(code).args
            keywords = [each.name for each in call.arguments if each.is_keyword and each.name not in named]
            name = type(call.owner).__name__ if call.kind == "constructor" else call.name
            callee = name if caller is Role.TEST and not name.startswith("_") else ""
            self._emit("call", at=at, callee=callee, keywords=keywords, yields=bool(code.co_flags & _YIELDS))
        transcript = self._transcript
        statement = transcript.start(call, code.co_flags)

        def on_end(_frame: FrameType, ending: Ending) -> None:
            result = call.owner if call.kind == "constructor" else ending.result
            if code.co_flags & _YIELDS:
                result = []
            steps = statement and transcript.finish(statement, result, has_raised=ending.error is not None)
            if steps and ending.lines:
                self._emit("script", steps=steps, lines=ending.lines)
            if ending.error is not None and ending.lines:
                self._report_error(call, at, arguments, ending)
            elif at:
                self._report_result(call, at, result, ending.lines)

        return on_end

    def _report_error(self, call: Call, at: str | None, arguments: str, ending: Ending) -> None:
        origin, error = ending.origin, ending.error
        is_own = origin is not None and self._places.role_of(origin.f_code) is Role.FEATURE
        # The words of an error that Python itself raised are no solution's to choose.
        is_pythons = origin and is_own and not _is_raising(origin) and not isinstance(error, SystemExit)
        holder = call.owner if isinstance(call.owner, type) else type(call.owner)
        names = {"function": call.name, "constructor": holder.__name__}
        self._emit(
            "error",
            at=at,
            callee=names.get(call.kind, f"{holder.__name__}.{call.name}"),
            is_method=call.kind in ("method", "property"),
            arguments=None if call.kind == "property" else arguments,
            type=type(error).__name__,
            message="" if is_pythons else _message_of(error),
            origin=self._places.key_of(origin) if origin and is_own else None,
            lines=ending.lines,
        )

    def _report_result(self, call: Call, at: str, result: Any, lines: list[str]) -> None:
        if call.kind == "constructor":
            given = {name: value for name, value, _ in call.arguments}
            attributes = [
                [
                    name,
                    name in given and given[name] is value,
                    Speller(self._places).sketch(value, _MAX_INITIAL),
                ]
                for name, value in attributes_of(result).items()
            ]
            self._emit("object", at=at, attributes=attributes, lines=lines)
        elif type(result) is dict and all(type(key) is str for key in result):
            self._emit("mapping", at=at, keys=list(result), lines=lines)

    def _enter_library(self, frame: FrameType) -> OnEnd | None:
        key = callee_of(frame)
        if doubles.is_patch(*key):
            return self._report_patch
        caller = self._places.caller_of(frame)
        role = self._places.role_of_caller(frame)
        if (
            doubles.is_mock_call(*key)
            and caller
            and role is Role.FEATURE
            and doubles.is_direct(frame, caller)
        ):
            self._report_double(caller, *doubles.read_mock_call(frame))
        if key not in READERS:
            return None
        given = given_to(frame)
        # None for a request that the tests send, as opposed to one that the project does.
        at = self._places.feature_line_above(frame)

        def on_end(_frame: FrameType, ending: Ending) -> None:
            # The lines that another process runs are not seen.
            reaches_feature = ending.lines or key[0] == "subprocess"
            if ending.error is None and (at or (reaches_feature and role is not Role.PROJECT)):
                self._emit(**READERS[key](given, ending.result), at=at, lines=ending.lines)

        return on_end

    def _enter_test_code(self, frame: FrameType) -> None:
        """The feature calls a function that a test put in place of another."""
        caller = frame.f_back
        if caller is None or self._places.role_of(caller.f_code) is not Role.FEATURE:
            return
        for replacement in reversed(self._replacements):
            if getattr(replacement.double, "__code__", None) is frame.f_code:
                given = inspect.getargvalues(frame)
                arguments = [Argument(None, given.locals[name], False) for name in given.args]
                arguments += [
                    Argument(None, each, False) for each in given.locals.get(given.varargs or "", ())
                ]
                arguments += [
                    Argument(name, each, True)
                    for name, each in given.locals.get(given.keywords or "", {}).items()
                ]
                return self._report_double(caller, replacement.double, "", arguments)

    def _report_patch(self, frame: FrameType, ending: Ending) -> None:
        replacement = doubles.read_patch(frame, ending.result)
        self._replacements.append(replacement)
        if self._places.has_feature(replacement.file):
            self._emit("replaced", target=replacement.target, file=self._places.file_of(replacement.file))

    def _report_double(self, caller: FrameType, double: Any, path: str, arguments: list[Argument]) -> None:
        targets = (each.target for each in reversed(self._replacements) if each.double is double)
        target = next(targets, None)
        is_interface = self._places.is_interface(caller.f_code)
        name = target or (doubles.parameter_holding(caller, double) if is_interface else None)
        sketch = sketch_arguments(arguments, Speller(self._places))
        self._emit(
            "double", at=self._places.key_of(caller), target=target, name=name, path=path, arguments=sketch
        )


def _message_of(error: BaseException | None) -> str:
    # A `KeyError` puts its text in quotes.
    is_worded = type(error) is KeyError and len(error.args) == 1 and " " in str(error.args[0])
    text = str(error.args[0] if error and is_worded else error)
    return text if len(text) <= _MAX_MESSAGE else f"{text[:_MAX_MESSAGE]}…"


def _is_raising(frame: FrameType) -> bool:
    return "RAISE" in dis.opname[frame.f_code.co_code[frame.f_lasti]]
