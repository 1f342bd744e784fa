"""The mutants to test, and how each is put into the workspace."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Edit(NamedTuple):
    path: Path
    # None where there is no such file.
    before: bytes | None
    after: bytes | None


class Mutant(NamedTuple):
    number: int
    edits: list[Edit]
    reaching: list[str]


class Plan(NamedTuple):
    mutants: list[Mutant]
    processor_limit: float


def read_plan(folder: str, workspace: str) -> Plan:
    plan = json.loads(Path(folder, "plan.json").read_bytes())
    mutants = []
    for number, mutant in enumerate(plan["mutants"]):
        paths = [(Path(workspace, file), Path(folder, str(number), file)) for file in mutant["files"]]
        edits = [Edit(path, _read(path), _read(changed)) for path, changed in paths]
        mutants.append(Mutant(number, edits, mutant["reaching"]))
    return Plan(mutants, plan["processor_limit"])


def compiles(mutant: Mutant) -> bool:
    try:
        for path, _, after in mutant.edits:
            if after is not None and path.suffix == ".py":
                compile(after, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return False
    return True


@contextlib.contextmanager
def on_disk(mutant: Mutant) -> Iterator[None]:
    try:
        for path, _, after in mutant.edits:
            _write(path, after)
            if after is not None:
                # A child interpreter trusts bytecode whose source has the same size and time, to the second.
                seconds = path.stat().st_mtime - 60 * (mutant.number + 1)
                os.utime(path, (seconds, seconds))
        yield
    finally:
        for path, before, _ in mutant.edits:
            _write(path, before)


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _write(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink(missing_ok=True)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
