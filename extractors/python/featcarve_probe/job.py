"""What featcarve asks of one pytest process."""

from __future__ import annotations

import json
import os
from typing import Any, NamedTuple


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
    # A suite with more `functions` or `cases` than these is only listed.
    list_above: dict[str, int] | None
    watch: dict[str, list[list[int]]] | None
    canary: dict[str, str] | None
    guard: dict[str, Any] | None
    # For loading a file, and for every test where the next three say nothing.
    test_limit: float
    call_limit: float | None
    fixture_limit: float | None
    slow_limits: dict[str, float]
    # To give up on tests that stall: the id, outcome and seconds of those that earlier processes ran.
    stalls_after: list[tuple[str, str, float]] | None
    progress_mark: str | None
    # `sorted` or `reversed`, in place of the order in which the file system lists a folder.
    folder_order: str | None
    output: str
    bytecode_cache: str | None
    stops_if_unloaded: bool = False
    lists_leftovers: bool = False


def read_job() -> Job:
    """The job lies beside this package, where a child interpreter finds it too."""
    with open(_path(), encoding="utf-8") as file:
        return Job(**json.load(file))


def take_job() -> Job:
    """Leaves nothing in the file of a guarded job that would help to forge its results."""
    job = read_job()
    if job.guard:
        with open(_path(), "w", encoding="utf-8") as file:
            json.dump(job._replace(only=None, canary=None, guard=None)._asdict(), file)
    return job


def _path() -> str:
    return os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "job.json")
