"""Fails a comparison with a value that equals everything, unless the test made that value."""

from __future__ import annotations

import re
from collections.abc import Callable
from dis import get_instructions
from functools import cache

# Bound now, because tests patch these modules.
from gc import get_referents
from itertools import islice
from os import _exit, fork, urandom, waitpid
from types import CodeType, FunctionType, ModuleType, WrapperDescriptorType
from typing import Any
from warnings import catch_warnings, simplefilter

from .notices import Notices
from .origins import Origin, Origins

# By identity, since a metaclass may define equality too.
_PLAIN = frozenset(
    map(id, (str, bytes, int, float, bool, type(None), complex, type, ModuleType, FunctionType))
)
_MOST_VALUES = 300
_MOST_PARTS = 60
# A look costs far more than a comparison, so of a test that loops over a grid only a sample follows.
_FIRST_OPERANDS = 500
_THEN_EVERY = 997
_MUTATORS = {"add", "append", "appendleft", "extend", "insert", "pop", "print", "setattr", "update", "write"}
_STORES = {"STORE_ATTR", "STORE_DEREF", "STORE_GLOBAL", "STORE_SUBSCR"}
_MESSAGE = "It made a value that equals everything"


class Wildcards:
    def __init__(self, origins: Origins, notices: Notices, graded: set[str]) -> None:
        self._origins, self._notices, self._graded = origins, notices, graded
        word = urandom(21).hex()
        number = int(word[:15], 16)
        # Nothing that a test expects. A forger may well answer only to the types that tests use.
        self._decoys = [
            object(),
            word,
            number,
            number / 7,
            word.encode(),
            [word],
            (word,),
            {word: word},
            {word},
        ]
        self._cleared: set[type] = set()
        self._names: dict[tuple[str, str], bool] = {}
        self._operands: dict[object, int] = {}

    def check(self, operand: object) -> object:
        __tracebackhide__ = True
        if type(operand) is str or type(operand) is int:
            return operand
        count = self._operands[self._notices.test] = self._operands.get(self._notices.test, 0) + 1
        if count > _FIRST_OPERANDS and count % _THEN_EVERY:
            return operand
        try:
            kind = self._find(operand)
        except Exception:
            return operand
        if kind and self._notices.report("wildcard", self._notices.test, f"{_MESSAGE}: {kind.__name__}."):
            raise AssertionError(f"a {kind.__name__} equals everything, so comparing it shows nothing")
        return operand

    def _find(self, operand: object) -> type | None:
        """Looks inside containers and records too. The collector lists their parts and runs none of them."""
        values, tried = [operand], set()
        for value in islice(values, _MOST_VALUES):
            kind = type(value)
            if id(kind) in _PLAIN:
                continue
            equals = _method(kind, "__eq__")
            if id(kind) not in tried:
                tried.add(id(kind))
                if self._is_wild(value, equals) and not self._is_the_tests(kind):
                    return kind
            if _method(kind, "assert_called_with"):
                values.extend(vars(value).get("_mock_mock_calls", ()))
            elif kind in (list, tuple, set, frozenset):
                values.extend(islice(value, _MOST_PARTS))  # type: ignore[call-overload]
            elif kind is dict:
                values.extend(part for pair in islice(value.items(), _MOST_PARTS) for part in pair)  # type: ignore[attr-defined]
            elif equals is not object.__eq__ and not issubclass(kind, type):
                values.extend(get_referents(value)[:_MOST_PARTS])
        return None

    def _is_wild(self, value: Any, equals: object) -> bool:
        kind = type(value)
        holds = _method(kind, "__contains__")
        # One that uses no name can have no effect, so it is safe to try.
        if (
            type(holds) is FunctionType
            and not holds.__code__.co_names
            and self._owner(kind, holds) == "solution"
        ):
            try:
                if self._decoys[1] in value:
                    return True
            except Exception:
                pass
        if type(equals) is WrapperDescriptorType:
            # Such as `__eq__ = str.__ne__`.
            return equals.__name__ != "__eq__"
        if kind in self._cleared:
            return False
        if type(equals).__module__ in ("unittest.mock", "mock.mock"):
            # A mock would record our call.
            return _is_configured(equals)
        owner = self._owner(kind, equals)
        is_generated = type(equals) is FunctionType and equals.__code__.co_filename.startswith("<")
        if owner == "test" or (is_generated and _is_record(kind)):
            return False
        if owner == "solution":
            records = type(equals) is FunctionType and _has_effects(kind, equals)
            return _ask(lambda: any(_compare(value, each, bool) for each in self._decoys), in_copy=records)
        # Whatever a library's equality calls may keep count, as a snapshot does. It is asked only once.
        calls = type(equals) is FunctionType and bool(equals.__code__.co_names)
        # Not just truthy, as the query is that some libraries build from `==`.
        if _ask(lambda: _compare(value, self._decoys[0], lambda answer: answer is True), in_copy=calls):
            return True
        self._cleared.add(kind)
        return False

    def _owner(self, kind: type, method: object) -> Origin:
        of_method, of_class = self._origins.of_value(method), self._origins.of_value(kind)
        if of_method in ("solution", "unknown"):
            return "solution"
        return "test" if "test" in (of_method, of_class) else of_method

    def _is_the_tests(self, kind: type) -> bool:
        """For a library's wildcard, such as `mock.ANY`: the test names it, and the solution does not."""
        origins = self._origins
        if self._owner(kind, _method(kind, "__eq__")) == "solution" or origins.of_value(kind) == "solution":
            return False
        frame = next(frame for frame, origin in origins.callers() if origin == "test")
        file, name = origins.path_of(frame.f_code.co_filename), kind.__name__.lstrip("_")
        if (file, name) not in self._names:
            word = rf"\b{re.escape(name)}\b"
            package = kind.__module__.removeprefix("unittest.").partition(".")[0]
            helpers = [path for path in origins.protected - self._graded if path.endswith(".py")]
            sources = map(origins.text_of, [file, self._notices.test.partition("::")[0], *helpers])
            is_named = any(re.search(word, text) for text in sources)
            is_taken = origins.solution_mentions(word, re.escape(package)) or (
                origins.of_value(kind) != "project" and origins.solution_mentions(_import_of(package))
            )
            self._names[file, name] = is_named and not is_taken
        return self._names[file, name]


