"""Runs each test as a scenario, looks for other inputs that take the same path, and reports both."""

from __future__ import annotations

import functools
import json
import traceback
from collections.abc import Sequence
from typing import Any

import pytest

from ..events import EventLog
from ..examples.scope import Suite, Unusable
from ..examples.script import find_test
from ..examples.variation import Change, find_change, vocabulary_of, with_change, words_in_names
from ..job import Job
from ..observe.places import Places
from .account import Account, give_account
from .perform import Turn, perform
from .prelude import Context, with_prelude
from .steps import names_of_module, parameters_of, write_steps

# Each is a run of the test, with its fixtures.
_MAX_TRIES = 3
_MAX_CASES = 60
_ENOUGH_CASES = 16
_FEW_CASES = 4


class Recorder:
    def __init__(self, job: Job, request: dict[str, Any]) -> None:
        self._log = EventLog(job.output, "scenarios")
        self._suite = Suite(request["test_files"], request["hidden"])
        self._places = Places(job.workspace, request["test_files"], request["feature"], {})
        self._vocabulary = vocabulary_of(request["vocabulary"])
        self._cases = {case["id"]: case for case in request["cases"]}
        self._shown: set[str] = set()

    def record(self, items: Sequence[pytest.Item]) -> None:
        """First the cases that run a line which no other has shown, then those that are wanted anyway."""
        by_id = {item.nodeid: item for item in items}
        waiting = [(by_id[name], case) for name, case in self._cases.items() if name in by_id]
        tried: set[str] = set()
        for item, case in waiting:
            if "changes" in case or (len(tried) < _MAX_CASES and not self._shown.issuperset(case["lines"])):
                tried.add(item.nodeid)
                self._try(item, case)
        wanted = [(item, case) for item, case in waiting if item.nodeid not in tried and case["is_wanted"]]
        for item, case in wanted[: max(_ENOUGH_CASES - len(tried), _FEW_CASES)]:
            self._try(item, case)

    def _try(self, item: pytest.Item, case: dict[str, Any]) -> None:
        try:
            self._record(item, case)
        except Unusable:
            pass
        except Exception:
            # One test that cannot be handled must not cost the others their examples.
            traceback.print_exc()

    def _record(self, item: pytest.Item, case: dict[str, Any]) -> None:
        """A case that brings its `changes` is only run again with those."""
        home, test = find_test(self._suite, case["opening"])
        parameters = parameters_of(item)
        module = names_of_module(item)
        steps = write_steps(home, test, item, self._places)

        @functools.cache
        def play(change: str) -> tuple[list[Turn], Account]:
            changed = with_change(steps, json.loads(change))
            turns = perform(item, test, changed, self._places)
            return turns, give_account(changed, turns)

        def report(change: Change) -> None:
            _, account = play(json.dumps(change))
            told = with_prelude(Context(home, test, frozenset(parameters), module), account)
            self._log.emit("scenario", test=item.nodeid, change=change, **told)
            self._shown |= account.lines

        if "changes" in case:
            for change in case["changes"]:
                report(change)
            return
        report({})
        first, original = play("{}")

        def holds(change: Change) -> bool:
            turns, account = play(json.dumps(change))
            return _course_of(turns) == _course_of(first) and account.lines >= original.lines

        # What follows only looks at the result.
        inputs = steps[
            : max(place + 1 for place, turn in enumerate(first) if turn["lines"] or turn["received"])
        ]
        change = find_change(inputs, self._vocabulary | words_in_names(steps), holds, _MAX_TRIES)
        if change and play(json.dumps(change))[1].gist() != original.gist():
            report(change)


def _course_of(turns: Sequence[Turn]) -> list[object]:
    """What other inputs must leave alone, or the example would not show the case that it is named after."""
    return [
        (
            turn["output"] in ("True", "False", "[]", "") and turn["output"],
            turn["error"],
            [
                (each["status"] // 100, each["body"].count("\n"))
                if each["kind"] == "request"
                else (each["status"], each["output"].count("\n"))
                for each in turn["received"]
            ],
            len(turn["sent"]),
        )
        for turn in turns
    ]
