"""Prints the share of a reference's lines that a solver's patch has word for word.

It counts the distinct lines that the reference adds, stripped, of 25 characters or more, and that neither
the workspace nor the statement had.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from bench_task import Change, Task, Unreadable, read_patch, read_text

_SHORTEST = 25


def _added(changes: dict[str, Change]) -> list[str]:
    return [line.strip() for change in changes.values() for line in change.added.values()]


def unseen_lines(task: Task, statement: str) -> list[str]:
    had = {line.strip() for text in task.workspace.values() for line in text.split("\n")}
    lines = dict.fromkeys(_added(task.gold))
    return [line for line in lines if len(line) >= _SHORTEST and line not in had and line not in statement]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("task", help="the task's id")
    parser.add_argument("patch", type=Path, help="the solver's patch, as a unified diff")
    parser.add_argument("--statement", type=Path, help="what the solver read, if not the task's full.md")
    parser.add_argument("--lines", action="store_true", help="print the lines that came back")
    options = parser.parse_args()
    try:
        task = Task(options.dataset / "tasks" / options.task)
        unseen = unseen_lines(task, read_text(options.statement) if options.statement else task.statement)
        patch = read_text(options.patch)
        changes = read_patch(patch)
        if patch.strip() and not changes:
            raise Unreadable(f"{options.patch} is not a unified diff")
    except Unreadable as error:
        parser.exit(2, f"error: {error}\n")
    written = set(_added(changes))
    back = [line for line in unseen if line in written]
    share = f" ({len(back) / len(unseen):.0%})" if unseen else ""
    print(f"{options.task}: {len(back)} of {len(unseen)} lines{share}")
    if options.lines:
        print("".join(f"  {line}\n" for line in back), end="")


if __name__ == "__main__":
    main()
