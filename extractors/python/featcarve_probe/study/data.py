"""The two things in a body that a statement may quote: plain data, and short conditions on parameters."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator, Sequence

from ..nodes import nodes_of
from .phrases import callee, names_in, negated, text_of

_MAX_TOKENS = 6
_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|[\w.]*\d[\w.]*|\w+|[<>=!]=|\S""")
_TABLES = (ast.Dict, ast.List, ast.Tuple, ast.Set)
_COLLECTIONS = frozenset({"frozenset", "set", "tuple", "list", "dict", "OrderedDict", "MappingProxyType"})


def find_guards(nodes: Sequence[ast.AST]) -> Iterator[tuple[int, str]]:
    """The line of each `raise` that one short condition on parameters leads to, with that condition."""
    for function in nodes:
        if not isinstance(function, (ast.FunctionDef, ast.AsyncFunctionDef)):
            continue
        if not any(map(_guard_of, function.body)):
            continue
        stored = {
            each.id
            for each in nodes_of(function)
            if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
        }
        parameters = {each.arg for each in nodes_of(function.args) if isinstance(each, ast.arg)} - stored
        for statement in function.body:
            # After a way out, the condition alone no longer says when it raises.
            if any(isinstance(node, ast.Return) for node in nodes_of(statement)):
                break
            guard = _guard_of(statement)
            if guard is None:
                continue
            line, condition = guard
            text = ast.unparse(condition)
            is_public = names_in(condition) <= parameters | set(dir(builtins)) and "._" not in text
            if is_public and len(_TOKEN.findall(text)) <= _MAX_TOKENS:
                yield line, text


def _guard_of(statement: ast.stmt) -> tuple[int, ast.expr] | None:
    if isinstance(statement, ast.If) and isinstance(statement.body[-1], ast.Raise):
        return statement.body[-1].lineno, statement.test
    return (statement.lineno, negated(statement.test)) if isinstance(statement, ast.Assert) else None


def find_data(nodes: Sequence[ast.AST]) -> Iterator[tuple[int, str]]:
    """The constants outside functions that hold nothing but literals, each with its line."""
    blocks = (each.body for each in nodes if isinstance(each, (ast.Module, ast.ClassDef)))
    for statement in (each for block in blocks for each in block):
        value = statement.value if isinstance(statement, (ast.Assign, ast.AnnAssign)) else None
        if isinstance(value, ast.Call) and callee(value) in _COLLECTIONS and len(value.args) == 1:
            value = value.args[0]
        if value is not None and _is_data(value):
            yield statement.lineno, ast.unparse(value)


def template_of(node: ast.JoinedStr) -> str:
    """An f-string with its fields left blank, since they are code. A reader sees whether one is quoted."""
    blanks = ("{!r}" if getattr(part, "conversion", None) == ord("r") else "{}" for part in node.values)
    return "".join(text_of(part) or blank for part, blank in zip(node.values, blanks))


def _is_data(value: ast.expr) -> bool:
    allowed = (*_TABLES, ast.Constant, ast.UnaryOp, ast.unaryop, ast.expr_context)
    return all(isinstance(node, allowed) for node in nodes_of(value))
