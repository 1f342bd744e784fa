"""The variants to test, and how each is put into the workspace."""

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


class Variant(NamedTuple):
    number: int
    edits: list[Edit]
    reaching: list[str]


class Plan(NamedTuple):
    variants: list[Variant]
    processor_limit: float


def read_plan(folder: str, workspace: str) -> Plan:
    plan = json.loads(Path(folder, "plan.json").read_bytes())
    variants = []
    for number, variant in enumerate(plan["variants"]):
        paths = [(Path(workspace, file), Path(folder, str(number), file)) for file in variant["files"]]
        edits = [Edit(path, _read(path), _read(changed)) for path, changed in paths]
        variants.append(Variant(number, edits, variant["reaching"]))
    return Plan(variants, plan["processor_limit"])


def compiles(variant: Variant) -> bool:
    try:
        for path, _, after in variant.edits:
            if after is not None and path.suffix == ".py":
                compile(after, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return False
    return True


@contextlib.contextmanager
def on_disk(variant: Variant) -> Iterator[None]:
    try:
        for path, _, after in variant.edits:
            _write(path, after)
            if after is not None:
                # A child interpreter trusts bytecode whose source has the same size and time, to the second.
                seconds = path.stat().st_mtime - 60 * (variant.number + 1)
                os.utime(path, (seconds, seconds))
        yield
    finally:
        for path, before, _ in variant.edits:
            _write(path, before)


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _write(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink(missing_ok=True)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
