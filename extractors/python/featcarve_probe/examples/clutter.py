"""Takes out of a script what its test needed and a reader does not, such as a patch on a logger."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Sequence

from ..nodes import clone
from .arguments import without_hints
from .detours import is_unread, is_unread_name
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
    statements = [step.statement for step in script]
    for place, (kind, statement) in enumerate(script):
        if kind != "run":
            yield Step(kind, clone(statement))
        elif isinstance(statement, FUNCTIONS) and not statement.decorator_list:
            yield Step(kind, without_hints([statement])[0])
        elif isinstance(statement, ast.With) and _only_silences(statement, statements[place + 1 :]):
            yield from (Step(kind, each) for each in clone(statement.body))
        elif not is_unread(statements, place) and not _writes_nothing(statement):
            yield Step(kind, clone(statement))


def _only_silences(block: ast.With, later: Sequence[ast.stmt]) -> bool:
    return all(
        _PATCHES_LOGGER.search(ast.unparse(item.context_expr))
        and (item.optional_vars is None or is_unread_name(item.optional_vars, [*block.body, *later]))
        for item in block.items
    )


def _writes_nothing(statement: ast.stmt) -> bool:
    """As a fixture does that makes an empty file."""
    return re.fullmatch(r"\w+\.write_(text|bytes)\(b?''\)", ast.unparse(statement)) is not None
