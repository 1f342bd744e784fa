"""The pytest plugin that records which lines of some functions each test runs."""

from __future__ import annotations

import os
import sys
import threading
from types import FrameType
from typing import Any

from .events import EventLog
from .job import Job


class Lines:
    def __init__(self, job: Job, ranges: dict[str, list[list[int]]]) -> None:
        self._log = EventLog(job.output, "lines")
        self._files = {os.path.join(job.workspace, file): file for file in ranges}
        self._ranges = ranges
        self._seen: set[tuple[str, int]] = set()
        self._listen()

    def pytest_collection_finish(self) -> None:
        self._flush(None)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        self._flush(nodeid)

    def _flush(self, test: str | None) -> None:
        seen, self._seen = self._seen, set()
        self._log.emit("lines", test=test, lines=sorted(seen))
        # A test may have removed the hook.
        self._listen()

    def _listen(self) -> None:
        threading.settrace(self._on_call)
        sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        file = self._files.get(frame.f_code.co_filename)
        if file is None:
            return None
        line = frame.f_code.co_firstlineno
        return self._on_line if any(first <= line <= last for first, last in self._ranges[file]) else None

    def _on_line(self, frame: FrameType, event: str, _argument: Any) -> Any:
        if event == "line":
            self._seen.add((self._files[frame.f_code.co_filename], frame.f_lineno))
        return self._on_line
