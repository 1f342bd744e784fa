"""Copies the files that an install added to the project's packages to `generated/`."""

from __future__ import annotations

import re
import shutil
from pathlib import Path, PurePosixPath
from typing import Any

from exchange import SOURCE, serve

# Translated and intermediate files repeat the source, and nothing imports them.
LITTER = re.compile(r"\.(py[co]|c|cc|cpp|h|o|a|orig|bak|log)$")
EXTENSION = re.compile(r"\.(so|pyd)$")


def is_wanted(path: PurePosixPath, root: PurePosixPath, packages: set[str]) -> bool:
    *folders, name = path.relative_to(root).parts
    if not folders:
        return name.endswith(".py") or EXTENSION.search(name) is not None
    return (
        (root / folders[0]).as_posix() in packages
        and folders[0] not in ("build", "dist")
        and not LITTER.search(name)
        and not any(is_cache(part) for part in (*folders, name))
    )


def is_cache(name: str) -> bool:
    return name.startswith(".") or name.endswith(("__pycache__", "-info", ".egg"))


def is_build_output(path: PurePosixPath, tracked_folders: set[str]) -> bool:
    return any(
        folder.name in ("build", "dist") and str(folder) not in tracked_folders for folder in path.parents
    )


def hides_source(path: PurePosixPath, tracked: set[str]) -> bool:
    """A module compiled from a Python file would be imported in place of every edit to it."""
    source = path.with_name(path.name.partition(".")[0] + ".py")
    return EXTENSION.search(path.name) is not None and str(source) in tracked


def collect(request: dict[str, Any]) -> None:
    tracked = set(request["tracked"])
    parents = {file: [str(p) for p in PurePosixPath(file).parents] for file in tracked}
    folders = {folder for found in parents.values() for folder in found}
    packages = {f for file in tracked if file.endswith(".py") for f in parents[file]}
    for root in map(PurePosixPath, request["roots"]):
        for file in (SOURCE / root).rglob("*"):
            path = PurePosixPath(file.relative_to(SOURCE))
            if str(path) in tracked or file.is_symlink() or not file.is_file():
                continue
            if is_build_output(path, folders) or hides_source(path, tracked):
                continue
            if is_wanted(path, root, packages):
                copy = Path("generated", path)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, copy)


if __name__ == "__main__":
    serve(collect)
