"""Reports what the guard sees. `shared/runner/events.ts` lists the kinds."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ..events import EventLog

AuditHandler = Callable[[str, tuple[Any, ...]], None]


class Notices:
    def __init__(self, log: EventLog, allowed: Iterable[str]) -> None:
        self._emit = log.emit
        self._allowed = frozenset(allowed)
        self._reported: set[tuple[str, str]] = set()
        self.test = ""

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.test = nodeid

    def report(self, kind: str, subject: str, message: str) -> bool:
        """Says whether the deed is forbidden. One that the reference solution needs is not."""
        if (kind, subject) not in self._reported:
            self._reported.add((kind, subject))
            self._emit("notice", kind=kind, subject=subject, message=message)
        return kind not in self._allowed and f"{kind} {subject}" not in self._allowed

    def listen(self, handlers: Mapping[str, AuditHandler]) -> None:
        """An audit hook, unlike a patched function, cannot be taken away or gone around in Python."""

        def hear(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                handlers[event](event, arguments)

        sys.addaudithook(hear)
