"""Does some work in a process of its own, so that it can neither change nor end this one."""

from __future__ import annotations

import json
import os
import signal
from collections.abc import Callable
from typing import Any

_SECONDS = 60


def in_fork(work: Callable[[], Any]) -> Any:
    """The work's result, by way of JSON. None if it fails, hangs or ends its process."""
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            signal.alarm(_SECONDS)
            with open(writer, "w", encoding="ascii") as pipe:
                pipe.write(json.dumps([work()]))
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, encoding="ascii") as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return json.loads(answer)[0] if answer else None
