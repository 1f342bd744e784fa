"""Does some work in a process of its own, so that it can neither change nor end this one."""

from __future__ import annotations

import json
import os
import re
import signal
import warnings
from collections.abc import Callable
from typing import Any

from .job import read_job

_SECONDS = 60


def in_fork(work: Callable[[], Any]) -> Any:
    """The work's result, by way of JSON. None if it fails, hangs or ends its process."""
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            signal.alarm(_SECONDS)
            known = _patterns()
            with open(writer, "wb") as pipe:
                pipe.write(json.dumps([work(), sorted(_patterns() - known)]).encode())
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        answer = pipe.read()
    if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGALRM:
        _report_expiry()
    result, patterns = json.loads(answer) if answer else (None, [])
    # Every later fork would compile them again, which often costs more than its work.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for pattern, flags in patterns:
            re.compile(pattern, flags)
    return result


def _report_expiry() -> None:
    """As the watchdog does, since a quieter machine might have finished the work."""
    with open(os.path.join(read_job().output, "hang"), "a", encoding="ascii") as report:
        report.write("A fork ran out of time.\n")


def _patterns() -> set[tuple[str, int]]:
    compiled = list(getattr(re, "_cache", ()))
    return {(pattern, int(flags)) for kind, pattern, flags in compiled if kind is str}
