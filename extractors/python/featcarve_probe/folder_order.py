"""Lists folders backwards. Each file system has its own order, on which no test or example may depend."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any


class _Entries:
    """What `os.scandir` gives: an iterator that is also a context manager."""

    def __init__(self, entries: Iterator[Any]) -> None:
        self._entries = entries

    def __iter__(self) -> _Entries:
        return self

    def __next__(self) -> Any:
        return next(self._entries)

    def __enter__(self) -> _Entries:
        return self

    def __exit__(self, *_error: object) -> None:
        pass

    def close(self) -> None:
        pass


def reverse_listings() -> None:
    listdir, scandir = os.listdir, os.scandir

    def list_backwards(path: Any = None) -> list[Any]:
        return listdir(path)[::-1]

    def scan_backwards(path: Any = None) -> _Entries:
        with scandir(path) as entries:
            return _Entries(reversed(list(entries)))

    os.listdir, os.scandir = list_backwards, scan_backwards  # type: ignore[assignment]
    os.supports_fd.update({list_backwards, scan_backwards})
