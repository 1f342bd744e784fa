"""Finds the files that a run of tests adds, changes or removes, where a later run would meet them."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator

from .events import EventLog
from .job import Job

# pytest gives each run a new folder there.
_OWN_TEMP = "pytest-of-"


class Leftovers:
    def __init__(self, job: Job) -> None:
        self._log = EventLog(job.output, "leftovers")
        self._folders = [job.workspace, os.environ["HOME"], os.environ["TMPDIR"]]
        self._before = set(self._files())

    def report(self) -> None:
        self._log.emit("leftovers", paths=sorted({path for path, *_ in self._before ^ set(self._files())}))

    def _files(self) -> Iterator[tuple[str, int, int]]:
        """Each with its path from the folder above, its size and its time."""
        for top in self._folders:
            for folder, inner, names in os.walk(top):
                inner[:] = (name for name in inner if not name.startswith(_OWN_TEMP))
                # A test that makes a folder may fail if it is there already.
                yield folder.removeprefix(os.path.dirname(top)), 0, 0
                for path in (os.path.join(folder, name) for name in names):
                    with contextlib.suppress(OSError):
                        status = os.lstat(path)
                        yield path.removeprefix(os.path.dirname(top)), status.st_size, status.st_mtime_ns
