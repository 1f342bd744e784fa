"""Reads what a statement may need to say out of source files, and what tests demand out of theirs."""

from __future__ import annotations

import ast
import os
import warnings

from ..events import EventLog
from ..garbage import collect_seldom
from ..listing import listed_files
from .clues import find_clues
from .mentions import find_mentions
from .remarks import find_remarks


def run(folder: str) -> None:
    """Reads `files.json` and `files/` in the folder, and writes `out/notes`."""
    warnings.simplefilter("ignore")
    collect_seldom()
    log = EventLog(os.path.join(folder, "out"), "notes")
    for path, source in listed_files(folder):
        try:
            module = ast.parse(source, path)
            clues = sorted(
                [*find_remarks(source, module), *find_clues(module)], key=lambda clue: clue["line"]
            )
            log.emit("notes", file=path, clues=clues, mentions=find_mentions(module))
        except (SyntaxError, ValueError, RecursionError):
            log.emit("notes", file=path, clues=[], mentions=[])
