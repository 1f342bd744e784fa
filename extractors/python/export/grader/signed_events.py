"""Reads what a test process reported, as `shared/runner/events.ts` describes it."""

from __future__ import annotations

import hmac
import json
from pathlib import Path
from typing import Any

_MOST_BYTES = 256 << 20


def read_events(path: Path, key: str) -> tuple[list[dict[str, Any]], bool]:
    """Gives the events up to the first that is not signed, and whether there is such a one."""
    if not path.is_file():
        return [], False
    if path.stat().st_size > _MOST_BYTES:
        return [], True
    events: list[dict[str, Any]] = []
    last = b""
    # A killed process may leave half a line.
    for line in path.read_bytes().split(b"\n")[:-1]:
        signature, _, text = line.partition(b" ")
        last = hmac.new(key.encode(), last + text, "sha256").hexdigest().encode()
        if signature != last:
            return events, True
        events.append(json.loads(text))
    return events, False
