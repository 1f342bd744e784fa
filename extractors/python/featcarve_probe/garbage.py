"""Spares the start of a process the garbage collector's frequent passes."""

from __future__ import annotations

import gc

_ALLOCATIONS = 1_000_000


def collect_seldom() -> tuple[int, ...]:
    """Gives the thresholds that held before."""
    usual = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS, *usual[1:])
    return usual
