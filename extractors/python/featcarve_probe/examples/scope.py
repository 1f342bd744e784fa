"""Finds the statements that give a test's free names their meaning."""

from __future__ import annotations

import ast
import builtins
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from typing import Union

from ..nodes import clone, names_bound_by, nodes_of
from .indents import without_indents

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_MAX_INLINED_LINES = 3


class Unusable(Exception):
    """The test cannot be shown without things that its reader does not have."""


def free_names(statements: Iterable[ast.AST]) -> list[str]:
    """Names that are read and never bound, in order. Scopes are not told apart; a run finds the rest."""
    nodes = [node for statement in statements for node in nodes_of(statement)]
    bound = {name for node in nodes for name in names_bound_by(node)}
    read = (node.id for node in nodes if isinstance(node, ast.Name))
    return [name for name in dict.fromkeys(read) if name not in bound]


def find_definition(block: Sequence[ast.stmt], name: str) -> ast.stmt | None:
    for statement in reversed(block):
        if isinstance(statement, (ast.If, ast.Try)):
            # As for an optional package. A test that ran without it does not read the name.
            found = find_definition(statement.body, name)
            others = [
                *statement.orelse,
                *(each for one in getattr(statement, "handlers", ()) for each in one.body),
            ]
            if isinstance(found, _IMPORTS) and not isinstance(find_definition(others, name), _IMPORTS):
                return found
        if isinstance(statement, _IMPORTS):
            parts: Sequence[ast.AST] = statement.names
        elif isinstance(statement, ast.AnnAssign):
            parts = [statement.target] if statement.value else []
        else:
            parts = statement.targets if isinstance(statement, ast.Assign) else [statement]
        if any(name in names_bound_by(part) for part in parts):
            return statement
    return None


def import_of(file: str, name: str) -> ast.stmt:
    return ast.ImportFrom(
        file.removesuffix(".py").removesuffix("/__init__").replace("/", "."), [ast.alias(name)], 0
    )


def _places(file: str, module: str, level: int) -> tuple[str, str]:
    """Where an imported module may lie: beside the file, or at the root."""
    path = module.replace(".", "/")
    return posixpath.normpath(posixpath.join(file, *[".."] * max(level, 1), path)), path


