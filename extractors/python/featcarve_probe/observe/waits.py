"""Adds up how long a test asks to wait. Unlike its duration, that is the same on every machine."""

from __future__ import annotations

import time
from asyncio import BaseEventLoop
from collections.abc import Callable
from typing import Any


class Waits:
    """Counts sleeps, and the timers of `asyncio` that run out. One that is cancelled has cost nothing."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._sleep, call_at = time.sleep, BaseEventLoop.call_at

        def counted_call_at(
            loop: BaseEventLoop, when: float, callback: Callable[..., object], *given: Any, **options: Any
        ) -> Any:
            delay = round(max(when - loop.time(), 0), 2)

            def run_out(*arguments: Any) -> None:
                self.seconds += delay
                callback(*arguments)

            return call_at(loop, when, run_out, *given, **options)

        time.sleep = self.sleep  # type: ignore[assignment]
        BaseEventLoop.call_at = counted_call_at  # type: ignore[method-assign,assignment]

    def sleep(self, seconds: float) -> None:
        """Like the built-in function, a bound method can be stored in a class."""
        self._sleep(seconds)
        self.seconds += seconds
