"""Makes examples of tests that need their fixtures. Each runs without its checks, and with other inputs."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any

from ..mutants import prepare


def run(folder: str) -> None:
    """Reads `scenarios.json` in the folder, and writes `scenarios` to the job's output."""
    with open(os.path.join(folder, "scenarios.json"), encoding="utf-8") as file:
        request = json.load(file)
    job = prepare()
    from ..mutants.forks import collect, set_session_up
    from .recorder import Recorder

    def record_all(items: Sequence[Any]) -> None:
        if items:
            set_session_up(items[0])
            Recorder(job, request).record(items)

    collect(job, record_all)
