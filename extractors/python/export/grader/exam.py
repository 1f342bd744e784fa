"""What an export hands the grader once the agent is done: the hidden tests, and how to run them."""

from __future__ import annotations

import base64
import json
from pathlib import Path
from typing import Any, NamedTuple


class File(NamedTuple):
    content: bytes
    mode: str


class Exam(NamedTuple):
    tests: dict[str, list[str]]
    hidden: dict[str, File]
    protected: list[str]
    # The paths that the reference solution changes.
    reference: list[str]
    import_roots: list[str]
    cwd: str
    env: dict[str, str]
    # What `services/control.py` is to do around the tests, if anything.
    plan: dict[str, Any] | None
    pass_env: list[str]
    ini: str
    job: dict[str, Any]
    # The folder that the paths of `job` and `env` start with.
    root: str
    seconds: float


def read_exam(path: Path) -> Exam:
    fields = json.loads(path.read_bytes())
    fields["hidden"] = {name: _decode(file) for name, file in fields["hidden"].items()}
    return Exam(**{name: fields[name] for name in Exam._fields})


def _decode(file: dict[str, str]) -> File:
    content = file["text"].encode() if "text" in file else base64.b64decode(file["base64"])
    return File(content, file["mode"])
