"""The files through which a process reports. Those of test runs follow `shared/runner/events.ts`."""

from __future__ import annotations

import os

# Bound now, because tests patch these modules.
from json import dumps
from os import write


class EventLog:
    """One JSON object a line, unbuffered, so that a killed process loses nothing."""

    def __init__(self, folder: str, name: str) -> None:
        os.makedirs(folder, exist_ok=True)
        self._file = os.open(os.path.join(folder, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND)

    def emit(self, event: str, **fields: object) -> None:
        line = (dumps({"event": event, **fields}) + "\n").encode("ascii")
        while line:
            line = line[write(self._file, line) :]
