"""The pytest plugin that says how many tests have ended, while they run."""

from __future__ import annotations

import contextlib
import os

# Bound now, because tests patch these modules. Libraries that freeze time leave `times` alone.
from os import times, write

import pytest

# Each count uses up some of the output that a run may keep.
_PAUSE_SECONDS = 0.5


class Progress:
    def __init__(self, mark: str) -> None:
        self._mark = mark
        # A copy from before pytest captures the stream.
        self._stream = os.dup(2)
        self._done = self._total = 0
        self._said_at = 0.0

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._total = len(session.items)
        self._say()

    def pytest_runtest_logfinish(self) -> None:
        self._done += 1
        if self._done == self._total or times().elapsed - self._said_at >= _PAUSE_SECONDS:
            self._say()

    def _say(self) -> None:
        self._said_at = times().elapsed
        with contextlib.suppress(OSError):
            # One short write, which no other output can split.
            write(self._stream, f"[{self._mark} {self._done}/{self._total}]".encode("ascii"))
