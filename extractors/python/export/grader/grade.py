"""Grades the workspace of an exported task. The exit status is 0 if every graded test passed, else 1.

It is 2 for a fault of the machine, which gives no result.
"""

from __future__ import annotations

import argparse
import errno
import json
import os
import re
import sys
from pathlib import Path
from urllib.parse import quote

from agent_setup import stop_agent_servers, without_setup_files
from folders import read_archive
from grading_run import MachineFault
from screen import screen
from solution import TooLarge, read_solution
from spec import GradingSpec, read_spec
from verdict import Verdict, judge, reward_of

NOBODY = 65534
MACHINE_FAULT = 2


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spec", help="the grading spec's file, or FILE::PART")
    parser.add_argument("--part", default="", help="report only fail_to_pass or pass_to_pass")
    parser.add_argument("--workspace", type=Path, default=Path("/testbed"))
    parser.add_argument("--original", type=Path, default=Path(__file__).with_name("workspace.tar.gz"))
    parser.add_argument("--reward-file", type=Path, help="write the 0 or 1 and the reward here, as JSON")
    parser.add_argument("--keep-user", action="store_true", help="do not run the tests as nobody")
    return parser.parse_args()


def label(test: str) -> str:
    """Log parsers cut an id at a space. `testLabel` of the export formats must agree."""
    return re.sub(r"[^!-$&-~]", lambda match: quote(match[0], errors="replace"), test)


def grade(spec: GradingSpec, path: str, arguments: argparse.Namespace) -> tuple[Verdict, list[str]]:
    """Also gives the paths whose changes were ignored."""
    archives = [arguments.original.with_name("common.tar.gz"), arguments.original]
    original = {name: file for archive in archives for name, file in read_archive(archive)}
    try:
        solution = read_solution(spec, arguments.workspace, original, path)
    except TooLarge as error:
        return Verdict(set(), str(error)), []
    if spec.plan:
        stop_agent_servers()
        solution = without_setup_files(spec, original, solution)
    edits, ignored = screen(spec, original, solution)
    user = NOBODY if os.geteuid() == 0 and not arguments.keep_user else None
    verdict = judge(spec, {**original, **spec.hidden}, edits, user)
    return verdict, sorted([*ignored, *verdict.restored])


def main() -> int:
    arguments = read_arguments()
    path, _, part = arguments.spec.partition("::")
    if arguments.reward_file:
        arguments.reward_file.unlink(missing_ok=True)
    try:
        spec = read_spec(Path(path))
        (passed, log, _restored), ignored = grade(spec, path, arguments)
    except (MachineFault, OSError) as error:
        if isinstance(error, OSError) and error.errno == errno.ENAMETOOLONG:
            passed, log, ignored = set(), "The solution has a path that is too long.", []
        else:
            print(f"error: the solution could not be graded: {error}", file=sys.stderr)
            return MACHINE_FAULT

    parts = [part or arguments.part] if part or arguments.part else list(spec.tests)
    graded = [test for name in parts for test in spec.tests[name]]
    reward = reward_of(spec, passed)
    if arguments.reward_file:
        # The tests may have left something in its place.
        arguments.reward_file.unlink(missing_ok=True)
        arguments.reward_file.write_text(json.dumps({"resolved": int(reward == 1), "reward": reward}) + "\n")
    # In the shape of pytest's summary, and before the log, whose lines must not be taken for results.
    print("=== short test summary info ===")
    for test in graded:
        print("PASSED" if test in passed else "FAILED", label(test))
    print(f"=== {len(passed.intersection(graded))} of {len(graded)} passed ===")
    print(f"=== reward {reward:.12g} ===")
    for line in [*(f"Ignored the change to {label(file)}" for file in ignored), *log.splitlines()]:
        print("|", line.encode("ascii", "backslashreplace").decode())
    return 0 if passed.issuperset(graded) else 1


if __name__ == "__main__":
    sys.exit(main())
