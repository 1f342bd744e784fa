"""What an export hands the grader once the agent is done: the hidden tests, and how to run them."""

from __future__ import annotations

import base64
import json
from pathlib import Path
from typing import Any, NamedTuple


class File(NamedTuple):
    content: bytes
    mode: str


class GradingSpec(NamedTuple):
    tests: dict[str, list[str]]
    hidden: dict[str, File]
    protected: list[str]
    # Those of the protected files that the install made.
    generated: list[str]
    # The paths that the reference solution changes, and the hashes of what it writes there.
    reference: list[str]
    reference_sha256: dict[str, str]
    # The patterns of `tree/litter.ts`.
    litter: dict[str, str]
    # What a solution may add to the workspace.
    most_bytes: int
    # As `grading/steering.ts` and `grading/waivers.ts` describe them.
    rules: dict[str, Any]
    waivers: dict[str, Any]
    cwd: str
    env: dict[str, str]
    # What `services/control.py` is to do around the tests, if anything.
    plan: dict[str, Any] | None
    pass_env: list[str]
    # The interpreter's arguments that start the probe.
    launch: list[str]
    ini: str
    job: dict[str, Any]
    # The folder that the paths of `launch`, `job` and `env` start with.
    root: str
    seconds: float


def read_spec(path: Path) -> GradingSpec:
    fields = json.loads(path.read_bytes())
    fields["hidden"] = {name: _decode(file) for name, file in fields["hidden"].items()}
    return GradingSpec(**{name: fields[name] for name in GradingSpec._fields})


def _decode(file: dict[str, str]) -> File:
    content = file["text"].encode() if "text" in file else base64.b64decode(file["base64"])
    return File(content, file["mode"])
