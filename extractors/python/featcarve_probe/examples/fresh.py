"""Gives scripts inputs that are in no test and no example, on which a solution can be tried later."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .. import answers as asking
from .observations import Step
from .replay import Answer, lines_of
from .variation import Change, Replay, only_fresh, tokens_by_input, verdicts_of, with_change, words_in_names

# Counts and not times, so that every machine finds the same.
WANTED = 20
_FEW = 8
_MAX_TRIES = 96
_TRIES_OF_ONE = 5
_ROUNDS = 3
_MAX_NUMBER_STEPS = 40
# Words are made of these, so that they are nobody's keyword and in no example.
_CONSONANTS = "vjgtrwnh"
_VOWELS = "uoeai"


class Original(NamedTuple):
    test: str
    script: Sequence[Step]
    answers: Sequence[Answer]
    # It was written from the calls that a test made, and may look at more than the test did.
    is_rebuilt: bool


class Bounds(NamedTuple):
    # The words in the source's literals, which the code may look for.
    kept: set[str]
    # The words and numbers in the tests' literals.
    tested: set[str]
    # The feature's lines that the hidden tests run.
    covered: set[str]


class Fresh(NamedTuple):
    test: str
    steps: list[asking.Step]
    imports: list[str]
    # The code of the steps that are not the test's.
    changed: list[str]
    lines: list[str]
    # For each step, whether the test's own answer would be wrong.
    differs: list[bool]
    is_rebuilt: bool


def find_fresh(originals: Sequence[Original], replay: Replay, bounds: Bounds) -> Iterator[Fresh]:
    """Each takes the path that its test takes, so a solution that is right for the test should be for it."""
    ordered = _in_turn([each for each in originals if lines_of(each.answers)])
    seen: set[str] = set()
    tries = found = 0
    for turn in range(_ROUNDS):
        for original in ordered:
            if tries >= _MAX_TRIES or found >= (_FEW if turn else WANTED):
                return
            for change in itertools.islice(_changes(original.script, bounds, turn), _TRIES_OF_ONE):
                script = with_change(original.script, change)
                text = "\n".join(ast.unparse(step.statement) for step in script)
                if text in seen:
                    continue
                seen.add(text)
                tries += 1
                fresh = _checked(original, script, replay(script), bounds)
                if fresh:
                    found += 1
                    yield fresh
                    break


def _in_turn(originals: Sequence[Original]) -> list[Original]:
    """Each test gives its first script before any gives its second."""
    by_test: dict[str, list[Original]] = {}
    for original in originals:
        by_test.setdefault(original.test, []).append(original)
    turns = itertools.zip_longest(*by_test.values())
    return sorted((each for turn in turns for each in turn if each), key=lambda each: each.is_rebuilt)


def _changes(script: Sequence[Step], bounds: Bounds, turn: int) -> Iterator[Change]:
    """All tokens at once, then the words, then the numbers, and then one at a time, from the last."""
    fixed = bounds.kept | words_in_names(script)
    tokens = list(dict.fromkeys(token for own in tokens_by_input(script) for token in own))
    taken = {*tokens, *fixed, *bounds.tested}
    change: Change = {}
    for token in tokens:
        is_free = token.strip("0") != "" if token.isdigit() else token not in fixed
        others = (each for each in _others(token) if each not in taken)
        other = next(itertools.islice(others, turn, None), None) if is_free else None
        if other:
            change[token] = other
            taken.add(other)
    words = {token: other for token, other in change.items() if token.isalpha()}
    numbers = {token: other for token, other in change.items() if token.isdigit()}
    singles = [{token: change[token]} for token in reversed(change)]
    candidates = [change, words, numbers, *singles]
    return (each for index, each in enumerate(candidates) if each and each not in candidates[:index])


def _others(token: str) -> Iterator[str]:
    """Words of the same length, so that widths stay as they were, or numbers nearby."""
    if token.isdigit():
        steps = (sign * step for step in range(3, _MAX_NUMBER_STEPS) for sign in (1, -1))
        return (str(int(token) + step).zfill(len(token)) for step in steps if int(token) + step > 1)
    letters = itertools.islice(itertools.cycle((_CONSONANTS, _VOWELS)), len(token))
    return ("".join(reversed(word)) for word in itertools.product(*letters))


def _checked(
    original: Original, script: Sequence[Step], answers: Sequence[Answer], bounds: Bounds
) -> Fresh | None:
    before, lines = original.answers, lines_of(answers)
    if verdicts_of(answers) != verdicts_of(before) or not lines_of(before) <= lines <= bounds.covered:
        return None
    codes = [ast.unparse(step.statement) for step in script]
    changed = [code for code, step in zip(codes, original.script) if code != ast.unparse(step.statement)]
    if not changed or len(answers) < len(script) or not lines_of(answers[codes.index(changed[0]) :]):
        return None
    if not only_fresh(original.script, script):
        return None
    imports = (ast.Import, ast.ImportFrom)
    return Fresh(
        test=original.test,
        steps=[{"kind": _kind_of(step), "code": code} for step, code in zip(script, codes)],
        imports=[code for step, code in zip(script, codes) if isinstance(step.statement, imports)],
        changed=changed,
        lines=sorted(lines),
        differs=[a["output"] != b["output"] and a["kind"] != "raise" for a, b in zip(answers, before)],
        is_rebuilt=original.is_rebuilt,
    )


def _kind_of(step: Step) -> str:
    """A block asks by printing."""
    return "show" if step.kind == "run" and step.is_question() else step.kind
