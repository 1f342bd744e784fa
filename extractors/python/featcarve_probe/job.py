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
    only: list[str] | None
    only_listed: bool
    skip: list[str]
    trace: bool
    watch: dict[str, list[list[int]]] | None
    canary: dict[str, str] | None
    test_limit: float
    output: str
    bytecode_cache: str | None


def read_job() -> Job:
    """The job lies beside this package, where a child interpreter finds it too."""
    folder = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    with open(os.path.join(folder, "job.json"), encoding="utf-8") as file:
        return Job(**json.load(file))
