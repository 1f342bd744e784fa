"""Asks for a short list or dictionary whole, where a test looks at its parts. That says more."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from ..study.phrases import callee
from .branches import Outputs
from .observations import Step

_MAX_WHOLE = 320


def with_whole_answers(steps: Sequence[Step], outputs_of: Outputs) -> list[Step]:
    wider = [_widened(step) for step in steps]
    if all(step is other for step, other in zip(steps, wider)):
        return wider
    outputs = [*outputs_of(wider), *[""] * len(steps)]
    return [other if _is_short_data(output) else step for step, other, output in zip(steps, wider, outputs)]


def _widened(step: Step) -> Step:
    """`len(rows)` and `find()[0]["name"]` become `rows` and `find()`."""
    whole = asked = (
        step.statement.value if step.kind == "show" and isinstance(step.statement, ast.Expr) else None
    )
    if isinstance(whole, ast.Call) and callee(whole) == "len" and whole.args:
        whole = whole.args[0]
    while isinstance(whole, ast.Subscript) and isinstance(whole.slice, ast.Constant):
        whole = whole.value
    return (
        Step("show", ast.Expr(whole))
        if whole is not asked and isinstance(whole, (ast.Name, ast.Call, ast.Attribute))
        else step
    )


def _is_short_data(output: str) -> bool:
    return output.startswith(("[", "{", "(")) and len(output) <= _MAX_WHOLE and "<" not in output
