"""Tests many mutants of one workspace, each in a fork of a process that has already imported pytest."""

from __future__ import annotations

import os
import random
import sys

from .. import bytecode, children
from ..job import read_job
from .plan import read_plan


def run(folder: str) -> None:
    """Reads `plan.json` in the folder, and writes `verdicts` in the job's output."""
    job = read_job()
    if job.bytecode_cache:
        bytecode.cache_imports(job.bytecode_cache, job.workspace)
        bytecode.cache_test_modules(job.bytecode_cache, job.workspace)
    children.pass_probe_on()

    from .judge import Judge

    # Whether a test that draws random numbers catches a mutant must not be left to chance.
    random.seed(0)
    sys.path.insert(0, os.getcwd())
    Judge(job, read_plan(folder, job.workspace)).judge_all()
