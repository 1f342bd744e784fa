"""Spells out short locals where they are used, since a reader of the statement never sees them."""

from __future__ import annotations

import ast
import copy
from collections import Counter

from .phrases import callee, names_in

_MAX_VALUE = 50


def spell_out_locals(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.stmt]:
    """The body, in which each local that is set once, to something short, stands as its value."""
    stores = Counter(
        node.id
        for node in ast.walk(function)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    )
    stores.update(node.arg for node in ast.walk(function) if isinstance(node, ast.arg))
    stores.update(name for node in ast.walk(function) for name in _changed_by(node))
    values: dict[str, ast.expr] = {}

    class Inline(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return copy.deepcopy(values[node.id]) if node.id in values else node

        def visit_Assign(self, node: ast.Assign) -> ast.AST:
            self.generic_visit(node)
            name = ast.unparse(node.targets[0])
            if stores[name] == 1 and name not in names_in(node.value) and _is_worth_it(node.value):
                values[name] = node.value
            return node

    return [Inline().visit(statement) for statement in copy.deepcopy(function.body)]


def _changed_by(node: ast.AST) -> set[str]:
    """The names whose objects a node may change: by an item, an attribute, or a call made for its effect."""
    if isinstance(node, (ast.Subscript, ast.Attribute)) and not isinstance(node.ctx, ast.Load):
        return names_in(node.value)
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return names_in(node.value.func)
    return set()


def _is_worth_it(value: ast.expr) -> bool:
    """A container or a new object is changed later, so its first value would mislead."""
    if isinstance(value, (ast.List, ast.Dict, ast.Set, ast.Await, ast.Yield)):
        return False
    is_new = callee(value)[:1].isupper() or callee(value) in ("list", "dict", "set", "next", "pop", "copy")
    return not is_new and len(ast.unparse(value)) <= _MAX_VALUE
