"""Tells whose code a frame runs: the feature's, the rest of the project's, the tests' or a library's."""

from __future__ import annotations

import enum
import linecache
import os
import re
from types import CodeType, FrameType

Ranges = dict[str, list[list[int]]]


class Role(enum.Enum):
    LIBRARY = enum.auto()
    TEST = enum.auto()
    PROJECT = enum.auto()
    FEATURE = enum.auto()


class Places:
    def __init__(self, workspace: str, test_files: list[str], feature: Ranges, interface: Ranges) -> None:
        self._prefix = workspace + os.sep
        self._test_files = frozenset(test_files)
        self._feature = feature
        self._interface = interface
        self._roles: dict[tuple[str, int], Role] = {}
        # Those in the feature's code.
        self.words = {
            word
            for file, ranges in feature.items()
            for first, last in ranges
            for word in re.findall(r"\w+", "".join(linecache.getlines(self._prefix + file)[first - 1 : last]))
        }

    def file_of(self, path: str | None) -> str | None:
        """From the workspace's root. None for a file outside it."""
        return path[len(self._prefix) :] if path and path.startswith(self._prefix) else None

    def is_test_file(self, path: str | None) -> bool:
        return self.file_of(path) in self._test_files

    def has_feature(self, path: str | None) -> bool:
        return self.file_of(path) in self._feature

    def role_of(self, code: CodeType) -> Role:
        if not code.co_filename.startswith(self._prefix):
            return Role.LIBRARY
        place = code.co_filename, code.co_firstlineno
        if place not in self._roles:
            of_source = Role.FEATURE if self._is_in(self._feature, code) else Role.PROJECT
            self._roles[place] = Role.TEST if self.is_test_file(code.co_filename) else of_source
        return self._roles[place]

    def is_interface(self, code: CodeType) -> bool:
        return self._is_in(self._interface, code)

    def caller_of(self, frame: FrameType) -> FrameType | None:
        """The nearest frame above that is not a library's."""
        above = frame.f_back
        while above is not None and self.role_of(above.f_code) is Role.LIBRARY:
            above = above.f_back
        return above

    def role_of_caller(self, frame: FrameType) -> Role:
        caller = self.caller_of(frame)
        return self.role_of(caller.f_code) if caller else Role.LIBRARY

    def feature_line_above(self, frame: FrameType) -> str | None:
        """The line of the feature that led to a frame, with no test's code in between."""
        above = self.caller_of(frame)
        while above and self.role_of(above.f_code) is Role.PROJECT:
            above = self.caller_of(above)
        return self.key_of(above) if above and self.role_of(above.f_code) is Role.FEATURE else None

    def key_of(self, frame: FrameType) -> str:
        return f"{self.file_of(frame.f_code.co_filename)}:{frame.f_lineno}"

    def _is_in(self, ranges: Ranges, code: CodeType) -> bool:
        in_file = ranges.get(self.file_of(code.co_filename) or "", ())
        return any(first <= code.co_firstlineno <= last for first, last in in_file)
