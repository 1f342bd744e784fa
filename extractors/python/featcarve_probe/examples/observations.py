"""Turns a test's checks into questions: `assert f(1) == 2` becomes `f(1)`."""

from __future__ import annotations

import ast
import re
from typing import NamedTuple

from ..study.checks import RAISES, subject_of
from ..study.phrases import callee, text_of

_OF_MOCK = re.compile(r"assert_(called|awaited|not_called|not_awaited|any_|has_)")
_BINDINGS = (ast.Assign, ast.Import, ast.ImportFrom, ast.ClassDef)
_COMPARISONS = {"assertEqual": ast.Eq, "assertNotEqual": ast.Eq, "assertIs": ast.Is, "assertIsNot": ast.Is}


class Step(NamedTuple):
    """`kind` is `run`, `show` for an expression whose value matters, or `raise` where an error does."""

    kind: str
    statement: ast.stmt

    def is_question(self) -> bool:
        if self.kind != "run":
            return True
        return not isinstance(self.statement, _BINDINGS) and "print(repr(" in ast.unparse(self.statement)


def to_steps(statement: ast.stmt) -> list[Step]:
    subject = _asked_by(statement)
    if subject:
        return [Step("show", ast.Expr(_whole(subject)))]
    if isinstance(statement, ast.With) and callee(statement.items[0].context_expr) in RAISES:
        *before, last = statement.body
        asked = subject_of(last)
        return [*(Step("run", each) for each in before), Step("raise", ast.Expr(asked) if asked else last)]
    if isinstance(statement, ast.Try) and _expects_error(statement):
        *before, last = [each for each in statement.body if not _is_failure(each)] or [statement]
        return [*(Step("run", each) for each in before), Step("raise", last)]
    call = statement.value if isinstance(statement, ast.Expr) else None
    if isinstance(call, ast.Call) and callee(call) in RAISES:
        function, *arguments = call.args[2 if callee(call).endswith("Regex") else 1 :] or [call]
        return [Step("raise", ast.Expr(ast.Call(function, arguments, call.keywords)))]
    if isinstance(statement, (ast.For, ast.If, ast.With, ast.AsyncFor, ast.AsyncWith)):
        _PrintChecks().generic_visit(statement)
    return [Step("run", statement)]


def _expects_error(attempt: ast.Try) -> bool:
    handling = (each for handler in attempt.handlers for each in handler.body if not _is_failure(each))
    return any(map(_is_failure, [*attempt.body, *attempt.orelse])) or any(map(subject_of, handling))


def _is_failure(statement: ast.stmt) -> bool:
    """What a test does where the error that it expects has not come."""
    if isinstance(statement, ast.Assert):
        return isinstance(statement.test, ast.Constant)
    is_call = isinstance(statement, ast.Expr) and callee(statement.value) == "fail"
    return is_call or (isinstance(statement, ast.Raise) and "AssertionError" in ast.unparse(statement))


def _asked_by(statement: ast.AST) -> ast.expr | None:
    """The expression that a check looks at. For a mock, that is the calls which it got."""
    call = statement.value if isinstance(statement, ast.Expr) else None
    if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute) and _OF_MOCK.match(callee(call)):
        return ast.Attribute(call.func.value, "mock_calls" if "has_" in callee(call) else "call_args_list")
    if isinstance(call, ast.Call) and callee(call) in _COMPARISONS and len(call.args) == 2:
        # Of two variables, neither need be the result.
        left, right = call.args
        if isinstance(left, ast.Name) and isinstance(right, ast.Name) and "expect" not in left.id + right.id:
            return ast.Compare(left, [_COMPARISONS[callee(call)]()], [right])
    return subject_of(statement)


def _whole(question: ast.expr) -> ast.expr:
    """`"a" in text` and `text.endswith("a")` become `text`, which says more and suits any input."""
    if isinstance(question, ast.Compare) and isinstance(question.ops[0], (ast.In, ast.NotIn)):
        is_part = text_of(question.left) or "expect" in ast.unparse(question.left).lower()
        return question.comparators[0] if is_part else question
    if isinstance(question, ast.Call) and callee(question) in ("startswith", "endswith"):
        return getattr(question.func, "value", question)
    return question


class _PrintChecks(ast.NodeTransformer):
    """Inside a block, a value is only seen if it is printed."""

    def visit(self, node: ast.AST) -> ast.AST:
        subject = _asked_by(node)
        if subject is None:
            return self.generic_visit(node)
        if isinstance(subject, ast.Compare) and re.search(" is (True|False)$", ast.unparse(subject)):
            subject = subject.left
        return as_statement(Step("show", ast.Expr(subject)))


def as_statement(step: Step) -> ast.stmt:
    """For use within a block."""
    if step.kind != "show" or not isinstance(step.statement, ast.Expr):
        return step.statement
    shown = ast.Call(ast.Name("repr", ast.Load()), [step.statement.value], [])
    return ast.Expr(ast.Call(ast.Name("print", ast.Load()), [shown], []))


def as_step(statement: ast.stmt) -> Step:
    """A check within a block was written as `print(repr(value))`."""
    call = statement.value if isinstance(statement, ast.Expr) else None
    inner = call.args[0] if isinstance(call, ast.Call) and callee(call) == "print" and call.args else None
    if isinstance(inner, ast.Call) and callee(inner) == "repr":
        return Step("show", ast.Expr(inner.args[0]))
    return Step("run", statement)
