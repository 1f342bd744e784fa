"""Lets one process give several runs the same databases."""

from __future__ import annotations

import json
import os

# Bound now, because tests patch these modules.
from os import posix_spawn, waitpid

_COMMAND = json.loads(os.environ.get("FEATCARVE_RESET", "[]"))
_VARIABLES = dict(os.environ)


def reset_services() -> None:
    """Puts the servers, if there are any, back as set-up left them. Open connections break."""
    if _COMMAND and waitpid(posix_spawn(_COMMAND[0], _COMMAND, _VARIABLES), 0)[1] != 0:
        # No later result could be believed.
        os._exit(1)
