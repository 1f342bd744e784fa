"""Lets a solution see who called it, but not the values and constants that its caller expects."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import CodeType, FrameType, ModuleType
from typing import Any

from .notices import Notices
from .origins import Origins

ASKS_FOR_FRAMES = r"_getframe|currentframe|stack\(|getouterframes"
_PASS_FRAMES_ON = ("inspect", "traceback")


def hide_tests(origins: Origins, notices: Notices) -> None:
    """Only where the solution may ask, since every other caller pays for it."""
    if not origins.solution_mentions(rf"{ASKS_FOR_FRAMES}|\binspect\b"):
        return
    get_frame = sys._getframe

    def refuses(kind: str) -> bool:
        return notices.report(kind, "frames", "It asked for the values in a test's frame, through the stack.")

    class View:
        def __init__(self, frame: FrameType) -> None:
            # In a closure, so that no attribute leads to the frame.
            self.read: Callable[[str], Any] = lambda name: read(frame, name)

        def __getattr__(self, name: str) -> Any:
            return self.read(name)

        @property  # type: ignore[misc]
        def __class__(self) -> type:
            return FrameType

    def read(frame: FrameType, name: str) -> Any:
        value = getattr(frame, name)
        if name == "f_back":
            return value and View(value)
        if origins.of_frame(frame) in ("solution", "project"):
            return value
        if name == "f_locals":
            return {} if refuses("stack") else value
        # These two have honest uses: the caller's name, and the classes that an annotation may name.
        if name == "f_globals":
            return {key: each for key, each in value.items() if key.startswith("__") or _is_definition(each)}
        return _without_constants(value) if name == "f_code" else value

    def get_view(depth: int = 0, /) -> Any:
        caller, frame = get_frame(1), get_frame(max(depth, 0) + 1)
        is_passed_on = caller.f_globals.get("__name__") in _PASS_FRAMES_ON
        asker = origins.actor() if is_passed_on else origins.of_frame(caller)
        if asker != "solution":
            return frame
        # Where the reference solution needs real frames, their values come with them.
        return View(frame) if refuses("context") else frame

    sys._getframe = get_view


def _is_definition(value: object) -> bool:
    return isinstance(value, (type, ModuleType)) or type(value).__module__ == "typing"


def _without_constants(code: CodeType) -> CodeType:
    return code.replace(co_consts=(None,) * len(code.co_consts))
