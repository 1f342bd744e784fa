"""Decides what is shown of a request or a command line, and which of a test's checks that answers."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Collection, Sequence
from typing import Any

from ..nodes import nodes_of
from ..study.phrases import texts_in
from .listener import Exchange
from .results import GAP

_MAX_BODY = 1200
# A table is best asked for by showing it.
_MAX_OUTPUT = 3000
_SHORT_BODY = 120
_MAX_SENT = 600
_ALWAYS_SHOWN = ("authorization", "location", "www-authenticate")
_USUAL = frozenset("allow content-length content-type date host server set-cookie user-agent".split())  # noqa: SIM905
_RESPONSE = r"(r|rv|res|resp|response)\b"
# Django's response is itself a table of its headers.
_HEADERS = rf"(\w+\.headers|\b{_RESPONSE}(?!\.))"
_READS_BY_NAME = re.compile(
    rf"(\.headers|\b{_RESPONSE})(\[|\.get\w*\(|\.has-header\()[a-z]|[a-z] (not )?in {_HEADERS}"
)
_OF_HEAD = re.compile(r"status(_code)?|exit_code|returncode|ok|headers|content_(type|length)|location|url")
_OF_BODY = re.compile(r"output|stdout|(get_)?(data|json)|text|content|body")
_READS_BODY = re.compile(rf"\.({_OF_BODY.pattern})\b|\({_RESPONSE}[,)]")
_IS_BODY = re.compile(rf"(json\.loads\()?\w+\.({_OF_BODY.pattern})(\(\))?\)?")
_UNREADABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1a\ufffd]")


def shown_of(exchange: Exchange, before: Sequence[ast.stmt], after: Sequence[ast.stmt]) -> Exchange:
    """Of the headers and of a long body, only what the statements that make it and look at it speak of."""
    if exchange["kind"] == "command":
        return {**exchange, "output": exchange["output"] if _fits(exchange["output"], _MAX_OUTPUT) else GAP}
    sent = exchange.get("form") or exchange["sent"]
    return {
        **exchange,
        "sent_headers": _spoken_of(exchange.get("sent_headers", {}), before),
        "sent": sent if _fits(sent, _MAX_SENT) else GAP,
        "headers": _spoken_of(exchange.get("headers", {}), after),
        "body": _body_read(exchange, after),
    }


def shown_of_sent(exchange: Exchange) -> Exchange:
    """For one that the feature sent, to a fake server or to another program."""
    shown, body = shown_of(exchange, (), ()), exchange.get("body", "")
    return (
        shown if exchange["kind"] == "command" else {**shown, "body": body if _fits(body, _MAX_SENT) else ""}
    )


def _fits(text: str, most: int) -> bool:
    return len(text) <= most and not _UNREADABLE.search(text)


def _spoken_of(headers: dict[str, str], statements: Sequence[ast.stmt]) -> dict[str, str]:
    code = "\n".join(map(ast.unparse, statements)).lower().replace("_", "-")

    # The code does not spell which it reads.
    reads_any = bool(_READS_BY_NAME.search(code))

    def is_shown(name: str) -> bool:
        return (
            name in _ALWAYS_SHOWN
            or (reads_any and name not in _USUAL)
            or bool(re.search(rf"(['\".]|http-){re.escape(name)}(?![\w-])", code))
        )

    # A test that says "date" means a field, and the header changes every day.
    return {
        name: value for name, value in headers.items() if value and name != "Date" and is_shown(name.lower())
    }


def _body_read(exchange: Exchange, looks: Sequence[ast.stmt]) -> str:
    body: str = exchange["body"]
    codes = [ast.unparse(each) for each in looks]
    if len(body) > _SHORT_BODY and not any(map(_IS_BODY.fullmatch, codes)):
        keys = {text for each in looks for text in texts_in(each)}
        body = _with_only(body, keys) if any(map(_READS_BODY.search, codes)) else ""
    is_page = exchange.get("type") == "text/html" and "<" in body
    return body if not is_page and _fits(body, _MAX_BODY) else ""


def _with_only(body: str, keys: Collection[str]) -> str:
    """JSON with a gap for the keys that nobody reads."""

    def write(value: Any) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(write, value))}]"
        if not isinstance(value, dict) or not any(key in keys for key in value):
            return json.dumps(value, ensure_ascii=False)
        pairs = [f"{write(key)}: {write(each)}" for key, each in value.items() if key in keys]
        return f"{{{', '.join(pairs if len(pairs) == len(value) else [*pairs, GAP])}}}"

    try:
        return write(json.loads(body))
    except ValueError:
        return body


def has_body(shown: Exchange) -> bool:
    return bool(shown["output"] != GAP if shown["kind"] == "command" else shown["body"])


def answers(shown: Exchange, name: str, statement: ast.stmt, output: str) -> bool:
    """Whether what is shown of an exchange gives all that a statement reads of the result called `name`."""
    nodes = nodes_of(statement)
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == name]
    parts = {node.value: node.attr for node in nodes if isinstance(node, ast.Attribute)}
    parts.update({node.value: "headers" for node in nodes if isinstance(node, ast.Subscript)})

    def is_shown(use: ast.Name) -> bool:
        part = parts.get(use, "")
        if part == "exception":
            return not re.search("Error|Exception", output)
        is_alone = getattr(statement, "value", None) is use
        is_of_body = not part or bool(_OF_BODY.fullmatch(part))
        return is_alone or bool(_OF_HEAD.fullmatch(part)) or (is_of_body and has_body(shown))

    return all(is_shown(use) for use in uses if isinstance(use.ctx, ast.Load))
