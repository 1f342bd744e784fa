"""Writes `dedent("    text")` as `"text"`. Out of its file, the indent lines up with nothing."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Sequence


def without_indents(statements: Sequence[ast.stmt]) -> list[ast.stmt]:
    """Changes the statements that it is given. Only their own imports show a `dedent` to be the usual one."""
    imports = (each for each in statements if isinstance(each, ast.ImportFrom) and each.module == "textwrap")
    own = {alias.asname or alias.name for each in imports for alias in each.names if alias.name == "dedent"}

    class Dedent(ast.NodeTransformer):
        def visit_Call(self, node: ast.Call) -> ast.AST:
            text = getattr(node.args[0], "value", None) if len(node.args) == 1 else None
            if not isinstance(text, str) or ast.unparse(node.func) not in {"textwrap.dedent", *own}:
                return self.generic_visit(node)
            return ast.copy_location(ast.Constant(textwrap.dedent(text)), node)

    is_imported = own or any(
        isinstance(each, ast.Import) and "textwrap" in ast.unparse(each) for each in statements
    )
    return [Dedent().visit(each) if is_imported else each for each in statements]
