"""Makes sessions out of tests, gives them other inputs, and records what the real code answers."""

from __future__ import annotations

import ast
import contextlib
import itertools
import os
import traceback
from collections.abc import Iterator, Sequence
from typing import Any

from ..answers import answer, prepare_sessions, run_prelude
from ..fork import in_fork
from ..services import reset_services, uses_services
from .claims import find_unimportable, is_contradicted
from .fidelity import find_failing_check
from .fresh import WANTED, Bounds, Fresh, Original, find_fresh
from .observations import Step
from .recorder import Recorder
from .replay import import_early, lines_of
from .reveals import find_reveals
from .scope import Suite, Unusable
from .script import Opening, Written, imports_first, write_scripts
from .trimming import trim
from .variation import vocabulary_of

Script = list[Step]


def run(folder: str) -> None:
    """Reads `examples.json` in the folder, and writes `examples`. The current folder is the workspace."""
    request, log = prepare_sessions(folder, "examples")
    set_up = _django_set_up(request["django_settings"])
    run_prelude(set_up)
    suite = Suite(request["test_files"], request["hidden"])
    openings, given = list(_openings(suite, request["tests"])), list(_given_scripts(request))
    every_script = [*(each.steps for _, own in openings for each in own), *(each for _, each, _ in given)]
    # A reset would break the connections that an import opened, and drop the tables that it made.
    shares_imports = not uses_services(lambda: import_early([step for each in every_script for step in each]))

    recorder = Recorder(request, log, shares_imports=shares_imports)

    for each in request["documented"]:
        with _logging_errors():
            if is_contradicted(each["file"], each["module"], each["name"]):
                log.emit("contradicted", definition=each["id"])
    for path in in_fork(lambda: list(find_unimportable(request["import_paths"]))) or ():
        log.emit("unimportable", path=path)
    lacking = _record_openings(recorder, suite, openings)
    for test, script, lines in given:
        with _logging_errors():
            if not request["varies"]:
                recorder.report(test, script)
            elif test not in lacking:
                recorder.record_rebuilt(test, script, lines)
    if request["choices"]:
        reset_services()
        with _logging_errors():
            for choice, session, step in find_reveals(
                recorder.played, request["feature"], request["choices"], request["scripts_per_choice"]
            ):
                log.emit("reveals", choice=choice, session=session, step=step)
    # These come last, so that nothing which they leave behind can change an example.
    with _logging_errors():
        for fresh in _fresh_inputs(request, recorder):
            prelude = [*set_up, *(fresh.imports if shares_imports else ())]
            log.emit("fresh", prelude=prelude, answers=answer(fresh.steps), **fresh._asdict())
        for place, steps in enumerate(request["fresh"]):
            log.emit("answered", place=place, answers=answer(steps) or [])
    # The project may have started threads on import.
    os._exit(0)


def _record_openings(
    recorder: Recorder, suite: Suite, openings: Sequence[tuple[Opening, list[Written]]]
) -> set[str]:
    """Gives the tests that have a state which a session lacks."""
    lacking: set[str] = set()
    for opening, scripts in openings:
        with _logging_errors():
            failing = find_failing_check(suite, opening, scripts[0].length, recorder.outputs_of)
            if failing is not None:
                lacking.add(opening["id"])
            for steps, _, is_whole in scripts if failing is None else write_scripts(suite, opening, failing):
                with _logging_errors():
                    recorder.record_opening(opening["id"], steps, is_whole=is_whole)
    return lacking


def _openings(suite: Suite, tests: Sequence[Opening]) -> Iterator[tuple[Opening, list[Written]]]:
    for test in tests:
        with _logging_errors(), contextlib.suppress(Unusable):
            if scripts := write_scripts(suite, test):
                yield test, scripts


def _given_scripts(request: dict[str, Any]) -> Iterator[tuple[str, Script, set[str]]]:
    """Each with its test, and the lines that it ran there."""
    for given in request["scripts"]:
        with contextlib.suppress(SyntaxError):
            steps = [Step(kind, ast.parse(code).body[0]) for kind, code in given["steps"]]
            yield given["test"], imports_first(steps), set(given.get("lines", ()))


def _fresh_inputs(request: dict[str, Any], recorder: Recorder) -> Iterator[Fresh]:
    originals, play = recorder.originals, recorder.play
    openings = [each for each in originals if not each.is_rebuilt and lines_of(each.answers)]
    others = _unshown(request, {each.test for each in originals if not each.is_rebuilt})
    more = []
    for test, whole in itertools.islice(others, max(WANTED - len(openings), 0)):
        script = trim(whole, play)
        more.append(Original(test, script, play(script), is_rebuilt=False))
    tested = vocabulary_of({test["file"] for test in request["tests"]})
    return find_fresh([*originals, *more], play, Bounds(recorder.vocabulary, tested, set(request["covered"])))


def _unshown(request: dict[str, Any], done: set[str]) -> Iterator[tuple[str, Script]]:
    """An opening of each test that gave none which is fit to be read."""
    suite = Suite(request["test_files"], request["hidden"], is_unshown=True)
    for test in (each for each in request["tests"] if each["id"] not in done):
        with _logging_errors(), contextlib.suppress(Unusable):
            for script in write_scripts(suite, test)[:1]:
                yield test["id"], script.steps


@contextlib.contextmanager
def _logging_errors() -> Iterator[None]:
    """One script that cannot be handled must not cost the others their examples."""
    try:
        yield
    except Exception:
        traceback.print_exc()


def _django_set_up(settings: str | None) -> list[str]:
    code = f"import os; os.environ['DJANGO_SETTINGS_MODULE'] = {settings!r}; import django; django.setup()"
    return [code] if settings else []
