"""A choice is something in a body that another solution could well have otherwise."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..study.phrases import callee, text_of
from .omissions import can_be_omitted, is_harmless
from .usage import Usage, usage_of

# A changed host or path could reach something that the test never meant to touch.
PLACE = re.compile(r"://|^[/~]|\blocalhost\b|\w\.(com|org|net|io|dev|local)\b|\d+\.\d+\.\d+\.\d+")
BOUNDS: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
}

_ADDRESS = re.compile(r"(?<![a-z])(port|host)", re.IGNORECASE)
_LOOK_UPS = frozenset({"get", "pop", "setdefault"})
_PATTERNS = frozenset({"compile", "match", "fullmatch", "search", "sub", "subn", "findall", "finditer"})
_MAX_TEXT = 200
# Errors are observed as they are raised, and the rest is no behaviour or runs at import.
_PASSED_OVER = (ast.Raise, ast.Assert, ast.arguments)


class Site(NamedTuple):
    file: str
    node: ast.expr | ast.keyword | ast.stmt
    parent: ast.AST
    # The first line of its statement.
    line: int


class Choice(NamedTuple):
    """`kind` is `key`, `text`, `pattern`, `number`, `bound`, `order`, `draw` or `omission`."""

    kind: str
    value: str
    # The key, keyword or attribute that the value is given to, if any.
    label: str
    sites: list[Site]
    usage: Usage

    @property
    def id(self) -> str:
        file, node, *_ = self.sites[0]
        return f"{self.kind} {file}:{node.lineno}:{node.col_offset}-{node.end_lineno}:{node.end_col_offset}"

    @property
    def lines(self) -> list[str]:
        return sorted(
            {f"{file}:{each}" for file, node, _, line in self.sites for each in (line, node.lineno)}
        )


def find_choices(modules: dict[str, ast.Module], feature: dict[str, list[list[int]]]) -> list[Choice]:
    """A text is one choice wherever it stands, so a key that only the feature reads can change freely."""
    choices: dict[object, Choice] = {}
    for file, module in modules.items():
        for function in _functions(module, feature[file]):
            may_omit = is_harmless(function)
            for path in (path for statement in function.body for path in _walk([statement])):
                *_, parent, node = [function, *path]
                statement = next(each for each in reversed(path) if isinstance(each, ast.stmt))
                kind = _kind_of(node, parent) or (
                    may_omit and can_be_omitted([function, *path]) and "omission"
                )
                if (
                    not kind
                    or not isinstance(node, (ast.expr, ast.keyword, ast.stmt))
                    or _is_address(node, parent, statement)
                ):
                    continue
                text = getattr(node, "value", None) if kind in ("key", "text", "pattern") else None
                value = text or (ast.unparse(node) if kind == "number" else "")
                usage = usage_of([function, *path])
                known = choices.setdefault(
                    text or node, Choice(kind, value, _label_of(node, parent), [], usage)
                )
                known.sites.append(Site(file, node, parent, statement.lineno))
    # A text that stands elsewhere too may be told apart from its alternatives there.
    apart = {each.value for each in choices.values() if len(each.sites) > 1}
    return [
        each._replace(usage=Usage()) if apart & {*each.usage.alternatives} else each
        for each in choices.values()
    ]


def _functions(holder: ast.AST, ranges: list[list[int]]) -> Iterator[ast.FunctionDef | ast.AsyncFunctionDef]:
    for node in ast.iter_child_nodes(holder):
        if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            yield from _functions(node, ranges)
        elif any(first <= node.lineno <= last for first, last in ranges):
            yield node


def _walk(path: list[ast.AST]) -> Iterator[list[ast.AST]]:
    node = path[-1]
    yield path
    for child in ast.iter_child_nodes(node):
        if not isinstance(node, _PASSED_OVER) and child is not getattr(node, "annotation", None):
            yield from _walk([*path, child])


def _kind_of(node: ast.AST, parent: ast.AST) -> str | None:
    if isinstance(node, ast.Compare):
        return "bound" if type(node.ops[0]) in BOUNDS else None
    if isinstance(node, ast.Call):
        is_draw = ast.unparse(node.func) == f"random.{callee(node)}" and callee(node) != "seed"
        return "draw" if is_draw else "order" if callee(node) == "sorted" else None
    if not isinstance(node, ast.Constant) or isinstance(parent, ast.Expr):
        return None
    if type(node.value) in (int, float):
        # These only count and index.
        is_mechanical = node.value in (0, 1) or isinstance(parent, (ast.Subscript, ast.Slice, ast.UnaryOp))
        return None if is_mechanical else "number"
    if not isinstance(node.value, str) or not 0 < len(node.value) <= _MAX_TEXT:
        return None
    is_first_argument = getattr(parent, "args", None) and getattr(parent, "args", [])[0] is node
    if is_first_argument and callee(parent) in _PATTERNS:
        return "pattern"
    is_key = isinstance(parent, ast.Subscript) or node in getattr(parent, "keys", ())
    return "key" if is_key or (is_first_argument and callee(parent) in _LOOK_UPS) else "text"


def _is_address(node: ast.AST, parent: ast.AST, statement: ast.stmt) -> bool:
    around = parent if hasattr(statement, "body") else statement
    return bool(PLACE.search(text_of(node) or "") or _ADDRESS.search(ast.unparse(around)))


def _label_of(node: ast.AST, parent: ast.AST) -> str:
    if isinstance(parent, ast.keyword):
        return parent.arg or ""
    if isinstance(parent, ast.Dict) and node in parent.values:
        return text_of(parent.keys[parent.values.index(node)] or parent) or ""
    if isinstance(parent, ast.Call) and callee(parent) in _LOOK_UPS and node in parent.args[1:]:
        return text_of(parent.args[0]) or ""
    target = parent.targets[0] if isinstance(parent, ast.Assign) else parent
    if isinstance(parent, ast.Assign) and isinstance(target, ast.Subscript):
        return text_of(target.slice) or ""
    is_attribute = isinstance(parent, ast.Assign) and isinstance(target, ast.Attribute)
    name = getattr(target, "attr", "") if is_attribute else ""
    return "" if name.startswith("_") else name
