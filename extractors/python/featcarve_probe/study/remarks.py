"""The comments in functions, which are all the documentation that some code has."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from importlib.util import decode_source

from .clues import Clue

_MIN_WORDS = 5
_FOR_MAINTAINERS = re.compile(r"\b(TODO|FIXME|XXX|noqa|pragma|pylint|type: ignore)|[=;{}`]|https?:")
_TICKET = re.compile(r"\(?(see )?(issue ?#?|#)\d+\)?", re.IGNORECASE)


def find_remarks(source: bytes, module: ast.Module) -> Iterator[Clue]:
    """Each is given the line of the statement below it."""
    lines = decode_source(source).split("\n")
    functions = (
        node for node in ast.walk(module) if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
    )
    inside = (node for function in functions for each in function.body for node in ast.walk(each))
    for line in sorted({node.lineno for node in inside if isinstance(node, ast.stmt)}):
        first = line - 1
        while lines[first - 1].lstrip().startswith("#"):
            first -= 1
        text = " ".join(_TICKET.sub("", each.strip(" \t#")) for each in lines[first : line - 1])
        words = text.rstrip(" .:").split()
        if len(words) >= _MIN_WORDS and not _FOR_MAINTAINERS.search(text):
            yield {
                "line": line,
                "kind": "remark",
                "phrase": f"note: {' '.join(words)}",
                "conditions": [],
                "attribute": None,
                "texts": [],
                "numbers": [],
            }
