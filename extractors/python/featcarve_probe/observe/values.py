"""Writes a value as the expression that makes it. It runs none of the project's code."""

from __future__ import annotations

import dataclasses
import datetime
import decimal
import enum
import fractions
import pathlib
import re
import sys
import types
import uuid
from collections.abc import Mapping
from typing import Any

from .places import Places

_PLAIN = (type(None), bool, int, float, str, bytes, range)
# Their `repr` needs only the name of their type.
_BY_NAME = (decimal.Decimal, fractions.Fraction, uuid.UUID)
_TIMES = (datetime.date, datetime.datetime, datetime.time, datetime.timedelta, datetime.timezone)
_BRACKETS: dict[type, tuple[str, str]] = {list: ("[", "]"), tuple: ("(", ")"), set: ("{", "}")}
_MAX_ITEMS = 24
_MAX_DEPTH = 5
_MAX_TEXT = 400


class Opaque(Exception):
    """No short expression makes the value."""


class Speller:
    """`known` names the objects that earlier statements made, by id."""

    def __init__(self, places: Places, known: Mapping[int, str] | None = None) -> None:
        self._places = places
        self._known = known or {}
        self.imports: list[str] = []
        self.used: list[str] = []

    def spell(self, value: Any, depth: int = 0) -> str:
        kind = type(value)
        if id(value) in self._known:
            self.used.append(self._known[id(value)])
            return self.used[-1]
        if depth > _MAX_DEPTH or (kind in (str, bytes) and len(value) > _MAX_TEXT):
            raise Opaque
        if kind in _PLAIN:
            return repr(value)
        if kind in _BRACKETS or kind is dict:
            return self._spell_collection(value, depth + 1)
        if kind in _BY_NAME:
            self.name(kind)
            return repr(value)
        if kind in _TIMES:
            self.imports += [
                f"from datetime import {name}" for name in re.findall(r"datetime\.(\w+)", repr(value))
            ]
            return repr(value).replace("datetime.", "")
        if issubclass(kind, pathlib.PurePath):
            self.imports.append("from pathlib import Path")
            return f"Path({str(value)!r})"
        if issubclass(kind, enum.Enum):
            return f"{self.name(kind)}.{value._name_}"
        if issubclass(kind, type) or kind in (types.FunctionType, types.BuiltinFunctionType):
            return self.name(value)
        fields = (f"{name}={self.spell(each, depth + 1)}" for name, each in _fields_of(value).items())
        return f"{self.name(kind)}({', '.join(fields)})"

    def sketch(self, value: Any, longest: int) -> str | None:
        """None where the value is opaque or long."""
        try:
            text = self.spell(value)
        except Opaque:
            return None
        return text if len(text) <= longest else None

    def name(self, definition: Any) -> str:
        """A class or function, imported from the outermost package that has it."""
        module, name = definition.__module__ or "", definition.__qualname__
        # Nobody imports from a module such as `_hashlib`.
        is_private = module.startswith("_") and module.lstrip("_") in sys.modules
        if is_private or self._places.is_test_file(getattr(sys.modules.get(module), "__file__", None)):
            raise Opaque
        parts = module.split(".")
        for length in range(1, len(parts) + 1):
            package = ".".join(parts[:length])
            if getattr(sys.modules.get(package), "__dict__", {}).get(name) is definition:
                if package != "builtins":
                    self.imports.append(f"from {package} import {name}")
                return str(name)
        raise Opaque

    def _spell_collection(self, value: Any, depth: int) -> str:
        if len(value) > _MAX_ITEMS:
            raise Opaque
        if type(value) is dict:
            pairs = (f"{self.spell(key, depth)}: {self.spell(each, depth)}" for key, each in value.items())
            return f"{{{', '.join(pairs)}}}"
        items = [self.spell(each, depth) for each in value]
        if type(value) is set:
            return f"{{{', '.join(sorted(items))}}}" if items else "set()"
        opening, closing = _BRACKETS[type(value)]
        return f"{opening}{', '.join(items)}{',' if opening == '(' and len(items) == 1 else ''}{closing}"


def attributes_of(value: Any) -> dict[str, Any]:
    return {name: each for name, each in state_of(value).items() if not name.startswith("_")}


def state_of(value: Any) -> dict[str, Any]:
    """The attributes that an object holds itself. Properties are not run."""
    slots = [
        name
        for kind in type(value).__mro__
        for name, member in vars(kind).items()
        if isinstance(member, types.MemberDescriptorType)
    ]
    found = {name: getattr(value, name) for name in slots if hasattr(value, name)}
    has_dict = type(value).__dictoffset__ != 0
    found.update(object.__getattribute__(value, "__dict__") if has_dict else {})
    return found


def _fields_of(value: Any) -> dict[str, Any]:
    """The arguments that would make a record again: a dataclass, a named tuple or a pydantic model."""
    kind = type(value)
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return dict(zip(value._fields, value))
    held = attributes_of(value)
    if dataclasses.is_dataclass(kind):
        fields = [field for field in dataclasses.fields(kind) if field.init and field.name in held]
        return {field.name: held[field.name] for field in fields if held[field.name] is not field.default}
    if hasattr(kind, "__pydantic_fields_set__"):
        return {name: each for name, each in held.items() if name in value.__pydantic_fields_set__}
    raise Opaque
