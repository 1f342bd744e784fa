"""Tells whose code a file, a function or a frame is."""

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dis import findlinestarts

# Bound now, because tests patch these modules, and so does the guard.
from os.path import normpath
from sys import _getframe
from types import CodeType, FrameType, FunctionType, MethodType
from typing import Any, Literal

import pluggy

import pytest

# `project` is the lines that a solution left alone, `runner` is pytest and the probe, `unknown` was a string.
Origin = Literal["solution", "test", "project", "runner", "library", "standard", "unknown"]

_PROBE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_PYTEST = os.path.dirname(pytest.__file__)
_RUNNER = tuple(
    folder + os.sep
    for folder in (_PROBE, _PYTEST, _PYTEST[: -len("pytest")] + "_pytest", os.path.dirname(pluggy.__file__))
)
_STANDARD = (os.path.dirname(os.__file__) + os.sep, "<frozen ")
_LIBRARY = re.compile(r"/(site|dist)-packages/")


class Origins:
    def __init__(
        self, workspace: str, changed: Iterable[str], protected: Iterable[str], originals: Mapping[str, str]
    ) -> None:
        self.workspace = workspace + os.sep
        self.changed = frozenset(changed)
        self.protected = frozenset(protected)
        self._known: dict[str, Origin] = {}
        self._originals = originals
        self._added = {
            path: _added_lines(originals.get(path, ""), self.text_of(path))
            for path in self.changed
            if path.endswith(".py")
        }
        self._solution_texts = ["\n".join(lines.values()) for lines in self._added.values()]

    def text_of(self, path: str) -> str:
        try:
            with open(self.workspace + path, encoding="utf-8", errors="replace") as file:
                return file.read()
        except OSError:
            return ""

    def solution_mentions(self, *patterns: str) -> bool:
        """Whether what it adds to one file matches them all."""
        return any(all(re.search(pattern, text) for pattern in patterns) for text in self._solution_texts)

    def path_of(self, file: str) -> str:
        """From the workspace's root, for a file in it."""
        return normpath(file).removeprefix(self.workspace)

    def of_file(self, file: str) -> Origin:
        if file not in self._known:
            self._known[file] = self._judge(file)
        return self._known[file]

    def of_frame(self, frame: FrameType) -> Origin:
        code = frame.f_code
        origin = self._of_code(code, frame.f_globals)
        return "project" if origin == "solution" and self._are_old(code, [frame.f_lineno]) else origin

    def of_value(self, value: object) -> Origin:
        """Whose code runs when it is called. It runs none of that code."""
        kind = type(value)
        if kind in (classmethod, staticmethod, MethodType):
            return self.of_value(value.__func__)  # type: ignore[attr-defined]
        if kind is property:
            return self.of_value(value.fget)  # type: ignore[attr-defined]
        if kind in (functools.partial, functools.partialmethod):
            return self.of_value(value.func)  # type: ignore[attr-defined]
        if type(value) is FunctionType:
            return self._of_function(value)
        owner: Any = value if issubclass(kind, type) else kind
        name = vars(owner).get("__module__", "builtins")
        module = sys.modules.get(name) if isinstance(name, str) else None
        if module is None:
            return "unknown"
        file = getattr(module, "__dict__", {}).get("__file__") or _STANDARD[1]
        origin = self.of_file(file)
        if origin == "solution":
            statement = rf"\bclass {re.escape(owner.__name__)}\b"
            return "project" if re.search(statement, self._originals.get(self.path_of(file), "")) else origin
        return origin

    def callers(self) -> Iterator[tuple[FrameType, Origin]]:
        """The stack, innermost first."""
        frame: FrameType | None = _getframe(1)
        while frame:
            yield frame, self.of_frame(frame)
            frame = frame.f_back

    def actor(self, *also_passing: Origin) -> Origin:
        """On whose behalf the standard library or pytest is working. Importing a module is nobody's deed."""
        for frame, origin in self.callers():
            if frame.f_code.co_filename == "<frozen importlib._bootstrap>":
                break
            if origin not in ("standard", "runner", "unknown", *also_passing):
                return origin
        return "runner"

    def _of_function(self, function: FunctionType) -> Origin:
        code = function.__code__
        origin = self._of_code(code, function.__globals__)
        lines = (line for _, line in findlinestarts(code))
        return "project" if origin == "solution" and self._are_old(code, lines) else origin

    def _are_old(self, code: CodeType, lines: Iterable[int | None]) -> bool:
        """To touch a file neither earns the blame for what it did before, nor the right to do the same."""
        path = self.path_of(code.co_filename)
        return path in self._originals and path in self._added and self._added[path].keys().isdisjoint(lines)

    def _of_code(self, code: CodeType, names: dict[str, Any]) -> Origin:
        origin = self.of_file(code.co_filename)
        home = names.get("__file__")
        return self.of_file(home) if origin == "unknown" and type(home) is str else origin

    def _judge(self, file: str) -> Origin:
        if file.startswith(self.workspace):
            path = self.path_of(file)
            return "solution" if path in self.changed else "test" if path in self.protected else "project"
        if file.startswith(_RUNNER):
            return "runner"
        if _LIBRARY.search(file):
            return "library"
        return "standard" if file.startswith(_STANDARD) else "unknown"


def _added_lines(old: str, new: str) -> dict[int, str]:
    """By number. A line that was only moved or indented is not new."""
    known = {line.strip() for line in old.split("\n")}
    return {number: line for number, line in enumerate(new.split("\n"), 1) if line.strip() not in known}
