"""Says what a body does with a text, as far as a caller could tell."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..nodes import names_bound_by, nodes_of
from ..study.phrases import callee, text_of

_PUBLIC_PATH = re.compile(r"[A-Za-z]\w*(\.[A-Za-z]\w*){0,2}")


class Usage(NamedTuple):
    # What it is looked up or stored in, such as `os.environ`, if a caller knows that by name.
    # For one of several alternatives, the key whose value is compared with them.
    holder: str = ""
    # It is a key that is set, and not looked up.
    is_stored: bool = False
    # The texts of a list that it is in, where any of them does as well as another.
    alternatives: Sequence[str] = ()


def usage_of(path: Sequence[ast.AST]) -> Usage:
    """`path` leads from a function to a node in its body."""
    function, (above, parent, node) = path[0], (path[0], *path)[-3:]
    if isinstance(parent, (ast.Tuple, ast.List, ast.Set)) and _is_unordered(parent, above):
        texts = [text_of(each) or "" for each in parent.elts]
        key = _key_in(_resolved(above.left, function)) if isinstance(above, ast.Compare) else ""
        return Usage(key, alternatives=texts) if all(texts) and len(texts) > 1 else Usage()
    holder = _holder_of(node, parent)
    name = _public_name(holder, function) if holder else ""
    is_stored = node in getattr(parent, "keys", ()) or isinstance(getattr(parent, "ctx", None), ast.Store)
    return Usage(name, is_stored)


def _is_unordered(items: ast.expr, above: ast.AST) -> bool:
    """A loop that stops early prefers its first items."""
    if isinstance(above, ast.For):
        return items is above.iter and not any(
            isinstance(each, (ast.Return, ast.Break)) for each in nodes_of(above)
        )
    return (
        isinstance(above, ast.Compare)
        and isinstance(above.ops[0], (ast.In, ast.NotIn))
        and items is not above.left
    )


def _key_in(value: ast.expr) -> str:
    """That of `settings["mode"].lower()`."""
    pairs = ((node, parent) for parent in nodes_of(value) for node in ast.iter_child_nodes(parent))
    return next((text_of(node) or "" for node, parent in pairs if _holder_of(node, parent)), "")


def _holder_of(node: ast.AST, parent: ast.AST) -> ast.expr | None:
    if isinstance(parent, ast.Subscript) and node is parent.slice:
        return None if isinstance(parent.ctx, ast.Del) else parent.value
    if not isinstance(parent, ast.Call):
        return None
    if callee(parent) in ("getattr", "hasattr") and node in parent.args[1:2]:
        return parent.args[0]
    is_look_up = callee(parent) == "get" and node in parent.args[:1]
    return parent.func.value if is_look_up and isinstance(parent.func, ast.Attribute) else None


def _public_name(holder: ast.expr, function: ast.AST) -> str:
    """A variable is the solver's to name, unless it only stands for something else."""
    code = ast.unparse(_resolved(holder, function))
    is_variable = code.partition(".")[0] in _variables_of(function)
    return code if _PUBLIC_PATH.fullmatch(code) and not is_variable and code not in ("self", "cls") else ""


def _resolved(value: ast.expr, function: ast.AST) -> ast.expr:
    """What a variable holds, if it is set only once."""
    if not isinstance(value, ast.Name) or _variables_of(function).count(value.id) != 1:
        return value
    assignments = (each for each in nodes_of(function) if isinstance(each, ast.Assign))
    return next((each.value for each in assignments if ast.unparse(each.targets[0]) == value.id), value)


def _variables_of(function: ast.AST) -> list[str]:
    """With the parameters of what it defines, but not its own."""
    return [
        name
        for each in getattr(function, "body", ())
        for node in nodes_of(each)
        for name in names_bound_by(node)
    ]
