"""Ends the process when a test outlasts its limit."""

from __future__ import annotations

import faulthandler
import os

# Bound now, because tests patch this module. Libraries that freeze time leave `times` alone.
from os import times

_SPARE_SECONDS = 0.25


class Watchdog:
    """Unlike an alarm, it needs neither the GIL nor a signal that tests may use.

    Setting it starts a thread, which takes longer than many tests. So quick tests share one setting.
    """

    def __init__(self, output: str) -> None:
        self._stacks = os.open(os.path.join(output, "hang"), os.O_WRONLY | os.O_CREAT)
        self._deadline = 0.0
        # A fork has no such thread.
        os.register_at_fork(after_in_child=lambda: setattr(self, "_deadline", 0.0))

    def allow(self, seconds: float) -> None:
        now = times().elapsed
        if not seconds <= self._deadline - now <= 2 * seconds:
            self._deadline = now + seconds + _SPARE_SECONDS
            faulthandler.dump_traceback_later(seconds + _SPARE_SECONDS, exit=True, file=self._stacks)

    def stop(self) -> None:
        self._deadline = 0.0
        faulthandler.cancel_dump_traceback_later()
