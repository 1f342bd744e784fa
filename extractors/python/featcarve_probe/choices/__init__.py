"""Finds which of the reference's choices the tests check, by making each one otherwise."""

from __future__ import annotations

import json
import os
import random
import sys

from .. import bytecode, children
from ..job import read_job


def run(folder: str) -> None:
    """Reads `choices.json` in the folder, and writes `choices` to the job's output."""
    with open(os.path.join(folder, "choices.json"), encoding="utf-8") as file:
        request = json.load(file)
    job = read_job()
    if job.bytecode_cache:
        bytecode.cache_imports(job.bytecode_cache, job.workspace)
        bytecode.cache_test_modules(job.bytecode_cache, job.workspace)
    children.pass_probe_on()

    from ..mutants.forks import collect
    from .trial import try_choices

    random.seed(0)
    sys.path.insert(0, os.getcwd())
    collect(job, lambda items: try_choices(job, items, request["feature"], request["reach"]))
