"""The source files that featcarve hands to the probe."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator


def listed_files(folder: str) -> Iterator[tuple[str, bytes]]:
    """Each path of `files.json` in the folder, with its bytes from `files/`."""
    with open(os.path.join(folder, "files.json"), encoding="utf-8") as listing:
        paths: list[str] = json.load(listing)
    for path in paths:
        with open(os.path.join(folder, "files", path), "rb") as file:
            source = file.read()
        yield path, source
