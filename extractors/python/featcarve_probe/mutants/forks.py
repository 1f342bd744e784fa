"""Runs pytest, or some tests that it has collected, in a fork."""

from __future__ import annotations

import contextlib
import faulthandler
import os
import random
import signal
import traceback
from collections.abc import Callable, Sequence

# Bound now, because tests patch these modules.
from os import _exit
from signal import setitimer
from typing import NoReturn

import pytest

from ..collection import FewerGcPasses, OnlyListed
from ..garbage import collect_seldom
from ..job import Job
from ..outcomes import Outcomes
from ..suite import run_pytest

# The watchdog ends a process with status 1, and the processor's timer with its signal.
_HANGS = (1, -signal.SIGPROF)
_CRASHED = 2
_START_ALLOWANCE = 3


def hangs(work: Callable[[], object]) -> bool:
    """Does the work in a fork, and tells whether a time limit ended it."""
    # Python gives each fork a new seed.
    state = random.getstate()
    child = os.fork()
    if child == 0:
        try:
            random.setstate(state)
            work()
            _exit(0)
        except BaseException:
            traceback.print_exc()
        finally:
            _exit(_CRASHED)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) in _HANGS


def collect(job: Job, then: Callable[[list[pytest.Item]], object]) -> None:
    """Starts pytest, and hands over its tests. Only for a fork: the process ends without pytest's summary."""

    class Loop:
        @pytest.hookimpl(tryfirst=True)
        def pytest_runtestloop(self, session: pytest.Session) -> NoReturn:
            session.config.option.maxfail = 1
            then(session.items)
            _exit(0)

    # A mutant may hang in the import of a `conftest.py`, before any plugin can watch it.
    faulthandler.dump_traceback_later(job.test_limit * _START_ALLOWANCE, exit=True, file=os.dup(2))
    plugins = [Outcomes(job), FewerGcPasses(collect_seldom()), OnlyListed(job.only or []), Loop()]
    run_pytest(job, plugins)


def set_session_up(item: pytest.Item) -> None:
    """Runs one test and keeps the session's fixtures, so that no fork has to build a database again."""
    item.config.option.tbstyle = "no"
    with contextlib.suppress(Exception):
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=item.session)
    # A fork would wait for ever on the watchdog's thread, which it does not have.
    faulthandler.cancel_dump_traceback_later()


def run_to_first_failure(items: Sequence[pytest.Item], processor_limit: float) -> None:
    for item, following in zip(items, [*items[1:], None]):
        setitimer(signal.ITIMER_PROF, processor_limit)
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        if item.session.shouldfail:
            return
