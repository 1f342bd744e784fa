"""Finds what sets a test up without its asking: fixtures that its file applies to all, and a `setUp`."""

from __future__ import annotations

import ast
import itertools
import os
from collections.abc import Iterator
from typing import NamedTuple

from ..examples.arguments import SET_UP, Home, fixture_option, without_docstring
from ..examples.scope import FUNCTIONS, Function, Unusable
from ..nodes import clone, nodes_of
from ..study.phrases import names_in
from .fixtures import is_short

_MAX_HIDDEN = 600


class Implicit(NamedTuple):
    function: Function
    # What it does before the test. Empty where that cannot be written out.
    statements: list[ast.stmt]
    # Empty where the workspace lacks it.
    name: str


def find_implicit(home: Home) -> Iterator[Implicit]:
    for each in (*home.suite.body(home.file), *home.members):
        if isinstance(each, FUNCTIONS) and fixture_option(each, "autouse") is True:
            name = "" if home.suite.is_hidden(home.file, each) else each.name
            yield Implicit(each, _before_test(each), name)
        elif isinstance(each, FUNCTIONS) and each.name in SET_UP and home.suite.is_hidden(home.file, each):
            yield Implicit(each, _beside_members(each), "")


def _before_test(fixture: Function) -> list[ast.stmt]:
    """A block that is open during the test cannot be written flat."""
    body = clone(without_docstring(fixture))
    before = list(itertools.takewhile(lambda statement: not _hands_over(statement), body))
    is_flat = all(isinstance(each, (ast.Expr, ast.Return)) for each in body[len(before) :][:1])
    is_plain = not any({"self", "request"} & names_in(each) for each in before)
    return before if is_flat and is_plain and is_short(before) else []


def _hands_over(statement: ast.stmt) -> bool:
    return any(isinstance(node, (ast.Yield, ast.Return)) for node in nodes_of(statement))


def _beside_members(set_up: Function) -> list[ast.stmt]:
    """What it does to the rest of the program, such as rows that it stores."""
    statements = [
        each
        for each in clone(without_docstring(set_up))
        if not {"self", "super"} & names_in(each) and not isinstance(each, (*FUNCTIONS, ast.ClassDef))
    ]
    if sum(len(ast.unparse(each)) for each in statements) > _MAX_HIDDEN:
        raise Unusable
    return statements if any(isinstance(each, (ast.Expr, ast.For)) for each in statements) else []


def kept_set_up(home: Home, holder: type | None) -> str:
    """The nearest `setUp` that the workspace has, as in `ShelfTests.setUp`."""
    for each in holder.__mro__ if holder else ():
        for method in (vars(each)[name] for name in SET_UP if hasattr(vars(each).get(name), "__code__")):
            file = os.path.relpath(method.__code__.co_filename, home.suite.root)
            name = f"{each.__name__}.{method.__name__}"
            if home.suite.keeps(file, name) and home.suite.keeps(file, each.__name__):
                return name
    return ""
