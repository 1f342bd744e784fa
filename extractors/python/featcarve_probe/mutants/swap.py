"""Turns a loaded project into a mutant by replacing one function's code, where that equals a new import."""

from __future__ import annotations
import __future__

import ast
import functools
import gc
import sys
import threading
from collections.abc import Iterable, Iterator
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from types import CodeType, FrameType, FunctionType
from typing import NamedTuple

from ..hooks import Hook, Interest
from .plan import Mutant


class Place(NamedTuple):
    """Where a function is written. The line is that of its first decorator."""

    file: str
    line: int
    name: str


class Swap(NamedTuple):
    functions: list[FunctionType]
    code: CodeType

    def apply(self) -> None:
        for function in self.functions:
            function.__code__ = self.code


class Swapper:
    """Made before the project is imported, to see which of its functions the import runs."""

    def __init__(self, files: Iterable[str]) -> None:
        self._files = frozenset(files)
        self._ran: set[Place] = set()
        self._loaded: dict[Place, list[FunctionType]] = {}
        self._hook = Hook(self)

    def is_ours(self, code: CodeType) -> bool:
        return code.co_filename in self._files

    def entered(self, frame: FrameType) -> Interest:
        self._ran.add(_place_of(frame.f_code))
        return Interest.NOTHING

    def left(self) -> None:
        pass

    def finish_loading(self) -> None:
        missed_calls = self._hook.repair()
        sys.settrace(None)
        threading.settrace(None)  # type: ignore[arg-type,unused-ignore]
        # A fork has none of its parent's other threads.
        if missed_calls or threading.active_count() > 1:
            return
        for each in gc.get_objects():
            if type(each) is FunctionType and self.is_ours(each.__code__):
                self._loaded.setdefault(_place_of(each.__code__), []).append(each)

    def plan(self, mutant: Mutant) -> Swap | None:
        """None if the mutant needs an import of its own."""
        if len(mutant.edits) != 1:
            return None
        path, before, after = mutant.edits[0]
        if before is None or after is None or path.suffix != ".py":
            return None
        try:
            return self._plan(str(path), decode_source(before), decode_source(after))
        except (SyntaxError, ValueError):
            return None

    def _plan(self, file: str, before: str, after: str) -> Swap | None:
        old, new = before.split("\n"), after.split("\n")
        same = _common_start(old, new)
        first, last = same + 1, len(old) - _common_start(old[same:][::-1], new[same:][::-1])
        top = next((node for node in _parse(before) if node.lineno <= first <= _end(node)), None)
        function = _outermost_function(top, first, max(first, last)) if top else None
        if top is None or function is None:
            return None
        place = Place(file, _start(function), function.name)
        functions = self._loaded.get(place, [])
        # What has run may have left results and closures behind. Another loader may rewrite what it loads.
        if place in self._ran or not functions or not all(map(_is_plainly_loaded, functions)):
            return None

        current = functions[0].__code__
        # The rest of the file would take longer to compile than the tests take to run.
        excerpt = "\n" * (_start(top) - 1) + "\n".join(new[_start(top) - 1 : _end(top) + len(new) - len(old)])
        flags = current.co_flags & __future__.annotations.compiler_flag
        module = compile(excerpt, file, "exec", flags, dont_inherit=True)
        code = next((each for each in _nested(module) if _place_of(each) == place), None)
        if code is None or (code.co_flags, code.co_freevars) != (current.co_flags, current.co_freevars):
            return None
        return Swap(functions, code)


def _outermost_function(
    top: ast.stmt, first: int, last: int
) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
    """The one whose body alone holds these lines. Defaults are evaluated at import."""
    for node in ast.walk(top):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)) and _start(node) <= first <= _end(node):
            header_end = max([node.lineno, *map(_end, ast.walk(node.args))])
            return node if header_end < first and last <= _end(node) else None
    return None


@functools.cache
def _parse(source: str) -> list[ast.stmt]:
    return ast.parse(source).body


def _start(node: ast.stmt) -> int:
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])


def _end(node: ast.AST) -> int:
    return getattr(node, "end_lineno", 0)


def _common_start(old: list[str], new: list[str]) -> int:
    return next((index for index, (a, b) in enumerate(zip(old, new)) if a != b), min(len(old), len(new)))


def _is_plainly_loaded(function: FunctionType) -> bool:
    return type(getattr(function.__globals__.get("__spec__"), "loader", None)) is SourceFileLoader


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _place_of(code: CodeType) -> Place:
    return Place(code.co_filename, code.co_firstlineno, code.co_name)
