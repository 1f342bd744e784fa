"""Finds the scripts whose answers change when one of the reference's choices is made otherwise."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator, Sequence
from typing import Any

from ..choices.alter import Feature
from ..choices.find import Choice
from ..fork import in_fork
from .observations import Step
from .replay import Answer, Ranges, import_early, lines_of, outputs_of

Played = tuple[Sequence[Step], Sequence[Answer]]

_MAX_SCRIPTS = 60


def find_reveals(
    played: Sequence[Played], ranges: Ranges, wanted: Sequence[str]
) -> Iterator[tuple[str, int, int]]:
    """The choice's id, the script's place, and that of its first step which answers otherwise."""
    feature = Feature(os.getcwd(), ranges)
    feature.find_functions()

    @functools.cache
    def outputs(places: tuple[int, ...], altered: str | None) -> Any:
        # One fork for them all is much cheaper. What they do to each other, they do in both runs.
        def work() -> list[list[str]]:
            import_early([step for place in places for step in played[place][0]])
            if altered:
                feature.alter(choices[altered])
            return [outputs_of(played[place][0]) for place in places]

        return in_fork(work) or []

    choices: dict[str, Choice] = {each.id: each for each in feature.choices if each.id in wanted}
    lines = [lines_of(answers) for _, answers in played]
    for name, choice in choices.items():
        places = tuple(place for place, ran in enumerate(lines) if ran & {*choice.lines})[:_MAX_SCRIPTS]
        if not places:
            continue
        for place, before, after in zip(places, outputs(places, None), outputs(places, name)):
            steps = (step for step, output in enumerate(before) if [output] != after[step : step + 1])
            first = next(steps, None)
            if first is not None:
                yield name, place, first
