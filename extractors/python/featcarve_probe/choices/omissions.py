"""What a solution could leave out, and an example could run without showing it to be needed."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence

from ..nodes import replace
from ..study.phrases import callee

# Each gives much what it is given, so most inputs do without it.
_METHODS = re.compile(r"[lr]?strip|lower|upper|title|capitalize|casefold|replace|copy|resolve|expanduser")
_FUNCTIONS = re.compile(r"bool|abs|round|list|dict|(deep)?copy|cleandoc|dedent|escape|(un)?quote|normpath")
_CHANGES = re.compile(r"update|setdefault|extend|remove|discard|clear|sort|reverse")
# Without one of these, a call could wait for ever, or act in another place.
_NEEDED = re.compile(
    r"\w*timeout|daemon|block\w*|wait|loop|cwd|\w*dir|\w*path|env|shell|std\w+|check|input|\w*url|transport"
)
_DESTROYS = re.compile(
    r"\b(rmtree|unlink|rmdir|os\.remove|kill\w*|subprocess|system|dry_run)\b|environ\[.*\] = "
)


def is_harmless(function: ast.AST) -> bool:
    """Elsewhere, what is left out may be a guard."""
    return _DESTROYS.search(ast.unparse(function)) is None


def can_be_omitted(path: Sequence[ast.AST]) -> bool:
    """A keyword argument, a later operand of `and` or `or`, a call that tidies a value, or a store."""
    *_, parent, node = path
    # The loop might never end.
    if any(isinstance(each, ast.While) for each in path):
        return False
    if isinstance(node, ast.stmt):
        return _only_stores(node)
    if isinstance(node, ast.keyword):
        is_plain = isinstance(node.value, ast.Constant) and not isinstance(node.value.value, bool)
        return not is_plain and not _NEEDED.fullmatch(node.arg or "")
    if isinstance(parent, ast.BoolOp):
        return node in parent.values[1:]
    return isinstance(node, ast.Call) and not isinstance(parent, ast.Expr) and _given_to(node) is not None


def omit(node: ast.AST, parent: ast.AST) -> None:
    if isinstance(node, ast.stmt):
        replace(parent, node, ast.Pass())
    elif isinstance(node, ast.keyword) and isinstance(parent, ast.Call):
        parent.keywords.remove(node)
    elif isinstance(parent, ast.BoolOp):
        replace(parent, node, ast.Constant(isinstance(parent.op, ast.And)))
    elif isinstance(node, ast.Call):
        replace(parent, node, _given_to(node) or node)


def _only_stores(statement: ast.stmt) -> bool:
    """A flag may be what another thread waits for."""
    if isinstance(statement, ast.Expr):
        return _CHANGES.fullmatch(callee(statement.value)) is not None
    if not isinstance(statement, ast.Assign) or isinstance(getattr(statement.value, "value", None), bool):
        return False
    return isinstance(statement.targets[0], (ast.Attribute, ast.Subscript))


def _given_to(call: ast.Call) -> ast.expr | None:
    if call.args and _FUNCTIONS.fullmatch(callee(call)) and not isinstance(call.args[0], ast.Starred):
        return call.args[0]
    return (
        call.func.value if isinstance(call.func, ast.Attribute) and _METHODS.fullmatch(callee(call)) else None
    )
