"""Listens for the feature's lines, and for the requests and command lines that pass, while steps run."""

from __future__ import annotations

from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from ..observe.frameworks import READERS, callee_of, given_to
from ..observe.places import Places, Role
from ..observe.spans import Ending, Spans
from ..observe.tracer import Tracer

Exchange = dict[str, Any]

_READ_NAMES = {name for _, name in READERS}


class Listener:
    """Only for a fork."""

    def __init__(self, places: Places) -> None:
        self._places = places
        self._spans = Spans()
        self.tracer = Tracer(self._on_call, self._is_dull)
        self.forget()

    def forget(self) -> None:
        self.lines: set[str] = set()
        # What the steps put to the project, and what the feature sent out.
        self.received: list[Exchange] = []
        self.sent: list[Exchange] = []
        # The tests' own functions that ran while one was received.
        self.called: dict[str, None] = {}
        self.ran_project = False
        self._open = 0

    def _is_dull(self, code: CodeType) -> bool:
        return self._places.role_of(code) is Role.LIBRARY and code.co_name not in _READ_NAMES

    def _on_call(self, frame: FrameType, _event: str, _argument: Any) -> Callable[..., Any] | None:
        if self._is_dull(frame.f_code):
            return None
        if frame.f_trace:
            # A coroutine goes on.
            return frame.f_trace
        role = self._places.role_of(frame.f_code)
        self.ran_project |= role is not Role.LIBRARY
        if role is Role.LIBRARY:
            return self._follow(frame)
        if role is Role.TEST and self._open:
            self.called[f"{self._places.file_of(frame.f_code.co_filename)}:{frame.f_code.co_firstlineno}"] = (
                None
            )
        return self._on_line if role is Role.FEATURE else None

    def _on_line(self, frame: FrameType, event: str, _argument: Any) -> Callable[..., Any]:
        if event == "line":
            self.lines.add(self._places.key_of(frame))
        return self._on_line

    def _follow(self, frame: FrameType) -> Callable[..., Any] | None:
        read = READERS.get(callee_of(frame))
        if read is None:
            return None
        is_sent = self._places.feature_line_above(frame) is not None
        # A client that follows a redirect calls itself.
        is_received = self._open == 0 and self._places.role_of_caller(frame) in (Role.TEST, Role.LIBRARY)
        if not (is_sent or is_received):
            return None
        given = given_to(frame)
        self._open += not is_sent

        def on_end(_frame: FrameType, ending: Ending) -> None:
            self._open -= not is_sent
            exchange = read(given, ending.result) if ending.error is None else None
            if exchange and exchange["kind"] != "template":
                (self.sent if is_sent else self.received).append(exchange)

        frame.f_trace_lines = False
        return self._spans.follow(on_end, None)
