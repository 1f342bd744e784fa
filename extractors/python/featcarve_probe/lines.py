"""The pytest plugin that records which lines of some functions each test runs."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from .events import EventLog
from .job import Job

IsWatched = Callable[[CodeType], bool]
OnLine = Callable[[CodeType, int], None]


class Lines:
    def __init__(self, job: Job, ranges: dict[str, list[list[int]]]) -> None:
        self._log = EventLog(job.output, "lines")
        self._files = {os.path.join(job.workspace, file): file for file in ranges}
        self._ranges = ranges
        self._seen: set[tuple[str, int]] = set()
        self._listen_again = _listen(self._is_watched, self._on_line)

    def pytest_collection_finish(self) -> None:
        self._flush(None)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        self._flush(nodeid)

    def _flush(self, test: str | None) -> None:
        seen, self._seen = self._seen, set()
        self._log.emit("lines", test=test, lines=sorted(seen))
        self._listen_again()

    def _is_watched(self, code: CodeType) -> bool:
        file = self._files.get(code.co_filename)
        return file is not None and any(
            first <= code.co_firstlineno <= last for first, last in self._ranges[file]
        )

    def _on_line(self, code: CodeType, line: int) -> None:
        self._seen.add((self._files[code.co_filename], line))


if sys.version_info >= (3, 12):
    _TOOL = 3

    def _listen(is_watched: IsWatched, on_line: OnLine) -> Callable[[], None]:
        """Hears each line once a test, and other code once and for all."""
        monitoring = sys.monitoring
        heard: dict[int, CodeType] = {}

        def started(code: CodeType, _offset: int) -> object:
            if is_watched(code):
                monitoring.set_local_events(_TOOL, code, monitoring.events.LINE)
            return monitoring.DISABLE

        def reached(code: CodeType, line: int) -> object:
            heard[id(code)] = code
            on_line(code, line)
            return monitoring.DISABLE

        def listen_again() -> None:
            while heard:
                _, code = heard.popitem()
                monitoring.set_local_events(_TOOL, code, 0)
                monitoring.set_local_events(_TOOL, code, monitoring.events.LINE)

        monitoring.use_tool_id(_TOOL, "featcarve")
        monitoring.register_callback(_TOOL, monitoring.events.PY_START, started)
        monitoring.register_callback(_TOOL, monitoring.events.LINE, reached)
        monitoring.set_events(_TOOL, monitoring.events.PY_START)
        return listen_again

else:

    def _listen(is_watched: IsWatched, on_line: OnLine) -> Callable[[], None]:
        def called(frame: FrameType, _event: str, _argument: Any) -> Any:
            return stepped if is_watched(frame.f_code) else None

        def stepped(frame: FrameType, event: str, _argument: Any) -> Any:
            if event == "line":
                on_line(frame.f_code, frame.f_lineno)
            return stepped

        # A test may remove the hook.
        def listen_again() -> None:
            threading.settrace(called)
            sys.settrace(called)

        listen_again()
        return listen_again
