"""Runs pytest for one job."""

from __future__ import annotations

import contextlib
import os
import sys

from . import bytecode, children
from .events import SignedLog
from .garbage import collect_seldom
from .job import take_job
from .leftovers import Leftovers
from .lines import Lines
from .process import ready_for


def run(*extra_plugins: object) -> None:
    thresholds = collect_seldom()
    job = take_job()
    ready_for(job)
    children.pass_probe_on()

    from .collection import FewerGcPasses, OnlyListed
    from .outcomes import Outcomes
    from .progress import Progress
    from .suite import run_pytest
    from .tracebacks import FewTracebacks
    from .tracing import Tracing

    if job.bytecode_cache:
        bytecode.cache_test_modules(job.bytecode_cache)
    outcomes = Outcomes(job)
    plugins: list[object] = [outcomes, FewerGcPasses(thresholds), *extra_plugins]
    if job.only_listed and job.only is not None:
        plugins.append(OnlyListed(job.only))
    if job.trace:
        plugins.append(Tracing(job))
    elif job.watch:
        plugins.append(Lines(job, job.watch))
    if not job.trace and not job.guard:
        plugins.append(FewTracebacks())
    if job.progress_mark:
        plugins.append(Progress(job.progress_mark))
    if isinstance(outcomes.log, SignedLog):
        from .guard import start_guard

        plugins += start_guard(job, outcomes.log)

    # As under `python -m pytest`, which suites that import their own `tests` package rely on.
    sys.path.insert(0, os.getcwd())
    leftovers = Leftovers(job) if job.lists_leftovers else None
    status = run_pytest(job, plugins)
    if leftovers:
        leftovers.report()
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError, ValueError):
            stream.flush()
    # A thread that a test left running must not keep the process alive.
    os._exit(status)
