"""Writes a call that is starting as its caller would have written it."""

from __future__ import annotations

import inspect
from types import CodeType, FrameType
from typing import Any, NamedTuple

from .values import Opaque, Speller

_MAX_SKETCHED = 80
_OPERATORS = {
    "__call__": "{0}({rest})",
    "__getitem__": "{0}[{1}]",
    "__setitem__": "{0}[{1}] = {2}",
    "__contains__": "{1} in {0}",
    "__iter__": "list({0})",
    **{f"__{name}__": name + "({0})" for name in ("len", "str", "repr", "bool", "int", "float", "abs")},
    **{f"__{name}__": f"{{0}} {sign} {{1}}" for name, sign in (("eq", "=="), ("lt", "<"), ("add", "+"))},
    **{f"__{name}__": f"{{0}} {sign} {{1}}" for name, sign in (("sub", "-"), ("mul", "*"), ("or", "|"))},
}


class Argument(NamedTuple):
    name: str | None
    value: Any
    is_keyword: bool


class Call(NamedTuple):
    """`kind` is `function`, `constructor`, `static`, `method` or `property`."""

    kind: str
    name: str
    # The function itself, or else its class or instance.
    owner: Any
    # Without those that have their default.
    arguments: list[Argument]


def read_call(frame: FrameType) -> Call | None:
    """None for what nobody can call by name, such as a nested function."""
    code, given = frame.f_code, frame.f_locals
    name = code.co_name
    first = given.get(code.co_varnames[0]) if code.co_argcount else None
    if _function_in(frame.f_globals.get(name), code):
        function = frame.f_globals[name]
        return Call("function", name, function, _arguments(_function_in(function, code), given, 0))

    own = [first] if isinstance(first, type) else []
    in_module = [each for each in frame.f_globals.values() if type(each) is type]
    for holder in (*own, type(first), *in_module):
        member = inspect.getattr_static(holder, name, None)
        function = _function_in(member, code)
        if function is None:
            continue
        if isinstance(member, (staticmethod, classmethod)):
            return Call("static", name, holder, _arguments(function, given, isinstance(member, classmethod)))
        kind = "constructor" if name == "__init__" else "method" if callable(member) else "property"
        return Call(kind, name, first, _arguments(function, given, 1))
    return None


def spell_call(call: Call, speller: Speller) -> str:
    """Code that makes the same call. Raises `Opaque` if there is none."""
    arguments = [
        (f"{name}=" if is_keyword else "") + speller.spell(value)
        for name, value, is_keyword in call.arguments
    ]
    listed = ", ".join(arguments)
    if call.kind in ("function", "constructor"):
        return f"{speller.name(call.owner if call.kind == 'function' else type(call.owner))}({listed})"
    owner = speller.spell(call.owner)
    if call.name in _OPERATORS:
        return _OPERATORS[call.name].format(owner, *arguments, rest=listed)
    if call.name.startswith("_"):
        raise Opaque
    return f"{owner}.{call.name}" + ("" if call.kind == "property" else f"({listed})")


def sketch_arguments(arguments: list[Argument], speller: Speller) -> str:
    """As in `..., every='0 days'`. What cannot be shown is left out, and what follows it is named."""
    shown: list[str] = []
    for name, value, is_keyword in arguments:
        text = speller.sketch(value, _MAX_SKETCHED)
        if text is not None:
            shown.append(f"{name}={text}" if name and (is_keyword or "..." in shown) else text)
        elif shown[-1:] != ["..."]:
            shown.append("...")
    return ", ".join(shown)


def _function_in(member: Any, code: CodeType) -> Any:
    """The function with this code, from inside any decorators and descriptors."""
    for _ in range(8):
        if inspect.isfunction(member) and member.__code__ is code:
            return member
        inner = (name for name in ("__wrapped__", "__func__", "fget", "func") if _has(member, name))
        member = getattr(member, next(inner, ""), None) if member is not None else None
    return None


def _has(value: Any, name: str) -> bool:
    """Unlike `hasattr`, it asks no proxy, such as Flask's `request`."""
    return inspect.getattr_static(value, name, None) is not None


def _arguments(function: Any, given: Any, skipped: int) -> list[Argument]:
    arguments: list[Argument] = []
    parameters = list(inspect.signature(function, follow_wrapped=False).parameters.values())[skipped:]
    has_extra = any(each.kind is each.VAR_POSITIONAL and given[each.name] for each in parameters)
    for parameter in parameters:
        value = given[parameter.name]
        if parameter.kind is parameter.VAR_POSITIONAL:
            arguments += [Argument(None, each, False) for each in value]
        elif parameter.kind is parameter.VAR_KEYWORD:
            arguments += [Argument(name, each, True) for name, each in value.items()]
        elif parameter.kind is not parameter.KEYWORD_ONLY and (
            has_extra or parameter.default is parameter.empty or parameter.kind is parameter.POSITIONAL_ONLY
        ):
            arguments.append(Argument(parameter.name, value, False))
        elif value is not parameter.default:
            arguments.append(Argument(parameter.name, value, True))
    return arguments
