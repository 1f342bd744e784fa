"""Writes out a test's loops over tables, and its calls of helpers that check, so that each case is a step."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ..nodes import clone, names_bound_by, nodes_of
from ..study.checks import RAISES, subject_of
from ..study.phrases import callee
from .arguments import Home, assign, without_docstring
from .scope import find_definition

_MAX_ROWS = 5
_MAX_DEPTH = 3
_SKIPS = ("skip", "skipTest", "xfail")
_TYPE = re.compile(r"'?([A-Z]\w*|dict|list|str|int)\b(?!\.)")
_TEMPORARY = re.compile(r"with (?:tempfile\.)?TemporaryDirectory\(\) as (\w+):")


def unfolded(home: Home, body: Sequence[ast.stmt]) -> list[ast.stmt]:
    """It need not mean just what the test means: an example shows what the steps gave when they ran."""
    flat = _flat(home, body, _MAX_DEPTH)
    is_heard = any(callee(node) == "readouterr" for statement in flat for node in nodes_of(statement))
    return list(_with_expected_values([each for each in flat if is_heard or not _only_prints(each)]))


def _flat(home: Home, body: Sequence[ast.stmt], depth: int) -> list[ast.stmt]:
    done: list[ast.stmt] = []
    for statement in body:
        parts = _parts_of(home, statement, done) if depth else None
        done += [statement] if parts is None else _flat(home, parts, depth - 1)
    return done


def _only_prints(statement: ast.stmt) -> bool:
    """A test prints for whoever has to debug it."""
    calls = [node for node in nodes_of(statement) if isinstance(node, ast.Call)]
    is_print = isinstance(statement, ast.Expr) and ast.unparse(statement).startswith("print(")
    return is_print and not calls[0].keywords and all(callee(each) in ("len", "str") for each in calls[1:])


def _with_expected_values(body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """After `port = 80`, `assert port == parse(uri).port` gets the 80, so that its result is plain."""
    nodes = (node for statement in body for node in nodes_of(statement))
    # A function that the test defines may set these.
    shared = {name for node in nodes if isinstance(node, (ast.Nonlocal, ast.Global)) for name in node.names}
    constants: dict[str, ast.expr] = {}

    def written(side: ast.expr) -> ast.expr:
        return clone(constants.get(ast.unparse(side), side))

    for statement in map(_WithoutCasts().visit, clone(list(body))):
        call = statement.value if isinstance(statement, ast.Expr) else None
        if isinstance(statement, ast.Assert) and isinstance(statement.test, ast.Compare):
            statement.test.left = written(statement.test.left)
        elif isinstance(call, ast.Call) and callee(call) == "assertEqual":
            call.args[:1] = map(written, call.args[:1])
        bound = {name for node in nodes_of(statement) for name in names_bound_by(node)}
        constants = {name: value for name, value in constants.items() if name not in bound}
        if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant):
            constants.update(dict.fromkeys(bound - shared, statement.value))
        yield statement


class _WithoutCasts(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        is_cast = ast.unparse(node.func) in ("cast", "typing.cast") and len(node.args) == 2
        return node.args[1] if is_cast and _TYPE.match(ast.unparse(node.args[0])) else node


def _parts_of(home: Home, statement: ast.stmt, before: Sequence[ast.stmt]) -> list[ast.stmt] | None:
    if isinstance(statement, ast.With) and callee(statement.items[0].context_expr) == "subTest":
        return statement.body
    if isinstance(statement, ast.With) and (folder := _TEMPORARY.match(ast.unparse(statement))):
        return [*ast.parse(f"from tempfile import mkdtemp; {folder[1]} = mkdtemp()").body, *statement.body]
    if isinstance(statement, ast.If) and callee(getattr(statement.body[0], "value", statement)) in _SKIPS:
        return statement.orelse
    if isinstance(statement, ast.Try) and not statement.handlers:
        return [*statement.body, *statement.finalbody]
    if isinstance(statement, ast.For) and has_check(statement) and not _jumps(statement):
        rows = _rows_of(statement.iter, [*home.suite.body(home.file), *before])
        cases = [[*_bind(statement.target, row), *clone(statement.body)] for row in rows]
        return [part for case in cases for part in case] or None
    call = statement.value if isinstance(statement, ast.Expr) else None
    helper = _helper_of(home, call) if isinstance(call, ast.Call) else None
    if isinstance(call, ast.Call) and helper and has_check(helper) and not _jumps(helper):
        arguments = _arguments(helper, call)
        return (
            None if arguments is None else _with_defaults_filled(arguments, clone(without_docstring(helper)))
        )
    return None


def _with_defaults_filled(arguments: list[ast.stmt], body: list[ast.stmt]) -> list[ast.stmt]:
    """After `size = None`, a helper's opening `if size is None` is settled."""
    first, *rest = body
    unset = (
        each.targets[0]
        for each in arguments
        if isinstance(each, ast.Assign) and ast.unparse(each.value) == "None"
    )
    settled = {f"{ast.unparse(name)} is None" for name in unset}
    if isinstance(first, ast.If) and ast.unparse(first.test) in settled:
        return [*arguments, *first.body, *rest]
    return [*arguments, *body]


