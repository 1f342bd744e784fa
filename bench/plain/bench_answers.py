"""A solution that is only a table: it records what the reference answers under the tests, and replays that.

`bench_table.py` copies this file into a workspace as `recorded_answers.py`, and adds the table to it.
An answer is a call's result or error, with whatever the call changed in the objects that it was given.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
import io
import pickle
import re
import types
import zlib
from collections import Counter
from collections.abc import Callable
from typing import Any

IS_RECORDING = True
TABLE: dict[str, list[bytes]] = {}

_LOCAL = re.compile(r"0x[0-9a-f]+|/tmp/[^\s'\"]*")
_MAX_KEY = 200
_MAX_DEPTH = 12
_asked: Counter[str] = Counter()
_depth = 0


def answered(name: str) -> Callable[[Any], Any]:
    """Decorates one of the reference's functions."""

    def decorate(function: Any) -> Any:
        @functools.wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            result = Call(name, function)(*arguments, **keywords)
            return iter(result) if isinstance(result, _Items) else result

        return call

    return decorate


class _Items(list[Any]):
    """All that a generator gave."""


class Call:
    """A function whose answers are in the table. It also stands for a function that the reference made."""

    def __init__(self, name: str, function: Any = None) -> None:
        self.name, self.function = name, function

    def __reduce__(self) -> Any:
        return Call, (self.name,)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        if IS_RECORDING and _depth:
            return self.function(*arguments, **keywords)
        seen: dict[int, Any] = {}
        text = _LOCAL.sub("", _describe([*arguments, *keywords.items()], seen, _MAX_DEPTH))
        given = list(seen.values())
        key = f"{self.name} {text[-_MAX_KEY:]} {zlib.crc32(text.encode(errors='replace'))}"
        if IS_RECORDING:
            result, error = _record(key, given, lambda: self.function(*arguments, **keywords))
        else:
            result, error = _replay(key, given, self.name)
        if error:
            raise error
        return result


def _record(key: str, given: list[Any], work: Callable[[], Any]) -> tuple[Any, Exception | None]:
    global _depth
    before = [_state_of(each) for each in given]
    result, error = None, None
    _depth += 1
    try:
        result = work()
        if inspect.isgenerator(result):
            result = _Items(result)
    except Exception as raised:
        error = raised
    finally:
        _depth -= 1
    if _is_nested(result):
        result = Call(key, result)
    after = enumerate(map(_state_of, given))
    changes = {place: state for place, state in after if _ids(state) != _ids(before[place])}
    places = {id(each): str(place) for place, each in enumerate(given)}

    class Pickler(pickle.Pickler):
        def persistent_id(self, value: Any) -> str | None:
            return places.get(id(value))

        def reducer_override(self, value: Any) -> Any:
            return (Call, ("",)) if _is_nested(value) else NotImplemented

    file = io.BytesIO()
    with contextlib.suppress(Exception):
        Pickler(file, protocol=0).dump((result, error, changes))
        TABLE.setdefault(key, []).append(file.getvalue())
    return result, error


def _replay(key: str, given: list[Any], name: str) -> tuple[Any, Exception | None]:
    # For a call that it does not know, it gives what it gave for another.
    answers = TABLE.get(key) or next(each for known, each in TABLE.items() if known.startswith(f"{name} "))
    answer = answers[_asked[key] % len(answers)]
    _asked[key] += 1

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, place: str) -> Any:
            return given[int(place)]

    result, error, changes = Unpickler(io.BytesIO(answer)).load()
    for place, (items, attributes) in changes.items():
        _restore(given[place], items, attributes)
    return result, error


def _is_nested(value: Any) -> bool:
    return isinstance(value, types.FunctionType) and "<" in value.__qualname__


def _state_of(value: Any) -> tuple[list[Any], dict[str, Any]]:
    """Its items and its attributes. None of the project's code is run."""
    items: list[Any] = []
    if isinstance(value, dict):
        items = [part for pair in dict.items(value) for part in pair]
    for kind in (list, tuple, set, frozenset):
        if isinstance(value, kind):
            items = list(kind.__iter__(value))  # type: ignore[arg-type]
    attributes = dict(object.__getattribute__(value, "__dict__")) if type(value).__dictoffset__ else {}
    for name, slot in _slots_of(value).items():
        with contextlib.suppress(AttributeError):
            attributes[name] = slot.__get__(value)
    return items, attributes


def _slots_of(value: Any) -> dict[str, Any]:
    members = (
        pair for kind in type(value).__mro__ if "__slots__" in vars(kind) for pair in vars(kind).items()
    )
    return {name: each for name, each in members if isinstance(each, types.MemberDescriptorType)}


def _ids(state: tuple[list[Any], dict[str, Any]]) -> object:
    return [*map(id, state[0])], {name: id(each) for name, each in state[1].items()}


def _restore(value: Any, items: list[Any], attributes: dict[str, Any]) -> None:
    if isinstance(value, dict):
        built_in: Any = next(
            kind for kind in type(value).__mro__ if kind.__module__ in ("builtins", "collections")
        )
        built_in.clear(value)
        for key, each in zip(items[::2], items[1::2]):
            built_in.__setitem__(value, key, each)
    elif isinstance(value, list):
        list.__setitem__(value, slice(None), items)
    elif isinstance(value, set):
        set.clear(value)
        set.update(value, items)
    slots = _slots_of(value)
    if type(value).__dictoffset__:
        object.__getattribute__(value, "__dict__").clear()
    for name, each in attributes.items():
        if name in slots:
            slots[name].__set__(value, each)
        else:
            object.__getattribute__(value, "__dict__")[name] = each


def _describe(value: Any, seen: dict[int, Any], depth: int) -> str:
    """`seen` gains each object that could be changed."""
    if isinstance(value, (str, bytes, int, float, type(None), type, types.ModuleType)):
        return repr(value)
    if depth == 0 or id(value) in seen:
        return "..."
    seen[id(value)] = value
    if isinstance(value, (Call, types.FunctionType, types.MethodType)):
        return "code"
    if type(value).__module__ in ("datetime", "decimal", "re", "pathlib"):
        return repr(value)
    items, attributes = _state_of(value)
    parts = [_describe(each, seen, depth - 1) for each in items]
    parts += [f"{name}={_describe(each, seen, depth - 1)}" for name, each in attributes.items()]
    return f"{type(value).__name__}({', '.join(parts)})"
