"""Lists the top-level modules that the environment has, which a workspace's file could stand in for."""

from __future__ import annotations

import os
import pkgutil
import sys

from .events import EventLog


def run(folder: str) -> None:
    """Writes `out/modules` in the folder."""
    names = {module.name for module in pkgutil.iter_modules()}
    # Those of other platforms too: the standard library tries to import some of them.
    names.update(sys.builtin_module_names, getattr(sys, "stdlib_module_names", ()))
    EventLog(os.path.join(folder, "out"), "modules").emit("modules", names=sorted(names))
