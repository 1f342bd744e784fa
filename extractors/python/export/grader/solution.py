"""Reads what an agent left in the workspace, as `evaluation/grade/read-patch.ts` reads a patch."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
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

    def is_too_large() -> bool:
        old = {path: len(file.content) for path, file in original.items()}
        return sum(max(0, size - old.get(path, 0)) for path, size in sizes.items()) > spec.most_bytes

    if is_too_large():
        for path in _ignored_by_git(workspace, [path for path in added if not path.endswith(".py")]):
            sizes.pop(path, None)
    if is_too_large():
        raise TooLarge(f"The solution is larger than {spec.most_bytes >> 20} MB.")
    return {path: read_file(workspace / path) for path in sizes}


def _ignored_by_git(workspace: Path, paths: list[str]) -> list[str]:
    """No diff would hold them. The agent's own `.git` could make git run a program, so it is not used."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "init", "--quiet", "--bare", folder], check=False)
        git = ["git", f"--git-dir={folder}", "--work-tree=.", "check-ignore", "--no-index", "--stdin", "-z"]
        names = b"\0".join(map(os.fsencode, paths))
        found = subprocess.run(git, cwd=workspace, input=names, capture_output=True, check=False)
    return os.fsdecode(found.stdout).split("\0")
