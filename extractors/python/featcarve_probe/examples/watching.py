"""Records the feature's lines that one step of a script runs, and ends a step that does too much."""

from __future__ import annotations

import contextlib
import itertools
import os
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FrameType
from typing import Any

Ranges = dict[str, list[list[int]]]

# A step with more calls tests speed, and is no example. Unlike time, a count is the same everywhere.
_MAX_CALLS = 100_000


@contextlib.contextmanager
def watching(workspace: str, feature: Ranges, lines: set[tuple[str, int]]) -> Iterator[None]:
    """Only for a fork."""
    calls = itertools.count()

    def is_counted(code: CodeType) -> bool:
        if not code.co_filename.startswith(workspace):
            return False
        if next(calls) > _MAX_CALLS:
            os._exit(0)
        return True

    def is_watched(code: CodeType) -> bool:
        return any(first <= code.co_firstlineno <= last for first, last in feature.get(code.co_filename, ()))

    with _listening(is_counted, is_watched, lines):
        yield


Check = Callable[[CodeType], bool]

if sys.version_info >= (3, 12):
    _TOOL = 3

    @contextlib.contextmanager
    def _listening(is_counted: Check, is_watched: Check, lines: set[tuple[str, int]]) -> Iterator[None]:
        """Hears each line and each function of a library once."""
        monitoring = sys.monitoring
        known: dict[int, CodeType] = {}

        def started(code: CodeType, _offset: int) -> object:
            if not is_counted(code):
                return monitoring.DISABLE
            if id(code) not in known:
                known[id(code)] = code
                if is_watched(code):
                    monitoring.set_local_events(_TOOL, code, monitoring.events.LINE)
            return None

        def reached(code: CodeType, line: int) -> object:
            lines.add((code.co_filename, line))
            return monitoring.DISABLE

        starts = monitoring.events.PY_START, monitoring.events.PY_RESUME
        monitoring.use_tool_id(_TOOL, "featcarve")
        for event in starts:
            monitoring.register_callback(_TOOL, event, started)
        monitoring.register_callback(_TOOL, monitoring.events.LINE, reached)
        monitoring.set_events(_TOOL, starts[0] | starts[1])
        try:
            yield
        finally:
            monitoring.set_events(_TOOL, 0)
            for code in known.values():
                monitoring.set_local_events(_TOOL, code, 0)
            monitoring.free_tool_id(_TOOL)

else:

    @contextlib.contextmanager
    def _listening(is_counted: Check, is_watched: Check, lines: set[tuple[str, int]]) -> Iterator[None]:
        def on_call(frame: FrameType, _event: str, _argument: Any) -> Any:
            return on_line if is_counted(frame.f_code) and is_watched(frame.f_code) else None

        def on_line(frame: FrameType, event: str, _argument: Any) -> Any:
            if event == "line":
                lines.add((frame.f_code.co_filename, frame.f_lineno))
            return on_line

        sys.settrace(on_call)
        try:
            yield
        finally:
            sys.settrace(None)
