"""Looks for the project's functions in the installed packages and the standard library."""

from __future__ import annotations

import json
import os
import sysconfig
from collections.abc import Iterator

from .events import EventLog

_NOT_LIBRARY = frozenset({"test", "site-packages", "dist-packages", "__pycache__"})


def run(folder: str) -> None:
    """Reads `bodies.json`, which maps names to stripped lines, and writes `out/copies`."""
    with open(os.path.join(folder, "bodies.json"), encoding="utf-8") as file:
        bodies: dict[str, list[str]] = json.load(file)
    by_longest_line: dict[str, list[str]] = {}
    for name, body in bodies.items():
        by_longest_line.setdefault(max(body, key=len), []).append(name)

    log = EventLog(os.path.join(folder, "out"), "copies")
    for root, path in _installed_files():
        with open(path, encoding="utf-8", errors="replace") as source:
            lines = [line.strip() for line in source]
        suspects = [name for line in by_longest_line.keys() & lines for name in by_longest_line[line]]
        text = "\n".join(line for line in lines if line and not line.startswith("#")) if suspects else ""
        for name in suspects:
            if "\n".join(bodies[name]) in text:
                log.emit("copy", name=name, path=os.path.relpath(path, root))


def _installed_files() -> Iterator[tuple[str, str]]:
    paths = sysconfig.get_paths()
    for root in dict.fromkeys(paths[key] for key in ("purelib", "platlib", "stdlib")):
        for parent, folders, names in os.walk(root):
            folders[:] = sorted(set(folders) - _NOT_LIBRARY)
            files = (os.path.join(parent, name) for name in sorted(names) if name.endswith(".py"))
            yield from ((root, path) for path in files if os.access(path, os.R_OK))
