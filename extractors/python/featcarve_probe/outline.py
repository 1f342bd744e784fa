"""Compiles files and lists their definitions, as a check on featcarve's own parser."""

from __future__ import annotations

import ast
import os
import warnings
from collections.abc import Iterator

from .events import EventLog
from .garbage import collect_seldom
from .listing import listed_files

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def run(folder: str) -> None:
    """Reads `files.json` and `files/` in the folder, and writes `out/outlines`."""
    warnings.simplefilter("ignore")
    collect_seldom()
    log = EventLog(os.path.join(folder, "out"), "outlines")
    for path, source in listed_files(folder):
        try:
            tree = ast.parse(source, path)
            # Some errors, such as a stray `return`, are only found after parsing.
            compile(tree, path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            log.emit("rejected", file=path, reason=str(error))
        else:
            log.emit("accepted", file=path, definitions=sorted(_definitions(tree)))


def _definitions(node: ast.AST) -> Iterator[tuple[int, int | None]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, _DEFINITIONS):
            yield child.lineno, child.end_lineno
        if isinstance(child, (ast.stmt, ast.ExceptHandler)):
            yield from _definitions(child)
