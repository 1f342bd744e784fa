"""Replaces a test's `if` with the branch that it takes, so that each check in it is a step of its own."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence

from .observations import Step, as_step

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
