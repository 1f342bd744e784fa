"""Runs a graded doctest as the project wrote it, whatever the solution made of its docstring."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

import pytest

from .notices import Notices
from .origins import Origins

_DOCUMENTED = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


class OriginalExamples:
    def __init__(self, origins: Origins, notices: Notices, originals: dict[str, str]) -> None:
        self._origins, self._notices, self._originals = origins, notices, originals
        self._docstrings: dict[str, dict[str, list[str]]] = {}

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for item in session.items:
            file = item.nodeid.partition("::")[0]
            test = getattr(item, "dtest", None)
            if test and file.endswith(".py") and file not in self._origins.protected:
                self._restore(item.nodeid, file, test)

    def _restore(self, nodeid: str, file: str, test: Any) -> None:
        from doctest import DocTestParser

        if file not in self._docstrings:
            self._docstrings[file] = _read_docstrings(
                self._originals.get(file) or self._origins.text_of(file)
            )
        name = test.name.removeprefix(test.globs.get("__name__", ""))
        # A name may be defined twice, as in the branches of an `if`.
        versions = [DocTestParser().get_examples(text) for text in self._docstrings[file].get(name, [])]
        versions = [examples for examples in versions if examples]
        found = list(map(_gist, test.examples))
        if not versions or any(list(map(_gist, examples)) == found for examples in versions):
            return
        is_weakened = any(_gist(example) not in found for example in versions[-1])
        if not is_weakened or self._notices.report(
            "doctest", nodeid, f"It changed the examples of {nodeid}."
        ):
            test.examples = versions[-1]


def _gist(example: Any) -> object:
    return example.source, example.want, example.options


def _read_docstrings(source: str) -> dict[str, list[str]]:
    """By the names that follow the module's, such as `.Class.method`."""
    docstrings: dict[str, list[str]] = {}
    try:
        tree = ast.parse(source.removeprefix("\ufeff"))
    except (SyntaxError, ValueError):
        return docstrings
    for name, node in [("", tree), *_definitions(tree, "")]:
        docstrings.setdefault(name, []).append(ast.get_docstring(node, clean=False) or "")
    return docstrings


def _definitions(node: ast.AST, prefix: str) -> Iterator[tuple[str, Any]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, _DOCUMENTED):
            yield f"{prefix}.{child.name}", child
            yield from _definitions(child, f"{prefix}.{child.name}")
        elif not isinstance(child, ast.expr):
            yield from _definitions(child, prefix)
