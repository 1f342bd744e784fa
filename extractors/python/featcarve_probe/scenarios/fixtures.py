"""Writes a fixture as it ran for one case of a test."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..examples.arguments import Home, statements_of, without_docstring
from ..examples.scope import FUNCTIONS, Function
from ..nodes import clone, nodes_of
from ..study.phrases import names_in
from .runner import FAKE_SERVERS

_MAX_STATEMENTS = 4
_MAX_CHARACTERS = 240
_MEANS_OF_ASKING = re.compile(r"^((test|async|http|api|cli)_)?(client|runner|app|cli|session)$")


def statements_for_case(name: str, fixture: Function, parameters: Mapping[str, Any]) -> list[ast.stmt]:
    """`parameters` are the case's, by the name of their fixture."""
    written = clone(fixture)
    if name in parameters and _is_literal(parameters[name]):
        _WithParameter(repr(parameters[name])).visit(written)
        written.body = list(_taken(written.body))
    return statements_of(name, written)


def is_short(statements: Sequence[ast.stmt]) -> bool:
    nodes = (node for statement in statements for node in nodes_of(statement))
    return (
        len(statements) <= _MAX_STATEMENTS
        and sum(len(ast.unparse(each)) for each in statements) <= _MAX_CHARACTERS
        and not any(isinstance(node, (*FUNCTIONS, ast.ClassDef, ast.Lambda)) for node in nodes)
    )


def holds_data(statements: Sequence[ast.stmt]) -> bool:
    """Whether a fixture has values that its examples' answers would come from."""
    nodes = (node for statement in statements for node in nodes_of(statement))
    return any(isinstance(node, ast.Constant) and type(node.value) in (str, int, float) for node in nodes)


def has_effect(name: str, fixture: Function) -> bool:
    """As opposed to one that only gives a value, clears up, is the means of asking or fakes a server."""
    before, last = _up_to_test(fixture)
    is_block = any(isinstance(each, (ast.With, ast.AsyncWith)) for each in (*before, *last))
    acts = any(isinstance(each, (ast.Expr, ast.For)) for each in before)
    is_server = not names_in(fixture).isdisjoint(FAKE_SERVERS)
    return (is_block or acts) and not is_server and not _MEANS_OF_ASKING.search(name)


def before_test(fixture: Function) -> list[ast.stmt]:
    """Empty where it cannot be written flat, as with a block that is open during the test."""
    before, last = _up_to_test(fixture)
    is_flat = all(isinstance(each, (ast.Expr, ast.Return)) for each in last)
    is_plain = not any({"self", "request"} & names_in(each) for each in before)
    return clone(before) if is_flat and is_plain else []


def _up_to_test(fixture: Function) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """The statements before the one that hands over to the test, and that one if there is any."""
    body = without_docstring(fixture)
    end = next((place for place, each in enumerate(body) if hands_over(each)), len(body))
    return body[:end], body[end : end + 1]


def gives_value(fixture: Function) -> bool:
    ends = (each.value if isinstance(each, ast.Expr) else each for each in fixture.body)
    return any(isinstance(each, (ast.Yield, ast.Return)) and each.value for each in ends)


def hands_over(statement: ast.stmt) -> bool:
    return not isinstance(statement, FUNCTIONS) and any(
        isinstance(node, (ast.Yield, ast.Return)) for node in nodes_of(statement)
    )


def is_built_on(home: Home, name: str) -> bool:
    """Whether another fixture asks for it. Written out beside that one, it would seem to run twice."""
    blocks = (home.members, *map(home.suite.body, (home.file, *home.suite.conftests(home.file))))
    fixtures = (
        each for block in blocks for each in block if isinstance(each, FUNCTIONS) and _is_fixture(each)
    )
    return any(each.arg == name for fixture in fixtures for each in fixture.args.args)


def _is_fixture(function: Function) -> bool:
    return any("fixture" in ast.unparse(each) for each in function.decorator_list)


def _is_literal(value: object) -> bool:
    try:
        return bool(ast.literal_eval(repr(value)) == value)
    except (ValueError, SyntaxError):
        return False


class _WithParameter(ast.NodeTransformer):
    def __init__(self, code: str) -> None:
        self._code = code

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        is_parameter = ast.unparse(node) == "request.param"
        return ast.parse(self._code, mode="eval").body if is_parameter else self.generic_visit(node)


def _taken(body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """Of an `if` on the parameter, only the branch that this case takes."""
    for statement in body:
        if isinstance(statement, ast.If) and not names_in(statement.test):
            yield from _taken(statement.body if eval(ast.unparse(statement.test), {}) else statement.orelse)
        else:
            yield statement
