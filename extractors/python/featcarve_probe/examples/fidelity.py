"""Runs a test's own checks in a session, to see whether the session has all that the test has."""

from __future__ import annotations

import ast
import re
from typing import cast

from ..nodes import clone
from .arguments import parameter_rows, without_docstring
from .branches import Outputs
from .members import without_self
from .observations import Step
from .scope import Suite, Unusable
from .script import Opening, find_test, prelude_of
from .unfolding import has_check, unfolded

_FAILED = "featcarve: failed at"


def find_failing_check(suite: Suite, opening: Opening, length: int, outputs_of: Outputs) -> int | None:
    """The first among so many statements. From there on, a session would show another case than its test."""
    home, test = find_test(suite, opening)
    statements = unfolded(home, without_docstring(test))[:length]
    if not any(map(has_check, statements)):
        return None
    body = without_self(home, clone(statements))
    body[-length:] = (_reporting_failure(each, place) for place, each in enumerate(body[-length:]))
    body[:0] = ast.parse("self = __import__('unittest').TestCase()").body
    try:
        script = [*prelude_of(home, test, parameter_rows(home, test)[0], body, {}), *body]
    except Unusable:
        return None
    found = re.search(rf"{_FAILED} (\d+)", "".join(outputs_of([Step("run", each) for each in script])))
    return int(found[1]) if found else None


def _reporting_failure(statement: ast.stmt, place: int) -> ast.stmt:
    errors = "(AssertionError, __import__('pytest').fail.Exception)"
    attempt = ast.parse(f"try: ...\nexcept {errors}: print({_FAILED!r}, {place})").body[0]
    cast(ast.Try, attempt).body = [statement]
    return attempt
