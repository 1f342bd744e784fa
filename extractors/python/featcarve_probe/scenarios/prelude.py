"""Says where a summary's names come from. Its reader has neither the test nor what is hidden with it."""

from __future__ import annotations

import ast
import contextlib
import os
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePath
from types import FunctionType
from typing import Any, NamedTuple
from unittest import TestCase

from ..examples.arguments import SET_UP, Home, find_fixture, without_docstring, without_hints
from ..examples.detours import is_idle
from ..examples.members import Unbind, as_function
from ..examples.scope import FUNCTIONS, Function, Suite, Unusable, find_definition, free_names, import_of
from ..nodes import clone, nodes_of, source_of
from ..study.phrases import callee, names_in
from . import decorators
from .fixtures import (
    before_test,
    gives_value,
    has_effect,
    holds_data,
    is_built_on,
    is_short,
    statements_for_case,
)
from .handlers import find_handlers, handlers_asked, holders_of_routes, without_uncalled
from .implicit import automatic_fixtures_above, find_implicit, kept_set_ups
from .reader import ANSWER, Entry
from .statements import targets_of
from .summary import Summary

_MAX_SET_UP = 900
_MAX_CODE = 1600
# One that was not turned into a question, as within a function of the test.
_CHECK = re.compile(r"assert(Raises|Equal|True|False|Is|In$)")
# That one is hidden too.
_RUNS_A_TEST = re.compile(r"\btest_\w+ import test_")


class Context(NamedTuple):
    home: Home
    test: Function
    parameters: frozenset[str]
    # The values of those, and of its fixtures' parameters.
    case: Mapping[str, Any]
    # The values at the top of the test's file.
    module: Mapping[str, Any]
    holder: type | None


def with_prelude(context: Context, summary: Summary) -> dict[str, Any]:
    if not summary.lines:
        raise Unusable
    entries = [*map(Entry, decorators.as_statements(context.home, context.test)), *summary.entries]
    statements = [each.statement for each in entries]
    if any(_hides_member(statement, statements[place:]) for place, statement in enumerate(statements)):
        raise Unusable
    unbind = Unbind()
    entries = [each._replace(statement=unbind.visit(clone(each.statement))) for each in entries]
    entries = [each for each in entries if not is_idle(each.statement)]
    prelude = _Prelude(context, unbind)
    called = dict.fromkeys(place for each in entries for place in each.called)
    requests = [each.part["request"] for each in entries if each.part and each.part["kind"] == "request"]
    called.update(dict.fromkeys(handlers_asked(context.home, requests)))
    prelude.add_implicit()
    prelude.explain([each.statement for each in entries])
    prelude.add_unread_fixtures()
    prelude.add_handlers(called)
    # Such a fixture holds what the mark asks for, and a reader would not see the mark.
    if prelude.fixtures.keys() & set(map(callee, context.test.decorator_list)):
        raise Unusable
    imports = [each for each in entries if _only_imports(each)]
    prelude.set_up.update(dict.fromkeys(source_of(each.statement) for each in imports))
    parts = [each.as_part() for each in entries if each not in imports]
    code = "".join(each.get("code", "") for each in parts)
    if _RUNS_A_TEST.search("\n".join(prelude.set_up)) or any(map(_CHECK.match, unbind.members)):
        raise Unusable
    if len("".join(prelude.set_up)) > _MAX_SET_UP or len(code) > _MAX_CODE:
        raise Unusable
    return {
        "set_up": list(prelude.set_up),
        "fixtures": list(prelude.fixtures),
        "implicit": prelude.implicit,
        "parts": parts,
        "lines": sorted(summary.lines),
        "is_complete": summary.is_complete,
    }


def _hides_member(statement: ast.stmt, rest: Sequence[ast.stmt]) -> bool:
    """Without its `self`, the path in `db = connect(self.db)` could not be told from the connection."""
    read = {ast.unparse(node) for each in rest for node in nodes_of(each) if isinstance(node, ast.Attribute)}
    value = ast.unparse(getattr(statement, "value", None) or statement)
    return any(f"self.{name}" in read - {value} for name in targets_of(statement))


