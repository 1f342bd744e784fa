"""Cuts a long row of alike set-up steps, such as those that fill a table, down to a few."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Sequence

from ..nodes import shape_of
from .observations import Step
from .replay import lines_of
from .variation import Replay, verdicts_of

_FEW = 3


def with_few_alike(script: Sequence[Step], play: Replay) -> list[Step]:
    """Only where the same lines still run, and each yes or no stays."""
    rows = itertools.groupby(script, lambda step: _is_call(step) and shape_of(step.statement))
    short = [step for shape, row in rows for step in list(row)[: _FEW if shape else None]]
    if len(short) == len(script):
        return short
    before, after = play(script), play(short)
    is_whole = len(script) - len(before) == len(short) - len(after)
    is_same = list(filter(None, verdicts_of(after))) == list(filter(None, verdicts_of(before)))
    return short if is_whole and is_same and lines_of(after) == lines_of(before) else list(script)


def _is_call(step: Step) -> bool:
    return step.kind == "run" and isinstance(step.statement, ast.Expr)
