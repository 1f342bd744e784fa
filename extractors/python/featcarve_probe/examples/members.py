"""Makes the members of a test's `self` plain names, since an example has no such object."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from ..nodes import clone, unannotated
from .arguments import SET_UP, Home, without_docstring
from .scope import FUNCTIONS, Unusable, find_definition


class Unbind(ast.NodeTransformer):
    """Writes `client` for `self.client`, unless the member's name starts with one of `kept`."""

    def __init__(self, kept: tuple[str, ...] = ()) -> None:
        self._kept = kept
        self.members: list[str] = []

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if ast.unparse(node.value) != "self" or node.attr.startswith(self._kept):
            return self.generic_visit(node)
        self.members.append(node.attr)
        return ast.Name(node.attr, node.ctx)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node if any(each.arg == "self" for each in node.args.args) else self.generic_visit(node)


def without_self(home: Home, body: Sequence[ast.stmt]) -> list[ast.stmt]:
    """The members come first, set as the class and its set-up method set them. Checks keep their `self`."""
    unbind = Unbind(kept=("assert", "fail"))
    set_ups = [each for each in home.members if isinstance(each, ast.FunctionDef) and each.name in SET_UP]
    unbound = [unbind.visit(statement) for statement in body]
    if unbind.members and set_ups:
        unbound[:0] = [unbind.visit(statement) for statement in clone(without_docstring(set_ups[-1]))]
    members: dict[str, list[ast.stmt]] = {}
    # A method adds the members that it uses.
    for name in unbind.members:
        member = find_definition(home.members, name)
        if member and name not in members:
            plain = unbind.visit(as_function(clone(member)))
            is_foreign = home.holder_file != home.file and not _is_in(home.suite.body(home.file), member)
            members[name] = [*(home.suite.define_all(home.holder_file, [plain]) if is_foreign else ()), plain]
    return [*(statement for group in members.values() for statement in group), *unbound]


def as_function(member: ast.stmt) -> ast.stmt:
    if isinstance(member, FUNCTIONS):
        if any(ast.unparse(each) != "staticmethod" for each in member.decorator_list):
            raise Unusable
        member.args.args = [each for each in member.args.args if each.arg != "self"]
        member.decorator_list, member.body = [], without_docstring(member) or member.body
    return unannotated(member)


def _is_in(block: Sequence[ast.stmt], member: ast.stmt) -> bool:
    return any(member in each.body for each in block if isinstance(each, ast.ClassDef))
