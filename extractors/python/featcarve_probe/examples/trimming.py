"""Takes out of a script what shows nothing new."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Iterator, Sequence

from ..nodes import clone, nodes_of, shape_of
from ..study.phrases import names_in
from .clutter import asks_of_silent_logger, only_guards, without_clutter
from .detours import is_read_when_called, without_detours
from .observations import Step, as_statement, as_step
from .replay import Answer, lines_of
from .variation import Replay

# Of questions that differ only in their literals, and run the same lines. Two may have one answer.
_MAX_ALIKE = 5
_INSPECTIONS = {"len", "type", "isinstance", "dict", "list"}


def trim(script: Sequence[Step], play: Replay) -> list[Step]:
    """The steps that ran, up to the last question, less repeats and whatever changes no answer."""
    whole = _without_repeats(script, play(script))
    plain = without_unused(without_detours(without_unused(list(without_clutter(whole)))))
    _shorten_last_block(plain)
    # What seemed clutter may have had an effect.
    return plain if _shown_by(plain, play(plain)) == _shown_by(whole, play(whole)) else whole


def _shorten_last_block(script: Sequence[Step]) -> None:
    """Nothing comes after it that could read its variables."""
    block = script[-1].statement if script and script[-1].kind == "run" else None
    if isinstance(block, (ast.With, ast.AsyncWith)):
        steps = without_unused(without_detours(without_unused([as_step(each) for each in block.body])))
        block.body = [as_statement(step) for step in steps] or block.body


def _shown_by(script: Sequence[Step], answers: Sequence[Answer]) -> tuple[list[str], set[str]]:
    return [each["output"] for step, each in zip(script, answers) if step.is_question()], lines_of(answers)


def _without_repeats(script: Sequence[Step], answers: Sequence[Answer]) -> list[Step]:
    seen: set[str] = set()
    outputs: dict[str, list[str]] = {}
    kept: list[Step] = []
    for step, answer in _without_parts(script, answers):
        later = (each.statement for each in script[script.index(step) + 1 : len(answers)])
        if not answer["lines"] and only_guards(answer["code"], answer["output"], later):
            continue
        alike = outputs.setdefault(shape_of(step.statement), [])
        is_enough = len(alike) >= _MAX_ALIKE or alike.count(answer["output"]) > 1
        is_repeat = is_enough and seen.issuperset(answer["lines"])
        # An address would end the session there.
        is_idle = is_repeat or " at 0x" in answer["output"] or asks_of_silent_logger(answer)
        if not (step.is_question() and answer["output"] and is_idle):
            kept.append(step)
            alike.append(answer["output"])
        seen.update(answer["lines"])
    return without_unused(kept)


def _without_parts(script: Sequence[Step], answers: Sequence[Answer]) -> Iterator[tuple[Step, Answer]]:
    """Where a value has just been shown whole, no question asks for it again, or for its length or items."""
    for is_question, run in itertools.groupby(zip(script, answers), lambda pair: pair[0].kind == "show"):
        pairs = list(run)
        wholes = {answer["code"] for _, answer in pairs if answer["output"].startswith(("[", "{"))}
        for place, (step, answer) in enumerate(pairs):
            names = names_in(step.statement) - _INSPECTIONS
            is_part = names and names <= wholes and answer["code"] not in wholes & names
            is_told = (is_part and not _has_attribute(step)) or any(
                answer == each for _, each in pairs[:place]
            )
            if not (is_question and is_told and not answer["lines"]):
                yield step, answer


def _has_attribute(step: Step) -> bool:
    return any(isinstance(node, ast.Attribute) for node in nodes_of(step.statement))


def without_unused(script: Sequence[Step]) -> list[Step]:
    read: set[str] = set()
    kept: list[Step] = []
    for place, step in reversed(list(enumerate(script))):
        statement = clone(step.statement)
        if isinstance(statement, ast.ImportFrom):
            statement.names = [each for each in statement.names if (each.asname or each.name) in {*read, "*"}]
            is_needed = bool(statement.names)
        elif isinstance(statement, ast.Import):
            is_needed = any((each.asname or each.name.split(".")[0]) in read for each in statement.names)
        # An object whose attribute is set may be reached under another name.
        elif isinstance(statement, ast.Assign) and not isinstance(statement.targets[0], ast.Attribute):
            is_shared = bool(kept) and is_read_when_called(statement, [each for _, each in script[:place]])
            is_needed = is_shared or bool(names_in(statement) & read - _called_by(statement))
        else:
            is_needed = step.is_question() or bool(kept)
        if is_needed:
            read = (read | names_in(statement)) - _overwritten_by(statement)
            kept.append(Step(step.kind, statement))
    return kept[::-1]


def _overwritten_by(statement: ast.stmt) -> set[str]:
    if not isinstance(statement, ast.Assign):
        return set()
    return {each.id for each in statement.targets if isinstance(each, ast.Name)} - names_in(statement.value)


def _called_by(statement: ast.stmt) -> set[str]:
    calls = (node.func for node in nodes_of(statement) if isinstance(node, ast.Call))
    return {function.id for function in calls if isinstance(function, ast.Name)}
