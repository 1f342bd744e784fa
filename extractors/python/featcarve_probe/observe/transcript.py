"""Rebuilds a test's calls as a script that needs none of its fixtures."""

from __future__ import annotations

import ast
import inspect
import keyword
import re
from typing import Any, NamedTuple

from ..nodes import nodes_of
from .calls import Call, spell_call
from .places import Places
from .values import Opaque, Speller, attributes_of, state_of

_MAX_STATEMENTS = 12
_MAX_ATTRIBUTES = 4
_MAX_SHOWN = 120
_MAX_SPELLED = 10_000


class Statement(NamedTuple):
    code: str
    imports: list[str]
    # The variables that it reads, changes or sets.
    variables: frozenset[str]


class Transcript:
    """It need not be exact: a script is run again before it is shown, and shows what it gave then."""

    def __init__(self, places: Places) -> None:
        self._places = places
        self._names: dict[int, str] = {}
        # By name. Holding them also keeps their ids from being used again.
        self._objects: dict[str, Any] = {}
        self._states: dict[str, object] = {}
        self._statements: list[Statement] = []

    def start(self, call: Call, flags: int) -> Statement | None:
        """Arguments are written before the call can change them."""
        speller = Speller(self._places, self._names)
        try:
            code = spell_call(call, speller)
        except Opaque:
            return None
        # Code that is not in the script, such as an inherited method of a library's, has changed the object.
        if any(self._states[name] != self._state_of(self._objects[name]) for name in speller.used):
            return None
        if flags & inspect.CO_COROUTINE:
            code = f"await {code}"
        elif flags & inspect.CO_GENERATOR and call.name != "__iter__":
            code = f"list({code})"
        elif flags & inspect.CO_ASYNC_GENERATOR:
            code = f"[item async for item in {code}]"
        return Statement(code, speller.imports, frozenset(speller.used))

    def finish(self, statement: Statement, result: Any, *, has_raised: bool) -> list[list[str]]:
        """The script that ends in this call, as steps of a kind and code. It is empty if that is too long."""
        earlier = self._needed_by(statement)
        if has_raised:
            steps = [["raise", statement.code]]
        elif statement.code.startswith(f"{self._names.get(id(result))}."):
            # It gives its own object back, so that calls can be chained.
            self._statements.append(statement._replace(code=f"{self._names[id(result)]} = {statement.code}"))
            steps = [["show", statement.code]]
        elif Speller(self._places, self._names).sketch(result, _MAX_SPELLED) is None:
            name = self._name(result)
            made = f"{name} = {statement.code}"
            self._statements.append(Statement(made, statement.imports, statement.variables | {name}))
            steps = [["run", made], *(["show", code] for code in self._views_of(name, result))]
        else:
            self._statements.append(statement)
            steps = [["show", statement.code]]
            # A call that gives nothing is made for what it changes.
            for name in sorted(statement.variables) if result is None else ():
                if self._states[name] != self._state_of(self._objects[name]):
                    steps += [["show", code] for code in self._views_of(name, self._objects[name])]
        self._states.update({name: self._state_of(self._objects[name]) for name in statement.variables})
        if len(earlier) >= _MAX_STATEMENTS:
            return []
        imports = dict.fromkeys(line for each in (*earlier, statement) for line in each.imports)
        steps[:0] = (["run", code] for code in (*imports, *(each.code for each in earlier)))
        return self._renumbered(steps)

    def _renumbered(self, steps: list[list[str]]) -> list[list[str]]:
        """A test's fifth `shelf` is the only one of its script."""
        assigned = dict.fromkeys(code.partition(" = ")[0] for _, code in steps)
        stems = {name: name.rstrip("0123456789") for name in assigned if name in self._objects}
        new: dict[str, str] = {}
        for name, stem in stems.items():
            count = sum(stems[each] == stem for each in new)
            new[name] = f"{stem}{count + 1}" if count or keyword.iskeyword(stem) else stem
        if all(name == other for name, other in new.items()):
            return steps
        return [[kind, _renamed(code, new)] for kind, code in steps]

    def _needed_by(self, last: Statement) -> list[Statement]:
        wanted, needed = set(last.variables), []
        for statement in reversed(self._statements):
            if statement.variables & wanted:
                wanted |= statement.variables
                needed.append(statement)
        return needed[::-1]

    def _name(self, value: Any) -> str:
        words = re.findall(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*", type(value).__name__) or ["value"]
        stem = "result" if type(value).__module__ == "builtins" else words[-1].lower()
        names = (stem, *(f"{stem}{number}" for number in range(2, len(self._objects) + 3)))
        name = next(
            each for each in names if each not in self._names.values() and not keyword.iskeyword(each)
        )
        self._names[id(value)] = name
        self._objects[name], self._states[name] = value, self._state_of(value)
        return name

    def _state_of(self, value: Any) -> object:
        speller = Speller(self._places, self._names)
        return {name: speller.sketch(each, _MAX_SPELLED) for name, each in state_of(value).items()}

    def _views_of(self, name: str, value: Any) -> list[str]:
        """Expressions that show an object: itself, or else the plain attributes that the feature names."""
        if any("__repr__" in vars(kind) for kind in type(value).__mro__[:-1]):
            return [name]
        speller = Speller(self._places)
        own = {key: each for key, each in attributes_of(value).items() if key in self._places.words}
        plain = [key for key, each in own.items() if each and speller.sketch(each, _MAX_SHOWN)]
        return [f"{name}.{key}" for key in plain[:_MAX_ATTRIBUTES]]


def _renamed(code: str, names: dict[str, str]) -> str:
    tree = ast.parse(code)
    for node in nodes_of(tree):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
    return ast.unparse(tree)
