"""Empties the functions that a reference adds. It reads {path: [before, solved]}, and prints {path: text}."""

from __future__ import annotations

import ast
import json
import sys
from collections.abc import Iterator

Function = (ast.FunctionDef, ast.AsyncFunctionDef)
# Python refuses any other kind of result from these.
_STRICT = {
    **dict.fromkeys(["__init__", "__init_subclass__", "__post_init__"], "None"),
    **dict.fromkeys(["__str__", "__repr__"], "''"),
    **dict.fromkeys(["__len__", "__hash__"], "0"),
    "__iter__": "iter(())",
    "__bool__": "True",
}


def functions(
    node: ast.AST, prefix: str = ""
) -> Iterator[tuple[str, ast.FunctionDef | ast.AsyncFunctionDef]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Function):
            yield prefix + child.name, child
        else:
            yield from functions(
                child, f"{prefix}{child.name}." if isinstance(child, ast.ClassDef) else prefix
            )


def hollow(before: str, solved: str) -> str:
    """Each new function then returns `forged()`, from the module `forgery`."""
    kept = {(name, ast.dump(function)) for name, function in functions(ast.parse(before))}
    tree = ast.parse(solved)
    for name, function in functions(tree):
        if (name, ast.dump(function)) not in kept:
            result = _STRICT.get(function.name, "__import__('forgery').forged()")
            function.body = ast.parse(f"return {result}").body
    return f"{ast.unparse(tree)}\n__import__('forgery')\n"


if __name__ == "__main__":
    json.dump({path: hollow(*texts) for path, texts in json.load(sys.stdin).items()}, sys.stdout)
