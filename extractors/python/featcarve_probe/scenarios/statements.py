"""Small questions about a step's statement."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import NamedTuple

from ..examples.scope import FUNCTIONS
from ..nodes import nodes_of
from ..study.phrases import callee

ADDITIONS = ("append", "extend")
_READING_CALLS = (
    "decode",
    "get_data",
    "json",
    "lower",
    "format",
    "str",
    "len",
    "reverse",
    "read_text",
    "startswith",
    "endswith",
)
_ITEM_CALLS = ("print", "repr", "len", "get")


class Search(NamedTuple):
    part: ast.expr
    whole: ast.expr
    is_there: bool

    def as_question(self) -> ast.stmt:
        return ast.Expr(ast.Compare(self.part, [ast.In() if self.is_there else ast.NotIn()], [self.whole]))


def search_in(statement: ast.stmt) -> Search | None:
    """For a check that something holds a part, or does not."""
    if isinstance(statement, ast.Assert):
        test = statement.test
        if not isinstance(test, ast.Compare) or [type(each) for each in test.ops] not in (
            [ast.In],
            [ast.NotIn],
        ):
            return None
        return Search(test.left, test.comparators[0], isinstance(test.ops[0], ast.In))
    call = statement.value if isinstance(statement, ast.Expr) else None
    if not isinstance(call, ast.Call) or len(call.args) < 2:
        return None
    (first, second), name = call.args[:2], callee(call).replace("Not", "")
    is_there = "Not" not in callee(call) and "count=0" not in map(ast.unparse, call.keywords)
    if name == "assertContains":
        return Search(second, ast.parse(f"{ast.unparse(first)}.content.decode()", mode="eval").body, is_there)
    return Search(first, second, is_there) if name in ("assertIn", "assertInHTML") else None


def leaving(block: ast.stmt) -> ast.stmt:
    """The end of a `with` that names its own manager, as a call."""
    [item] = getattr(block, "items")  # noqa: B009
    call = "await {}.__aexit__" if isinstance(block, ast.AsyncWith) else "{}.__exit__"
    return ast.parse(call.format(ast.unparse(item.optional_vars)) + "(None, None, None)").body[0]


def receiver_of(statement: ast.stmt) -> ast.AST:
    call = getattr(statement, "value", None)
    while isinstance(call, (ast.Await, ast.Attribute, ast.Subscript)):
        call = call.value
    return call.func if isinstance(call, ast.Call) else ast.Pass()


def targets_of(statement: ast.stmt) -> set[str]:
    """The names that it gives a new meaning, if it does nothing else."""
    if isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
        return {statement.name}
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        return {each.asname or each.name.split(".")[0] for each in statement.names}
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    parts = [node for target in targets for node in nodes_of(target)]
    is_plain = not any(isinstance(node, (ast.Attribute, ast.Subscript)) for node in parts)
    return {node.id for node in parts if isinstance(node, ast.Name)} if is_plain else set()


def names_read_by(statement: ast.stmt) -> set[str]:
    nodes = nodes_of(statement)
    updated = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
    names = (node for node in nodes if isinstance(node, ast.Name))
    return {node.id for node in names if not isinstance(node.ctx, ast.Store) or node in updated}


def built_by(statement: ast.stmt, earlier: Sequence[ast.stmt]) -> set[str]:
    """The variables that it adds to or sets on a condition, if it does nothing else."""
    if isinstance(statement, ast.If):
        parts = [
            targets_of(each) if isinstance(each, ast.Assign) and only_reads(each) else built_by(each, earlier)
            for each in (*statement.body, *statement.orelse)
        ]
        return set[str]().union(*parts) if all(parts) and only_reads(statement.test) else set()
    if isinstance(statement, ast.AugAssign):
        return (
            {statement.target.id}
            if isinstance(statement.target, ast.Name) and only_reads(statement)
            else set()
        )
    call = statement.value if isinstance(statement, ast.Expr) else None
    if not isinstance(call, ast.Call) or callee(call) not in ADDITIONS or not all(map(only_reads, call.args)):
        return set()
    # Only a list that the test made itself is sure to be nobody else's.
    lists = (each for each in earlier if isinstance(getattr(each, "value", None), ast.List))
    return {name for each in lists for name in targets_of(each)} & {ast.unparse(call.func).rpartition(".")[0]}


def only_reads(node: ast.AST) -> bool:
    """Whether running it once more would change nothing."""
    return all(callee(each) in _READING_CALLS for each in nodes_of(node) if isinstance(each, ast.Call))


def reads_items_of(whole: ast.stmt, statement: ast.stmt) -> bool:
    """As `rows[0]["name"]` does of `rows`, and a loop over them that only prints their items."""
    code = ast.unparse(whole)
    if isinstance(statement, ast.For):
        inner = (node for each in statement.body for node in nodes_of(each))
        others = (node for node in inner if isinstance(node, (ast.Call, ast.Attribute)))
        is_plain = all((callee(node) or getattr(node, "attr", "")) in _ITEM_CALLS for node in others)
        return is_plain and ast.unparse(statement.iter) == code
    part = getattr(statement, "value", None)
    while isinstance(part, ast.Subscript) and isinstance(part.slice, ast.Constant):
        part = part.value
        if ast.unparse(part) == code:
            return True
    return False


def holding(names: set[str]) -> ast.stmt:
    """A statement that is never shown. It reads the names, so that what sets them stays as it is."""
    return ast.parse(f"assert [{', '.join(sorted(names))}]").body[0]
