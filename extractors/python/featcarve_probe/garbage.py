"""Runs the garbage collector less often, which makes a process start faster."""

from __future__ import annotations

import gc

_ALLOCATIONS = 1_000_000


def collect_seldom() -> tuple[int, ...]:
    """Gives the thresholds that held before."""
    usual = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS, *usual[1:])
    return usual
