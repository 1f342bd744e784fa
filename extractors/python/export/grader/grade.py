"""Grades the workspace of an exported task. The exit status is 0 if every graded test passed."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

from agent_setup import stop_agent_servers, without_setup_files
from folders import read_archive, read_folder
from grading_run import GradingRun
from screen import screen
from spec import read_spec

NOBODY = 65534


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spec", help="the grading spec's file, or FILE::PART")
    parser.add_argument("--part", default="", help="report only fail_to_pass or pass_to_pass")
    parser.add_argument("--workspace", type=Path, default=Path("/testbed"))
    parser.add_argument("--original", type=Path, default=Path(__file__).with_name("workspace.tar.gz"))
    parser.add_argument("--keep-user", action="store_true", help="do not run the tests as nobody")
    return parser.parse_args()


def label(test: str) -> str:
    """Log parsers cut an id at a space. `testLabel` of the export formats must agree."""
    return re.sub(r"[^!-$&-~]", lambda match: quote(match[0], errors="replace"), test)


def main() -> int:
    arguments = read_arguments()
    path, _, part = arguments.spec.partition("::")
    spec = read_spec(Path(path))
    solution = dict(read_folder(arguments.workspace))
    solution.pop(os.path.relpath(path, arguments.workspace), None)
    archives = [arguments.original.with_name("common.tar.gz"), arguments.original]
    original = {name: file for archive in archives for name, file in read_archive(archive)}
    if spec.plan:
        stop_agent_servers()
        solution = without_setup_files(spec, original, solution)
    screened = screen(spec, original, solution)

    root = Path(tempfile.mkdtemp(prefix="featcarve-")).resolve()
    user = NOBODY if os.geteuid() == 0 and not arguments.keep_user else None
    try:
        passed, log = GradingRun(spec, root, user).grade(screened)
    finally:
        shutil.rmtree(root, ignore_errors=True)

    parts = [part or arguments.part] if part or arguments.part else list(spec.tests)
    graded = [test for name in parts for test in spec.tests[name]]
    # In the shape of pytest's summary, and before the log, whose lines must not be taken for results.
    print("=== short test summary info ===")
    for test in graded:
        print("PASSED" if test in passed else "FAILED", label(test))
    print(f"=== {len(passed.intersection(graded))} of {len(graded)} passed ===")
    for line in [*(f"Ignored the change to {label(file)}" for file in screened.ignored), *log.splitlines()]:
        print("|", line.encode("ascii", "backslashreplace").decode())
    return 0 if passed.issuperset(graded) else 1


if __name__ == "__main__":
    sys.exit(main())
