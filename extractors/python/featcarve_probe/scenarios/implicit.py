"""Finds what sets a test up without its asking: fixtures that its file applies to all, and a `setUp`."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Iterator

import pytest

from ..examples.arguments import SET_UP, Home, fixture_option, without_docstring
from ..examples.scope import FUNCTIONS, Function
from ..nodes import clone, nodes_of


def automatic_fixtures(home: Home) -> Iterator[tuple[Function, list[ast.stmt]]]:
    """Each with what it does before the test."""
    for each in (*home.suite.body(home.file), *home.members):
        if isinstance(each, FUNCTIONS) and fixture_option(each, "autouse") is True:
            yield each, list(itertools.takewhile(_goes_on, clone(without_docstring(each))))


def _goes_on(statement: ast.stmt) -> bool:
    return not any(isinstance(node, (ast.Yield, ast.Return)) for node in nodes_of(statement))


def set_up_method(item: pytest.Item) -> tuple[str, str] | None:
    """The file and the name of the nearest one, as in `ShelfTests.setUp`."""
    for holder in getattr(getattr(item, "cls", None), "__mro__", ()):
        code = next(
            (getattr(vars(holder)[name], "__code__", None) for name in SET_UP if name in vars(holder)), None
        )
        if code:
            return code.co_filename, f"{holder.__name__}.{code.co_name}"
    return None
