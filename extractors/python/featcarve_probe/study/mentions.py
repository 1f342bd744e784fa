"""The texts, numbers and names that a file spells out, each with its line."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence

from .checks import find_checked
from .data import template_of
from .phrases import callee, names_in, number_of, text_of

Mention = tuple[int, str, str]

_EXPECTATION = re.compile("expect|golden", re.IGNORECASE)


def find_mentions(nodes: Sequence[ast.AST]) -> list[Mention]:
    prose = {node.value for node in nodes if isinstance(node, ast.Expr)}
    spelling = (node for node in nodes if isinstance(node, (ast.Constant, ast.JoinedStr, ast.Attribute)))
    found = (mention for node in spelling for mention in _in_node(node, node in prose))
    checked = ((line, "checked", name) for line, name in find_checked(nodes))
    return sorted({*found, *checked, *_expectations(nodes)})


def _in_node(node: ast.AST, is_prose: bool) -> Iterator[Mention]:
    line = getattr(node, "lineno", 0)
    text, number = text_of(node), number_of(node)
    if text and not is_prose:
        yield line, "text", text
    elif number:
        yield line, "number", number
    elif isinstance(node, ast.JoinedStr):
        yield line, "template", template_of(node)
    elif isinstance(node, ast.Attribute):
        is_private = re.fullmatch(r"_(?!_.*__$).+", node.attr)
        yield line, "private" if is_private else "attribute", node.attr
        if isinstance(node.ctx, ast.Store) and not is_private:
            yield line, "stored", node.attr


def _expectations(nodes: Sequence[ast.AST]) -> Iterator[Mention]:
    """Texts that a result must equal, as opposed to those that are fed in."""
    sides = [side for node in nodes for side in _compared(node)]
    names = {side.id for side in sides if isinstance(side, ast.Name)}
    for node in (each for each in nodes if isinstance(each, ast.Assign)):
        targets = {name for target in node.targets for name in names_in(target)}
        if any(name in names or _EXPECTATION.search(name) for name in targets):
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
