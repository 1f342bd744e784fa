"""Gives the events of `sys.settrace`. From Python 3.12 on, code of no interest runs at full speed."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

OnCall = Callable[[FrameType, str, Any], Any]
IsDull = Callable[[CodeType], bool]

if sys.version_info >= (3, 12):
    from sys import monitoring

    _TOOL = 3
    _EVENTS = monitoring.events
    _STARTS = _EVENTS.PY_START, _EVENTS.PY_RESUME
    # The last three cannot be asked for in one function only.
    _EVERYWHERE = _EVENTS.PY_START | _EVENTS.PY_RESUME | _EVENTS.PY_THROW | _EVENTS.RAISE | _EVENTS.PY_UNWIND

    class Tracer:
        def __init__(self, on_call: OnCall, is_dull: IsDull) -> None:
            self._on_call, self._is_dull = on_call, is_dull
            self._followed: dict[int, tuple[CodeType, int]] = {}
            self._is_on = False
            callbacks: dict[int, Callable[..., object]] = {
                **dict.fromkeys(_STARTS, self._started),
                _EVENTS.PY_THROW: lambda *_: self._enter(sys._getframe(1)),
                _EVENTS.LINE: self._reached,
                _EVENTS.RAISE: lambda _code, _offset, error: self._tell("exception", _exc_info(error)),
                _EVENTS.PY_RETURN: lambda _code, _offset, value: self._tell("return", value),
                _EVENTS.PY_UNWIND: lambda *_: self._tell("return", None),
            }
            monitoring.use_tool_id(_TOOL, "featcarve")
            for event, callback in callbacks.items():
                monitoring.register_callback(_TOOL, event, callback)

        def start(self) -> None:
            # Such as coverage's, which would take the frames' `f_trace`.
            sys.settrace(None)
            self._is_on = True
            monitoring.set_events(_TOOL, _EVERYWHERE)

        def pause(self) -> None:
            """Python would prepare all code anew if the events were switched off."""
            self._is_on = False

        def stop(self) -> None:
            self._is_on = False
            monitoring.set_events(_TOOL, 0)
            while self._followed:
                _, (code, _) = self._followed.popitem()
                monitoring.set_local_events(_TOOL, code, 0)

        def _started(self, code: CodeType, _offset: int) -> object:
            if self._is_dull(code):
                return monitoring.DISABLE
            self._enter(sys._getframe(1))
            return None

        def _enter(self, frame: FrameType) -> None:
            trace = self._on_call(frame, "call", None) if self._listens() else None
            if trace:
                frame.f_trace, code = trace, frame.f_code
                _, known = self._followed.get(id(code), (code, 0))
                wanted = known | _EVENTS.PY_RETURN | (_EVENTS.LINE if frame.f_trace_lines else 0)
                if wanted != known:
                    self._followed[id(code)] = code, wanted
                    monitoring.set_local_events(_TOOL, code, wanted)

        def _reached(self, _code: CodeType, _line: int) -> None:
            frame = sys._getframe(1)
            if frame.f_trace and frame.f_trace_lines and self._listens():
                frame.f_trace(frame, "line", None)

        def _tell(self, event: str, argument: object) -> None:
            frame = sys._getframe(2)
            if frame.f_trace and id(frame.f_code) in self._followed and self._listens():
                frame.f_trace(frame, event, argument)

        def _listens(self) -> bool:
            """A trace function that a test has set replaces this one."""
            return self._is_on and sys.gettrace() is None

    def _exc_info(error: BaseException) -> object:
        return type(error), error, error.__traceback__

else:

    class Tracer:
        def __init__(self, on_call: OnCall, _is_dull: IsDull) -> None:
            self._on_call = on_call

        def start(self) -> None:
            threading.settrace(self._on_call)
            sys.settrace(self._on_call)

        def stop(self) -> None:
            sys.settrace(None)

        pause = stop
