"""What a test's assertions look at, and which names that came from."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator, Sequence

from ..nodes import nodes_of
from .phrases import callee, names_in, texts_in

RAISES = frozenset({"raises", "assertRaises", "assertRaisesRegex"})
_CHECKS = (ast.Assert, ast.Call, ast.Expr, ast.With)


def find_checked(nodes: Sequence[ast.AST]) -> Iterator[tuple[int, str]]:
    """In `box = Box(Item())` and `assert box.size == 1`, `Box` is checked and `Item` is not."""
    for function in nodes:
        if not isinstance(function, (ast.FunctionDef, ast.AsyncFunctionDef)):
            continue
        parts = nodes_of(function)
        pending = [subject for node in parts if isinstance(node, _CHECKS) for subject in _looked_at(node)]
        values: dict[str, list[ast.expr]] = {}
        for name, value in _bindings(parts) if pending else ():
            values.setdefault(name, []).append(value)
        while pending:
            for name in _roots(pending.pop()):
                pending.extend(values.pop(name, []))
                yield function.lineno, name


def _bindings(nodes: Sequence[ast.AST]) -> Iterator[tuple[str, ast.expr]]:
    for node in nodes:
        if isinstance(node, ast.Assign):
            yield from ((name, node.value) for target in node.targets for name in names_in(target))
        elif isinstance(node, ast.withitem) and node.optional_vars:
            yield from ((name, node.context_expr) for name in names_in(node.optional_vars))
        elif isinstance(node, ast.For):
            yield from ((name, node.iter) for name in names_in(node.target))
        elif isinstance(node, ast.Call) and callee(node) == "parametrize" and len(node.args) > 1:
            yield from _cases(*node.args[:2])


def _cases(header: ast.expr, table: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    names = ",".join(texts_in(header)).replace(" ", "").split(",")
    for row in getattr(table, "elts", []):
        values = row.args if callee(row) == "param" else getattr(row, "elts", [])
        yield from zip(names, [row] if len(names) == 1 and callee(row) != "param" else values)


def _looked_at(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.With) and callee(node.items[0].context_expr) in RAISES:
        return [each.value for each in node.body if isinstance(each, (ast.Expr, ast.Assign))]
    if isinstance(node, ast.Call) and callee(node) in RAISES:
        return node.args[1:2]
    subject = subject_of(node)
    return [subject] if subject else []


def _roots(value: ast.AST) -> Iterator[str]:
    if isinstance(value, ast.Name):
        yield value.id
    elif isinstance(value, ast.Attribute):
        yield from (value.attr, *_roots(value.value))
    elif isinstance(value, ast.Call):
        is_wrapper = isinstance(value.func, ast.Name) and hasattr(builtins, value.func.id)
        yield from _roots(value.args[0] if is_wrapper and value.args else value.func)
    elif isinstance(value, ast.Compare):
        yield from _roots(value.comparators[0] if isinstance(value.left, ast.Constant) else value.left)
    else:
        for part in ast.iter_child_nodes(value):
            yield from _roots(part)


def subject_of(statement: ast.AST) -> ast.expr | None:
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
    if not isinstance(call, ast.Call) or not name.startswith("assert") or name in RAISES or not call.args:
        return None
    if len(call.args) == 1 or name in ("assertTrue", "assertFalse"):
        return call.args[0]
    first, second = call.args[:2]
    if name.endswith("Instance"):
        return ast.Call(ast.Name("isinstance", ast.Load()), [first, second], [])
    if name.endswith("In"):
        return ast.Compare(first, [ast.In()], [second])
    return _result_of(first, second)


def _result_of(left: ast.expr, right: ast.expr) -> ast.expr:
    """Of the two sides of an equation, the one that the code computed."""

    def is_given(side: ast.expr) -> bool:
        is_computed = any(isinstance(node, (ast.Name, ast.Call)) for node in nodes_of(side))
        return not is_computed or "expect" in ast.unparse(side).lower()

    is_listed = isinstance(left, (ast.Tuple, ast.List, ast.Set, ast.Dict))
    only_names = is_listed and not any(isinstance(node, (ast.Call, ast.Attribute)) for node in nodes_of(left))
    is_call = isinstance(right, (ast.Call, ast.Await)) and callee(right) not in ("approx", *dir(builtins))
    # As in `Item("tea", 3) == shelf.first`.
    is_built = (
        _is_built(left)
        and not isinstance(right, ast.Call)
        and any(name.islower() for name in names_in(right))
    )
    is_expected = is_given(left) or (only_names and is_call) or is_built
    return right if is_expected and not is_given(right) else left


def _is_built(side: ast.expr) -> bool:
    """An object that is made of literals and classes alone."""
    calls = [node for node in nodes_of(side) if isinstance(node, ast.Call)]
    return (
        isinstance(side, ast.Call)
        and all(callee(each).lstrip("_")[:1].isupper() for each in calls)
        and names_in(side) <= {name for each in calls for name in names_in(each.func)}
    )
