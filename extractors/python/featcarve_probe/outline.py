"""Python's own reading of files, against which the parser's is checked."""

from __future__ import annotations

import ast
import json
import os
import warnings
from collections.abc import Iterator

from .events import EventLog

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def run(folder: str) -> None:
    """Reads `files.json` and `files/` in the folder, and writes `out/outlines`."""
    warnings.simplefilter("ignore")
    log = EventLog(os.path.join(folder, "out"), "outlines")
    with open(os.path.join(folder, "files.json"), encoding="utf-8") as listing:
        paths: list[str] = json.load(listing)
    for path in paths:
        try:
            with open(os.path.join(folder, "files", path), "rb") as file:
                tree = ast.parse(file.read(), path)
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
