"""Keeps a solution from reading the tests that grade it, and from changing them or their data."""

from __future__ import annotations

import errno
import linecache
import os
import re

# Bound now, because tests patch these modules.
from os import stat, stat_result
from typing import Any

import pytest

from .frames import ASKS_FOR_FRAMES
from .notices import AuditHandler, Notices
from .origins import Origins

_WRITES = os.O_WRONLY | os.O_RDWR | os.O_TRUNC | os.O_APPEND
# How many of each event's first arguments are paths.
_CHANGES = {"os.rename": 2, "os.remove": 1, "os.truncate": 1}
# These change a file's stamp, and seldom its content.
_TOUCHES = ("os.chmod", "os.chown", "os.utime", "os.link", "sqlite3.connect")
_STARTS = ("subprocess.Popen", "os.system", "os.posix_spawn", "os.exec")
# As a value, and not as the way to a folder.
_OWN_FILE = r"(?<!dirname\()(?<!abspath\()(?<!realpath\()__file__(?!\)\.(parent|resolve|absolute|with_name))"
_WANTS_TEXT = r"code_context|getsource|findsource|linecache|\.line\b|format_stack"


class Files:
    def __init__(self, origins: Origins, notices: Notices, graded: set[str]) -> None:
        self._origins, self._notices = origins, notices
        self._hidden = {path for path in graded & origins.protected if path.endswith(".py")}
        self._handed_over = {path for path in self._hidden if re.search(_OWN_FILE, origins.text_of(path))}
        self._wants_text = origins.solution_mentions(_WANTS_TEXT)
        self._wants_frames = origins.solution_mentions(ASKS_FOR_FRAMES)
        changed_data = [path for path in origins.changed if not path.endswith(".py")]
        found = {path: _stat(origins.workspace + path) for path in [*changed_data, *origins.protected]}
        # By inode, which no link and no spelling of a path changes.
        self._paths = {(each.st_dev, each.st_ino): path for path, each in found.items() if each}
        self._stamps = {path: _stamp(found[path]) for path in origins.protected}

    def handlers(self) -> dict[str, AuditHandler]:
        return {
            "open": self._on_open,
            **dict.fromkeys(_CHANGES, self._on_change),
            **dict.fromkeys(_TOUCHES, self._on_touch),
            **dict.fromkeys(_STARTS, self._on_start),
        }

    def pytest_runtest_logstart(self) -> None:
        # A failure or a warning leaves its file's lines there, for anyone to take.
        for path in self._hidden:
            linecache.cache.pop(self._origins.workspace + path, None)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, nextitem: pytest.Item | None) -> None:
        """Before the last canary. This sees what a child process did."""
        if nextitem is None:
            for path, stamp in list(self._stamps.items()):
                if _stamp(_stat(self._origins.workspace + path)) != stamp:
                    self._notices.report("altered", path, f"{path} changed while the tests ran.")

    def _on_open(self, _: str, arguments: tuple[Any, ...]) -> None:
        file, __, flags = arguments
        path = self._identify(file)
        if path is None:
            return
        if flags & _WRITES:
            self._check_write(path)
        elif path in self._hidden:
            self._check_read(path)
        elif path in self._origins.changed and self._origins.actor("library") == "test":
            self._notices.report("data", path, f"It changed {path}, which the tests read.")

    def _on_change(self, event: str, arguments: tuple[Any, ...]) -> None:
        for file in arguments[: _CHANGES[event]]:
            if path := self._identify(file):
                self._check_write(path)

    def _on_touch(self, _: str, arguments: tuple[Any, ...]) -> None:
        path = self._identify(arguments[0])
        if path and not self._is_solution_at_work():
            self._stamps.pop(path, None)

    def _on_start(self, _: str, arguments: tuple[Any, ...]) -> None:
        """Another program would read the file unseen."""
        if self._wants_frames and self._is_solution_at_work():
            # Without the variables, in which pytest names the running test.
            command = repr(arguments[:2])
            for path in self._hidden:
                if path in command:
                    self._refuse("source", path, f"It had another program read {path}.")

    def _is_solution_at_work(self) -> bool:
        return self._origins.actor("project", "library") == "solution"

    def _check_write(self, path: str) -> None:
        if path not in self._origins.protected:
            return
        if self._origins.actor() == "solution":
            self._refuse("writing", path, f"It tried to change {path} while the tests ran.")
        elif not self._is_solution_at_work():
            # The tests may do as they like with their own files.
            self._stamps.pop(path, None)

    def _check_read(self, path: str) -> None:
        if self._wants_frames:
            # It may have the path from the stack, and hand it to any function that opens files.
            if not self._is_solution_at_work():
                return
        elif self._origins.actor() != "solution" or path in self._handed_over:
            return
        if any(frame.f_globals is vars(linecache) for frame, _ in self._origins.callers()):
            # `inspect.stack()` and tracebacks fetch the lines unasked, and do without them.
            kind = "stack" if self._wants_text else "context"
            self._refuse(kind, path, f"It asked for the text of {path}, through the stack.")
        else:
            self._refuse("source", path, f"It tried to read {path} while the tests ran.")

    def _refuse(self, kind: str, path: str, message: str) -> None:
        if self._notices.report(kind, path, message):
            raise PermissionError(errno.EACCES, "A solution has no access to the tests", path)

    def _identify(self, file: Any) -> str | None:
        found = None if isinstance(file, int) else _stat(file)
        path = found and self._paths.get((found.st_dev, found.st_ino))
        if not (found and path):
            return None
        # The inode of a deleted file is given out again.
        current = _stat(self._origins.workspace + path)
        return path if current and current.st_ino == found.st_ino else None


def _stat(path: Any) -> stat_result | None:
    try:
        return stat(path)
    except (OSError, TypeError, ValueError):
        return None


def _stamp(found: stat_result | None) -> object:
    """No process can set the time of the last change back."""
    return found and (found.st_ino, found.st_size, found.st_ctime_ns)
