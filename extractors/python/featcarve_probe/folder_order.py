"""Lists folders in another order. Each file system has its own, on which no test or example may depend."""

from __future__ import annotations

import glob
import inspect
import os
import pathlib
from collections.abc import Iterator
from importlib.util import find_spec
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


class _Lister:
    """Like the built-in functions, a bound method can be stored in a class, as `pathlib` does."""

    def __init__(self, order: str) -> None:
        self._order, self._listdir, self._scandir = order, os.listdir, os.scandir

    def listdir(self, path: Any = None) -> list[Any]:
        return self._in_order(self._listdir(path))

    def scandir(self, path: Any = None) -> _Entries:
        with self._scandir(path) as entries:
            return _Entries(iter(self._in_order(list(entries))))

    def _in_order(self, entries: list[Any]) -> list[Any]:
        return sorted(entries, key=os.fspath) if self._order == "sorted" else entries[::-1]


def list_folders(order: str) -> None:
    # It would not know these for the functions that it must replace.
    if find_spec("pyfakefs"):
        return
    lister = _Lister(order)
    os.listdir, os.scandir = lister.listdir, lister.scandir  # type: ignore[assignment]
    os.supports_fd.update({os.listdir, os.scandir})
    # In some versions, these took the functions when they were imported.
    for holder in (getattr(pathlib, "_NormalAccessor", None), getattr(glob, "_StringGlobber", None)):
        for name in ("listdir", "scandir"):
            if inspect.isbuiltin(getattr(holder, name, None)):
                setattr(holder, name, getattr(os, name))
