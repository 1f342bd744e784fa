"""The file that tells child interpreters which test or fixture they are running for."""

from __future__ import annotations

import os

# Bound now, because tests patch these modules.
from json import dumps, loads
from os import fstat, pread, pwrite


class OwnerFile:
    """A variable would not do: a pool's worker or a fork server outlives the test that started it."""

    def __init__(self, folder: str) -> None:
        os.makedirs(folder, exist_ok=True)
        self._file = os.open(os.path.join(folder, "owner"), os.O_RDWR | os.O_CREAT, 0o600)

    def write(self, owner: str) -> None:
        pwrite(self._file, (dumps(owner) + "\n").encode("ascii"), 0)

    def read(self) -> str | None:
        try:
            # The end of a longer owner may follow the first line.
            line = pread(self._file, fstat(self._file).st_size, 0).partition(b"\n")[0]
            return str(loads(line))
        except (OSError, ValueError):
            return None
