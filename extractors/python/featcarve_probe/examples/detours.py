"""Shortens a session: `text = "a"`, `result = f(text)` and `result` become `f("a")`."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from .nodes import nodes_of
from .observations import Step

_MAX_FOLDED = 50


def without_detours(steps: Sequence[Step]) -> list[Step]:
    kept: list[Step] = []
    for index, step in enumerate(steps):
        while kept and _fold(kept[-1].statement, step.statement, steps[index + 1 :]):
            kept.pop()
        kept.append(step)
    return kept


def _fold(first: ast.stmt, second: ast.stmt, later: Sequence[Step]) -> bool:
    """Moves the first statement's value into the second, if nothing else reads it."""
    if not (isinstance(first, ast.Assign) and isinstance(second, (ast.Assign, ast.Expr))):
        return False
    name = ast.unparse(first.targets[0])
    reads = _reads(second, name)
    if len(first.targets) > 1 or len(reads) != 1 or _is_read_later(name, later):
        return False
    if second.value is reads[0]:
        second.value = first.value
        return True
    for call in nodes_of(second):
        if _is_plain(first.value) and isinstance(call, ast.Call) and reads[0] in call.args:
            call.args[call.args.index(reads[0])] = first.value
            return True
    return False


def _is_plain(value: ast.expr) -> bool:
    is_short = len(ast.unparse(value)) <= _MAX_FOLDED
    is_data = not any(isinstance(node, (ast.Name, ast.Call)) for node in nodes_of(value))
    return isinstance(value, ast.Constant) or (is_short and is_data)


def _reads(statement: ast.stmt, name: str) -> list[ast.Name]:
    names = (node for node in nodes_of(statement) if isinstance(node, ast.Name) and node.id == name)
    return [node for node in names if not isinstance(getattr(node, "ctx", None), ast.Store)]


def _is_read_later(name: str, later: Sequence[Step]) -> bool:
    for _, statement in later:
        if _reads(statement, name):
            return True
        if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == name:
            return False
    return False
