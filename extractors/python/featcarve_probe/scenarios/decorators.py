"""Writes the decorators that give a test its state as statements that do the same."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from ..examples.arguments import Home
from ..examples.scope import Function
from ..study.phrases import callee

_PATCHES = ("patch", "object", "dict", "freeze_time", "travel")
_SETTINGS = ("override_settings", "modify_settings")


def as_statements(home: Home, test: Function) -> list[ast.stmt]:
    return [*_settings(home, test), *_patches(test)]


def _settings(home: Home, test: Function) -> Iterator[ast.stmt]:
    """Django's, on the test or on its class."""
    classes = [each for each in home.suite.body(home.file) if isinstance(each, ast.ClassDef)]
    outer = [decorator for each in classes if test in each.body for decorator in each.decorator_list]
    for decorator in (*outer, *test.decorator_list):
        if callee(decorator) in _SETTINGS:
            yield ast.parse(f"{ast.unparse(decorator)}.enable()").body[0]


def _patches(test: Function) -> Iterator[ast.stmt]:
    """The decorators that replace something. The innermost gives the first parameter its mock."""
    names = iter(each.arg for each in test.args.args if each.arg != "self")
    for decorator in reversed(test.decorator_list):
        if isinstance(decorator, ast.Call) and callee(decorator) in _PATCHES:
            unreplaced = {"patch": 1, "object": 2}.get(callee(decorator))
            gives_mock = len(decorator.args) == unreplaced and all(k.arg != "new" for k in decorator.keywords)
            target = f"{next(names, '_')} = " if gives_mock else ""
            yield ast.parse(f"{target}{ast.unparse(decorator)}.start()").body[0]
