"""Adds up how long a test asks to wait. Unlike its duration, that does not grow on a busy machine."""

from __future__ import annotations

import sys
import threading
import time
from asyncio import BaseEventLoop
from collections.abc import Callable
from typing import Any


class Waits:
    """Counts sleeps, and the timers of `asyncio` that run out. One that is cancelled has cost nothing."""

    def __init__(self) -> None:
        self._seconds = self._counted_until = 0.0
        self._sleep, call_at = time.sleep, BaseEventLoop.call_at

        def counted_call_at(
            loop: BaseEventLoop, when: float, callback: Callable[..., object], *given: Any, **options: Any
        ) -> Any:
            start = loop.time()

            def run_out(*arguments: Any) -> None:
                # Timers that overlap are waited for once.
                self._seconds += max(when - max(start, self._counted_until), 0)
                self._counted_until = max(when, self._counted_until)
                callback(*arguments)

            return call_at(loop, when, run_out, *given, **options)

        time.sleep = self.sleep  # type: ignore[assignment]
        BaseEventLoop.call_at = counted_call_at  # type: ignore[method-assign,assignment]

    def sleep(self, seconds: float) -> None:
        """Like the built-in function, a bound method can be stored in a class."""
        self._sleep(seconds)
        # `subprocess` sleeps for as long as a child works.
        is_polling = sys._getframe(1).f_globals.get("__name__") == "subprocess"
        if not is_polling and threading.current_thread() is threading.main_thread():
            self._seconds += seconds

    def take_seconds(self) -> float:
        """Those since the last call."""
        seconds, self._seconds = self._seconds, 0
        return round(seconds, 2)
