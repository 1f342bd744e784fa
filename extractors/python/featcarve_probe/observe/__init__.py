"""Runs a feature's tests, and reports what can be seen of the feature from outside."""

from __future__ import annotations

import json
import os

from .. import session
from ..job import read_job
from .observer import Observer
from .places import Places


def run(folder: str) -> None:
    """Reads `observe.json` in the folder, and writes `observations` to the job's output."""
    with open(os.path.join(folder, "observe.json"), encoding="utf-8") as file:
        request = json.load(file)
    job = read_job()
    places = Places(job.workspace, request["test_files"], request["feature"], request["interface"])
    session.run(Observer(places, job.output))
