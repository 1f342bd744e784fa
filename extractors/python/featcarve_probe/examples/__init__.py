"""Turns the opening of a test into a session of its own, and records what the real code answers."""

from __future__ import annotations

import json
import os
import sys
import warnings

from ..bytecode import cache_imports
from ..events import EventLog
from ..garbage import collect_seldom
from ..services import reset_services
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

    for test in request["tests"]:
        try:
            scripts = write_scripts(suite, test["file"], test["name"], test["holder"])
        except (Unusable, RecursionError):
            continue
        for script in scripts:
            reset_services()
            import_early(script)
            steps = replay(script, feature)
            if steps:
                log.emit("example", test=test["id"], steps=steps)
    # The project may have started threads on import.
    os._exit(0)
