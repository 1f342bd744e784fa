"""Tests many mutants of one workspace, each in a fork of a process that has already imported pytest."""

from __future__ import annotations

import os
import random
import sys

from .. import bytecode, children
from ..job import Job, read_job
from ..process import ready_for
from .plan import read_plan


def run(folder: str) -> None:
    """Reads `plan.json` in the folder, and writes `verdicts` in the job's output."""
    job = prepare()
    from .judge import Judge

    Judge(job, read_plan(folder, job.workspace)).judge_all()


def prepare() -> Job:
    """Readies this process to run tests on changed code."""
    job = read_job()
    ready_for(job)
    if job.bytecode_cache:
        bytecode.cache_test_modules(job.bytecode_cache)
    children.pass_probe_on()
    # Before the workspace is on the path, where a file could stand in for it.
    import pytest  # noqa: F401

    # Whether a test that draws random numbers catches a change must not be left to chance.
    random.seed(0)
    sys.path.insert(0, os.getcwd())
    return job
