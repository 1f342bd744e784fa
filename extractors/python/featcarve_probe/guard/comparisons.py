"""Compiles the tests so that each value which an assertion compares is shown to a check first."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable, Iterator
from importlib.machinery import SourceFileLoader
from typing import Any

from _pytest.assertion import rewrite

from .origins import Origins

# No source can spell it.
CHECK = "@operand"
# A test's function may be sent to another process, which has no check.
_FIND_CHECK = f"__builtins__.get({CHECK!r}, lambda value: value)"
# pytest explains these in its own way, and none is a bare value from the solution.
_LEFT_ALONE = (
    ast.Constant,
    ast.Compare,
    ast.BoolOp,
    ast.Starred,
    ast.Lambda,
    ast.GeneratorExp,
    ast.JoinedStr,
)


def check_operands(origins: Origins, check: Callable[[object], object]) -> None:
    setattr(builtins, CHECK, check)
    rewrite_asserts, visit_call = rewrite.rewrite_asserts, rewrite.AssertionRewriter.visit_Call
    source_to_code = SourceFileLoader.source_to_code

    def rewrite_checked(tree: ast.Module, source: bytes, path: str | None = None, *more: Any) -> None:
        if path and origins.of_file(path) == "test":
            _add_checks(tree)
        rewrite_asserts(tree, source, path, *more)

    def visit_checked(rewriter: Any, call: ast.Call) -> Any:
        if not hasattr(call, "is_check"):
            return visit_call(rewriter, call)
        # The failure's message must not show the check.
        value, explanation = rewriter.visit(call.args[0])
        return rewriter.assign(ast.Call(call.func, [value], [])), explanation

    def compile_checked(loader: Any, data: Any, path: Any, *more: Any, **options: Any) -> Any:
        # pytest rewrites only its own test modules, and not their helpers.
        if isinstance(data, bytes) and isinstance(path, str) and origins.of_file(path) == "test":
            data = _add_checks(ast.parse(data, path))
        return source_to_code(loader, data, path, *more, **options)

    rewrite.rewrite_asserts = rewrite_checked  # type: ignore[assignment]
    rewrite.AssertionRewriter.visit_Call = visit_checked  # type: ignore[method-assign,assignment]
    SourceFileLoader.source_to_code = compile_checked  # type: ignore[method-assign,assignment]


def _add_checks(tree: ast.Module) -> ast.Module:
    for statement in list(ast.walk(tree)):
        if isinstance(statement, ast.Assert):
            nodes = list(_evaluated(statement.test))
            # pytest has special cases for the operands of an assertion that assigns.
            if not any(isinstance(node, ast.NamedExpr) for node in nodes):
                for node in nodes:
                    if isinstance(node, ast.Compare) and not isinstance(node.ops[0], (ast.Is, ast.IsNot)):
                        node.left, *node.comparators = map(_checked, [node.left, *node.comparators])
        elif isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
            _check_arguments(statement.value)
    return tree


def _check_arguments(call: ast.Call) -> None:
    """Of `self.assertEqual`, `assert_allclose`, `mock.assert_called_with` and the like."""
    function = call.func
    name = function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")
    if not name.startswith("assert") or name.startswith(("assertIs", "assertRaises", "assertWarns")):
        return
    call.args = list(map(_checked, call.args))
    if isinstance(function, ast.Attribute) and ("call" in name or "await" in name):
        function.value = _checked(function.value)


def _evaluated(node: ast.AST) -> Iterator[ast.AST]:
    """Without lambdas and filters, whose bytecode some libraries turn into queries."""
    yield node
    if not isinstance(node, (ast.Lambda, ast.comprehension)):
        for child in ast.iter_child_nodes(node):
            yield from _evaluated(child)


def _checked(operand: ast.expr) -> ast.expr:
    if isinstance(operand, _LEFT_ALONE):
        return operand
    finder = ast.parse(_FIND_CHECK, mode="eval").body
    call = ast.Call(finder, [operand], [])
    call.is_check = True  # type: ignore[attr-defined]
    for node in (call, *ast.walk(finder)):
        ast.copy_location(node, operand)
    return call
