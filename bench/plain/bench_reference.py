"""What is inside a task's reference, and what a caller can see of it."""

from __future__ import annotations

import ast
import builtins
import contextlib
import io
import re
import sys
import tokenize
import warnings
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from bench_task import Task, Unreadable

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
RUN = 7
"""A condition with this many tokens is logic, whatever it speaks of."""
_LAYOUT = (tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT)


def parse(code: str) -> ast.Module | None:
    with warnings.catch_warnings(), contextlib.suppress(SyntaxError, ValueError):
        warnings.simplefilter("ignore")
        return ast.parse(code)
    return None


def _scan(code: str) -> Iterator[tokenize.TokenInfo]:
    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        yield from tokenize.generate_tokens(io.StringIO(code).readline)


def tokens(code: str) -> list[str]:
    return [token.string for token in _scan(code) if token.type not in _LAYOUT and token.string.strip()]


def runs(items: list[str], length: int) -> Iterator[tuple[str, ...]]:
    return (tuple(items[start : start + length]) for start in range(len(items) - length + 1))


def words(text: str) -> list[str]:
    """Without markup, which differs between a docstring and a statement."""
    return re.findall(r"[^\W_]+", re.sub(r":[\w:]+:(?=`)", "", text).lower())


def is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__") and bool(name.strip("_"))


def bound_names(tree: ast.AST) -> set[str]:
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, (*DEFINITIONS, ast.ExceptHandler)) and node.name:
            names.add(node.name)
    return names


def _identifiers(texts: Iterable[str]) -> set[str]:
    return {name for text in texts for name in re.findall(r"\w+", text)}


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)


class Reference:
    def __init__(self, task: Task) -> None:
        self.variables = {"self", "cls"}
        """The locals and parameters of all its functions."""
        self.interface = {"self", "cls"}
        """Its public names, their parameters, and the attributes that it sets."""
        self.expressions: set[str] = set()
        self.token_runs: set[tuple[str, ...]] = set()
        self.comments: list[list[str]] = []
        self.strings: set[str] = set()
        self.terms: set[str] = set()
        """What the interface's docstrings set as code."""
        self.helper_docstrings: list[list[str]] = []
        self.modules = {PurePosixPath(entry["file"]).stem for entry in task.record["removed"]}
        self._helpers: set[str] = set()
        self._docstrings: list[str] = []

        code = [text for path, text in task.workspace.items() if path.endswith(".py")]
        tests = [task.solved.get(path, "") for path in task.hidden]
        for path in dict.fromkeys(entry["file"] for entry in task.record["removed"]):
            self._read(task, path)

        # The task's word that a private name is needed is not taken: a test or other code must have it.
        used = _identifiers((*code, *tests))
        defined = re.findall(r"^\s*(?:async def|def|class) (\w+)|^(\w+) *[:=]", "\n".join(code), re.MULTILINE)
        self.stays = {name for pair in defined for name in pair} | _identifiers(task.workspace)
        private = {name for name in self._helpers | self.interface if is_private(name)}
        self.helpers = (self._helpers - private - self.interface - self.stays) | (private - used)
        self.helpers -= {"", *dir(builtins)}
        # A solution must take a keyword that a test passes, and must be in the module that a test imports.
        trees = filter(None, map(parse, tests))
        passed = {node.arg for tree in trees for node in ast.walk(tree) if isinstance(node, ast.keyword)}
        self.locals = self.variables - self.interface - passed - self.modules - {"_"}

        pages = [text for path, text in task.solved.items() if path.endswith((".md", ".rst", ".txt"))]
        self._documented = f" {' '.join(words(' '.join(self._docstrings + pages)))} "
        self._tested = f" {' '.join(words(' '.join(tests)))} "
        self.project = "\n".join(task.solved.values())

    def is_documented(self, phrase: list[str]) -> bool:
        return f" {' '.join(phrase)} " in self._documented

    def is_in_tests(self, phrase: list[str]) -> bool:
        return f" {' '.join(phrase)} " in self._tested

    def _read(self, task: Task, path: str) -> None:
        text = task.solved.get(path)
        tree = None if text is None else parse(text)
        if text is None or tree is None:
            version = ".".join(map(str, sys.version_info[:2]))
            raise Unreadable(f"Python {version} cannot read {path} of {task.folder.name}. Try a newer one.")
        self._docstrings += [node.value.value for node in ast.walk(tree) if _is_text(node)]  # type: ignore[attr-defined]
        comments = {token.start[0]: token.string for token in _scan(text) if token.type == tokenize.COMMENT}
        for entry in task.record["removed"]:
            if entry["file"] != path:
                continue
            name = entry["name"].rpartition(".")[2]
            if entry["kind"] not in ("script", "statement"):
                (self.interface if entry["interface"] else self._helpers).add(name)
            for node in _statements_at(tree, entry["lines"]):
                self._read_definition(node, entry["interface"], comments)

    def _read_definition(self, node: ast.stmt, is_interface: bool, comments: dict[int, str]) -> None:
        for inner in ast.walk(node):
            if isinstance(inner, ast.Constant) and isinstance(inner.value, str):
                self.strings.add(inner.value)
            elif isinstance(inner, ast.Attribute) and isinstance(inner.ctx, ast.Store):
                self.interface.add(inner.attr)
        if is_interface and isinstance(node, DEFINITIONS):
            self.terms.update(re.findall(r"`([\w.]+)`", ast.get_docstring(node) or ""))
        if isinstance(node, FUNCTIONS):
            self.variables |= bound_names(node.args).union(*map(bound_names, node.body))
            if is_interface:
                self.interface |= bound_names(node.args)
            else:
                self.helper_docstrings.append(words(ast.get_docstring(node) or ""))
            self._read_body([inner for inner in node.body if not _is_text(inner)])
            lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            blocks = "".join(comments.get(line, "\n") for line in lines).split("\n")
            self.comments += [words(block) for block in blocks if block]
        elif not is_interface and not isinstance(node, ast.ClassDef):
            self._read_body([node])

    def _read_body(self, body: list[ast.stmt]) -> None:
        for statement in body:
            self.token_runs.update(runs(tokens(ast.unparse(statement)), RUN))
            # A type is no logic, and a signature may well have the same.
            annotations = (getattr(node, "annotation", None) for node in ast.walk(statement))
            types = {part for each in annotations if each for part in ast.walk(each)}
            self.expressions.update(
                ast.unparse(node)
                for node in ast.walk(statement)
                if isinstance(node, (ast.expr, ast.stmt)) and node not in types
            )


def _statements_at(node: ast.AST, ranges: list[list[int]]) -> Iterator[ast.stmt]:
    """The outermost statements that lie within the ranges."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt) and any(
            first <= child.lineno and (child.end_lineno or 0) <= last for first, last in ranges
        ):
            yield child
        elif not isinstance(child, ast.expr):
            yield from _statements_at(child, ranges)
