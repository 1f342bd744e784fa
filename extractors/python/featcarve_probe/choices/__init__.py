"""Finds which of the reference's choices the tests check, by making each one otherwise."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any

from ..mutants import prepare
from .alter import Feature


def run(folder: str) -> None:
    """Reads `choices.json` in the folder, and writes `choices` to the job's output."""
    with open(os.path.join(folder, "choices.json"), encoding="utf-8") as file:
        request = json.load(file)
    job = prepare()
    feature = Feature(job.workspace, request["feature"])
    if not any(request["reach"].get(line) for choice in feature.choices for line in choice.lines):
        return
    from ..mutants.forks import collect
    from .trial import try_choices

    def try_on_brief(items: Sequence[Any]) -> None:
        brief = [item for item in items if item.nodeid not in request["long"]]
        try_choices(job, brief, feature, request)

    collect(job, try_on_brief)
