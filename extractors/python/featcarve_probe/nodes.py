"""Copies, lists and writes syntax trees. That is done very often, and the usual ways are slow."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Any, TypeVar, cast

Tree = TypeVar("Tree")

_SHORT_TEXT = 60


def clone(tree: Tree) -> Tree:
    """Takes a node, or a list of them."""
    if type(tree) is list:
        return cast(Tree, [clone(each) for each in cast(Any, tree)])
    if not isinstance(tree, ast.AST) or not tree._fields:
        return tree
    copy: Any = ast.AST.__new__(type(tree))
    parts = vars(copy)
    parts.update(vars(tree))
    for field in tree._fields:
        if field in parts:
            parts[field] = clone(parts[field])
    return cast(Tree, copy)


def source_of(statement: ast.stmt) -> str:
    """As `ast.unparse`, but a long text of several lines is written on them."""
    if not isinstance(statement, (ast.Assign, ast.Expr)):
        return ast.unparse(statement)
    source = ast.unparse(statement)
    for node in nodes_of(statement):
        text = node.value if isinstance(node, ast.Constant) else None
        if isinstance(text, str) and _is_listing(text):
            source = source.replace(repr(text), f'"""{text}"""')
    return source


def _is_listing(text: str) -> bool:
    """A session has no blank line, and nothing in it may need an escape."""
    lines = text.split("\n")
    is_plain = all(line.isprintable() for line in lines) and not re.search(r'\n\n|\\|"""|"$', text)
    return is_plain and len(lines) > 2 and len(text) > _SHORT_TEXT


def replace(root: ast.AST, old: ast.AST, new: ast.AST) -> None:
    class Replace(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            return new if node is old else self.generic_visit(node)

    Replace().visit(root)


def unannotated(statement: ast.stmt) -> ast.stmt:
    if isinstance(statement, ast.AnnAssign) and statement.value:
        return ast.Assign([statement.target], statement.value, lineno=0)
    return statement


def shape_of(statement: ast.stmt) -> str:
    """The same for statements that differ only in their literals."""
    blank = clone(statement)
    for node in nodes_of(blank):
        if isinstance(node, ast.Constant):
            node.value = None
    return ast.dump(blank)


def nodes_of(root: ast.AST) -> list[ast.AST]:
    """In the order of `ast.walk`."""
    nodes = [root]
    for node in nodes:
        for field in node._fields:
            part = getattr(node, field, None)
            if type(part) is list:
                nodes += [each for each in part if isinstance(each, ast.AST)]
            elif isinstance(part, ast.AST):
                nodes.append(part)
    return nodes


def names_bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        yield node.id
    elif (
        isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.ExceptHandler))
        and node.name
    ):
        yield node.name
    elif isinstance(node, ast.arg):
        yield node.arg
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.split(".")[0]
