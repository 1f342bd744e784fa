"""Small questions about a step's statement."""

from __future__ import annotations

import ast

from ..examples.scope import FUNCTIONS
from ..nodes import nodes_of


def receiver_of(statement: ast.stmt) -> ast.AST:
    value = getattr(statement, "value", None)
    call = value.value if isinstance(value, ast.Await) else value
    return call.func if isinstance(call, ast.Call) else ast.Pass()


def targets_of(statement: ast.stmt) -> set[str]:
    """The names that it gives a new meaning, if it does nothing else."""
    if isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
        return {statement.name}
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        return {each.asname or each.name.split(".")[0] for each in statement.names}
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    parts = [node for target in targets for node in nodes_of(target)]
    is_plain = not any(isinstance(node, (ast.Attribute, ast.Subscript)) for node in parts)
    return {node.id for node in parts if isinstance(node, ast.Name)} if is_plain else set()


def names_read_by(statement: ast.stmt) -> set[str]:
    names = (node for node in nodes_of(statement) if isinstance(node, ast.Name))
    return {node.id for node in names if not isinstance(node.ctx, ast.Store)}
