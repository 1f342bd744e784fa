"""Lists folders in another order. Each file system has its own, on which no test or example may depend."""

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


def list_folders(order: str) -> None:
    listdir, scandir = os.listdir, os.scandir

    def in_order(entries: list[Any]) -> list[Any]:
        return sorted(entries, key=os.fspath) if order == "sorted" else entries[::-1]

    def list_in_order(path: Any = None) -> list[Any]:
        return in_order(listdir(path))

    def scan_in_order(path: Any = None) -> _Entries:
        with scandir(path) as entries:
            return _Entries(iter(in_order(list(entries))))

    os.listdir, os.scandir = list_in_order, scan_in_order  # type: ignore[assignment]
    os.supports_fd.update({list_in_order, scan_in_order})
