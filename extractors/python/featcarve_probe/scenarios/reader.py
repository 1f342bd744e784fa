"""Reads a run step by step, and keeps what was set up, what was asked, and the answers."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..examples.observations import Step
from ..nodes import nodes_of, source_of
from ..study.phrases import names_in
from .exchanges import answers, has_body, shown_of, shown_of_sent
from .listener import Exchange
from .results import (
    GAP,
    MAX_OUTPUT,
    abridged,
    as_shown,
    helpers_given,
    is_check,
    is_showable,
    only_assigns,
    stored_by,
)
from .runner import StepResult
from .statements import (
    holding,
    leaving,
    names_read_by,
    only_reads,
    reads_items_of,
    receiver_of,
    search_in,
    targets_of,
)

# What the latest request or command gave, whatever its test calls that.
ANSWER = "answer"

# How a `with` is entered that gives its own manager a name.
_NAMED = ("self", "acts")
# Of a text in which a test only looks for a part.
_MAX_SEARCHED = 300
_MAX_EXCHANGES = 6
_MAX_ANSWERS = 10
_PLAIN_DATA = re.compile(r"[\[{][^…<(]*")
_OF_PLAIN_ANSWER = {
    "url",
    "method",
    "status",
    "status_code",
    "body",
    "text",
    "json",
    "payload",
    "content_type",
}


class Entry(NamedTuple):
    """A statement with its output, or else a `part` that stands for it."""

    statement: ast.stmt
    output: str = ""
    part: dict[str, Any] | None = None
    runs_feature: bool = False
    called: tuple[str, ...] = ()

    def is_answer(self) -> bool:
        return bool(self.output) or self.part is not None

    def as_part(self) -> dict[str, Any]:
        code = source_of(self.statement)
        return self.part or {
            "kind": "code",
            "code": code,
            "output": self.output,
            "runs_feature": self.runs_feature,
        }


class Reader:
    def __init__(self, steps: Sequence[Step], results: Sequence[StepResult]) -> None:
        self._steps, self._results = steps, results
        # The variables that hold an exchange's result. None for one that holds only a part that is shown.
        self._exchanges: dict[str, Exchange | None] = {}
        self._latest: Exchange = {}
        # Those of the latest exchange, and the variables that were made from them.
        self._of_answer: set[str] = set()
        # Each `with` that is still open, and how it was entered.
        self._open: list[tuple[ast.stmt, str]] = []
        self._has_left_block = False
        # What to go back to, while the last answer is an exchange that shows no more than its status.
        self._before_bare: tuple[int, set[str]] | None = None
        self._ran: set[str] = set()
        self._stands_in = False
        # The statements that tell a fake server what to answer.
        self._arrangements: list[ast.stmt] = []
        self.entries: list[Entry] = []
        self.skipped_check = False
        # Those that matter only if a later one reads what they assign, by identity.
        self.optional: set[int] = set()
        # Both reach as far as the last answer.
        self.length = 0
        self.shown: set[str] = set()

    def read(self, place: int) -> bool:
        """False where the summary must end."""
        step, result = self._steps[place], self._results[place]
        stands_in, self._stands_in = self._stands_in, False
        if step.kind == "has":
            return self._read_part(step.statement, result) if stands_in else True
        if step.kind == "enter":
            self._open.append((step.statement, result["entry"]))
        block, entry = self._open.pop() if step.kind == "exit" else (step.statement, result["entry"])
        if not self._can_show(step, result, entry):
            return False
        self._ran.update(result["lines"])
        if names_read_by(step.statement) & self._of_answer:
            self._of_answer |= targets_of(step.statement)
        is_searched = any(each.kind == "has" for each in self._steps[place + 1 : place + 2])
        # The search itself may be the feature's work.
        searches = self._results[place + 1 : place + 2] if is_searched else ()
        is_own_search = any(set(each["lines"]) - set(result["lines"]) for each in searches)
        most = _MAX_SEARCHED if is_searched else MAX_OUTPUT
        if result["received"]:
            self._read_exchanges(place)
        elif step.kind == "exit":
            if entry in _NAMED and result["ran_project"]:
                self.entries.append(Entry(leaving(block), runs_feature=bool(result["lines"])))
            return True
        elif is_check(step, result):
            self.skipped_check |= not any(self._looked_at(step.statement, result))
            return not (result["has_failed"] and result["lines"])
        elif self._is_answered(step, result) or self._is_part_of_answer(step):
            self._exchanges.update(dict.fromkeys(stored_by(step.statement)))
            self._add_optional(step.statement)
        elif step.is_question() and (is_own_search or not is_showable(result, most)):
            self._stands_in = is_searched
            return is_searched
        elif result["lines"] and not is_showable(result) and abridged(result["output"]) == GAP:
            # It printed more than can be shown, which is most likely what the test is about.
            return False
        else:
            self._read_statement(step, result)
        for request in result["sent"][:_MAX_EXCHANGES]:
            self._read_sent(request)
        return True

    def _can_show(self, step: Step, result: StepResult, entry: str) -> bool:
        """Blocks are shown flat, so nothing says where one ends."""
        # The feature itself is the context manager, or it runs on after a patch has ended.
        needs_block = (step.kind in ("enter", "exit") and entry not in _NAMED) or self._has_left_block
        self._has_left_block |= step.kind == "exit" and entry not in _NAMED
        is_long = len(result["received"]) > _MAX_EXCHANGES or self._answers() >= _MAX_ANSWERS
        printed = sum(len(entry.part.get("output", "")) for entry in self.entries if entry.part)
        is_long |= bool(result["received"]) and printed > MAX_OUTPUT
        return not is_long and not (needs_block and result["lines"])

    def close(self) -> None:
        """A test may check only that nothing goes wrong, or what a fake server got."""
        if self.length and not any(entry.runs_feature for entry in self.entries[self.length :]):
            self.shown |= self._ran

    def break_off(self) -> None:
        """A status alone does not show what the test went on to check."""
        if self._before_bare:
            self.length, self.shown = self._before_bare

    def _answers(self) -> int:
        return sum(map(Entry.is_answer, self.entries))

    def _add_answer(self, entry: Entry) -> None:
        self.entries.append(entry)
        self.length, self.shown = len(self.entries), self.shown | self._ran
        self._before_bare = None

    def _add_optional(self, statement: ast.stmt) -> None:
        self.entries.append(Entry(statement))
        self.optional.add(id(statement))

    def _read_exchanges(self, place: int) -> None:
        statements, result = [step.statement for step in self._steps], self._results[place]
        statement, later = statements[place], range(place + 1, len(self._results))
        end = next((each for each in later if self._results[each]["received"]), len(statements))
        # The statement may look at the answer itself.
        looks = statements[place + (not self._steps[place].is_question()) : end]
        shown = [shown_of(each, statements[: place + 1], looks) for each in result["received"]]
        self.entries += [Entry(ast.Expr(call)) for call in helpers_given(statement, result)]
        # A client is only the means of asking. What it was made from is what answers.
        clients = [
            each.statement
            for each in self.entries
            if names_in(receiver_of(statement)) & targets_of(each.statement)
        ]
        self.optional.update(map(id, clients))
        made = {name for each in self.entries for name in targets_of(each.statement)}
        asked = {name for each in clients for name in names_read_by(each)} & made
        before = self.length, self.shown
        for exchange in shown:
            part = {**exchange, "runs_feature": bool(result["lines"])}
            self._add_answer(
                Entry(holding(asked), part=part, runs_feature=True, called=tuple(result["called"]))
            )
        self._before_bare = None if has_body(shown[-1]) else before
        # A helper may hand back the parts of a result.
        self._latest = shown[-1]
        self._exchanges |= {
            name: None if result["kinds"][name] == "data" else shown[-1] for name in targets_of(statement)
        }
        # After a redirect, the test's answer is another one than that which is shown.
        self._of_answer = set() if shown[-1]["status"] in range(300, 400) else targets_of(statement)

    def _read_sent(self, request: Exchange) -> None:
        """What a fake server answered stands for the code that told it to, if it is short enough."""
        shown = shown_of_sent(request)
        address = shown.get("request", "").partition(" ")[2].partition("?")[0]
        telling = [each for each in self._arrangements if address and address in ast.unparse(each)]
        keywords = {each.arg for call in telling for each in nodes_of(call) if isinstance(each, ast.keyword)}
        is_told = bool(telling) and keywords <= _OF_PLAIN_ANSWER and shown.get("body") == request.get("body")
        self.optional.update(map(id, telling) if is_told else ())
        self._add_answer(Entry(ast.Pass(), part={"kind": "sent", "exchange": shown, "tells_answer": is_told}))

    def _looked_at(self, statement: ast.stmt, result: StepResult) -> tuple[set[str], set[str]]:
        """The results of exchanges that a statement reads, and the fake servers that have been used."""
        read = names_read_by(statement)
        servers = {name for name in read if result["kinds"][name] == "server" and self.shown}
        return read & self._exchanges.keys(), servers

    def _is_answered(self, step: Step, result: StepResult) -> bool:
        """Whether it only looks at what an exchange shows already."""
        statement, kinds = step.statement, result["kinds"]
        read = names_read_by(statement)
        held, servers = self._looked_at(statement, result)
        is_look = step.is_question() or isinstance(statement, (ast.Assign, ast.For))
        return (
            is_look
            and not result["lines"]
            and bool(held or servers)
            and all(kinds[name] != "object" or servers for name in read - held)
            and all(
                (exchange := self._exchanges[name]) is None
                or answers(exchange, name, statement, result["output"])
                for name in held
            )
        )

    def _is_part_of_answer(self, step: Step) -> bool:
        """Whether it only looks at the items of plain data that has just been shown whole."""
        wholes = (each for each in self._latest_answers() if _PLAIN_DATA.fullmatch(each.output))
        return step.is_question() and any(reads_items_of(each.statement, step.statement) for each in wholes)

    def _read_statement(self, step: Step, result: StepResult) -> None:
        statement = as_shown(step, result)
        for node in nodes_of(statement):
            if (
                isinstance(node, ast.Name)
                and isinstance(node.ctx, ast.Load)
                and self._exchanges.get(node.id) is self._latest
            ):
                node.id = ANSWER
        for name in targets_of(statement):
            self._exchanges.pop(name, None)
        output = result["output"] or ("None" if step.kind == "show" else "")
        is_asked = step.is_question() or (bool(result["lines"]) and is_showable(result))
        # What a call gives back and nobody looks at need not be spelt out.
        unasked = abridged(output) if result["lines"] else ""
        entry = Entry(statement, output if is_asked else unasked, runs_feature=bool(result["lines"]))
        if is_asked and output:
            told = ((ast.dump(each.statement), each.output) for each in self._latest_answers())
            is_repeat = (ast.dump(statement), output) in told
            if not (is_repeat and only_reads(step.statement)):
                self._add_answer(entry)
        elif only_assigns(statement, result):
            self._add_optional(statement)
        else:
            self.entries.append(entry)
            if any(result["kinds"].get(name) == "server" for name in names_in(receiver_of(statement))):
                self._arrangements.append(statement)

    def _latest_answers(self) -> Iterator[Entry]:
        for entry in reversed(self.entries):
            if entry.output:
                yield entry
            elif id(entry.statement) not in self.optional:
                return

    def _read_part(self, statement: ast.stmt, result: StepResult) -> bool:
        search, text = search_in(statement), result["output"]
        if search is None or result["has_failed"] or len(text) > MAX_OUTPUT:
            return False
        self._ran.update(result["lines"])
        if text and names_in(search.whole) & self._of_answer:
            self._add_answer(
                Entry(ast.Pass(), part={"kind": "has", "text": text, "is_there": search.is_there})
            )
        else:
            self._add_answer(Entry(search.as_question(), "True"))
        return True
