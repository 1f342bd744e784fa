"""Checks what a statement would repeat from the source: documented examples, and paths to import from."""

from __future__ import annotations

import ast
import contextlib
import doctest
import importlib
from collections.abc import Iterable, Iterator

from ..fork import in_fork

_FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.IGNORE_EXCEPTION_DETAIL


class _Runner(doctest.DocTestRunner):
    """Only a wrong answer counts. An example that cannot run may just lack its set-up."""

    is_contradicted = is_broken = False

    def report_failure(self, out: object, test: object, example: doctest.Example, got: str) -> None:
        self.is_contradicted |= bool(example.want) and not self.is_broken and " at 0x" not in got

    def report_unexpected_exception(self, *_details: object) -> None:
        self.is_broken = True


def is_contradicted(file: str, module: str, name: str) -> bool:
    with open(file, "rb") as source:
        holder: ast.AST = ast.parse(source.read())
    for part in name.split("."):
        holder = next(
            (each for each in getattr(holder, "body", []) if getattr(each, "name", "") == part), holder
        )
    text = ast.get_docstring(holder) if isinstance(holder, (ast.FunctionDef, ast.ClassDef)) else None

    def check() -> bool:
        names = dict(vars(importlib.import_module(module)))
        runner = _Runner(optionflags=_FLAGS)
        runner.run(doctest.DocTestParser().get_doctest(text or "", names, name, file, 0))
        return runner.is_contradicted

    return text is not None and ">>>" in text and in_fork(check) is True


def find_unimportable(paths: Iterable[str]) -> Iterator[str]:
    """Those whose module loads and lacks the name, as after an `import *` that `__all__` limits."""
    for path in paths:
        module, _, name = path.rpartition(".")
        with contextlib.suppress(Exception):
            if not hasattr(importlib.import_module(module), name):
                yield path
