"""Makes sessions out of tests, gives them other inputs, and records what the real code answers."""

from __future__ import annotations

import ast
import contextlib
import itertools
import os
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ..answers import answer, prepare_sessions, run_prelude
from ..fork import in_fork
from ..services import reset_services, uses_services
from .branches import with_branches_taken
from .claims import find_unimportable, is_contradicted
from .fresh import WANTED, Bounds, Fresh, Original, find_fresh
from .observations import Step
from .options import find_effective
from .repetition import with_few_alike
from .replay import Answer, import_early, lines_of, replay
from .reveals import Played, find_reveals
from .scope import Suite, Unusable
from .script import Opening, Written, find_failing_check, imports_first, write_scripts
from .trimming import trim, without_unused
from .variation import Replay, vary, vocabulary_of
from .wholes import with_whole_answers

# Once this many varied scripts reach a line, another that reaches only such lines is not varied.
_ENOUGH = 4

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

    known: dict[object, list[Answer]] = {(): []}

    def play(script: Sequence[Step]) -> list[Answer]:
        """Once for each script. It is the second process that shows an answer to be steady."""
        key = tuple((kind, ast.unparse(statement)) for kind, statement in script)
        if key not in known:
            reset_services()
            if shares_imports:
                import_early(script)
            known[key] = replay(script, request["feature"])
        return known[key]

    def outputs_of(script: Sequence[Step]) -> list[str]:
        return [each["output"] for each in play(script)]

    played: list[Played] = []
    originals: list[Original] = []

    def report(test: str, script: Script, *, is_fresh: bool = False, is_whole: bool = False) -> list[Answer]:
        answers = play(script)
        options = find_effective(script, request["options"], outputs_of) if lines_of(answers) else []
        log.emit("example", test=test, is_fresh=is_fresh, is_whole=is_whole, steps=answers, options=options)
        played.append((script, answers))
        return answers

    vocabulary = vocabulary_of(request["vocabulary"])
    shown: Counter[str] = Counter()
    reached: set[str] = set()

    def record(test: str, whole: Script, *, is_rebuilt: bool = False, is_whole: bool = False) -> None:
        straight = with_whole_answers(with_branches_taken(whole, outputs_of), outputs_of)
        short = with_few_alike(straight, play)
        is_whole &= len(play(short)) == len(short)
        answers = report(test, script := trim(short, play), is_whole=is_whole)
        originals.append(Original(test, script, answers, is_rebuilt))
        if not is_rebuilt and any(map(_shows_a_value, answers)):
            reached.update(lines_of(answers))
        if any(shown[line] < _ENOUGH for line in lines_of(answers)):
            varied = without_unused(vary(script, answers, vocabulary, play))
            shown.update(lines_of(report(test, varied, is_fresh=True, is_whole=is_whole)))

    # The tests that have a state which a session lacks.
    needs_more: set[str] = set()

    def is_faithful(test: str, script: Script, lines: set[str]) -> bool:
        return test not in needs_more and lines <= lines_of(play(script))

    for each in request["documented"]:
        with _logging_errors():
            if is_contradicted(each["file"], each["module"], each["name"]):
                log.emit("contradicted", definition=each["id"])
    for path in in_fork(lambda: list(find_unimportable(request["import_paths"]))) or ():
        log.emit("unimportable", path=path)
    for opening, scripts in openings:
        with _logging_errors():
            failing = find_failing_check(suite, opening, scripts[0].length, outputs_of)
            if failing is not None:
                needs_more.add(opening["id"])
            for steps, _, is_whole in scripts if failing is None else write_scripts(suite, opening, failing):
                with _logging_errors():
                    record(opening["id"], steps, is_whole=is_whole)
    for test, script, lines in given:
        with _logging_errors():
            if not request["varies"]:
                report(test, script)
            # A test's own opening shows what its author looked at, so a rebuilt script only fills in for it.
            elif (not lines <= reached or script[-1].kind == "raise") and is_faithful(test, script, lines):
                record(test, script, is_rebuilt=True)
    if request["choices"]:
        reset_services()
        with _logging_errors():
            for choice, session, step in find_reveals(played, request["feature"], request["choices"]):
                log.emit("reveals", choice=choice, session=session, step=step)
    # These come last, so that nothing which they leave behind can change an example.
    with _logging_errors():
        for fresh in _fresh_inputs(request, originals, vocabulary, play):
            prelude = [*set_up, *(fresh.imports if shares_imports else ())]
            log.emit("fresh", prelude=prelude, answers=answer(fresh.steps), **fresh._asdict())
        for place, steps in enumerate(request["fresh"]):
            log.emit("answered", place=place, answers=answer(steps) or [])
    # The project may have started threads on import.
    os._exit(0)


def _shows_a_value(answer: Answer) -> bool:
    """As opposed to an address, or a verdict on what an earlier step gave."""
    output = answer["output"]
    is_verdict = output in ("True", "False") and not answer["lines"]
    return bool(output) and " at 0x" not in output and not is_verdict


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


def _fresh_inputs(
    request: dict[str, Any], originals: Sequence[Original], vocabulary: set[str], play: Replay
) -> Iterator[Fresh]:
    openings = [each for each in originals if not each.is_rebuilt and lines_of(each.answers)]
    others = _unshown(request, {each.test for each in originals if not each.is_rebuilt})
    more = []
    for test, whole in itertools.islice(others, max(WANTED - len(openings), 0)):
        script = trim(whole, play)
        more.append(Original(test, script, play(script), is_rebuilt=False))
    tested = vocabulary_of({test["file"] for test in request["tests"]})
    return find_fresh([*originals, *more], play, Bounds(vocabulary, tested, set(request["covered"])))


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
