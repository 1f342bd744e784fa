"""Runs pip with two abilities that uv has: to see no release after a day, and to leave a package out.

Most Pythons come with a pip that has no option for either, so this reaches into it.
"""

from __future__ import annotations

import importlib
import json
import re
import sys
from pathlib import Path
from typing import Any


def normalize(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def limit_dates(day: str, later_days: dict[str, str]) -> None:
    finder: Any = importlib.import_module("pip._internal.index.package_finder")
    parse_links = finder.parse_links

    def parse_earlier_links(page: Any) -> Any:
        name = normalize(page.url.rstrip("/").rpartition("/")[2])
        dates = upload_dates(page.content.decode("utf-8", "replace"))
        links = list(parse_links(page))
        return [link for link in links if dates.get(link.filename, "")[:10] <= later_days.get(name, day)]

    finder.parse_links = parse_earlier_links


def upload_dates(page: str) -> dict[str, str]:
    """By file name. A file that the index gives no date for is allowed."""
    if page.lstrip().startswith("{"):
        return {file["filename"]: file.get("upload-time") or "" for file in json.loads(page)["files"]}
    return {name: date for date, name in re.findall(r'data-upload-time="([^"]*)"[^>]*>\s*([^<\s]+)', page)}


def leave_out(names: list[str]) -> None:
    provider: Any = importlib.import_module("pip._internal.resolution.resolvelib.provider").PipProvider
    get_dependencies = provider.get_dependencies
    provider.get_dependencies = lambda self, candidate: [
        needed for needed in get_dependencies(self, candidate) if needed.project_name not in names
    ]


def main() -> int:
    sys.path[0] = str(Path("installer").resolve())
    limits = json.loads(Path("limits.json").read_bytes())
    pip: Any = importlib.import_module("pip._internal.cli.main")
    # First, since pip's modules can be imported only in its own order.
    importlib.import_module("pip._internal.commands.install")
    if limits["day"]:
        limit_dates(limits["day"], limits["later_days"])
    if limits["without"]:
        leave_out(limits["without"])
    return int(pip.main(sys.argv[1:]))


if __name__ == "__main__":
    sys.exit(main())