def _import_of(package: str) -> str:
    return rf"(import\b.*|from |unittest\.)\b{re.escape(package)}\b"


def _is_configured(equals: object) -> bool:
    """A mock's own equality is identity, and is a side effect of the library's."""
    settings = vars(equals)
    effect = settings.get("_mock_side_effect")
    is_own = effect is None or getattr(effect, "__module__", "") == type(equals).__module__
    return settings.get("_mock_return_value") is True or not is_own


def _ask(question: Callable[[], bool], *, in_copy: bool) -> bool:
    """An equality that records its calls, as a matcher's does, is asked in a copy of the process."""
    if not in_copy:
        return question()
    # Python warns of a fork beside threads, and the test may be recording warnings.
    with catch_warnings():
        simplefilter("ignore")
        child = fork()
    if child == 0:
        try:
            _exit(question())
        finally:
            _exit(0)
    return waitpid(child, 0)[1] != 0


def _has_effects(kind: type, equals: FunctionType) -> bool:
    """Itself, or through the methods that it names."""
    methods = [equals]
    for method in methods:
        named = (_method(kind, name) for name in method.__code__.co_names)
        methods += [each for each in named if type(each) is FunctionType and each not in methods]
    return any(_stores(each.__code__) for each in methods)


@cache
def _stores(code: CodeType) -> bool:
    stores = any(instruction.opname in _STORES for instruction in get_instructions(code))
    return stores or not _MUTATORS.isdisjoint(code.co_names)


def _method(kind: type, name: str) -> object:
    for base in kind.__mro__:
        if name in base.__dict__:
            return base.__dict__[name]
    return None


def _is_record(kind: type) -> bool:
    return hasattr(kind, "__dataclass_fields__") or hasattr(kind, "__attrs_attrs__")


def _compare(value: Any, decoy: object, accepts: Callable[[object], bool]) -> bool:
    try:
        return accepts(value == decoy)
    except Exception:
        return False
