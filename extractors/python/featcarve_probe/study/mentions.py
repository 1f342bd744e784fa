"""The texts, numbers and names that a file spells out, each with its line."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from .checks import find_checked
from .phrases import callee, names_in, number_of, text_of

Mention = tuple[int, str, str]

_PATCHERS = frozenset({"patch", "object", "setattr", "delattr"})
_EXPECTATION = re.compile("expect|golden", re.IGNORECASE)


def find_mentions(module: ast.Module) -> list[Mention]:
    prose = {node.value for node in ast.walk(module) if isinstance(node, ast.Expr)}
    found = (mention for node in ast.walk(module) for mention in _in_node(node, node in prose))
    checked = ((line, "checked", name) for line, name in find_checked(module))
    return sorted({*found, *checked, *_expectations(module)})


def _in_node(node: ast.AST, is_prose: bool) -> Iterator[Mention]:
    line = getattr(node, "lineno", 0)
    text, number = text_of(node), number_of(node)
    if text and not is_prose:
        yield line, "text", text
    elif number:
        yield line, "number", number
    elif isinstance(node, ast.Name) and node.id.endswith("Error"):
        yield line, "name", node.id
    elif isinstance(node, ast.Attribute):
        yield line, "attribute", node.attr
    elif isinstance(node, ast.keyword) and node.arg:
        yield node.value.lineno, "keyword", node.arg
    elif isinstance(node, ast.Call):
        if re.fullmatch(r"[\w.]+", ast.unparse(node.func)):
            yield line, "call", ast.unparse(node.func)
        if callee(node) in _PATCHERS:
            yield from ((line, "patched", target) for target in _patch_target(node))


def _patch_target(call: ast.Call) -> Iterator[str]:
    first, second = [*map(text_of, call.args), None, None][:2]
    if first:
        yield first
    elif second:
        yield f"{ast.unparse(call.args[0])}.{second}"


def _expectations(module: ast.Module) -> Iterator[Mention]:
    """Texts that a result must equal, as opposed to those that are fed in."""
    sides = [side for node in ast.walk(module) for side in _compared(node)]
    names = {side.id for side in sides if isinstance(side, ast.Name)}
    for node in ast.walk(module):
        targets = {name for target in getattr(node, "targets", []) for name in names_in(target)}
        if isinstance(node, ast.Assign) and any(
            name in names or _EXPECTATION.search(name) for name in targets
        ):
            sides.append(node.value)
    for side in sides:
        text = "".join(_spelled_out(side))
        if text:
            yield side.lineno, "expected", text


def _compared(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq):
        return [node.left, node.comparators[0]]
    return node.args[:2] if isinstance(node, ast.Call) and callee(node).endswith("Equal") else []


def _spelled_out(node: ast.AST) -> Iterator[str]:
    text = text_of(node)
    if text:
        yield text
    elif not isinstance(node, ast.Call) or callee(node) in ("join", "dedent", "strip", "lstrip", "format"):
        for child in ast.iter_child_nodes(node):
            yield from _spelled_out(child)