class Suite:
    """The test files. What is `hidden` in them is not in the workspace, so it cannot be imported."""

    def __init__(
        self,
        files: Iterable[str],
        hidden: Iterable[str],
        *,
        root: str = ".",
        is_unshown: bool = False,
        is_loaded: bool = False,
    ) -> None:
        self.root = root
        # Nobody will read its scripts, so they may be long and plain.
        self.is_unshown = is_unshown
        # Its scripts run with the suite's own functions and classes, so a copy would not be the same one.
        self._is_loaded = is_loaded
        self._files = frozenset(files)
        self._hidden = frozenset(hidden)
        self._bodies: dict[str, list[ast.stmt]] = {}
        self._definitions: dict[tuple[str, str], ast.stmt | None] = {}

    def body(self, file: str) -> list[ast.stmt]:
        if file not in self._bodies:
            with open(posixpath.join(self.root, file), "rb") as source:
                self._bodies[file] = without_indents(ast.parse(source.read()).body)
        return self._bodies[file]

    def definition(self, file: str, name: str) -> ast.stmt | None:
        """The statement at the top of a file that binds a name."""
        if (file, name) not in self._definitions:
            self._definitions[file, name] = find_definition(self.body(file), name)
        return self._definitions[file, name]

    def conftests(self, file: str) -> Iterator[str]:
        while file:
            file = posixpath.dirname(file)
            if posixpath.join(file, "conftest.py") in self._files:
                yield posixpath.join(file, "conftest.py")

    def define(self, file: str, name: str) -> list[ast.stmt]:
        """What must run before a top-level name of a test file can be used."""
        statement = self.definition(file, name)
        if statement is None:
            return [] if hasattr(builtins, name) else self._star_imports(file)
        if isinstance(statement, _IMPORTS):
            return self._import(file, statement, name)
        is_long = ast.unparse(statement).count("\n") >= _MAX_INLINED_LINES
        is_own = self._is_loaded and isinstance(statement, (*FUNCTIONS, ast.ClassDef))
        if (is_long or is_own) and not self.hides(file, name):
            return [import_of(file, name)]
        later = self.body(file)[self.body(file).index(statement) + 1 :]
        filling = (each for each in later if isinstance(each, ast.Assign) and _sets_item(each, name))
        copies = [_OwnPath(file).visit(clone(each)) for each in (statement, *filling)]
        return [*self.define_all(file, copies), *copies]

    def is_hidden(self, file: str, definition: ast.stmt) -> bool:
        """For one at the top of a file, or in a class there."""
        holders = [each for each in self.body(file) if definition in getattr(each, "body", ())]
        names = [getattr(each, "name", "") for each in (*holders, definition)]
        return any(self.hides(file, ".".join(names[:length])) for length in (1, 2))

    def hides(self, file: str, name: str) -> bool:
        return f"{file}::{name}" in self._hidden

    def keeps(self, file: str, name: str) -> bool:
        return file in self._files and not self.hides(file, name)

    def define_all(self, file: str, statements: Iterable[ast.AST]) -> list[ast.stmt]:
        return [needed for name in free_names(statements) for needed in self.define(file, name)]

    def hidden_member(self, file: str, node: ast.Attribute) -> str | None:
        """The test module that `helpers.Thing` reads from, if it will not have `Thing` in the workspace."""
        origin = self._module(file, node.value)
        return origin if f"{origin}::{node.attr}" in self._hidden else None

    def _module(self, file: str | None, node: ast.expr) -> str | None:
        """The test module that a name or a dotted path stands for."""
        if isinstance(node, ast.Attribute):
            file, name = self._module(file, node.value), node.attr
        else:
            name = getattr(node, "id", "")
        statement = self.definition(file, name) if file else None
        if not file or not isinstance(statement, _IMPORTS):
            return None
        alias = next(each for each in statement.names if name in names_bound_by(each))
        dotted = ".".join(filter(None, [getattr(statement, "module", None), alias.name]))
        return self._find(file, dotted, getattr(statement, "level", 0))

    def _find(self, file: str, module: str, level: int) -> str | None:
        paths = (path + end for path in _places(file, module, level) for end in (".py", "/__init__.py"))
        return next((path for path in paths if path in self._files), None)

    def _import(self, file: str, statement: ast.Import | ast.ImportFrom, name: str) -> list[ast.stmt]:
        aliases = [alias for alias in statement.names if name in names_bound_by(alias)]
        if isinstance(statement, ast.Import):
            return [ast.Import(aliases)]
        origin = self._find(file, statement.module or "", statement.level)
        # A package may give a module, or only be called like the one that is meant.
        if origin and origin.endswith("__init__.py") and not self.definition(origin, name):
            origin = None
        if origin and origin != file and aliases[0].name == name:
            return self.define(origin, name)
        beside, _ = _places(file, statement.module or "", statement.level)
        module = beside.removeprefix("src/").replace("/", ".") if statement.level else statement.module
        return [ast.ImportFrom(module, aliases, 0)]

    def _star_imports(self, file: str) -> list[ast.stmt]:
        imports = [each for each in self.body(file) if isinstance(each, ast.ImportFrom)]
        stars: list[ast.stmt] = [each for each in imports if each.names[0].name == "*"]
        if not stars:
            raise Unusable
        return stars


def _sets_item(assignment: ast.Assign, name: str) -> bool:
    return any(
        isinstance(each, ast.Subscript) and ast.unparse(each.value) == name for each in assignment.targets
    )


class _OwnPath(ast.NodeTransformer):
    """Writes out `__file__`, which a session does not have."""

    def __init__(self, file: str) -> None:
        self._file = file

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(self._file) if node.id == "__file__" else node
