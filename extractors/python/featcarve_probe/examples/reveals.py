"""Finds the scripts whose answers change when one of the reference's choices is made otherwise."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..choices.alter import Feature
from ..choices.find import Choice
from ..fork import in_fork
from .observations import Step
from .replay import Answer, import_early, lines_of, outputs_of
from .watching import Ranges


class Played(NamedTuple):
    test: str
    script: Sequence[Step]
    answers: Sequence[Answer]


def find_reveals(
    played: Sequence[Played], ranges: Ranges, wanted: Mapping[str, Sequence[str]], most: int
) -> Iterator[tuple[str, int, int]]:
    """The choice's id, the script's place, and that of its first step which answers otherwise.

    `wanted` has the test functions that check each choice. Their scripts are tried first. A choice that
    more than `most` scripts reach is on a common path, so no more are tried.
    """
    feature = Feature(os.getcwd(), ranges)

    def outputs(places: Sequence[int], altered: str | None) -> Any:
        # One fork for them all is much cheaper.
        def work() -> list[list[str]]:
            import_early([step for place in places for step in played[place].script])
            if altered:
                feature.alter(choices[altered])
            return [outputs_of(played[place].script) for place in places]

        feature.find_functions()
        return in_fork(work) or []

    choices: dict[str, Choice] = {each.id: each for each in feature.choices if each.id in wanted}
    lines = [lines_of(answers) for *_, answers in played]
    alone = [[answer["output"] for answer in answers] for *_, answers in played]
    together = outputs(range(len(played)), None)
    # A script whose answers depend on the others would seem to reveal anything.
    steady = [place for place, own in enumerate(together) if own[: len(alone[place])] == alone[place]]
    for name, choice in choices.items():
        reaching = (place for place in steady if lines[place] & {*choice.lines})
        checking = {place for place in steady if played[place].test in wanted[name]}
        places = sorted(reaching, key=checking.__contains__, reverse=True)[:most]
        for place, after in zip(places, outputs(places, name) if places else ()):
            steps = (step for step, output in enumerate(alone[place]) if [output] != after[step : step + 1])
            first = next(steps, None)
            if first is not None:
                yield name, place, first
