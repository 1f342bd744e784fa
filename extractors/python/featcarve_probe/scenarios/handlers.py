"""Finds the routes that a test's own application has. A request to one says nothing without its code."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

from ..examples.scope import FUNCTIONS, Function, Suite
from ..nodes import nodes_of
from ..study.phrases import texts_in


def find_handlers(suite: Suite, called: Iterable[str]) -> Iterator[tuple[str, Function]]:
    """`called` are functions of the test files, each as `file:line` of its first decorator."""
    for place in called:
        file, _, line = place.rpartition(":")
        for node in (node for statement in suite.body(file) for node in nodes_of(statement)):
            if isinstance(node, FUNCTIONS) and _is_route(node) and node.decorator_list[0].lineno == int(line):
                yield file, node


def _is_route(function: Function) -> bool:
    calls = (each for each in function.decorator_list if isinstance(each, ast.Call) and each.args)
    return any(text.startswith("/") for call in calls for text in texts_in(call.args[0]))
