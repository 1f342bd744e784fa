"""What a workspace needs around its tests. `ServicePlan` in TypeScript must agree."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, NamedTuple


class ServiceError(Exception):
    """A server cannot run here. That is no fault of the workspace."""


class SetupError(Exception):
    """One of the user's commands failed."""


class Plan(NamedTuple):
    # Where the plan lies, and where all that lasts from one command to the next is kept.
    folder: Path
    services: list[dict[str, Any]]
    # Folders with the servers' programs, by service, where they are known.
    programs: dict[str, str]
    setup: list[str]
    # Whether a command that fails ends the set-up.
    strict: bool
    command_seconds: float
    cwd: str
    git: bool
    # The files of the workspace that git does not track.
    untracked: list[str]


def read_plan(folder: Path) -> Plan:
    return Plan(folder, **json.loads((folder / "plan.json").read_bytes()))
