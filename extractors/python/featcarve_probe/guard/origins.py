"""Tells whose code a file, a function or a frame is."""

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Iterable, Iterator

# Bound now, because tests patch these modules, and so does the guard.
from os.path import normpath
from sys import _getframe
from types import FrameType, FunctionType, MethodType
from typing import Any, Literal

import pluggy

import pytest

# `project` is what the solution left alone, `runner` is pytest and the probe, and `unknown` was a string.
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
    def __init__(self, workspace: str, changed: Iterable[str], protected: Iterable[str]) -> None:
        self.workspace = workspace + os.sep
        self.changed = frozenset(changed)
        self.protected = frozenset(protected)
        self._known: dict[str, Origin] = {}
        self.solution_texts = [self.text_of(path) for path in self.changed if path.endswith(".py")]

    def text_of(self, path: str) -> str:
        try:
            with open(self.workspace + path, encoding="utf-8", errors="replace") as file:
                return file.read()
        except OSError:
            return ""

    def solution_mentions(self, *patterns: str) -> bool:
        """Whether one of its files matches them all."""
        return any(all(re.search(pattern, text) for pattern in patterns) for text in self.solution_texts)

    def path_of(self, file: str) -> str:
        """From the workspace's root, for a file in it."""
        return normpath(file).removeprefix(self.workspace)

    def of_file(self, file: str) -> Origin:
        if file not in self._known:
            self._known[file] = self._judge(file)
        return self._known[file]

    def of_frame(self, frame: FrameType) -> Origin:
        return self._of_code(frame.f_code.co_filename, frame.f_globals)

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
            return self._of_code(value.__code__.co_filename, value.__globals__)
        name = vars(value if issubclass(kind, type) else kind).get("__module__", "builtins")
        module = sys.modules.get(name) if isinstance(name, str) else None
        if module is None:
            return "unknown"
        return self.of_file(getattr(module, "__dict__", {}).get("__file__") or _STANDARD[1])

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

    def _of_code(self, file: str, names: dict[str, Any]) -> Origin:
        origin = self.of_file(file)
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
