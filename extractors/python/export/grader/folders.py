"""Folders in memory, by relative path."""

from __future__ import annotations

import os
import tarfile
from collections.abc import Iterator
from pathlib import Path

from spec import File


def list_folder(folder: Path) -> Iterator[tuple[str, int]]:
    """The files and symlinks with their sizes, but not git's own."""
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name != ".git"]
        for path in (Path(parent, name) for name in [*folders, *files]):
            if path.is_symlink() or path.is_file():
                yield path.relative_to(folder).as_posix(), path.lstat().st_size


def read_file(path: Path) -> File:
    if path.is_symlink():
        return File(os.fsencode(os.readlink(path)), "symlink")
    return File(path.read_bytes(), _mode(path.stat().st_mode))


def parents(path: str) -> list[str]:
    """`a` and `a/b` for `a/b/c`."""
    return [path[:index] for index, character in enumerate(path) if character == "/"]


def read_archive(path: Path) -> Iterator[tuple[str, File]]:
    with tarfile.open(path) as archive:
        for member in archive:
            if member.issym():
                yield member.name, File(os.fsencode(member.linkname), "symlink")
            elif stream := archive.extractfile(member):
                yield member.name, File(stream.read(), _mode(member.mode))


def write_folder(folder: Path, files: dict[str, File]) -> None:
    folder.mkdir()
    for name, (content, mode) in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if mode == "symlink":
            path.symlink_to(os.fsdecode(content))
        else:
            path.write_bytes(content)
            path.chmod(0o755 if mode == "executable" else 0o644)


def _mode(bits: int) -> str:
    return "executable" if bits & 0o100 else "file"
