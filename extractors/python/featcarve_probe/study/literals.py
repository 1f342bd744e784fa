"""Finds the smallest expression around each literal that still says what it is for."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from .phrases import callee, code, number_of, text_of

# A call of one of these means nothing without its literal, nor the literal without the call.
_ABOUT_TEXT = re.compile(
    r"_|compile|(en|de)code|(starts|ends)with|findall|format|(full)?match|get(attr|env)?|hasattr|join"
    r"|[lr]?strip|ngettext|r?partition|pop|replace|r?split|search|setdefault|str[fp]time|sub"
)
_MAX_CONTEXT = 120
_MAX_CALL = 60
_MAX_TARGET = 30
# Python 3.14 adds t-strings.
_TEMPLATES = (ast.JoinedStr, getattr(ast, "TemplateStr", ast.JoinedStr))
_FIELDS = (ast.FormattedValue, getattr(ast, "Interpolation", ast.FormattedValue))


def describe_literals(root: ast.AST) -> Iterator[tuple[ast.AST, str]]:
    """Each quoted expression, with a phrase for what the code does with it."""
    parents = {child: node for node in ast.walk(root) for child in ast.iter_child_nodes(node)}
    quoted = dict.fromkeys(
        _widen(node, parents)
        for node in ast.walk(root)
        if text_of(node) or number_of(node) or _is_switch(node, parents)
    )
    for node in quoted:
        is_type = {callee(node), callee(parents.get(node, node))} & {"cast", "TypeVar"}
        if not is_type and not any(outer in quoted for outer in _ancestors(node, parents)):
            yield node, _phrase(node, parents)


def _is_switch(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> bool:
    is_flag = isinstance(node, ast.Constant) and isinstance(node.value, bool)
    return is_flag and isinstance(parents.get(node), ast.keyword)


def _ancestors(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> Iterator[ast.AST]:
    while node in parents:
        node = parents[node]
        yield node


def _widen(literal: ast.AST, parents: dict[ast.AST, ast.AST]) -> ast.AST:
    widest = literal
    for outer in _ancestors(literal, parents):
        if isinstance(outer, (*_FIELDS, ast.Attribute, ast.Slice, ast.keyword)):
            continue
        is_template = isinstance(outer, _TEMPLATES) or callee(outer) == "format"
        is_table = isinstance(outer, (ast.Tuple, ast.List, ast.Set, ast.Dict))
        is_context = _ABOUT_TEXT.fullmatch(callee(outer)) or isinstance(
            outer, (ast.BinOp, ast.UnaryOp, ast.Compare, ast.IfExp, ast.Subscript)
        )
        is_short_call = isinstance(outer, ast.Call) and len(ast.unparse(outer)) <= _MAX_CALL
        if not (
            is_template
            or is_table
            or is_short_call
            or (is_context and len(ast.unparse(outer)) <= _MAX_CONTEXT)
        ):
            break
        widest = outer
    return widest


def _phrase(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> str:
    parent = parents.get(node)
    if isinstance(parent, ast.Return):
        return f"returns {code(node)}"
    if isinstance(parent, ast.Yield):
        return f"yields {code(node)}"
    if isinstance(node, ast.Compare):
        return f"depends on whether {code(node)}"
    if isinstance(parent, ast.Assign) and node is parent.value:
        return f"takes {code(parent.targets[0])} to be {code(node)}"
    if isinstance(parent, ast.AugAssign) and isinstance(parent.op, ast.Add):
        return f"adds {code(node)} to {code(parent.target)}"
    if isinstance(parent, ast.keyword) and parent.arg:
        return f"passes {code(node)} as `{parent.arg}` to {_target(parents[parent])}"
    if isinstance(parent, ast.Call) and callee(parent) not in ("", "append", "extend", "write"):
        return f"passes {code(node)} to {_target(parent)}"
    return f"uses {code(node)}"


def _target(call: ast.AST) -> str:
    function = getattr(call, "func", call)
    return code(function) if len(ast.unparse(function)) <= _MAX_TARGET else f"`{callee(call)}`"
