"""Finds what sets a test up without its asking: automatic fixtures, and a `setUp`."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..examples.arguments import SET_UP, Home, fixture_option, without_docstring
from ..examples.scope import FUNCTIONS, Function, Unusable, find_definition
from ..study.phrases import callee, names_in
from .fixtures import before_test, hands_over, is_short

_SET_UPS = (*SET_UP, "setUpClass", "setUpTestData", "setup_class")
_MAX_HIDDEN = 800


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
            before = before_test(each)
            yield Implicit(each, before if is_short(before) else [], name)
        elif isinstance(each, FUNCTIONS) and each.name in _SET_UPS and home.suite.is_hidden(home.file, each):
            yield Implicit(each, _if_it_stores(each), "")


def automatic_fixtures_above(home: Home) -> Iterator[str]:
    """Those of `conftest.py` that do something before the test, as opposed to clearing up after it."""
    for each in (each for file in home.suite.conftests(home.file) for each in home.suite.body(file)):
        if isinstance(each, FUNCTIONS) and fixture_option(each, "autouse") is True:
            first = without_docstring(each)[:1]
            if not any(isinstance(one, ast.Expr) and hands_over(one) for one in first):
                yield each.name


def _if_it_stores(set_up: Function) -> list[ast.stmt]:
    """All of it if it does more than set members, which are shown where they are read."""
    own = [
        each
        for each in without_docstring(set_up)
        if not isinstance(each, (*FUNCTIONS, ast.ClassDef)) and f".{set_up.name}(" not in ast.unparse(each)
    ]
    if not any(map(_stores, own)):
        return []
    statements = [ast.parse(re.sub(r"\b(self|cls)\.", "", ast.unparse(each))).body[0] for each in own]
    if sum(len(ast.unparse(each)) for each in statements) > _MAX_HIDDEN:
        raise Unusable
    return statements


def _stores(statement: ast.stmt) -> bool:
    is_call = isinstance(statement, (ast.Expr, ast.For)) and not {"self", "cls"} & names_in(statement)
    return is_call or callee(getattr(statement, "value", statement)) == "create"


def kept_set_ups(home: Home, holder: type | None) -> Iterator[str]:
    """Those that run and that the workspace has, as in `ShelfTests.setUp`."""
    for method in _SET_UPS:
        for each in (each for each in getattr(holder, "__mro__", ()) if method in vars(each)):
            code = getattr(getattr(each, method), "__code__", None)
            file = os.path.relpath(code.co_filename, home.suite.root) if code else ""
            if home.suite.keeps(file, f"{each.__name__}.{method}") and home.suite.keeps(file, each.__name__):
                yield from _overrides(home, each, getattr(code, "co_names", ()))
                yield f"{each.__name__}.{method}"
            if not code or method not in code.co_names:
                break


def _overrides(home: Home, base: type, read: Iterable[str]) -> Iterator[str]:
    """Such as `config = Strict`, by which a test's class changes what the set-up of its base does."""
    for name in (name for name in read if name in vars(base)):
        member = find_definition(home.members, name)
        if isinstance(member, ast.Assign) and ast.unparse(member.value) != getattr(
            vars(base)[name], "__name__", repr(vars(base)[name])
        ):
            yield ast.unparse(member)
