"""A statement as paragraphs and code blocks, each with its line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")
_FENCE = re.compile(r"( *)(`{3,}|~{3,})([^`]*)")
_HEADING = re.compile(r"#{1,6}(?: |$)")
_ITEM = re.compile(r" *(?:[-*+]|\d+\.)(?: |$)")


class Part(NamedTuple):
    kind: str
    """`heading`, `prose` (a paragraph or an item, on one line) or `code`."""
    line: int
    text: str
    language: str = ""


class Example(NamedTuple):
    line: int
    source: str
    output: str


def read_parts(statement: str) -> list[Part]:
    parts: list[Part] = []
    lines = enumerate(statement.split("\n"), 1)
    in_paragraph = False
    for number, line in lines:
        continues, in_paragraph = in_paragraph, False
        if fence := _FENCE.fullmatch(line):
            indent, mark, language = fence.groups()
            body = []
            for _, inner in lines:
                if inner.strip().startswith(mark) and not inner.strip().strip(mark[0]):
                    break
                body.append(inner.removeprefix(indent))
            parts.append(Part("code", number + 1, "\n".join(body), language.strip()))
        elif _HEADING.match(line):
            parts.append(Part("heading", number, line.rstrip()))
        elif line.strip():
            in_paragraph = True
            if item := _ITEM.match(line):
                parts.append(Part("prose", number, line[item.end() :].strip()))
            elif continues:
                parts[-1] = parts[-1]._replace(text=f"{parts[-1].text} {line.strip()}")
            else:
                parts.append(Part("prose", number, line.strip()))
    return parts


def examples_in(block: Part, prompt: str = ">>>") -> Iterator[Example]:
    """Unlike doctest, it does not give up on a whole block for the shape of one output."""
    entry = rf"^( *){re.escape(prompt)} (.*(?:\n\1\.\.\.(?: .*)?$)*)((?:\n(?! *{re.escape(prompt)} ).*)*)"
    for found in re.finditer(entry, block.text, re.MULTILINE):
        source = re.sub(rf"\n{found[1]}\.\.\. ?", "\n", found[2])
        yield Example(block.line + block.text.count("\n", 0, found.start()), source, found[3][1:])
