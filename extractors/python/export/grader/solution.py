"""Reads what an agent left in the workspace, as `evaluation/grade/read-patch.ts` reads a patch."""

from __future__ import annotations

import os
import re
from pathlib import Path

from folders import list_folder, parents, read_file
from spec import File, GradingSpec


class TooLarge(Exception):
    """The solution's failure, and not the machine's."""


def read_solution(
    spec: GradingSpec, workspace: Path, original: dict[str, File], spec_file: str
) -> dict[str, File]:
    """Without its litter. Its size is found before any of it is read."""
    sizes = dict(list_folder(workspace))
    sizes.pop(os.path.relpath(spec_file, workspace), None)
    project = {*original, *spec.hidden, *spec.reference}
    added = [path for path in sizes if path not in project]
    marked = {match[1] for path in added if (match := re.search(spec.litter["mark"], path))}
    marked -= {folder for path in project for folder in parents(path)}
    for path in added:
        if re.search(spec.litter["pattern"], path) or not marked.isdisjoint(parents(path)):
            del sizes[path]

    growth = sum(
        max(0, size - len(original[path].content if path in original else b""))
        for path, size in sizes.items()
    )
    if growth > spec.most_bytes:
        raise TooLarge(f"The solution is larger than {spec.most_bytes >> 20} MB.")
    return {path: read_file(workspace / path) for path in sizes}
