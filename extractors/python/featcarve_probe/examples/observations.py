"""Turns a test's checks into questions: `assert f(1) == 2` becomes `f(1)`."""

from __future__ import annotations

import ast
from typing import NamedTuple

from ..study.phrases import callee

_RAISES = frozenset({"raises", "assertRaises", "assertRaisesRegex"})


class Step(NamedTuple):
    """`kind` is `run`, `show` for an expression whose value matters, or `raise` where an error does."""

    kind: str
    statement: ast.stmt


def to_steps(statement: ast.stmt) -> list[Step]:
    subject = _subject(statement)
    if subject:
        return [Step("show", ast.Expr(subject))]
    if isinstance(statement, ast.With) and callee(statement.items[0].context_expr) in _RAISES:
        *before, last = statement.body
        return [*(Step("run", each) for each in before), Step("raise", last)]
    call = statement.value if isinstance(statement, ast.Expr) else None
    if isinstance(call, ast.Call) and callee(call) in _RAISES:
        function, *arguments = call.args[2 if callee(call).endswith("Regex") else 1 :] or [call]
        return [Step("raise", ast.Expr(ast.Call(function, arguments, call.keywords)))]
    if isinstance(statement, (ast.For, ast.With)):
        _PrintChecks().generic_visit(statement)
    return [Step("run", statement)]


def _subject(statement: ast.AST) -> ast.expr | None:
    if isinstance(statement, ast.Assert):
        test = statement.test
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            return test.operand
        if not isinstance(test, ast.Compare) or len(test.ops) > 1:
            return test
        is_equality = isinstance(test.ops[0], ast.Eq)
        is_lookup = isinstance(test.ops[0], ast.In) and isinstance(test.left, ast.Constant)
        if is_lookup and isinstance(test.comparators[0], (ast.Attribute, ast.Call)):
            return test.comparators[0]
        return _result_of(test.left, test.comparators[0]) if is_equality else test

    call = statement.value if isinstance(statement, ast.Expr) else None
    name = callee(call) if call else ""
    if not isinstance(call, ast.Call) or not name.startswith("assert") or name in _RAISES or not call.args:
        return None
    if len(call.args) == 1 or name in ("assertTrue", "assertFalse"):
        return call.args[0]
    first, second = call.args[:2]
    if name.endswith("Instance"):
        return ast.Call(ast.Name("isinstance"), [first, second], [])
    if name.endswith("In"):
        return ast.Compare(first, [ast.In()], [second])
    return _result_of(first, second)


def _result_of(left: ast.expr, right: ast.expr) -> ast.expr:
    """Of the two sides of an equation, the one that the code computed."""

    def is_given(side: ast.expr) -> bool:
        is_computed = any(isinstance(node, (ast.Name, ast.Call)) for node in ast.walk(side))
        return not is_computed or "expect" in ast.unparse(side).lower()

    return right if is_given(left) and not is_given(right) else left


class _PrintChecks(ast.NodeTransformer):
    """Inside a block, a value is only seen if it is printed."""

    def visit(self, node: ast.AST) -> ast.AST:
        subject = _subject(node)
        if subject is None:
            return self.generic_visit(node)
        return ast.Expr(ast.Call(ast.Name("print"), [ast.Call(ast.Name("repr"), [subject], [])], []))
