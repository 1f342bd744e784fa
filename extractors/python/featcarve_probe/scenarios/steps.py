"""Writes a test's body as a flat list of steps, to be run where its fixtures are."""

from __future__ import annotations

import ast
import contextlib
import re
import types
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pytest

from ..examples.arguments import Home, assign, without_docstring
from ..examples.observations import Step, to_steps
from ..examples.scope import Function
from ..examples.unfolding import unfolded
from ..nodes import clone, nodes_of
from ..observe.places import Places
from ..observe.values import Opaque, Speller
from ..study.checks import RAISES
from ..study.phrases import callee, names_in
from .statements import only_reads, search_in

# A step's own output shows what a test reads from these.
_CAPTURES = frozenset({"capsys", "capfd"})
_STAY_NESTED = frozenset({"warns", "deprecated_call", "assertWarns", "assertWarnsRegex", "open"})


def case_of(item: pytest.Item) -> dict[str, Any]:
    """The values that a case gives to the test and to its fixtures."""
    return dict(getattr(getattr(item, "callspec", None), "params", {}))


def parameters_of(item: pytest.Item) -> dict[str, Any]:
    """The values that a case gives to the test itself, as opposed to its fixtures."""
    values = case_of(item)
    marks = (mark for mark in item.iter_markers("parametrize") if not mark.kwargs.get("indirect"))
    headers = (mark.args[0] if mark.args else mark.kwargs["argnames"] for mark in marks)
    names = (
        name.strip() for each in headers for name in (each.split(",") if isinstance(each, str) else each)
    )
    return {name: values[name] for name in names if name in values}


def names_of_module(item: pytest.Item) -> dict[str, Any]:
    return vars(item.module) if isinstance(item, pytest.Function) else {}


def write_steps(home: Home, test: Function, item: pytest.Item, places: Places) -> list[Step]:
    """Besides a session's kinds, `enter` and `exit` stand for a `with`, and `has` looks within a text."""
    parameters = parameters_of(item)
    modules = {name: each for name, each in names_of_module(item).items() if type(each) is types.ModuleType}
    body = list(_flatten(home, clone(without_docstring(test)), {**modules, **parameters}))
    # Another test may call this one with other values.
    defaults = zip(reversed(test.args.args), reversed(test.args.defaults))
    assigned = (Step("run", assign(each.arg, clone(value))) for each, value in defaults)
    named = (Step(kind, _WithName().visit(statement)) for kind, statement in _without_captures(body))
    return [*_assignments(parameters, places), *assigned, *named]


class _WithName(ast.NodeTransformer):
    """A test takes its own id for a name that no other has."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        return ast.Constant("example") if ast.unparse(node) == "self.id()" else self.generic_visit(node)


def _assignments(parameters: Mapping[str, Any], places: Places) -> Iterator[Step]:
    """Written out, a case's values can be shown and changed."""
    for name, value in parameters.items():
        speller = Speller(places)
        with contextlib.suppress(Opaque):
            code = f"{name} = {speller.spell(value)}"
            yield from (Step("run", each) for each in ast.parse("\n".join([*speller.imports, code])).body)


def _flatten(home: Home, body: Sequence[ast.stmt], known: Mapping[str, Any]) -> Iterator[Step]:
    for statement in unfolded(home, body):
        if isinstance(statement, ast.If) and _reads_only(statement.test, known):
            is_taken = eval(ast.unparse(statement.test), dict(known))
            yield from _flatten(home, statement.body if is_taken else statement.orelse, known)
        elif isinstance(statement, (ast.With, ast.AsyncWith)) and not _stays_nested(statement):
            yield from _flatten_with(home, statement, known)
        elif (
            (search := search_in(statement))
            and only_reads(search.as_question())
            and not _is_choice(search.whole)
        ):
            # The check itself stands in for a text that is too long to show.
            yield from (_widened(Step("show", ast.Expr(clone(search.whole)))), Step("has", statement))
        else:
            yield from map(_widened, to_steps(statement))


def _reads_only(test: ast.expr, known: Mapping[str, Any]) -> bool:
    """Such as `expected is None` or `six.PY3`, which are settled before the test runs."""
    calls = {callee(node) for node in nodes_of(test) if isinstance(node, ast.Call)}
    return calls <= {"isinstance", "len"} and names_in(test) <= {*known, *calls, "str", "int"}


def _stays_nested(block: ast.With | ast.AsyncWith) -> bool:
    has_check = any(isinstance(node, ast.Assert) for node in nodes_of(block))
    return not has_check and all(callee(item.context_expr) in _STAY_NESTED for item in block.items)


def _flatten_with(home: Home, block: ast.With | ast.AsyncWith, known: Mapping[str, Any]) -> Iterator[Step]:
    expecting = [item for item in block.items if callee(item.context_expr) in RAISES]
    others = [item for item in block.items if item not in expecting]
    for item in others:
        yield Step("enter", type(block)([item], [ast.Expr(ast.Constant(...))], lineno=0))
    inner = list(_flatten(home, block.body, known))
    if expecting:
        last = max(place for place, step in enumerate(inner) if step.kind != "exit")
        inner[last] = Step("raise", inner[last].statement)
        # The error is shown whole, so nothing more is asked of it.
        names = [item.optional_vars for item in expecting if item.optional_vars]
        inner += [Step("forget", ast.Expr(name)) for name in names]
    yield from inner
    yield from (Step("exit", ast.Pass()) for _ in others)


def _without_captures(steps: Sequence[Step]) -> Iterator[Step]:
    captured = set(_CAPTURES)
    for step in steps:
        names = names_in(step.statement)
        if step.kind == "forget":
            captured |= names
        elif isinstance(step.statement, ast.Assign):
            targets = {name for target in step.statement.targets for name in names_in(target)}
            is_captured = bool(names_in(step.statement.value) & captured)
            captured = captured | targets if is_captured else captured - targets
            yield from () if is_captured else (step,)
        elif not names & captured:
            yield step


def _is_choice(whole: ast.expr) -> bool:
    """As in `status in (200, 201)`, where the part is what the code gave."""
    return isinstance(whole, (ast.Tuple, ast.List, ast.Set, ast.Constant))


def _widened(step: Step) -> Step:
    """One look at a mock's calls does for all. A log's whole text would have the reference's line numbers."""
    if step.kind != "show":
        return step
    code = re.sub(r"^([\w.]+)\.call_args\b.*", r"\1.call_args_list", ast.unparse(step.statement))
    return Step("show", ast.parse("caplog.messages" if code == "caplog.text" else code).body[0])
