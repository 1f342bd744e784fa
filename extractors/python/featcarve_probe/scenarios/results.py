"""Tells from one step and its result what the step did, and how to show it."""

from __future__ import annotations

import ast
import builtins
import re

from ..examples.observations import Step
from ..examples.scope import FUNCTIONS
from ..nodes import nodes_of
from ..study.phrases import callee, names_in
from .runner import StepResult
from .statements import receiver_of, targets_of

GAP = "…"
MAX_OUTPUT = 800
_CHECK = re.compile(r"_*(assert|check|verify|expect)(_|[A-Z]|$)")


def is_showable(result: StepResult, most: int = MAX_OUTPUT) -> bool:
    return len(result["output"]) <= most and " at 0x" not in result["output"]


def abridged(output: str) -> str:
    """`Shelf(items=[1, 2])` becomes `Shelf(…)`."""
    found = re.fullmatch(r"(\w*[(\[{]|<).*([)\]}>])", output, re.DOTALL)
    return f"{found[1]}…{found[2]}" if found else GAP


def is_check(step: Step, result: StepResult) -> bool:
    """A helper that checks, and was not written out."""
    call = step.statement.value if isinstance(step.statement, ast.Expr) else None
    is_named = step.kind == "run" and call is not None and _CHECK.match(callee(call)) is not None
    is_helper = all(result["kinds"][name] == "tool" for name in names_in(receiver_of(step.statement)))
    return result["has_failed"] or (is_named and is_helper and not result["lines"])


def stored_by(statement: ast.stmt) -> set[str]:
    return {
        node.id
        for node in nodes_of(statement)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }


def as_shown(step: Step, result: StepResult) -> ast.stmt:
    statement = step.statement
    if result["form"] != "{}":
        return ast.parse(result["form"].format(ast.unparse(statement))).body[0]
    if not isinstance(statement, (ast.With, ast.AsyncWith)) or step.kind != "enter":
        return statement
    [item] = statement.items
    target = f"{ast.unparse(item.optional_vars)} = " if item.optional_vars else ""
    entering = "await {}.__aenter__()" if isinstance(statement, ast.AsyncWith) else "{}.__enter__()"
    held = entering.format("(block := {})")
    form = {"self": "{}", "start": "{}.start()", "generator": held}.get(result["entry"], entering)
    return ast.parse(target + form.format(ast.unparse(item.context_expr))).body[0]


def only_assigns(statement: ast.stmt, result: StepResult) -> bool:
    if isinstance(statement, (*FUNCTIONS, ast.ClassDef, ast.Import, ast.ImportFrom)):
        # A decorator such as `@app.get("/")` registers what it decorates.
        decorators = [getattr(each, "func", each) for each in getattr(statement, "decorator_list", ())]
        holders = [each.value for each in decorators if isinstance(each, ast.Attribute)]
        names = {name for each in holders for name in names_in(each)}
        return not any(name == "self" or result["kinds"].get(name) == "object" for name in names)
    targets = targets_of(statement)
    has_call = any(isinstance(node, ast.Call) for node in nodes_of(statement))
    is_data = all(result["kinds"].get(name) == "data" for name in targets) and not result["ran_project"]
    return bool(targets) and not result["lines"] and (is_data or not has_call)


def helpers_given(statement: ast.stmt, result: StepResult) -> list[ast.expr]:
    """As in `run(["list"], empty_shop())`. The command line alone would not show the second."""
    call = getattr(statement, "value", None)
    given = [*call.args, *(each.value for each in call.keywords)] if isinstance(call, ast.Call) else []
    return [
        each
        for each in given
        if isinstance(each, ast.Call) and isinstance(each.func, ast.Name)
        if result["kinds"][each.func.id] == "tool" and each.func.id not in dir(builtins)
    ]
