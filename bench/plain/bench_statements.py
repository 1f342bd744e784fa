"""Checks each task's full statement against its reference, with no code of the statement writer.

It looks for names from inside the reference, quoted logic and debris. It exits with 1 if fewer than 95% of
the statements are free of them, or if a task's examples come from over a third of its test functions.
"""

from __future__ import annotations

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from bench_debris import find_debris
from bench_inside import Finding, find_inside, retells_a_helper
from bench_markdown import read_parts
from bench_reference import Reference
from bench_task import Task, Unreadable, read_json, read_tasks

_KINDS = ("name", "logic", "debris")
_CLEAN_PERCENT = 95


class Checked(NamedTuple):
    record: dict[str, Any]
    findings: list[Finding]
    sampled: int
    """The fail-to-pass test functions that examples came from."""
    functions: int
    retells_a_helper: bool

    @property
    def is_over_ration(self) -> bool:
        return self.sampled * 3 > self.functions


def _functions(tests: Iterable[str]) -> set[str]:
    return {re.sub(r"(::[^\[]*)\[.*", r"\1", test, flags=re.DOTALL) for test in tests}


def _numbered(ranges: str, tests: list[str]) -> list[str]:
    ends = [part.split("-") for part in ranges.split(",") if part]
    return [test for pair in ends for test in tests[int(pair[0]) : int(pair[-1]) + 1]]


def check(task: Task) -> Checked:
    parts, reference = read_parts(task.statement), Reference(task)
    findings = sorted({*find_inside(parts, reference), *find_debris(parts, reference)})
    facts = read_json(task.folder / "facts.json")
    if isinstance(facts, dict):
        hidden = [*task.record["fail_to_pass"], *task.record["hidden_pass_to_pass"], *facts["other_tests"]]
        facts = [{**fact, "tests": _numbered(fact["tests"], hidden)} for fact in facts["facts"]]
    sampled = _functions(test for fact in facts if fact.get("sample") for test in fact["tests"])
    functions = _functions(task.record["fail_to_pass"])
    return Checked(
        task.record, findings, len(sampled & functions), len(functions), retells_a_helper(parts, reference)
    )


def _share(count: int, total: int) -> str:
    return f"{count} ({count / total:.0%})" if total else "0"


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    cells = [[_printable(str(cell)).replace("|", "\\|") for cell in row] for row in (header, *rows)]
    lines = [f"| {' | '.join(row)} |" for row in cells]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]]) if rows else ""


def _row(name: str, tasks: list[Checked]) -> list[object]:
    return [
        name,
        len(tasks),
        _share(sum(not task.findings for task in tasks), len(tasks)),
        *(sum(any(found.kind == kind for found in task.findings) for task in tasks) for kind in _KINDS),
        sum(task.is_over_ration for task in tasks),
    ]


def _summary(tasks: list[Checked]) -> list[str]:
    records = [task.record for task in tasks]
    names = dict.fromkeys(record["repo"]["name"] for record in records)
    rows = [_row(name, [task for task in tasks if task.record["repo"]["name"] == name]) for name in names]
    flags = Counter(flag for record in records for flag in record["flags"] or ["No flag"])
    reasons = Counter(entry["reason"] for record in records for entry in record["excluded"])
    retold = _share(sum(task.retells_a_helper for task in tasks), len(tasks))
    excluded = sum(reasons.values())
    hidden = excluded + sum(len(record["fail_to_pass"] + record["hidden_pass_to_pass"]) for record in records)
    return [
        _table(
            [
                "Repository",
                "Statements",
                "Clean",
                "Inner names",
                "Quoted logic",
                "Debris",
                "Examples from over a third",
            ],
            [*rows, _row("All", tasks)],
        ),
        f"Statements that repeat a helper's docstring, which is not a finding: {retold}.",
        _table(["Flag", "Tasks"], [[flag, _share(count, len(tasks))] for flag, count in flags.most_common()]),
        _table(
            ["Excluded because", f"Of {hidden} hidden tests"],
            [
                [reason, _share(count, hidden)]
                for reason, count in (*reasons.most_common(), ("All", excluded))
            ],
        ),
    ]


def _details(task: Checked) -> str:
    lines = [f"- line {line}, {kind}: {_printable(what)[:200]}" for line, kind, what in task.findings]
    if task.is_over_ration:
        lines.append(f"- examples come from {task.sampled} of {task.functions} test functions")
    return "\n".join([task.record["id"], *lines]) if lines else ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="+", type=Path, metavar="dataset")
    parser.add_argument("--findings", action="store_true", help="print each finding, with its task and line")
    parser.add_argument(
        "--repo", action="append", metavar="NAME", help="only this repository; may be repeated"
    )
    options = parser.parse_args()
    try:
        tasks = [task for dataset in options.datasets for task in read_tasks(dataset)]
        tasks = [task for task in tasks if not options.repo or task.record["repo"]["name"] in options.repo]
        checked = [check(task) for task in tasks if task.record.get("language", "python") == "python"]
        if not checked:
            raise Unreadable("there is no Python task to check")
    except Unreadable as error:
        parser.exit(2, f"error: {error}\n")
    sections = [*(map(_details, checked) if options.findings else ()), *_summary(checked)]
    if len(checked) < len(tasks):
        sections.append(f"Not checked, because they are not in Python: {len(tasks) - len(checked)}.")
    print("\n\n".join(filter(None, sections)))
    is_clean = 100 * sum(not task.findings for task in checked) >= _CLEAN_PERCENT * len(checked)
    return 0 if is_clean and not any(task.is_over_ration for task in checked) else 1


if __name__ == "__main__":
    sys.exit(main())
