"""The files through which a process reports. Those of test runs follow `shared/runner/events.ts`."""

from __future__ import annotations

import hmac
import os
from collections.abc import Callable

# Bound now, because tests patch these modules.
from json import dumps
from os import getpid, write
from threading import RLock


class EventLog:
    """One JSON object a line, unbuffered, so that a killed process loses nothing."""

    def __init__(self, folder: str, name: str) -> None:
        os.makedirs(folder, exist_ok=True)
        self._file = os.open(os.path.join(folder, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND)

    def emit(self, event: str, **fields: object) -> None:
        self._write(dumps({"event": event, **fields}).encode("ascii"))

    def _write(self, text: bytes) -> None:
        line = text + b"\n"
        while line:
            line = line[write(self._file, line) :]


class SignedLog(EventLog):
    """Signs each line together with the signature before it, so that no other code can simply write one."""

    def __init__(self, folder: str, name: str, key: str) -> None:
        super().__init__(folder, name)
        self._keyed = hmac.new(key.encode("ascii"), digestmod="sha256")
        self._last = b""
        self._process = getpid()
        self._lock = RLock()
        self.before_result: Callable[[], None] = lambda: None

    def _write(self, text: bytes) -> None:
        # A fork that a test made would break the chain.
        if getpid() != self._process:
            return
        if text.startswith(b'{"event": "result"'):
            self.before_result()
        with self._lock:
            signature = self._keyed.copy()
            signature.update(self._last + text)
            self._last = signature.hexdigest().encode("ascii")
            super()._write(self._last + b" " + text)
