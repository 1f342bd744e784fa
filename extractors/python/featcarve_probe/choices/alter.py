"""Makes a choice otherwise, in the functions that this process has loaded."""

from __future__ import annotations

import ast
import copy
import gc
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType

from ..nodes import nodes_of, replace
from .find import BOUNDS, Choice, Site, find_choices
from .omissions import omit

_PRECISION = re.compile(r"(?<=\.)\d(?=[fge%])")
_PROSE = re.compile(r"[A-Za-z]{2} [A-Za-z]")
_FIELD_OR_WORD = re.compile(r"\{[^{}]*\}|%\(\w+\)\w|[%\\]\w|\b([A-Za-z])([A-Za-z]+)\b")
_PLAIN = re.compile(r"[\w .,:'!?-]{2,}")


class Feature:
    def __init__(self, workspace: str, ranges: dict[str, list[list[int]]]) -> None:
        self._paths = {file: os.path.join(workspace, file) for file in ranges}
        self._modules = {file: ast.parse(Path(path).read_bytes()) for file, path in self._paths.items()}
        self._functions: list[FunctionType] = []
        self._loaded = 0
        self.choices = find_choices(self._modules, ranges)

    def find_functions(self) -> None:
        """It is slow in a fork, so call it beforehand too."""
        if self._loaded != len(sys.modules):
            self._loaded, paths = len(sys.modules), set(self._paths.values())
            functions = (each for each in gc.get_objects() if type(each) is FunctionType)
            self._functions = [each for each in functions if each.__code__.co_filename in paths]

    def alter(self, *choices: Choice) -> None:
        """Only for a fork: there is no way back."""
        self.find_functions()
        pairs = [(choice.kind, site) for choice in choices for site in choice.sites]
        # An omission puts its inner part in its place, so that goes first.
        for kind, site in sorted(pairs, key=lambda pair: len(nodes_of(pair[1].node))):
            _alter(kind, site)
        for file in {site.file for _, site in pairs}:
            lines = [site.line for _, site in pairs if site.file == file]
            codes = {_place_of(code): code for code in _codes_in(self._compile(file, lines))}
            for function in self._functions:
                function.__code__ = codes.get(_place_of(function.__code__), function.__code__)

    def _compile(self, file: str, lines: list[int]) -> CodeType:
        body = [
            each
            for each in self._modules[file].body
            if getattr(each, "module", None) == "__future__"
            or any(each.lineno <= line <= (each.end_lineno or 0) for line in lines)
        ]
        module = ast.fix_missing_locations(ast.Module(body, []))
        return compile(module, self._paths[file], "exec", dont_inherit=True)


def _alter(kind: str, site: Site) -> None:
    node = site.node
    if kind == "omission":
        omit(node, site.parent)
    elif kind == "draw":
        # Another solution would not draw the same numbers in the same order.
        replace(site.parent, node, ast.parse(f"(random.random(), {ast.unparse(node)})[1]", mode="eval").body)
    elif isinstance(node, ast.Compare):
        node.ops[0] = BOUNDS[type(node.ops[0])]()
    elif isinstance(node, ast.Call):
        backwards = ast.Call(ast.Name("reversed", ast.Load()), [copy.copy(node)], [])
        node.func, node.args, node.keywords = ast.Name("list", ast.Load()), [backwards], []
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        node.value = other_text(node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
        node.value = node.value + 1 if isinstance(node.value, int) else node.value * 1.5


def other_text(text: str) -> str:
    """A format stays a format, so that a test fails for its result and not for a crash."""
    if _PRECISION.search(text):
        return _PRECISION.sub(lambda digit: str(int(digit[0]) + 1), text)
    # A test may look for any part of a message.
    if _PROSE.search(text):
        return _FIELD_OR_WORD.sub(lambda found: f"{found[1]}x{found[2]}" if found[1] else found[0], text)
    middle = len(text) // 2 if _PLAIN.fullmatch(text) else len(text)
    return f"{text[:middle]}x{text[middle:]}"


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from (inner, *_codes_in(inner))


def _place_of(code: CodeType) -> object:
    parameters = code.co_varnames[: code.co_argcount]
    return code.co_filename, code.co_firstlineno, code.co_name, parameters, code.co_freevars
