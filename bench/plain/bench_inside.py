"""Finds where a statement names or quotes the inside of its reference."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator
from typing import NamedTuple

from bench_markdown import SPAN, Part, examples_in
from bench_reference import (
    DEFINITIONS,
    FUNCTIONS,
    RUN,
    Reference,
    bound_names,
    is_private,
    parse,
    runs,
    tokens,
    words,
)

_SHORTEST_COMMENT = 4
_COMMENT_RUN = 7
# An example calls the interface much as the reference does, so a short match there is chance.
_EXAMPLE_RUN = 12
# Python would read a file or a route as a division, or as an attribute.
_PATH = re.compile(r"(?:[A-Z]+ )?/\S*|[\w./-]+\.(?:py|md|rst|txt|toml|html)|[\w.-]+/[\w./-]*/[\w.-]*")


class Finding(NamedTuple):
    line: int
    kind: str
    """`name`, `logic` or `debris`."""
    what: str


def _root(node: ast.AST) -> str | None:
    """`a` of `a.b.c`."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _is_data(node: ast.AST, reference: Reference) -> bool:
    """A literal, a named constant, or a table or an object made of those."""
    if (root := _root(node)) is not None:
        return root not in reference.variables
    if isinstance(node, ast.Call):
        return all(_is_data(part, reference) for part in (node.func, *node.args, *node.keywords))
    tables = (ast.Constant, ast.Tuple, ast.List, ast.Set, ast.Dict, ast.keyword, ast.UnaryOp, ast.Expr)
    parts = (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
    return isinstance(node, tables) and all(_is_data(part, reference) for part in parts)


def _may_be_quoted(node: ast.AST, reference: Reference) -> bool:
    if _root(node) is not None or _is_data(node, reference):
        return True
    names = {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
    if names & (reference.locals | reference.helpers):
        return False
    if isinstance(node, ast.Call) and _root(node.func) in reference.interface - reference.variables:
        # `settle(ledger)` says how the interface is called.
        arguments = (*node.args, *(named.value for named in node.keywords))
        return all(isinstance(one, ast.Name) or _is_data(one, reference) for one in arguments)
    is_test = isinstance(node, ast.Call) and re.match(
        r"is|has|callable|startswith|endswith|any|all", ast.unparse(node.func).rpartition(".")[2]
    )
    is_condition = is_test or isinstance(node, (ast.Compare, ast.BoolOp, ast.UnaryOp))
    return bool(is_condition) and len(tokens(ast.unparse(node))) < RUN


def _quotations(node: ast.AST, reference: Reference) -> Iterator[str]:
    """The largest pieces of the code that a body has too."""
    if isinstance(node, (ast.expr, ast.stmt)) and not isinstance(node, (ast.Expr, ast.Pass)):
        if _may_be_quoted(node, reference):
            return
        if (text := ast.unparse(node)) in reference.expressions:
            yield text
            return
    for child in ast.iter_child_nodes(node):
        yield from _quotations(child, reference)


def _shares_a_run(code: str, reference: Reference) -> bool:
    """Catches an expression that was negated, cut short or partly replaced."""
    return any(
        run in reference.token_runs
        and any(name in reference.variables and after != "=" for name, after in zip(run, run[1:]))
        for run in runs(tokens(code), RUN)
    )


def _helpers_in(tree: ast.AST, reference: Reference) -> set[str]:
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    for node in ast.walk(tree):
        if isinstance(node, ast.alias):
            names.add(node.name)
        elif isinstance(node, ast.Attribute):
            # Any object may have a public attribute that is called like a helper.
            owner = ast.unparse(node.value).rpartition(".")[2]
            owners = (reference.interface - reference.variables) | reference.modules | {"self", "cls"}
            if is_private(node.attr) or owner in owners:
                names.add(node.attr)
    return names & reference.helpers


def _locals_in(tree: ast.Module, reference: Reference) -> set[str]:
    first = tree.body[0] if tree.body else None
    root = _root(first.value) if isinstance(first, ast.Expr) else None
    if root is not None and (root in reference.stays or hasattr(builtins, root)):
        return set()
    others: set[ast.AST] = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    if isinstance(first, ast.Assign) and _is_data(first.value, reference):
        # `strict=True` is an argument.
        others.update(first.targets)
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in others}
    return names & reference.locals


def _in_span(code: str, reference: Reference) -> Iterator[tuple[str, str]]:
    is_text = code in reference.strings or (" " in code and any(code in text for text in reference.strings))
    if is_text or code in reference.terms or _PATH.fullmatch(code):
        return
    tree = parse(code) or parse(re.sub(r"<[a-z][\w ]*>|…", "Blank", code)) or parse(f"{code} ...")
    if tree is None:
        # A message, a path or a command, unless it has the look of a piece of code.
        names = {name for name in tokens(code) if "_" in name} & (reference.helpers | reference.locals)
        yield from (("name", name) for name in sorted(names) if not _is_said(name, reference))
        if _shares_a_run(code, reference):
            yield "logic", code
        return
    yield from (("name", name) for name in sorted(_locals_in(tree, reference) | _helpers_in(tree, reference)))
    is_plain = all(_may_be_quoted(getattr(node, "value", None) or node, reference) for node in tree.body)
    if any(_quotations(tree, reference)) or (not is_plain and _shares_a_run(ast.unparse(tree), reference)):
        yield "logic", code


def _is_said(name: str, reference: Reference) -> bool:
    """Whether the reference has it as text too: a key, or a word of a message."""
    return any(re.search(rf"\b{re.escape(name)}\b", text) for text in reference.strings)


def _is_authors(text: str, found: re.Match[str], reference: Reference) -> bool:
    """Whether a docstring or a page has it, among the same words."""
    before, own, after = words(text[: found.start()])[-3:], words(found[0]), words(text[found.end() :])[:3]
    contexts: list[tuple[list[str], list[str]]] = [(before, []), ([], after), (before[-1:], after[:1])]
    return any(
        len(left + right) >= 2 and reference.is_documented(left + own + right) for left, right in contexts
    )


def _in_prose(part: Part, reference: Reference) -> Iterator[Finding]:
    for span in SPAN.finditer(part.text):
        found = list(_in_span(span[2].strip(), reference))
        if found and not _is_authors(part.text, span, reference):
            yield from (Finding(part.line, kind, what) for kind, what in found)
    # Outside a code span, only a name that cannot be a word of English is surely a name.
    plain = SPAN.sub(lambda span: " " * len(span[0]), part.text)
    for word in re.finditer(r"\w*_\w+", plain):
        is_inside = word[0] in reference.helpers | reference.locals and not _is_said(word[0], reference)
        if is_inside and not _is_authors(part.text, word, reference):
            yield Finding(part.line, "name", word[0])


def _in_example(line: int, tree: ast.AST, own: set[str], reference: Reference) -> Iterator[Finding]:
    if reference.is_documented(words(ast.unparse(tree))):
        return
    yield from (Finding(line, "name", name) for name in sorted(_helpers_in(tree, reference) - own))
    for text in _quotations(tree, reference):
        if len(tokens(text)) >= _EXAMPLE_RUN and not reference.is_in_tests(words(text)):
            yield Finding(line, "logic", text)


def _in_declarations(start: int, body: list[ast.stmt], reference: Reference) -> Iterator[Finding]:
    """A signature and its decorators are the interface. Its name must be needed, and it has no body."""
    for node in body:
        line = start + node.lineno - 1
        if isinstance(node, DEFINITIONS) and node.name in reference.helpers:
            yield Finding(line, "name", node.name)
        if isinstance(node, ast.ClassDef):
            yield from _in_declarations(start, node.body, reference)
            continue
        for inner in node.body if isinstance(node, FUNCTIONS) else [node]:
            said = words(ast.unparse(inner))
            if not reference.is_documented(said):
                line = start + inner.lineno - 1
                yield from (Finding(line, "name", name) for name in sorted(_helpers_in(inner, reference)))
                # A scenario's set-up has the tests' own functions.
                if not reference.is_in_tests(said):
                    yield from (Finding(line, "logic", text) for text in _quotations(inner, reference))


def _in_text(start: int, text: str, reference: Reference) -> Iterator[Finding]:
    for line, content in enumerate(text.split("\n"), start):
        for name in re.findall(r"\b_\w+", content):
            if name in reference.helpers and not _is_said(name, reference):
                yield Finding(line, "name", name)


def _in_block(block: Part, own: set[str], reference: Reference) -> Iterator[Finding]:
    examples = list(examples_in(block))
    for line, source, output in examples:
        if tree := parse(source):
            own |= bound_names(tree)
            yield from _in_example(line, tree, own, reference)
        yield from _in_text(line + source.count("\n") + 1, output, reference)
    if examples:
        return
    if block.language in ("python", "py", "") and (tree := parse(block.text)):
        yield from _in_declarations(block.line, tree.body, reference)
        return
    yield from _in_text(block.line, block.text, reference)
    for line, code in enumerate(block.text.split("\n"), block.line):
        if _shares_a_run(code.strip(), reference) and not reference.is_documented(words(code)):
            yield Finding(line, "logic", code.strip())


def _comments_in(part: Part, reference: Reference) -> Iterator[Finding]:
    said = f" {' '.join(words(part.text))} "
    for comment in reference.comments:
        if len(comment) < _SHORTEST_COMMENT:
            continue
        for run in map(list, runs(comment, min(len(comment), _COMMENT_RUN))):
            phrase = " ".join(run)
            if f" {phrase} " in said and not reference.is_documented(run) and not reference.is_in_tests(run):
                yield Finding(part.line, "logic", f"# {phrase}")
                break


def find_inside(parts: list[Part], reference: Reference) -> Iterator[Finding]:
    own: set[str] = set()
    for part in parts:
        yield from _in_block(part, own, reference) if part.kind == "code" else _in_prose(part, reference)
        yield from _comments_in(part, reference)


def retells_a_helper(parts: list[Part], reference: Reference) -> bool:
    """A docstring's words are no finding, but those of a helper do show how the reference is divided."""
    said = f" {' '.join(word for part in parts for word in words(part.text))} "
    openings = (text[:_COMMENT_RUN] for text in reference.helper_docstrings if len(text) >= _SHORTEST_COMMENT)
    return any(f" {' '.join(opening)} " in said for opening in openings)
