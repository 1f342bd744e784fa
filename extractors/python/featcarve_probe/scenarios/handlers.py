"""Finds the routes that a test's own application has. A request to one says nothing without its code."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterable, Iterator

from ..examples.arguments import SET_UP, Home, without_docstring
from ..examples.scope import FUNCTIONS, Function, Suite
from ..nodes import nodes_of
from ..study.phrases import names_in, texts_in

# It only keeps a variable, or makes the means of asking.
_IDLE = re.compile(r"self\.(\w+) = \1|[\w.]+ = [\w.]*(test_client|Client)\(\w*\)")


def find_handlers(suite: Suite, called: Iterable[str]) -> Iterator[tuple[str, Function]]:
    """`called` are functions of the test files, each as `file:line` of its first decorator."""
    for place in called:
        file, _, line = place.rpartition(":")
        for node in (node for statement in suite.body(file) for node in nodes_of(statement)):
            if isinstance(node, FUNCTIONS) and _is_route(node) and node.decorator_list[0].lineno == int(line):
                yield file, node


def handlers_asked(home: Home, requests: Iterable[str]) -> Iterator[str]:
    """Those of a set-up method, by their paths. One that refuses a request may never have been called."""
    paths = {request.split(" ")[1].partition("?")[0] for request in requests}
    set_ups = (each for each in home.members if isinstance(each, FUNCTIONS) and each.name in SET_UP)
    for each in (each for set_up in set_ups for each in set_up.body if isinstance(each, FUNCTIONS)):
        if _is_route(each) and paths & {text for one in each.decorator_list for text in texts_in(one)}:
            yield f"{home.file}:{each.decorator_list[0].lineno}"


def _is_route(function: Function) -> bool:
    calls = (each for each in function.decorator_list if isinstance(each, ast.Call) and each.args)
    return any(text.startswith("/") for call in calls for text in texts_in(call.args[0]))


def holders_of_routes(handler: Function) -> set[str]:
    return {
        name for each in handler.decorator_list if isinstance(each, ast.Call) for name in names_in(each.func)
    }


def without_uncalled(file: str, set_up: Function, called: Collection[str]) -> Iterator[ast.stmt]:
    """The statements of a set-up method, less unreached handlers and the call of its base."""
    for each in without_docstring(set_up):
        if isinstance(each, FUNCTIONS) and each.decorator_list:
            yield from [each] if f"{file}:{each.decorator_list[0].lineno}" in called else ()
        elif f".{set_up.name}(" not in ast.unparse(each) and not _IDLE.fullmatch(ast.unparse(each)):
            yield each
