"""Shortens a session: `text = "a"`, `result = f(text)` and `result.size` become `f("a").size`."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence

from ..nodes import clone, nodes_of, replace, unannotated
from ..study.phrases import callee, names_in, text_of
from .observations import Step
from .scope import FUNCTIONS, free_names

_MAX_FOLDED = 50
_MAX_LINE = 100
_OF_NONE = re.compile(r"\S+ is (not )?None")
_WRAPPERS = ("print", "len", "str", "list", "set")


def without_detours(steps: Sequence[Step]) -> list[Step]:
    """Changes the steps that it is given."""
    kept = _plainer(steps)
    for index in reversed(range(len(kept))):
        statements = [step.statement for step in kept]
        is_shared = is_read_when_called(statements[index], statements[:index])
        if not is_shared and _fold(statements[index], statements[index + 1 :]):
            del kept[index]
    return _plainer(kept)


def read_when_called(statements: Sequence[ast.stmt]) -> set[str]:
    """The outer variables of the functions among them. A later assignment changes what those do."""
    return {name for each in statements if isinstance(each, FUNCTIONS) for name in free_names([each])}


def is_read_when_called(statement: ast.stmt, earlier: Sequence[ast.stmt]) -> bool:
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return any(isinstance(each, ast.Name) and each.id in read_when_called(earlier) for each in targets)


def is_unread(statements: Sequence[ast.stmt], place: int) -> bool:
    """Whether the statement there only assigns to names that nothing reads."""
    statement = statements[place]
    return (
        isinstance(statement, ast.Assign)
        and all(is_unread_name(each, statements[place + 1 :]) for each in statement.targets)
        and not is_read_when_called(statement, statements[:place])
    )


def is_unread_name(target: ast.expr, later: Sequence[ast.stmt]) -> bool:
    return isinstance(target, ast.Name) and not reads_of(target.id, later)


def _plainer(steps: Sequence[Step]) -> list[Step]:
    return [
        Step(kind, _Plainer().visit(unannotated(statement)))
        for kind, statement in steps
        if not is_idle(statement)
    ]


def is_idle(statement: ast.stmt) -> bool:
    """What is left of `self.app = app` without its `self`."""
    return (
        isinstance(statement, ast.Assign)
        and isinstance(statement.value, ast.Name)
        and [getattr(each, "id", None) for each in statement.targets] == [statement.value.id]
    )


def _fold(first: ast.stmt, later: Sequence[ast.stmt]) -> bool:
    """Moves an assigned value to where it is read, if that reads better and changes nothing."""
    if (
        not isinstance(first, ast.Assign)
        or len(first.targets) > 1
        or not isinstance(first.targets[0], ast.Name)
    ):
        return False
    value, reads = first.value, reads_of(first.targets[0].id, later)
    if not reads or not all(map(_is_simple, reads)) or any(_is_in_field(*each) for each in reads):
        return False
    if isinstance(value, ast.Lambda):
        return _inline(value, reads)
    (reader, read), *others = reads
    is_next = reader is later[0] and not others
    is_short = len(ast.unparse(value) + ast.unparse(reader)) <= _MAX_LINE
    # Nobody would write `[1].append(2)`.
    is_receiver = isinstance(value, (ast.List, ast.Dict, ast.Set)) and f"{read.id}." in ast.unparse(reader)
    goes_first = (
        not is_receiver
        and _is_evaluated_first(read, reader)
        and (is_short or read is getattr(reader, "value", None))
    )
    is_constant = isinstance(value, ast.Constant) and (not others or len(ast.unparse(value)) < 12)
    most = _MAX_LINE if f"*{read.id}" in ast.unparse(reader) else _MAX_FOLDED
    is_argument = not others and _is_plain(value, most, later) and _is_argument(read, reader)
    if not (is_constant or is_argument or (is_next and goes_first)):
        return False
    for statement, each in reads:
        replace(statement, each, clone(value))
    return True


def _is_simple(read: tuple[ast.stmt, ast.Name]) -> bool:
    statement, name = read
    return isinstance(statement, (ast.Assign, ast.Expr)) and isinstance(name.ctx, ast.Load)


def _is_in_field(statement: ast.stmt, name: ast.Name) -> bool:
    return any(
        isinstance(node, ast.FormattedValue) and name in nodes_of(node) for node in nodes_of(statement)
    )


def reads_of(name: str, later: Sequence[ast.stmt]) -> list[tuple[ast.stmt, ast.Name]]:
    """Up to the next assignment to the name."""
    reads: list[tuple[ast.stmt, ast.Name]] = []
    for statement in later:
        uses = [node for node in nodes_of(statement) if isinstance(node, ast.Name) and node.id == name]
        if isinstance(statement, ast.Assign) and any(ast.unparse(each) == name for each in statement.targets):
            return [*reads, *((statement, node) for node in uses if node not in statement.targets)]
        reads += [(statement, node) for node in uses]
    return reads


def _inline(function: ast.Lambda, reads: Sequence[tuple[ast.stmt, ast.Name]]) -> bool:
    """For a shorthand that uses its one argument once."""
    names = [each.arg for each in nodes_of(function.args) if isinstance(each, ast.arg)]
    calls = [
        (statement, node)
        for statement, read in reads
        for node in nodes_of(statement)
        if isinstance(node, ast.Call) and node.func is read and len(node.args) == 1 and not node.keywords
    ]
    if len(names) != 1 or len(calls) < len(reads) or len(reads_of(names[0], [ast.Expr(function.body)])) != 1:
        return False
    for statement, call in calls:
        body = ast.Expr(clone(function.body))
        replace(body, reads_of(names[0], [body])[0][1], call.args[0])
        replace(statement, call, body.value)
    return True


def _is_evaluated_first(read: ast.Name, statement: ast.stmt) -> bool:
    node = getattr(statement, "value", None)
    while isinstance(node, (ast.Await, ast.Call, ast.Attribute, ast.Subscript)):
        if isinstance(node, ast.Call):
            is_wrapper = isinstance(node.func, ast.Name) and node.func is not read and len(node.args) == 1
            # A question may put its answer through any function, such as a test's own `sorted_rows`.
            is_look = callee(node) in _WRAPPERS or (isinstance(statement, ast.Expr) and not node.keywords)
            node = node.args[0] if is_wrapper and is_look else node.func
        else:
            node = node.value
    return node is read


def _is_plain(value: ast.expr, most: int, later: Sequence[ast.stmt]) -> bool:
    if len(ast.unparse(value)) > most or not (isinstance(value, ast.Name) or _is_constant(value)):
        return False
    names, nodes = names_in(value), (node for each in later for node in nodes_of(each))
    stored = (node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store))
    return not any(names & names_in(node) for node in stored)


def _is_constant(value: ast.AST) -> bool:
    """It is made of literals, and of names such as `Style.PLAIN`."""
    if isinstance(value, ast.Name):
        return value.id.isupper()
    if isinstance(value, ast.Attribute):
        return value.attr.isupper() and not any(map(callee, nodes_of(value)))
    return not isinstance(value, ast.Call) and all(map(_is_constant, ast.iter_child_nodes(value)))


def _is_argument(read: ast.Name, statement: ast.stmt) -> bool:
    calls = (node for node in nodes_of(statement) if isinstance(node, ast.Call))
    given = (each for call in calls for each in (*call.args, *call.keywords))
    return any(read is each or read is getattr(each, "value", None) for each in given)


class _Plainer(ast.NodeTransformer):
    """Writes `getattr(box, "size")` and the like as anyone would who knew the values."""

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        self.generic_visit(node)
        if not isinstance(node.test, ast.Constant):
            return node
        return node.body if node.test.value else node.orelse

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if not isinstance(node.left, ast.Constant) or not _OF_NONE.fullmatch(code := ast.unparse(node)):
            return node
        return ast.Constant((node.left.value is None) == code.endswith(" is None"))

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.func, ast.Name) and callee(node) == "getattr" and len(node.args) == 2:
            name = text_of(node.args[1]) or ""
            return ast.Attribute(node.args[0], name, ast.Load()) if name.isidentifier() else node
        if isinstance(node.func, ast.Lambda) and not ast.unparse(node.func.args):
            return node.func.body
        if isinstance(node.func, ast.Call) and callee(node.func) == "partial" and node.func.args:
            (function, *first), given = node.func.args, {each.arg for each in node.keywords}
            keywords = [each for each in node.func.keywords if each.arg is None or each.arg not in given]
            node = ast.Call(function, [*first, *node.args], [*keywords, *node.keywords])
        node.args = [part for each in node.args for part in _spread(each)]
        node.keywords = [part for each in node.keywords for part in _spread_keywords(each)]
        return node


def _spread(argument: ast.expr) -> list[ast.expr]:
    return getattr(argument.value, "elts", [argument]) if isinstance(argument, ast.Starred) else [argument]


def _spread_keywords(keyword: ast.keyword) -> list[ast.keyword]:
    if keyword.arg or not isinstance(keyword.value, ast.Dict):
        return [keyword]
    names = [(key and text_of(key)) or "" for key in keyword.value.keys]
    spread = [ast.keyword(name, value) for name, value in zip(names, keyword.value.values)]
    return spread if all(name.isidentifier() for name in names) else [keyword]
