"""Takes out of a script what its test needed and a reader does not, such as a patch on a logger."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Sequence

from ..nodes import clone
from .arguments import without_hints
from .detours import is_read_when_called, reads_of
from .observations import Step
from .replay import Answer
from .scope import FUNCTIONS

_PATCHES_LOGGER = re.compile(r"\bpatch\b.*\b(log|logger|logging)\b", re.IGNORECASE)
_GUARD = re.compile(r"(.+) is not None|isinstance\((.+), (?:str|bytes|int|float|list|dict)\)")
_CALLS_OF_LOGGER = re.compile(r"(\b|_)(log|logger|debug|info|warn|warning)\b.*\.call_args_list$")


def asks_of_silent_logger(answer: Answer) -> bool:
    return answer["output"] == "[]" and _CALLS_OF_LOGGER.search(answer["code"]) is not None


def only_guards(code: str, output: str, later: Iterable[ast.stmt]) -> bool:
    """As `item is not None` does, before a look at `item.name`."""
    found = _GUARD.fullmatch(code)
    subject = (found[1] or found[2]) if found else ""
    return bool(subject) and output == "True" and any(subject in ast.unparse(each) for each in later)


def without_clutter(script: Sequence[Step]) -> Iterator[Step]:
    """Copies of the other steps. Only a run can show that they give the same answers."""
    for place, (kind, statement) in enumerate(script):
        later = [step.statement for step in script[place + 1 :]]
        if kind != "run":
            yield Step(kind, clone(statement))
        elif isinstance(statement, FUNCTIONS) and not statement.decorator_list:
            yield Step(kind, without_hints([statement])[0])
        elif isinstance(statement, ast.With) and _only_silences(statement, later):
            yield from (Step(kind, each) for each in clone(statement.body))
        elif is_read_when_called(statement, [each for _, each in script[:place]]) or not (
            _is_unread(statement, later) or _writes_nothing(statement)
        ):
            yield Step(kind, clone(statement))


def _only_silences(block: ast.With, later: Sequence[ast.stmt]) -> bool:
    return all(
        _PATCHES_LOGGER.search(ast.unparse(item.context_expr))
        and (item.optional_vars is None or _is_unread_name(item.optional_vars, [*block.body, *later]))
        for item in block.items
    )


def _is_unread(statement: ast.stmt, later: Sequence[ast.stmt]) -> bool:
    return isinstance(statement, ast.Assign) and all(
        _is_unread_name(each, later) for each in statement.targets
    )


def _is_unread_name(target: ast.expr, later: Sequence[ast.stmt]) -> bool:
    return isinstance(target, ast.Name) and not reads_of(target.id, later)


def _writes_nothing(statement: ast.stmt) -> bool:
    """As a fixture does that makes an empty file."""
    return re.fullmatch(r"\w+\.write_(text|bytes)\(b?''\)", ast.unparse(statement)) is not None