def has_check(block: ast.stmt) -> bool:
    return any(subject_of(node) or callee(node) in (*RAISES, "fail") for node in nodes_of(block))


def _jumps(block: ast.stmt) -> bool:
    return any(isinstance(node, (ast.Return, ast.Yield, ast.Break, ast.Continue)) for node in nodes_of(block))


def _rows_of(table: ast.expr, scope: Sequence[ast.stmt]) -> list[ast.expr]:
    """A few, spread over the table. None unless it is written out."""
    named = table.func.value if callee(table) == "items" and hasattr(table, "func") else table
    if isinstance(named, ast.Name):
        named = getattr(find_definition(scope, named.id), "value", named)
    rows: list[ast.expr] = getattr(named, "elts", [])
    limits: list[Any] = [getattr(each, "value", None) for each in getattr(named, "args", ())]
    # A longer loop that only counts is there to build something up.
    is_spelt = all(type(each) is int for each in limits) and (len(limits) == 2 or limits in ([1], [2]))
    if callee(named) == "range" and is_spelt:
        # Its ends are where a mistake would be.
        ends = range(*limits)
        rows = [ast.Constant(each) for each in dict.fromkeys([*ends[:1], *ends[-1:]])]
    if isinstance(named, ast.Dict) and callee(table) == "items":
        rows = [ast.Tuple([key, value], ast.Load()) for key, value in zip(named.keys, named.values) if key]
    count = min(_MAX_ROWS, len(rows))
    return [rows[index * len(rows) // count] for index in range(count)]


def _bind(target: ast.expr, value: ast.expr) -> Iterator[ast.stmt]:
    names, values = getattr(target, "elts", []), getattr(value, "elts", [])
    if names and len(names) == len(values) and all(isinstance(name, ast.Name) for name in names):
        for name, each in zip(names, values):
            yield from _bind(name, each)
    else:
        yield ast.Assign([clone(target)], clone(value), lineno=0)


def _helper_of(home: Home, call: ast.Call) -> ast.FunctionDef | None:
    is_method = ast.unparse(call.func) == f"self.{callee(call)}"
    if not is_method and not isinstance(call.func, ast.Name):
        return None
    found = find_definition(home.members if is_method else home.suite.body(home.file), callee(call))
    return found if isinstance(found, ast.FunctionDef) else None


def _arguments(helper: ast.FunctionDef, call: ast.Call) -> list[ast.stmt] | None:
    """Assignments to the helper's parameters. None where the call spreads its arguments."""
    wanted = helper.args
    names = [each.arg for each in (*wanted.posonlyargs, *wanted.args) if each.arg != "self"]
    if any(isinstance(each, ast.Starred) for each in call.args) or not all(k.arg for k in call.keywords):
        return None
    values = dict(zip(reversed(names), reversed(wanted.defaults)))
    values |= {each.arg: value for each, value in zip(wanted.kwonlyargs, wanted.kw_defaults) if value}
    values |= dict(zip(names, call.args))
    known = {*names, *(each.arg for each in wanted.kwonlyargs)}
    values |= {each.arg: each.value for each in call.keywords if each.arg and each.arg in known}
    if wanted.vararg:
        values[wanted.vararg.arg] = ast.Tuple(call.args[len(names) :], ast.Load())
    if wanted.kwarg:
        others = [each for each in call.keywords if each.arg not in known]
        values[wanted.kwarg.arg] = ast.Dict([ast.Constant(k.arg) for k in others], [k.value for k in others])
    return [assign(name, clone(value)) for name, value in values.items() if ast.unparse(value) != name]
