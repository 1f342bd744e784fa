"""Copies and lists syntax trees. Scripts are rewritten hundreds of times, and the usual ways are slow."""

from __future__ import annotations

import ast
from typing import Any, TypeVar, cast

Tree = TypeVar("Tree")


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
