"""What featcarve asks of one pytest process."""

from __future__ import annotations

import json
import os
from typing import NamedTuple


class Job(NamedTuple):
    workspace: str
    import_roots: list[str]
    arguments: list[str]
    config_file: str | None
    django_command: list[str] | None
    cheap_passwords: bool
    only: list[str] | None
    only_listed: bool
    skip: list[str]
    trace: bool
    watch: dict[str, list[list[int]]] | None
    canary: dict[str, str] | None
    # For loading a file, and for every test where the next three say nothing.
    test_limit: float
    call_limit: float | None
    fixture_limit: float | None
    slow_limits: dict[str, float]
    # To give up on tests that stall: the id, outcome and seconds of those that earlier processes ran.
    stalls_after: list[tuple[str, str, float]] | None
    progress_mark: str | None
    output: str
    bytecode_cache: str | None


def read_job() -> Job:
    """The job lies beside this package, where a child interpreter finds it too."""
    folder = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    with open(os.path.join(folder, "job.json"), encoding="utf-8") as file:
        return Job(**json.load(file))
