"""A stored task's files, read afresh from their documented format."""

from __future__ import annotations

import codecs
import json
import re
import tarfile
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

_HUNK = re.compile(r"@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")


class Unreadable(Exception):
    """Input that cannot be checked. The message is for the user."""


@dataclass
class Change:
    """What a patch does to one file. `added` is by line number in the patched file."""

    is_new: bool
    added: dict[int, str] = field(default_factory=dict)
    dropped: list[str] = field(default_factory=list)


def decode(content: bytes) -> str:
    encoding = "utf-16" if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    return content.decode(encoding, "replace").replace("\r\n", "\n")


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise Unreadable(f"{path}: {error.strerror}") from error


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except ValueError as error:
        raise Unreadable(f"{path} is not JSON: {error}") from error


def _path_of(header: str) -> str:
    path = header[4:].split("\t")[0].rstrip()
    if path.startswith('"'):
        path = path[1:-1].encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")
    return path.removeprefix("b/")


def read_patch(patch: str) -> dict[str, Change]:
    changes: dict[str, Change] = {}
    change, is_new = Change(is_new=False), False
    # A hunk's counts tell its lines from headers: an added line may well start with `++ `.
    old_left = new_left = number = 0
    for line in patch.split("\n"):
        if line.startswith("\\"):
            continue
        if old_left > 0 or new_left > 0:
            if line.startswith("+"):
                change.added[number] = line[1:].lstrip("\ufeff")
            elif line.startswith("-"):
                change.dropped.append(line[1:])
            old_left -= not line.startswith("+")
            new_left -= not line.startswith("-")
            number += not line.startswith("-")
        elif line.startswith("--- "):
            is_new = line.startswith("--- /dev/null")
        elif line.startswith("+++ "):
            change = changes.setdefault(_path_of(line), Change(is_new))
        elif hunk := _HUNK.match(line):
            old_left, number, new_left = (int(group or 1) for group in hunk.groups())
    return changes


@lru_cache(maxsize=1)
def _read_source(archive: Path) -> dict[str, str]:
    try:
        with tarfile.open(archive) as tar:
            files = {
                member.name.removeprefix("./"): file.read()
                for member in tar
                if member.isfile() and (file := tar.extractfile(member))
            }
    except (OSError, EOFError, tarfile.TarError) as error:
        raise Unreadable(f"{archive}: {error}") from error
    return {path: decode(content) for path, content in files.items() if b"\0" not in content}


class Task:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.record: dict[str, Any] = read_json(folder / "task.json")

    @cached_property
    def statement(self) -> str:
        return read_text(self.folder / "specs" / "full.md")

    @cached_property
    def gold(self) -> dict[str, Change]:
        return read_patch(read_text(self.folder / "gold.patch"))

    @cached_property
    def hidden(self) -> dict[str, Change]:
        return read_patch(read_text(self.folder / "tests.patch"))

    @cached_property
    def solved(self) -> dict[str, str]:
        """The text files once both patches are applied. A level-2 task starts from nothing."""
        archive = self.folder.parent.parent / "repos" / self.record["repo"]["dir"] / "source.tar.gz"
        files = dict(_read_source(archive)) if self.record["level"] == 1 else {}
        for path, change in (*self.gold.items(), *self.hidden.items()):
            if change.is_new:
                files[path] = "".join(f"{line}\n" for line in change.added.values())
            lines = files.get(path, "").split("\n")
            if any(lines[number - 1 : number] != [line] for number, line in change.added.items()):
                raise Unreadable(f"the patches of {self.folder.name} do not lead to {path} of {archive}")
        return files

    @cached_property
    def workspace(self) -> dict[str, str]:
        """The lines that a solver starts with. Those of stubs come last in their file."""
        files = dict(self.solved)
        for path, change in (*self.gold.items(), *self.hidden.items()):
            lines = enumerate(files.pop(path, "").split("\n"), 1)
            if not change.is_new:
                kept = [line for number, line in lines if number not in change.added]
                files[path] = "\n".join(kept + change.dropped)
        return files


def read_tasks(dataset: Path) -> list[Task]:
    records = sorted(dataset.glob("tasks/[!.]*/task.json"))
    if not records:
        raise Unreadable(f"{dataset} is not a dataset with tasks")
    return [Task(record.parent) for record in records]
