"""Finds what no person would have left in a statement."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from bench_inside import Finding
from bench_markdown import SPAN, Part
from bench_reference import Reference, words

# Each is innocent where the project's own files have the same text.
_ANYWHERE = {
    "a placeholder": r"\[object \w+\]|\bundefined\b|<locals>",
    "a memory address": r"(?<= at )0x[0-9a-fA-F]{6,}|\b0x[0-9a-f]{12}\b|\bid='\d{9,}'",
    "a temporary path": r"(?:/tmp|/var/folders)/[\w./-]+|\bpytest-of-\w+|\btmp[a-z0-9_]{8}\b(?=[/.'\"])",
}
_IN_PROSE = {**_ANYWHERE, "a placeholder in brackets": r"<[a-z][a-z0-9_]*(?: [a-z0-9_]+)*>"}
_SHORTEST_SENTENCE = 3
# A short one, such as "A stub of it is there now", may close one item after another.
_LONG_SENTENCE = 10


def _patterns(part: Part, reference: Reference) -> Iterator[tuple[int, str]]:
    for what, pattern in (_ANYWHERE if part.kind == "code" else _IN_PROSE).items():
        for found in re.finditer(pattern, part.text):
            if found[0] not in reference.project:
                yield part.line + part.text.count("\n", 0, found.start()), f"{what}: {found[0]}"


def _gaps(part: Part, reference: Reference) -> Iterator[str]:
    if not part.text.strip("# \n" if part.kind == "heading" else None):
        yield f"an empty {'item' if part.kind == 'prose' else part.kind}"
    if part.kind == "code":
        return
    plain = SPAN.sub("X", part.text)
    spans = [span[2].strip() for span in SPAN.finditer(part.text)]
    # Two empty spans in a line read as one span, with spaces at its ends and no backtick to need them.
    is_paired = any(
        span[1] == "``" and "`" not in span[2] and span[2][0] in " ,.:" for span in SPAN.finditer(part.text)
    )
    if "``" in plain or "" in spans or is_paired:
        yield "an empty code span"
    if any(
        span.endswith(".") and span[:-1] in reference.interface and span not in reference.strings
        for span in spans
    ):
        yield "an empty name"
    for gap in re.finditer(r"\b(?:the|and|to|in|of|on|by) [,.](?: |$)|\w+  (?:to|in|and) |^[:,] ", plain):
        if gap.start() == 0 or gap[0] not in reference.project:
            yield f"an empty name: {gap[0]!r}"
    if re.search(r"(?:^| )\\[bf](?: |$)|[\x00-\x08\x0b-\x1f]", plain):
        yield "a control character"


def _sentences(text: str) -> list[str]:
    masked = SPAN.sub(lambda span: "X" * len(span[0]), text)
    ends = [found.end() for found in re.finditer(r"(?<!e\.g)(?<!i\.e)[.!?] +", masked)]
    return [text[start:end].strip(" .") for start, end in zip([0, *ends], [*ends, len(text)])]


def _repeats(parts: list[Part]) -> Iterator[tuple[int, str]]:
    """Under two headings, the same sentence speaks of two things. The opening speaks of them all."""
    opening: set[str] = set()
    said: set[str] = set()
    lead_ins: set[str] = set()
    headings = 0
    for part in parts:
        if part.kind == "heading":
            headings += 1
            opening = said if headings == 2 else opening
            said, lead_ins = set(), set()
        elif part.kind == "code":
            if part.text in said:
                yield part.line, "a repeated block"
            said.add(part.text)
        else:
            sentences = _sentences(part.text)
            for index, sentence in enumerate(sentences):
                length = len(words(sentence))
                lead_in = sentence.partition(": ")[0]
                counts = index == 0 or length >= _LONG_SENTENCE or sentence in sentences[:index]
                is_repeat = sentence in said | opening | lead_ins or lead_in in said
                if counts and length >= _SHORTEST_SENTENCE and is_repeat and not sentence.endswith(":"):
                    yield part.line, f"a repeated sentence: {sentence}"
                said.add(sentence)
                lead_ins.add(lead_in)


def _depth(heading: Part) -> int:
    return len(heading.text) - len(heading.text.lstrip("#"))


def _headings(parts: list[Part]) -> Iterator[tuple[int, str]]:
    for part, following in zip(parts, [*parts[1:], None]):
        if part.kind == "heading" and (
            following is None or (following.kind == "heading" and _depth(following) <= _depth(part))
        ):
            yield part.line, f"a heading with nothing under it: {part.text}"


def _title(title: str) -> Iterator[str]:
    if re.search(r"\band \d+ (?:more|others?)\b", title):
        yield f"a title that trails off: {title}"
    # In "the format function to sqlparse.format", the second is a place and not a name in the list.
    listed = re.sub(r" (?:to|in) \S+$", "", title)
    names = Counter(re.split(r", | and ", re.sub(r"^\W*\w+ (?:the (?:\w+s )?)?", "", listed)))
    last = Counter(
        name.split(" ")[0] for name in names.elements() if not re.match(r"[A-Z]+ /|the |an? ", name)
    )
    if any(count > 1 for count in (*names.values(), *last.values())):
        yield f"a title with one name twice: {title}"


def find_debris(parts: list[Part], reference: Reference) -> Iterator[Finding]:
    found = [*_repeats(parts), *_headings(parts)]
    if not parts or parts[0].kind != "heading":
        found.append((1, "no title"))
    else:
        found += [(parts[0].line, what) for what in _title(parts[0].text)]
    for part in parts:
        found += [*_patterns(part, reference), *((part.line, what) for what in _gaps(part, reference))]
    return (Finding(line, "debris", what) for line, what in found)
