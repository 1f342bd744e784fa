"""Follows a frame from its call to its end, through any yields and awaits."""

from __future__ import annotations

import contextlib
import dis
from collections.abc import Callable
from types import FrameType, TracebackType
from typing import Any, NamedTuple

# They end a loop or an await, and are no error.
_SIGNALS = (StopIteration, StopAsyncIteration, GeneratorExit)
_SUSPENDING = ("YIELD", "RESUME", "SEND", "LOAD_CONST")


class Ending(NamedTuple):
    result: Any
    error: BaseException | None
    # Where the error was raised.
    origin: FrameType | None
    # The feature's lines that ran meanwhile.
    lines: list[str]


OnEnd = Callable[[FrameType, Ending], None]


class Spans:
    def __init__(self) -> None:
        self._open: list[set[str]] = []

    def note_line(self, key: str) -> None:
        for lines in self._open:
            lines.add(key)

    def forget(self) -> None:
        """A generator that nobody finishes would stay open for ever."""
        self._open = []

    def follow(self, on_end: OnEnd, key_of: Callable[[FrameType], str] | None) -> Callable[..., Any]:
        """A trace function for one frame. `key_of` is given where the frame's own lines count."""
        lines: set[str] = set()
        self._open.append(lines)
        raised: list[tuple[BaseException, TracebackType]] = []

        def trace(frame: FrameType, event: str, argument: Any) -> Any:
            if event == "line" and key_of:
                self.note_line(key_of(frame))
            elif event == "exception" and not issubclass(argument[0], _SIGNALS):
                raised[:] = [argument[1:]]
            elif event == "return":
                operation = dis.opname[frame.f_code.co_code[frame.f_lasti]]
                if "RETURN" in operation:
                    end(frame, Ending(argument, None, None, sorted(lines)))
                elif raised and not operation.startswith(_SUSPENDING):
                    error, traceback = raised[0]
                    end(frame, Ending(None, error, _innermost(traceback), sorted(lines)))
            return trace

        def end(frame: FrameType, ending: Ending) -> None:
            self._open = [each for each in self._open if each is not lines]
            # An object that cannot be described costs an observation, and must not fail the test.
            with contextlib.suppress(Exception):
                on_end(frame, ending)

        return trace


def _innermost(traceback: TracebackType) -> FrameType:
    while traceback.tb_next:
        traceback = traceback.tb_next
    return traceback.tb_frame