def _only_imports(entry: Entry) -> bool:
    is_import = isinstance(entry.statement, (ast.Import, ast.ImportFrom))
    return is_import and not entry.is_answer() and not entry.runs_feature


class _Prelude:
    """What the workspace lacks is written out. Most of what it still has is only named."""

    def __init__(self, context: Context, unbind: Unbind) -> None:
        self._context, self._unbind = context, unbind
        self._arguments = {each.arg for each in context.test.args.args}
        self._variables = {
            node.id
            for node in nodes_of(context.test)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        }
        self._done: set[str] = set()
        self.set_up: dict[str, None] = {}
        self.fixtures: dict[str, None] = {}
        # What ran before the test, and is only named.
        self.implicit: list[str] = []

    def explain(self, statements: Sequence[ast.stmt]) -> None:
        for name in free_names(statements):
            if name not in self._done:
                self._done.add(name)
                self._explain(name)

    def add_implicit(self) -> None:
        """An answer may come from a state that no step makes."""
        home = self._context.home
        names = list(kept_set_ups(home, self._context.holder))
        for function, statements, name in find_implicit(home):
            names += [] if self._write_out(function, home.file, statements) else [name]
        self.fixtures.update(dict.fromkeys(automatic_fixtures_above(home)))
        self.implicit = [name for name in dict.fromkeys(names) if name]

    def add_unread_fixtures(self) -> None:
        """A test may ask for one only for what it stores or patches, or pass its value in a command line."""
        home, test, parameters, *_ = self._context
        for name in (each.arg for each in test.args.args if each.arg not in self._done | parameters):
            file, fixture = find_fixture(home, name) or ("", None)
            if fixture is None or not has_effect(name, fixture) or name in self.fixtures:
                continue
            if home.suite.is_hidden(file, fixture):
                self._write_out_unread(name, fixture, file)
            else:
                self.implicit.append(name)

    def _write_out_unread(self, name: str, fixture: Function, file: str) -> None:
        case = self._context.case
        body = statements_for_case(name, fixture, case) if gives_value(fixture) else before_test(fixture)
        # Its variables would replace the test's, and a set-up shows each statement only once.
        is_clashing = any(targets_of(each) & self._done for each in body)
        has_repeats = len(set(map(ast.unparse, body))) < len(body)
        if is_clashing or has_repeats or not self._write_out(fixture, file, body):
            raise Unusable

    def add_handlers(self, called: Collection[str]) -> None:
        """Those that the test does not define itself."""
        home, test = self._context.home, self._context.test
        for file, handler in find_handlers(home.suite, called):
            set_up = next((each for each in home.members if handler in getattr(each, "body", ())), None)
            if handler in nodes_of(test):
                continue
            if isinstance(set_up, FUNCTIONS) and home.suite.is_hidden(file, set_up):
                # Nothing else says how its application is made.
                made = [Unbind().visit(clone(each)) for each in without_uncalled(file, set_up, called)]
                if not self._write_out(set_up, file, made):
                    raise Unusable
            else:
                plain = Unbind().visit(clone(handler))
                names = [name for name in free_names([plain]) if name not in holders_of_routes(plain)]
                defined = (name for name in names if home.suite.definition(file, name))
                self._show([*(each for name in defined for each in home.suite.define(file, name)), plain])

    def _explain(self, name: str) -> None:
        home, _, parameters, _, module, _ = self._context
        if name in parameters or name == "self":
            raise Unusable
        if name in self._unbind.members:
            self._explain_member(name)
        elif name in self._arguments:
            self._explain_fixture(name)
        # The result of an earlier request or command keeps the test's name for it.
        elif name not in self._variables and name != ANSWER:
            value = module.get(name)
            self._show(
                _as_path(name, value)
                or _as_import(home.suite, name, value)
                or home.suite.define(home.file, name)
            )

    def _explain_fixture(self, name: str, *, is_asked: bool = True) -> None:
        """One that a reader can look up is only named, unless it is short, and holds data or stands alone."""
        home = self._context.home
        file, fixture = find_fixture(home, name) or ("", None)
        is_hidden = fixture is not None and home.suite.is_hidden(file, fixture)
        body: list[ast.stmt] = []
        with contextlib.suppress(Unusable):
            body = _as_named(name, statements_for_case(name, fixture, self._context.case)) if fixture else []
        is_telling = holds_data(body) or (fixture is not None and not fixture.args.args)
        is_wanted = is_hidden or (
            is_short(body) and is_telling and not (is_asked and is_built_on(home, name))
        )
        if fixture and is_wanted and self._write_out(fixture, file, body):
            return
        if is_hidden:
            raise Unusable
        self.fixtures[name] = None

    def _write_out(self, function: Function, file: str, statements: Sequence[ast.stmt]) -> bool:
        """With all that they need, or not at all."""
        body, before = without_hints(statements), (dict(self.set_up), dict(self.fixtures))
        try:
            for free in free_names(body):
                if free == "request" and function.args.args:
                    raise Unusable
                if any(each.arg == free for each in function.args.args):
                    self._explain_fixture(free, is_asked=False)
                else:
                    self._show(self._context.home.suite.define(file, free))
        except Unusable:
            self.set_up, self.fixtures = before
            return False
        self._show(body)
        return bool(body)

    def _explain_member(self, name: str) -> None:
        home = self._context.home
        set_ups = [each for each in home.members if isinstance(each, FUNCTIONS) and each.name in SET_UP]
        # The class's own comes after those of its bases.
        setter = next((each for each in set_ups[::-1] if f"self.{name} = " in ast.unparse(each)), None)
        member = None if setter else find_definition(home.members, name)
        origin = member or setter
        if origin is None and hasattr(TestCase, name):
            return
        if origin is None or not home.suite.is_hidden(home.file, origin):
            self.fixtures[name] = None
            return
        if member:
            statements = [self._unbind.visit(as_function(clone(member)))]
        else:
            own = [self._unbind.visit(each) for each in clone(without_docstring(setter))] if setter else []
            statements = _on_members(own, {name}, set(self._unbind.members))
            self._done |= {each for statement in statements for each in targets_of(statement)}
        self.explain(statements)
        self._show(statements)

    def _show(self, statements: Sequence[ast.stmt]) -> None:
        self.set_up.update(
            dict.fromkeys(source_of(each) for each in without_hints(statements) if not is_idle(each))
        )


