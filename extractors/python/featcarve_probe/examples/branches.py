"""Replaces a test's `if` with the branch that it takes, so that each check in it is a step of its own."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence

from ..study.phrases import callee
from .observations import Step

# What each step printed, up to the first that went wrong.
Outputs = Callable[[Sequence[Step]], list[str]]


def with_branches_taken(steps: Sequence[Step], outputs_of: Outputs) -> list[Step]:
    for place, step in enumerate(steps):
        if isinstance(step.statement, ast.If) and step.is_question():
            asked = ast.parse(f"bool({ast.unparse(step.statement.test)})").body[0]
            outputs = outputs_of([*steps[:place], Step("show", asked)])
            if outputs[place:] not in (["True"], ["False"]):
                break
            branch = step.statement.body if outputs[place] == "True" else step.statement.orelse
            return with_branches_taken(
                [*steps[:place], *map(as_step, branch), *steps[place + 1 :]], outputs_of
            )
    return list(steps)


def as_step(statement: ast.stmt) -> Step:
    """A check within a block was written as `print(repr(value))`."""
    call = statement.value if isinstance(statement, ast.Expr) else None
    inner = call.args[0] if isinstance(call, ast.Call) and callee(call) == "print" and call.args else None
    if isinstance(inner, ast.Call) and callee(inner) == "repr":
        return Step("show", ast.Expr(inner.args[0]))
    return Step("run", statement)


def as_statement(step: Step) -> ast.stmt:
    is_shown = step.kind == "show"
    return ast.parse(f"print(repr({ast.unparse(step.statement)}))").body[0] if is_shown else step.statement
