"""Writes the keywords of Django's `call_command` as the options that a user would type."""

from __future__ import annotations

from argparse import Action, ArgumentParser
from collections.abc import Iterator, Mapping
from typing import Any


def typed_options(parser: ArgumentParser, keywords: Mapping[str, Any]) -> Iterator[str]:
    """Raises `LookupError` if no command line gives the same values."""
    for keyword, value in keywords.items():
        dests = {each.dest for each in parser._actions if keyword in _keywords_of(each)}
        actions = [each for each in parser._actions if each.dest in dests]
        fitting = [each for each in actions if each.nargs != 0 or each.const == value]
        if fitting and value is not None:
            yield from _words_of(fitting[0], value)
        elif not actions or actions[0].default != value:
            raise LookupError(keyword)


def _keywords_of(action: Action) -> set[str]:
    return {action.dest, *(each.lstrip("-").replace("-", "_") for each in action.option_strings)}


def _words_of(action: Action, value: Any) -> list[str]:
    values = [str(each) for each in (value if isinstance(value, (list, tuple)) else [value])]
    flag = max(action.option_strings, key=len, default=None)
    if flag is None:
        return values
    if action.nargs is not None:
        return [flag] if action.nargs == 0 else [flag, *values]
    return [
        word for each in values for word in ([f"{flag}={each}"] if flag.startswith("--") else [flag, each])
    ]
