"""Writes the opening of a test as steps that need no test runner."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from ..nodes import clone, nodes_of
from ..study.phrases import callee, names_in
from .arguments import Home, assign, inline_fixture, parameter_rows, without_docstring
from .detours import is_unread, without_detours
from .indents import without_indents
from .members import without_self
from .observations import Step, to_steps
from .scope import FUNCTIONS, Function, Suite, Unusable, find_definition, free_names
from .unfolding import has_check, unfolded

_MAX_OBSERVATIONS = 10
_MAX_LINES = 32
_MAX_CHARACTERS = 1600
_UNSHOWN_ROOM = 4
_RUNNER_NAMES = frozenset({"pytest", "self"})
_CHECKS = re.compile(r"assert|raises|warns|print|check|verify|expect|fail", re.IGNORECASE)


class Opening(TypedDict):
    id: str
    file: str
    name: str
    # The class that runs the test, which may have inherited it: its file and its name.
    holder: list[str] | None


class Written(NamedTuple):
    steps: list[Step]
    # How many of its test's statements it takes.
    length: int
    # It reaches the last check of its test.
    is_whole: bool


def write_scripts(suite: Suite, opening: Opening, most: int | None = None) -> list[Written]:
    """One for each of a few cases, from at most so many statements."""
    home, test = find_test(suite, opening)
    statements = _with_a_question(unfolded(home, without_docstring(test)))
    scripts = (_longest_opening(home, test, row, statements[:most]) for row in parameter_rows(home, test))
    return [Written(steps, end, not any(map(has_check, statements[end:]))) for steps, end in scripts if steps]


def _with_a_question(statements: list[ast.stmt]) -> list[ast.stmt]:
    """A test with no check says that its last call raises nothing. Printed, even a `None` shows that."""
    call = statements[-1].value if statements and isinstance(statements[-1], ast.Expr) else None
    if not isinstance(call, ast.Call) or _CHECKS.search("\n".join(map(ast.unparse, statements))):
        return statements
    return [*statements[:-1], ast.Assert(ast.Call(ast.Name("print", ast.Load()), [call], []), None)]


def find_test(suite: Suite, opening: Opening) -> tuple[Home, Function]:
    file = opening["file"]
    holder_file, holder = opening["holder"] or (file, "")
    *classes, function = opening["name"].split(".")
    members = [*_members(suite.body(file), "".join(classes[-1:])), *_members(suite.body(holder_file), holder)]
    test = find_definition(members if classes else suite.body(file), function)
    if not isinstance(test, FUNCTIONS):
        raise Unusable
    return Home(suite, file, members, holder_file), test


def _members(block: Sequence[ast.stmt], name: str) -> list[ast.stmt]:
    found = find_definition(block, name)
    if not isinstance(found, ast.ClassDef):
        return []
    bases = [base.id for base in found.bases if isinstance(base, ast.Name) and base.id != name]
    return [*(member for base in bases for member in _members(block, base)), *found.body]


def _longest_opening(
    home: Home, test: Function, row: dict[str, ast.expr], statements: list[ast.stmt]
) -> tuple[list[Step], int]:
    """With the number of statements that it takes. Only an opening is sure to be right, since any statement
    may change what later ones see.
    """
    best: list[Step] = []
    end = 0
    for length in range(1, len(statements) + 1):
        # Only a check can end an opening.
        if isinstance(statements[length - 1], ast.Assign) and "readouterr" not in ast.unparse(
            statements[length - 1]
        ):
            continue
        try:
            body = without_self(home, clone(statements[:length]))
            # What a test reads from `capsys`, a session shows as the output of the step before.
            reads_output = "readouterr" in ast.unparse(body[-1])
            shown = body[:-1] if reads_output else body
            steps = _without_repeats([step for statement in shown for step in to_steps(statement)])
            if reads_output and steps:
                steps[-1] = Step("show", steps[-1].statement)
            if steps and steps[-1].is_question():
                script = _stand_alone(home, test, row, steps)
                text = "\n".join(ast.unparse(step.statement) for step in script)
                room = _UNSHOWN_ROOM if home.suite.is_unshown else 1
                if text.count("\n") >= room * _MAX_LINES or len(text) > room * _MAX_CHARACTERS:
                    break
                best, end = script, length
        except Unusable:
            break
        if reads_output or sum(map(Step.is_question, best)) >= _MAX_OBSERVATIONS:
            break
    return best, end


def _without_repeats(steps: Sequence[Step]) -> list[Step]:
    """Several checks of one output are one question."""
    kept: list[Step] = []
    asked: set[str] = set()
    for step in steps:
        text = ast.unparse(step.statement)
        if step.kind != "show":
            asked.clear()
        if text not in asked or "(" in text:
            kept.append(step)
        asked.add(text)
    return kept


def _stand_alone(home: Home, test: Function, row: dict[str, ast.expr], steps: list[Step]) -> list[Step]:
    steps = [Step(kind, _Substitute(row).visit(statement)) for kind, statement in steps]
    for index in reversed(range(len(steps))):
        if steps[index].kind == "run" and _is_unused([step.statement for step in steps], index):
            del steps[index]
    _drop_unused_in_loops(steps)
    members = _HiddenMembers(home)
    steps = [Step(kind, members.visit(statement)) for kind, statement in steps]
    statements = [step.statement for step in steps]
    if _RUNNER_NAMES.intersection(free_names(statements)) or any(map(_is_check, statements)):
        raise Unusable
    prelude = [Step("run", clone(each)) for each in prelude_of(home, test, row, statements, members.origins)]
    script = imports_first([*prelude, *steps])
    # A case's text has only now been written in.
    plain = without_indents([step.statement for step in script])
    return without_detours([Step(step.kind, each) for step, each in zip(script, plain)])


def _is_check(statement: ast.stmt) -> bool:
    """A caught error, or a check in a function, shows a reader nothing."""
    asserts = any(isinstance(node, ast.Assert) for node in nodes_of(statement))
    return isinstance(statement, ast.Try) or (isinstance(statement, FUNCTIONS) and asserts)


def prelude_of(
    home: Home,
    test: Function,
    row: dict[str, ast.expr],
    statements: Sequence[ast.stmt],
    origins: dict[str, str],
) -> list[ast.stmt]:
    """What several names need comes once."""
    parameters = {each.arg for each in test.args.args}
    read = {name for statement in statements for name in names_in(statement)}
    needed: list[ast.stmt] = []
    for name in dict.fromkeys([*free_names(statements), *sorted(parameters & read - {"self"})]):
        if name in row:
            needed += [*home.suite.define_all(home.file, [row[name]]), assign(name, row[name])]
        elif name in parameters:
            needed += inline_fixture(home, name)
        else:
            needed += home.suite.define(origins.get(name, home.file), name)
    return list({ast.unparse(each): each for each in needed}.values())


def imports_first(script: Sequence[Step]) -> list[Step]:
    """With one import for each module."""
    by_module: dict[str | None, list[ast.alias]] = {}
    for _, statement in script:
        if isinstance(statement, ast.ImportFrom):
            by_module.setdefault(statement.module, []).extend(statement.names)
    return [
        *(step for step in script if isinstance(step.statement, ast.Import)),
        *(Step("run", ast.ImportFrom(module, names, 0)) for module, names in by_module.items()),
        *(step for step in script if not isinstance(step.statement, (ast.Import, ast.ImportFrom))),
    ]


def _is_unused(statements: Sequence[ast.stmt], place: int) -> bool:
    """Mostly the expected value, which nothing reads now that the check is gone."""
    statement = statements[place]
    if not isinstance(statement, ast.Assign) or not is_unread(statements, place):
        return False
    return _is_inert(statement.value) or "expect" in ast.unparse(statement.targets[0])


def _drop_unused_in_loops(steps: Sequence[Step]) -> None:
    for place, (_, loop) in enumerate(steps):
        if not isinstance(loop, ast.For):
            continue
        later = [step.statement for step in steps[place + 1 :]]
        for statement in loop.body[:-1]:
            # One block, since a later turn may read it too.
            rest = ast.If(loop.iter, [each for each in loop.body if each is not statement], loop.orelse)
            if _is_unused([statement, rest, *later], 0):
                loop.body.remove(statement)


def _is_inert(value: ast.expr) -> bool:
    """Text that is only put together has no effect that a later step could see."""
    return all(
        callee(node) in ("join", "format") for node in nodes_of(value) if isinstance(node, ast.Call)
    ) and (not isinstance(value, (ast.Attribute, ast.Subscript)))


class _HiddenMembers(ast.NodeTransformer):
    """Writes `Thing` for `helpers.Thing` where that is hidden, so that the script can define it."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self.origins: dict[str, str] = {}

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        origin = self._home.suite.hidden_member(self._home.file, node)
        if origin is None:
            return self.generic_visit(node)
        self.origins[node.attr] = origin
        return ast.Name(node.attr, node.ctx)


class _Substitute(ast.NodeTransformer):
    """Writes a case's constants and names where they are used."""

    def __init__(self, row: dict[str, ast.expr]) -> None:
        self._row = row

    def visit_Name(self, node: ast.Name) -> ast.expr:
        value = self._row.get(node.id)
        is_read = isinstance(getattr(node, "ctx", None), ast.Load)
        is_simple = isinstance(value, (ast.Constant, ast.Name, ast.Attribute)) and node.id not in names_in(
            value
        )
        return clone(value) if value and is_read and is_simple else node

    def visit_If(self, node: ast.If) -> ast.AST:
        # A branch on the case's own values reads as nonsense once they are written in.
        if names_in(node.test) & self._row.keys():
            raise Unusable
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        shadows = any(each.arg in self._row for each in node.args.args)
        return node if shadows else self.generic_visit(node)