def _on_members(set_up: Sequence[ast.stmt], names: set[str], members: set[str]) -> list[ast.stmt]:
    """The statements on some members and on those that they need, in their own order."""
    statements = [each for each in set_up if names & names_in(each)]
    needed = names | {name for each in statements for name in names_in(each) & members}
    return statements if needed == names else _on_members(set_up, needed, members)


def _as_path(name: str, value: Any) -> list[ast.stmt]:
    """A path that was worked out from the test file's own is written as it is from the current folder."""
    if not isinstance(value, (str, PurePath)) or not str(value).startswith(os.getcwd() + os.sep):
        return []
    path = repr(os.path.relpath(value))
    code = (
        f"{name} = {path}" if isinstance(value, str) else f"from pathlib import Path; {name} = Path({path})"
    )
    return ast.parse(code).body


def _as_import(suite: Suite, name: str, value: Any) -> list[ast.stmt]:
    """For a helper of the tests that stays in the workspace."""
    if not isinstance(value, FunctionType) or value.__name__ != name:
        return []
    file = os.path.relpath(value.__code__.co_filename, suite.root)
    return [import_of(file, name)] if suite.keeps(file, name) else []


def _as_named(name: str, body: list[ast.stmt]) -> list[ast.stmt]:
    """A fixture that gives back its inner function is that function."""
    *before, last = body
    inner = before[-1] if before else None
    if isinstance(inner, ast.FunctionDef) and ast.unparse(last) == f"{name} = {inner.name}":
        inner.name = name
        return before
    return body
