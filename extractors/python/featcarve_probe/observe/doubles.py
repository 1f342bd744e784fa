"""Learns which names the tests replace, however they spell or compute them."""

from __future__ import annotations

import inspect
import sys
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from .calls import Argument
from .frameworks import callee_of

_MOCKS = ("unittest", "mock")


class Replacement(NamedTuple):
    target: str
    # The file of the module whose own name is replaced.
    file: str | None
    double: Any


def is_patch(package: str, function: str) -> bool:
    return (package, function) in (("unittest", "__enter__"), ("mock", "__enter__"), ("_pytest", "setattr"))


def read_patch(frame: FrameType, result: Any) -> Replacement:
    """From the frame of `mock.patch` or `monkeypatch.setattr`, as it returns."""
    given = frame.f_locals
    if frame.f_code.co_name == "setattr":
        holder, name, double = given["target"], given["name"], given["value"]
    else:
        holder, name, double = given["self"].target, given["self"].attribute, result
    if isinstance(holder, ModuleType):
        return Replacement(f"{holder.__name__}.{name}", vars(holder).get("__file__"), double)
    kind = holder if isinstance(holder, type) else type(holder)
    return Replacement(f"{kind.__qualname__}.{name}", None, double)


def is_mock_call(package: str, function: str) -> bool:
    return package in _MOCKS and function == "_increment_mock_call"


def is_direct(frame: FrameType, caller: FrameType) -> bool:
    """A mock that some library calls is that library's business. Autospec's wrappers have no module."""
    above = frame.f_back
    while above and callee_of(above)[0] in (*_MOCKS, ""):
        above = above.f_back
    return above is caller


def read_mock_call(frame: FrameType) -> tuple[Any, str, list[Argument]]:
    """The outermost mock, the way from it to the one that is called, as in `().json`, and the arguments."""
    given = frame.f_locals
    mock, path = given["self"], ""
    while mock._mock_new_parent is not None:
        path = (mock._mock_new_name if mock._mock_new_name == "()" else f".{mock._mock_new_name}") + path
        mock = mock._mock_new_parent
    arguments = [Argument(None, each, False) for each in given["args"]]
    return mock, path, arguments + [Argument(name, each, True) for name, each in given["kwargs"].items()]


def parameter_holding(frame: FrameType, double: Any) -> str | None:
    """The parameter, or the public attribute of its object, in which a function holds a double."""
    names = inspect.getargs(frame.f_code).args
    found = (name for name in names if frame.f_locals.get(name) is double)
    own = getattr(frame.f_locals.get("self"), "__dict__", {})
    held = (f"self.{name}" for name, each in own.items() if each is double and not name.startswith("_"))
    return next(found, None) or next(held, None)


def django_settings() -> str | None:
    """For examples, which then need Django set up as the tests had it."""
    settings = getattr(sys.modules.get("django.conf"), "settings", None)
    return getattr(settings, "SETTINGS_MODULE", None) if settings and settings.configured else None
