"""Watches a solution that may try to pass the tests without the feature.

It all runs in the solution's own process, so it stops the cheap ways and cannot stop every one.
"""

from __future__ import annotations

from ..events import SignedLog
from ..job import Job
from . import comparisons, frames
from .canaries import Canaries
from .doctests import OriginalExamples
from .files import Files
from .notices import Notices
from .origins import Origins
from .rigging import Rigging
from .wildcards import Wildcards


def start_guard(job: Job, log: SignedLog) -> list[object]:
    """Must come before any of the project's code. Gives the pytest plugins."""
    assert job.guard is not None
    origins = Origins(job.workspace, job.guard["changed"], job.guard["protected"], job.guard["originals"])
    notices = Notices(log, job.guard["allowed"])
    graded = {test.partition("::")[0] for test in job.only or []}

    comparisons.check_operands(origins, Wildcards(origins, notices, graded).check)
    frames.hide_tests(origins, notices)
    files = Files(origins, notices, graded)
    rigging = Rigging(origins, notices)
    log.before_result = rigging.check_stack
    # Last, so that the above sets off none of it.
    notices.listen({**files.handlers(), **rigging.handlers()})

    # Before `rigging`, which then watches the canaries too.
    canaries = [Canaries(job.canary["name"], job.canary["beside"], job.skip, notices)] if job.canary else []
    return [notices, files, *canaries, rigging, OriginalExamples(origins, notices, job.guard["originals"])]
