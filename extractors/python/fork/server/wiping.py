"""Removes the files of one use of a sandbox, but for those that the next would only write again."""

from __future__ import annotations

import hashlib
import os
import shutil
import stat
from collections.abc import Iterator


def wipe(root: str, wanted: dict[str, str], *, keep_cache: bool) -> list[str] | None:
    """`wanted` has modes and digests. Gives the files that stay, or None if others cannot be removed."""
    folders = {path[:end] for path in wanted for end, mark in enumerate(path) if mark == "/"}

    def sweep(folder: str, prefix: str) -> Iterator[str]:
        for entry in list(os.scandir(folder)):
            path = prefix + entry.name
            if path in folders and _is_open_folder(entry):
                yield from sweep(entry.path, f"{path}/")
            elif path in wanted and _describe(entry) == wanted[path]:
                # As new as the files that are written beside it.
                os.utime(entry.path)
                yield path
            elif not (keep_cache and path == "cache"):
                _remove(entry)

    try:
        kept = list(sweep(root, ""))
        for entry in list(os.scandir("/tmp")):
            _remove(entry)
        os.makedirs(os.path.join(root, "home"), exist_ok=True)
    except (OSError, RecursionError):
        return None
    return kept


def _is_open_folder(entry: os.DirEntry[str]) -> bool:
    mode = entry.stat(follow_symlinks=False).st_mode
    return stat.S_ISDIR(mode) and mode & stat.S_IRWXU == stat.S_IRWXU


def _describe(entry: os.DirEntry[str]) -> str | None:
    """Only a plain file, with the owner's usual rights and no second name."""
    status = entry.stat(follow_symlinks=False)
    mode = {0o600: "file", 0o700: "executable"}.get(status.st_mode & stat.S_IRWXU)
    if not mode or not stat.S_ISREG(status.st_mode) or status.st_nlink > 1:
        return None
    with open(entry.path, "rb") as file:
        return f"{mode} {hashlib.sha256(file.read()).hexdigest()}"


def _remove(entry: os.DirEntry[str]) -> None:
    (shutil.rmtree if entry.is_dir(follow_symlinks=False) else os.unlink)(entry.path)
