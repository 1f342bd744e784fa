"""Reads the literals, tables and short conditions of source and test files."""

from __future__ import annotations

import ast
import os
import warnings

from ..events import EventLog
from ..garbage import collect_seldom
from ..listing import listed_files
from ..nodes import nodes_of
from .data import find_data, find_guards
from .mentions import find_mentions


def run(folder: str) -> None:
    """Reads `files.json` and `files/` in the folder, and writes `out/notes`."""
    warnings.simplefilter("ignore")
    collect_seldom()
    log = EventLog(os.path.join(folder, "out"), "notes")
    for path, source in listed_files(folder):
        try:
            nodes = nodes_of(ast.parse(source, path))
            found = {"guards": list(find_guards(nodes)), "data": list(find_data(nodes))}
            log.emit("notes", file=path, mentions=find_mentions(nodes), **found)
        except (SyntaxError, ValueError, RecursionError):
            log.emit("notes", file=path, mentions=[], guards=[], data=[])
