"""Spells out what pytest or unittest would hand to a test: parameters and fixtures."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import NamedTuple

from ..nodes import clone, nodes_of
from ..study.phrases import callee, text_of
from .scope import FUNCTIONS, Function, Suite, Unusable, find_definition, free_names

SET_UP = ("setUp", "setup_method")
_MAX_ROWS = 12
_TMP_PATH = "from pathlib import Path; from tempfile import mkdtemp; tmp_path = Path(mkdtemp())"
_REQUEST = "from types import SimpleNamespace; request = SimpleNamespace(param={})"


class Home(NamedTuple):
    suite: Suite
    file: str
    # The members of the test's class and of its bases, the class's own last.
    members: list[ast.stmt]
    # The class that runs an inherited test may be in another file.
    holder_file: str


def assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value, lineno=0)


def parameter_rows(home: Home, test: Function) -> list[dict[str, ast.expr]]:
    """A few of the test's cases, spread over its table."""
    rows: list[dict[str, ast.expr]] = [{} for _ in range(_MAX_ROWS)]
    for decorator in test.decorator_list:
        if callee(decorator) in ("patch", "object", "dict", "override_settings", "given"):
            raise Unusable
        if isinstance(decorator, ast.Call) and callee(decorator) == "parametrize":
            table = _read_table(home, decorator)
            for index, row in enumerate(rows):
                row.update(table[index * len(table) // _MAX_ROWS])
    return [row for index, row in enumerate(rows) if row not in rows[:index]]


def _read_table(home: Home, decorator: ast.Call) -> list[dict[str, ast.expr]]:
    if len(decorator.args) != 2 or any(each.arg == "indirect" for each in decorator.keywords):
        raise Unusable
    header, table = decorator.args
    if isinstance(table, ast.Name):
        table = getattr(home.suite.definition(home.file, table.id), "value", table)
    titles = ",".join(text_of(node) or "" for node in nodes_of(header))
    names = [name.strip() for name in titles.split(",") if name.strip()]

    rows = []
    for row in getattr(table, "elts", []):
        if isinstance(row, ast.Call) and callee(row) == "param":
            values = [] if any(each.arg == "marks" for each in row.keywords) else row.args
        else:
            values = [row] if len(names) == 1 else getattr(row, "elts", [])
        if len(values) == len(names):
            rows.append(dict(zip(names, values)))
    if not rows:
        raise Unusable
    return rows


def find_fixture(home: Home, name: str) -> tuple[str, Function] | None:
    for file in (home.file, *home.suite.conftests(home.file)):
        block = [*home.suite.body(file), *(home.members if file == home.file else [])]
        renamed = (each for each in reversed(block) if fixture_option(each, "name") == name)
        fixture = next(renamed, None) or find_definition(block, name)
        if isinstance(fixture, FUNCTIONS) and fixture.decorator_list:
            return file, fixture
    return None


def fixture_option(statement: ast.stmt, option: str) -> object:
    decorators = (each for each in getattr(statement, "decorator_list", ()) if callee(each) == "fixture")
    keywords = (keyword for each in decorators for keyword in getattr(each, "keywords", ()))
    return next((getattr(each.value, "value", None) for each in keywords if each.arg == option), None)


def inline_fixture(home: Home, name: str) -> list[ast.stmt]:
    """A fixture's statements, ending in an assignment to its name."""
    if name == "tmp_path":
        return ast.parse(_TMP_PATH).body
    found = find_fixture(home, name)
    if found is None:
        raise Unusable
    file, fixture = found
    body = statements_of(name, fixture)
    parameters = [each.arg for each in fixture.args.args]
    if home.suite.is_unshown and "request" in parameters:
        body[:0] = _first_request(home, file, fixture)
    needed = [
        inline_fixture(home, free) if free in parameters else home.suite.define(file, free)
        for free in free_names(body)
    ]
    return [*(statement for group in needed for statement in group), *body]


def statements_of(name: str, fixture: Function) -> list[ast.stmt]:
    body = _until_result(name, clone(without_docstring(fixture)))
    overrides = any(each.arg == name for each in fixture.args.args)
    if overrides and name in free_names([body[-1].value] if isinstance(body[-1], ast.Assign) else []):
        raise Unusable
    return body


def _first_request(home: Home, file: str, fixture: Function) -> list[ast.stmt]:
    """Stands in for `request`, with the first of a fixture's `params`."""
    keywords = (each for decorator in fixture.decorator_list for each in getattr(decorator, "keywords", ()))
    cases = next((each.value for each in keywords if each.arg == "params"), None)
    if isinstance(cases, ast.Name):
        cases = getattr(home.suite.definition(file, cases.id), "value", None)
    if not isinstance(cases, (ast.List, ast.Tuple)) or not cases.elts:
        raise Unusable
    return ast.parse(_REQUEST.format(ast.unparse(cases.elts[0]))).body


def _until_result(name: str, body: Sequence[ast.stmt]) -> list[ast.stmt]:
    for index, statement in enumerate(body):
        result = statement.value if isinstance(statement, ast.Expr) else statement
        if isinstance(result, (ast.Return, ast.Yield)) and result.value:
            before, value = body[:index], result.value
            names = [node for each in before for node in nodes_of(each) if isinstance(node, ast.Name)]
            own = [node for node in names if isinstance(value, ast.Name) and node.id == value.id]
            is_local = any(isinstance(node.ctx, ast.Store) for node in own)
            if not is_local or any(node.id == name and node not in own for node in names):
                return [*before, assign(name, value)]
            # The fixture's own variable takes its name.
            for node in own:
                node.id = name
            return list(before)
    raise Unusable


def without_docstring(function: Function) -> list[ast.stmt]:
    return function.body[ast.get_docstring(function, clean=False) is not None :]


def without_hints(statements: Sequence[ast.stmt]) -> list[ast.stmt]:
    """Annotations and docstrings would make a helper twice as long."""
    copies = clone(list(statements))
    for node in (node for statement in copies for node in nodes_of(statement)):
        if isinstance(node, FUNCTIONS):
            node.body, node.returns = without_docstring(node) or node.body, None
        elif isinstance(node, ast.arg):
            node.annotation = None
    return copies
