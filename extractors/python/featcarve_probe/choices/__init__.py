"""Finds which of the reference's choices the tests check, by making each one otherwise."""

from __future__ import annotations

import json
import os

from ..mutants import prepare


def run(folder: str) -> None:
    """Reads `choices.json` in the folder, and writes `choices` to the job's output."""
    with open(os.path.join(folder, "choices.json"), encoding="utf-8") as file:
        request = json.load(file)
    job = prepare()
    from ..mutants.forks import collect
    from .trial import try_choices

    collect(job, lambda items: try_choices(job, items, request["feature"], request["reach"]))
