"""What code does that its signature and documentation may not say: errors, edge cases, exact texts."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

from .literals import describe_literals
from .locals import spell_out_locals
from .phrases import callee, code, names_in, negated, number_of, text_of, texts_in

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_COMPLAINTS = frozenset({"warn", "fail", "error", "abort"})
_DISPLAYS = frozenset({"__repr__", "__str__"})
_MAX_PLAIN = 60


class Clue(TypedDict):
    line: int
    kind: str
    phrase: str
    conditions: list[str]
    attribute: str | None
    texts: list[str]
    numbers: list[str]


class _Place(NamedTuple):
    function: str = ""
    parameters: frozenset[str] = frozenset()
    variables: frozenset[str] = frozenset()
    conditions: tuple[str, ...] = ()
    # The conditions speak only of what a caller can see.
    is_plain: bool = True

    def under(self, test: ast.expr) -> _Place:
        return self._replace(
            conditions=(*self.conditions, code(test)), is_plain=self.is_plain and self.can_see(test)
        )

    def can_see(self, node: ast.AST) -> bool:
        return not names_in(node) & self.variables


def find_clues(module: ast.Module) -> list[Clue]:
    return list(_in_block(module.body, _Place()))


def _in_block(block: Sequence[ast.stmt], place: _Place) -> Iterator[Clue]:
    for index, statement in enumerate(block):
        if isinstance(statement, _FUNCTIONS):
            yield from _in_function(statement)
        elif isinstance(statement, ast.ClassDef):
            yield from _in_block(statement.body, _Place())
        elif isinstance(statement, ast.If):
            yield from _in_branches(statement, place, place)
        elif isinstance(statement, ast.Try):
            yield from _in_try(statement, place)
        elif isinstance(statement, (ast.For, ast.AsyncFor, ast.While, ast.With, ast.AsyncWith)):
            for part in ast.iter_child_nodes(statement):
                if not isinstance(part, ast.stmt):
                    yield from _literals(part, statement, place)
            yield from _in_block([*statement.body, *getattr(statement, "orelse", [])], place)
        elif _is_way_out(statement) and index > 0:
            # It ends a branch that has done something, so it is no early way out.
            continue
        elif not _is_message_for(statement, block[index + 1 : index + 2]):
            yield from _in_statement(_with_message(statement, block[:index][-1:]), place)


def _is_way_out(statement: ast.stmt) -> bool:
    is_bare_return = isinstance(statement, ast.Return) and statement.value is None
    return is_bare_return or isinstance(statement, (ast.Continue, ast.Break))


def _in_function(function: ast.FunctionDef | ast.AsyncFunctionDef) -> Iterator[Clue]:
    body = spell_out_locals(function)
    is_last_resort = isinstance(body[-1], ast.Raise) and any(
        isinstance(each, (ast.If, ast.For)) for each in body
    )
    for clue in _in_block(body, _inside(function)):
        if is_last_resort and clue["line"] == body[-1].lineno:
            clue["conditions"] = ["nothing else applies"]
        yield clue


def _inside(function: ast.FunctionDef | ast.AsyncFunctionDef) -> _Place:
    parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    stored = {n.id for n in ast.walk(function) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return _Place(function.name, frozenset(parameters), frozenset(stored - parameters))


def _in_branches(statement: ast.If, place: _Place, otherwise: _Place) -> Iterator[Clue]:
    """`otherwise` has the earlier branches' tests as false. Cases of one value exclude each other anyway."""
    yield from _literals(statement.test, statement, place)
    is_case = isinstance(statement.test, ast.Compare) and isinstance(statement.test.ops[0], ast.Eq)
    yield from _in_block(statement.body, (place if is_case else otherwise).under(statement.test))
    otherwise = otherwise.under(negated(statement.test))
    if len(statement.orelse) == 1 and isinstance(statement.orelse[0], ast.If):
        yield from _in_branches(statement.orelse[0], place, otherwise)
    else:
        yield from _in_block(statement.orelse, otherwise)


def _in_try(statement: ast.Try, place: _Place) -> Iterator[Clue]:
    yield from _in_block([*statement.body, *statement.orelse, *statement.finalbody], place)
    attempt = getattr(statement.body[0], "value", None) if len(statement.body) == 1 else None
    is_short = attempt is not None and len(ast.unparse(attempt)) <= _MAX_PLAIN
    for handler in statement.handlers:
        error = code(handler.type) if handler.type else "an error"
        condition = f"{code(attempt)} raises {error}" if attempt and is_short else f"it meets {error}"
        yield from _in_block(handler.body, place._replace(conditions=(*place.conditions, condition)))


