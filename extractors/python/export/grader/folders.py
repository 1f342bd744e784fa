"""Folders in memory, by relative path."""

from __future__ import annotations

import os
import tarfile
from collections.abc import Iterator
from pathlib import Path

from spec import File


def read_folder(folder: Path, prefix: str = "") -> Iterator[tuple[str, File]]:
    """Without git's files, bytecode and any virtual environment that the agent made."""
    for path in folder.iterdir():
        if path.is_symlink():
            yield prefix + path.name, File(os.fsencode(os.readlink(path)), "symlink")
        elif path.is_file():
            yield prefix + path.name, File(path.read_bytes(), _mode(path.stat().st_mode))
        elif path.is_dir() and path.name not in (".git", "__pycache__") and not _is_venv(path):
            yield from read_folder(path, f"{prefix}{path.name}/")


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


def _is_venv(folder: Path) -> bool:
    return (folder / "pyvenv.cfg").exists() and (folder / "bin/python").is_symlink()


def _mode(bits: int) -> str:
    return "executable" if bits & 0o100 else "file"
