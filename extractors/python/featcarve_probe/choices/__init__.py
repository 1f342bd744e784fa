"""Finds which of the reference's choices the tests check, by making each one otherwise."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any

from ..mutants import prepare


def run(folder: str) -> None:
    """Reads `choices.json` in the folder, and writes `choices` to the job's output."""
    with open(os.path.join(folder, "choices.json"), encoding="utf-8") as file:
        request = json.load(file)
    job = prepare()
    from ..mutants.forks import collect
    from .trial import try_choices

    def try_on_brief(items: Sequence[Any]) -> None:
        brief = [item for item in items if item.nodeid not in request["long"]]
        try_choices(job, brief, request["feature"], request["reach"])

    collect(job, try_on_brief)
