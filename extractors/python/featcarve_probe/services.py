"""Lets one process give several runs the same databases."""

from __future__ import annotations

import json
import os
from collections.abc import Callable

# Bound now, because tests patch these modules.
from os import posix_spawn, waitpid, waitstatus_to_exitcode

_COMMAND = json.loads(os.environ.get("FEATCARVE_RESET", "[]"))
_VARIABLES = dict(os.environ)
# `control.py` must agree.
_RESTARTED = 10


def reset_services() -> bool:
    """Puts any servers back as set-up left them, which breaks connections. Tells whether one was used."""
    if not _COMMAND:
        return False
    status = waitstatus_to_exitcode(waitpid(posix_spawn(_COMMAND[0], _COMMAND, _VARIABLES), 0)[1])
    if status not in (0, _RESTARTED):
        # No later result could be believed.
        os._exit(1)
    return status == _RESTARTED


def uses_services(work: Callable[[], object]) -> bool:
    """Tries the work in a fork, and leaves the servers as set-up did."""
    if not _COMMAND:
        return False
    reset_services()
    child = os.fork()
    if child == 0:
        try:
            work()
        finally:
            os._exit(0)
    waitpid(child, 0)
    return reset_services()
