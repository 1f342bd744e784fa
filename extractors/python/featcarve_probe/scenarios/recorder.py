"""Runs each test as a scenario, looks for other inputs that take the same path, and reports both."""

from __future__ import annotations

import ast
import functools
import json
import os
import traceback
from collections.abc import Sequence
from typing import Any

import pytest

from ..events import EventLog
from ..examples.branches import with_branches_taken
from ..examples.observations import Step
from ..examples.scope import Suite, Unusable
from ..examples.script import find_test
from ..examples.variation import Change, find_change, vocabulary_of, with_change, words_in_names
from ..examples.wholes import with_whole_answers
from ..job import Job
from ..observe.places import Places
from .prelude import Context, with_prelude
from .runner import StepResult, run_steps
from .steps import case_of, names_of_module, parameters_of, write_steps
from .summary import Summary, summarise

# Each is a run of the test, with its fixtures.
_MAX_TRIES = 3
_MAX_CASES = 60
_ENOUGH_CASES = 16
_FEW_CASES = 4


class Recorder:
    def __init__(self, job: Job, request: dict[str, Any]) -> None:
        self._log = EventLog(job.output, "scenarios")
        self._suite = Suite(request["test_files"], request["hidden"], root=job.workspace, is_loaded=True)
        self._places = Places(job.workspace, request["test_files"], request["feature"], {})
        self._vocabulary = vocabulary_of(os.path.join(job.workspace, file) for file in request["vocabulary"])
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
        context = Context(
            home,
            test,
            frozenset(parameters_of(item)),
            case_of(item),
            names_of_module(item),
            getattr(item, "cls", None),
        )
        runs: dict[str, list[StepResult]] = {}

        def run(steps: Sequence[Step]) -> list[StepResult]:
            key = repr([(kind, ast.unparse(statement)) for kind, statement in steps])
            if key not in runs:
                runs[key] = run_steps(item, test, steps, self._places)
            return runs[key]

        def outputs_of(steps: Sequence[Step]) -> list[str]:
            return [result["output"] for result in run(steps)]

        steps = with_branches_taken(write_steps(home, test, item, self._places), outputs_of)
        # Of a response, the parts that a test reads say which keys to show.
        if not case["has_exchanges"]:
            steps = with_whole_answers(steps, outputs_of)

        @functools.cache
        def play(change: str) -> tuple[list[StepResult], Summary]:
            changed = with_change(steps, json.loads(change))
            results = run(changed)
            return results, summarise(changed, results)

        def report(change: Change) -> None:
            _, summary = play(json.dumps(change))
            self._log.emit("scenario", test=item.nodeid, change=change, **with_prelude(context, summary))
            self._shown |= summary.lines

        if "changes" in case:
            for change in case["changes"]:
                report(change)
            return
        report({})
        first, original = play("{}")

        def holds(change: Change) -> bool:
            results, summary = play(json.dumps(change))
            return _course_of(results) == _course_of(first) and summary.lines >= original.lines

        # What follows this step only looks at the result.
        last = max(place for place, result in enumerate(first) if result["lines"] or result["received"])
        change = find_change(steps[: last + 1], self._vocabulary | words_in_names(steps), holds, _MAX_TRIES)
        if change and play(json.dumps(change))[1].gist() != original.gist():
            report(change)


def _course_of(results: Sequence[StepResult]) -> list[object]:
    """What other inputs must leave alone, or the example would not show the case that it is named after."""
    return [
        (
            result["output"] in ("True", "False", "[]", "") and result["output"],
            result["error"],
            [
                (each["status"] // 100, each["body"].count("\n"))
                if each["kind"] == "request"
                else (each["status"], each["output"].count("\n"))
                for each in result["received"]
            ],
            len(result["sent"]),
        )
        for result in results
    ]