def _in_statement(statement: ast.stmt, place: _Place) -> Iterator[Clue]:
    value: ast.expr | None = getattr(statement, "value", None)
    targets = statement.targets if isinstance(statement, ast.Assign) else [getattr(statement, "target", None)]
    target = None if isinstance(statement, ast.AugAssign) else targets[0]

    def clue(kind: str, phrase: str, at: _Place = place) -> Clue:
        return _clue(kind, phrase, statement, statement, at)

    if isinstance(statement, ast.Raise) and statement.exc:
        yield clue("error", f"raises {code(statement.exc)}")
    elif isinstance(statement, ast.Assert):
        message = f" with {code(statement.msg)}" if statement.msg else ""
        yield clue("assertion", f"raises `AssertionError`{message}", place.under(negated(statement.test)))
    elif isinstance(statement, ast.Return) and value is None and place.conditions:
        yield clue("edge" if place.is_plain else "decision", "does nothing more")
    elif isinstance(statement, (ast.Continue, ast.Break)) and place.conditions:
        yield clue("decision", "skips an item" if isinstance(statement, ast.Continue) else "goes no further")
    elif value is None or (isinstance(statement, ast.Expr) and text_of(value) is not None):
        return
    elif isinstance(statement, ast.Expr) and callee(value) in _COMPLAINTS:
        yield clue("error", f"calls {code(value)}")
    elif not place.function and target:
        yield _clue("constant", f"relies on the constant {code(value)}", value, statement, place)
    elif isinstance(statement, ast.Return) and place.function in _DISPLAYS:
        yield clue("display", f"returns {code(value)}")
    elif isinstance(statement, ast.Return) and _is_edge_case(value, place):
        yield clue("edge", f"returns {code(value)}")
    elif isinstance(target, ast.Name) and target.id in place.parameters and _is_edge_case(value, place):
        yield clue("edge", f"takes {code(target)} to be {code(value)}")
    elif isinstance(target, ast.Attribute) and ast.unparse(target.value) == "self":
        yield {**clue("attribute", f"sets {code(target)} to {code(value)}"), "attribute": target.attr}
    elif _is_decision(statement, target, place):
        yield clue(
            "decision", f"sets {code(target)} to {code(value)}" if target else f"returns {code(value)}"
        )
    else:
        yield from _literals(statement, statement, place)


def _is_decision(statement: ast.stmt, target: ast.expr | None, place: _Place) -> bool:
    """A short result under a condition, or a short change to some other object."""
    if len(ast.unparse(statement)) > _MAX_PLAIN + len("return "):
        return False
    is_choice = isinstance(statement, ast.Return) and bool(place.conditions)
    return is_choice or isinstance(target, (ast.Attribute, ast.Subscript))


def _is_edge_case(value: ast.expr, place: _Place) -> bool:
    is_plain = place.is_plain and place.can_see(value) and len(ast.unparse(value)) <= _MAX_PLAIN
    return is_plain and bool(place.conditions)


def _literals(root: ast.AST, statement: ast.stmt, place: _Place) -> Iterator[Clue]:
    for node, phrase in describe_literals(root):
        is_switch = not any(text_of(part) or number_of(part) for part in ast.walk(node))
        yield _clue("decision" if is_switch else "literal", phrase, node, statement, place)


def _clue(kind: str, phrase: str, quoted: ast.AST, statement: ast.stmt, place: _Place) -> Clue:
    return {
        "line": statement.lineno,
        "kind": kind,
        "phrase": phrase,
        "conditions": list(place.conditions),
        "attribute": None,
        "texts": list(texts_in(quoted)),
        "numbers": [number for number in map(number_of, ast.walk(quoted)) if number],
    }


def _is_message_for(statement: ast.stmt, following: Sequence[ast.stmt]) -> bool:
    """As in `message = "..."`, followed by `raise Error(message)`."""
    if not (isinstance(statement, ast.Assign) and following and isinstance(following[0], ast.Raise)):
        return False
    target = statement.targets[0]
    return isinstance(target, ast.Name) and target.id in names_in(following[0])


def _with_message(statement: ast.stmt, before: Sequence[ast.stmt]) -> ast.stmt:
    assignment = before[0] if before else None
    if not (isinstance(assignment, ast.Assign) and _is_message_for(assignment, [statement])):
        return statement
    name, message = ast.unparse(assignment.targets[0]), assignment.value

    class Inline(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return message if node.id == name else node

    inlined: ast.stmt = Inline().visit(copy.deepcopy(statement))
    return inlined
