"""Turns the opening of a test into a session of its own, and records what the real code answers."""

from __future__ import annotations

import contextlib
import json
import os
import sys
import warnings
from collections.abc import Sequence

from ..bytecode import cache_imports
from ..events import EventLog
from ..garbage import collect_seldom
from ..services import reset_services, uses_services
from .observations import Step
from .replay import import_early, replay
from .scope import Suite, Unusable
from .script import write_scripts


def run(folder: str, name: str) -> None:
    """Reads `examples.json` in the folder, and writes `out/NAME`. The current folder is the workspace."""
    warnings.simplefilter("ignore")
    collect_seldom()
    with open(os.path.join(folder, "examples.json"), encoding="utf-8") as file:
        request = json.load(file)
    log = EventLog(os.path.join(folder, "out"), name)
    suite = Suite(request["test_files"], request["hidden"])
    feature = {os.path.abspath(path): ranges for path, ranges in request["feature"].items()}
    sys.path.append(os.getcwd())
    cache_imports(os.path.join(folder, "cache"), os.getcwd())

    scripts: list[tuple[str, Sequence[Step]]] = []
    for test in request["tests"]:
        with contextlib.suppress(Unusable, RecursionError):
            written = write_scripts(suite, test["file"], test["name"], test["holder"])
            scripts.extend((test["id"], script) for script in written)

    # A reset would break the connections that an import opened, and drop the tables that it made.
    shares_imports = not uses_services(lambda: import_early([step for _, each in scripts for step in each]))
    for test_id, script in scripts:
        reset_services()
        if shares_imports:
            import_early(script)
        steps = replay(script, feature)
        if steps:
            log.emit("example", test=test_id, steps=steps)
    # The project may have started threads on import.
    os._exit(0)
