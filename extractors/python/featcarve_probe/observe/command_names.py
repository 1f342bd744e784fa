"""Finds what a user types to reach a click command."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterator
from importlib import metadata
from typing import Any


@functools.cache
def typed_name_of(command: Any) -> tuple[str, ...]:
    """The program, and the words after it. A test may call a subcommand directly."""
    callbacks = [each.callback for each in (command, *getattr(command, "commands", {}).values())]
    package = next((each.__module__ for each in callbacks if each), "").split(".")[0]
    for group in _groups_in(package):
        for word, member in group.commands.items():
            if member is command and group is not command:
                return (*typed_name_of(group), word)
    return (_script_of(package) or command.name or "cli",)


def _groups_in(package: str) -> Iterator[Any]:
    kind = getattr(sys.modules.get("click"), "Group", ())
    for name, module in list(sys.modules.items()):
        if name.split(".")[0] == package:
            yield from (each for each in list(vars(module).values()) if issubclass(type(each), kind))


def _script_of(package: str) -> str | None:
    """The name under which the project installs its command."""
    entries = (entry for each in metadata.distributions() for entry in each.entry_points)
    scripts = (
        entry.name
        for entry in entries
        if entry.group == "console_scripts" and entry.value.startswith((f"{package}.", f"{package}:"))
    )
    return min(scripts, key=len, default=None)
