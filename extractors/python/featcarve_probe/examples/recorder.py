"""Runs scripts, gives them other inputs, and reports what the real code answers to both."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..events import EventLog
from ..services import reset_services
from .branches import with_branches_taken
from .fresh import Original
from .observations import Step
from .options import find_effective
from .repetition import with_few_alike
from .replay import Answer, import_early, lines_of, replay
from .reveals import Played
from .trimming import trim, without_unused
from .variation import vary, vocabulary_of
from .wholes import with_whole_answers

# Once this many varied scripts reach a line, another that reaches only such lines is not varied.
_ENOUGH = 4


class Recorder:
    def __init__(self, request: dict[str, Any], log: EventLog, *, shares_imports: bool) -> None:
        self._request, self._log, self._shares_imports = request, log, shares_imports
        self._known: dict[object, list[Answer]] = {(): []}
        self._varied: Counter[str] = Counter()
        # The lines of which a test's own opening shows a value.
        self._shown: set[str] = set()
        self.vocabulary = vocabulary_of(request["vocabulary"])
        self.played: list[Played] = []
        self.originals: list[Original] = []

    def play(self, script: Sequence[Step]) -> list[Answer]:
        """Once for each script. It is the second process that shows an answer to be steady."""
        key = tuple((kind, ast.unparse(statement)) for kind, statement in script)
        if key not in self._known:
            reset_services()
            if self._shares_imports:
                import_early(script)
            self._known[key] = replay(script, self._request["feature"])
        return self._known[key]

    def outputs_of(self, script: Sequence[Step]) -> list[str]:
        return [each["output"] for each in self.play(script)]

    def report(
        self, test: str, script: Sequence[Step], *, is_fresh: bool = False, is_whole: bool = False
    ) -> None:
        answers = self.play(script)
        options = (
            find_effective(script, self._request["options"], self.outputs_of) if lines_of(answers) else []
        )
        self._log.emit(
            "example", test=test, is_fresh=is_fresh, is_whole=is_whole, steps=answers, options=options
        )
        self.played.append(Played(test, script, answers))

    def record_opening(self, test: str, script: Sequence[Step], *, is_whole: bool) -> None:
        answers = self._record(test, script, is_whole=is_whole, is_rebuilt=False)
        if any(map(_shows_a_value, answers)):
            self._shown |= lines_of(answers)

    def record_rebuilt(self, test: str, script: Sequence[Step], lines: set[str]) -> None:
        """An opening shows what its author looked at, so this only fills in. `lines` ran in its test."""
        is_wanted = not lines <= self._shown or script[-1].kind == "raise"
        if is_wanted and lines <= lines_of(self.play(script)):
            self._record(test, script, is_whole=False, is_rebuilt=True)

    def _record(
        self, test: str, written: Sequence[Step], *, is_whole: bool, is_rebuilt: bool
    ) -> list[Answer]:
        straight = with_whole_answers(with_branches_taken(written, self.outputs_of), self.outputs_of)
        short = with_few_alike(straight, self.play)
        is_whole &= len(self.play(short)) == len(short)
        script = trim(short, self.play)
        answers = self.play(script)
        self.report(test, script, is_whole=is_whole)
        self.originals.append(Original(test, script, answers, is_rebuilt))
        if any(self._varied[line] < _ENOUGH for line in lines_of(answers)):
            varied = without_unused(vary(script, answers, self.vocabulary, self.play))
            self.report(test, varied, is_fresh=True, is_whole=is_whole)
            self._varied.update(lines_of(self.play(varied)))
        return answers


def _shows_a_value(answer: Answer) -> bool:
    """As opposed to an address, or a verdict on what an earlier step gave."""
    output = answer["output"]
    is_verdict = output in ("True", "False") and not answer["lines"]
    return bool(output) and " at 0x" not in output and not is_verdict
