"""Boils a run down to what a reader needs."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import NamedTuple

from ..examples.clutter import only_guards
from ..examples.detours import read_when_called, without_detours
from ..examples.observations import Step
from ..nodes import clone, nodes_of
from ..study.phrases import callee, names_in
from .reader import Entry, Reader
from .runner import StepResult
from .statements import ADDITIONS, built_by, names_read_by, targets_of


class Summary(NamedTuple):
    entries: list[Entry]
    lines: frozenset[str]
    # Every check of the test has its answer here.
    is_complete: bool

    def gist(self) -> list[object]:
        """What is asked of the feature, and answered."""
        return [
            each.part or (ast.unparse(each.statement), each.output)
            for each in self.entries
            if each.is_answer() or each.runs_feature
        ]


def summarise(steps: Sequence[Step], results: Sequence[StepResult]) -> Summary:
    reader = Reader([Step(kind, clone(statement)) for kind, statement in steps], results)
    is_complete = all(map(reader.read, range(len(results)))) and len(results) == len(steps)
    if is_complete:
        reader.close()
    else:
        reader.break_off()
    entries = _folded(_needed(_without_guards(reader.entries[: reader.length]), reader.optional))
    return Summary(entries, frozenset(reader.shown), is_complete and not reader.skipped_check)


def _without_guards(entries: Sequence[Entry]) -> list[Entry]:
    return [
        entry
        for place, entry in enumerate(entries)
        if not only_guards(
            ast.unparse(entry.statement), entry.output, (each.statement for each in entries[place + 1 :])
        )
    ]


def _needed(entries: Sequence[Entry], optional: set[int]) -> list[Entry]:
    read: set[str] = set()
    kept: list[Entry] = []
    for place, entry in reversed(list(enumerate(entries))):
        statement, targets = entry.statement, targets_of(entry.statement)
        earlier = [each.statement for each in entries[:place]]
        wanted = read | read_when_called(earlier)
        built = set() if entry.runs_feature else built_by(statement, earlier)
        # Mostly what the test expected.
        if built and not built & (wanted | _handed_over_in(earlier)):
            continue
        if targets and not targets & wanted and not entry.output:
            if id(statement) in optional or _is_pattern(statement):
                continue
            # Bare, a call of the feature would seem to give nothing.
            statement = statement if entry.runs_feature else _for_effect(statement)
        elif not targets and id(statement) in optional:
            continue
        read = (read - targets) | names_read_by(statement)
        kept.append(entry._replace(statement=statement))
    return kept[::-1]


def _handed_over_in(statements: Sequence[ast.stmt]) -> set[str]:
    """Whatever was given one of these may see it change."""
    calls = (node for each in statements for node in nodes_of(each) if isinstance(node, ast.Call))
    given = (each for call in calls for each in (call.args if callee(call) in ADDITIONS else [call]))
    return {name for each in given for name in names_in(each)}


def _is_pattern(statement: ast.stmt) -> bool:
    """One that the test made to check an answer with."""
    return isinstance(statement, ast.Assign) and ast.unparse(statement.value).startswith("re.compile(")


def _for_effect(statement: ast.stmt) -> ast.stmt:
    """`number = add_item().id` becomes `add_item()`."""
    if not isinstance(statement, ast.Assign):
        return statement
    value = statement.value
    while isinstance(value, (ast.Attribute, ast.Subscript)):
        value = value.value
    return ast.Expr(value) if isinstance(value, (ast.Call, ast.Await)) else statement


def _folded(entries: Sequence[Entry]) -> list[Entry]:
    by_identity = {id(entry.statement): entry for entry in entries}
    kept = without_detours([Step("run", entry.statement) for entry in entries])
    folded = (by_identity[id(step.statement)] for step in kept)
    return [entry for entry in folded if not _asks_for_literal(entry.statement)]


def _asks_for_literal(statement: ast.stmt) -> bool:
    """All that is left of a check on the test's own variable, once that is written out."""
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
