"""Small questions about expressions."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from ..nodes import nodes_of

_OPPOSITES: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Eq: ast.NotEq,
    ast.Is: ast.IsNot,
    ast.In: ast.NotIn,
    ast.Lt: ast.GtE,
    ast.Gt: ast.LtE,
}
_OPPOSITES.update({opposite: operator for operator, opposite in _OPPOSITES.items()})


def negated(test: ast.expr) -> ast.expr:
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return test.operand
    if isinstance(test, ast.Compare) and len(test.ops) == 1:
        return ast.Compare(test.left, [_OPPOSITES[type(test.ops[0])]()], test.comparators)
    return ast.UnaryOp(ast.Not(), test)


def callee(node: ast.AST) -> str:
    """The last part of the name that a call calls, or nothing for any other node."""
    function = node.func if isinstance(node, ast.Call) else None
    if isinstance(function, ast.Attribute):
        return function.attr
    return function.id if isinstance(function, ast.Name) else ""


def text_of(node: ast.AST) -> str | None:
    value = node.value if isinstance(node, ast.Constant) else None
    if isinstance(value, bytes):
        return value.decode("latin-1")
    return value if isinstance(value, str) else None


def number_of(node: ast.AST) -> str | None:
    value = node.value if isinstance(node, ast.Constant) else None
    return repr(value) if type(value) in (int, float) else None


def texts_in(node: ast.AST) -> Iterator[str]:
    for inner in nodes_of(node):
        text = text_of(inner)
        if text:
            yield text


def names_in(node: ast.AST) -> set[str]:
    return {inner.id for inner in nodes_of(node) if isinstance(inner, ast.Name)}
