"""Boils a performance down to what a reader needs: the set-up, what was asked, and the answers."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..examples.clutter import only_guards
from ..examples.detours import without_detours
from ..examples.observations import Step
from ..examples.scope import FUNCTIONS
from ..nodes import clone, nodes_of
from ..study.phrases import callee, names_in, text_of
from .boundary import Exchange
from .exchanges import answers, shown_of, shown_of_sent
from .perform import Turn

_MAX_OUTPUT = 800
# Of a text in which a test only looks for a part.
_MAX_SEARCHED = 300
_MAX_EXCHANGES = 6
_MAX_ANSWERS = 10
_CHECKS = ("assert", "check", "verify", "expect")


class Entry(NamedTuple):
    """A statement with its output, or else a `part` that stands for it."""

    statement: ast.stmt
    output: str = ""
    part: dict[str, Any] | None = None
    runs_feature: bool = False

    def is_answer(self) -> bool:
        return bool(self.output) or self.part is not None


class Account(NamedTuple):
    entries: list[Entry]
    lines: frozenset[str]
    # Every check of the test has its answer here.
    is_complete: bool

    def gist(self) -> list[object]:
        """What is asked of the feature, and answered."""
        return [
            each.part or (ast.unparse(each.statement), each.output)
            for each in self.entries
            if each.is_answer() or each.runs_feature
        ]


def give_account(steps: Sequence[Step], turns: Sequence[Turn]) -> Account:
    reader = _Reader([Step(kind, clone(statement)) for kind, statement in steps], turns)
    is_complete = all(map(reader.read, range(len(turns)))) and len(turns) == len(steps)
    if is_complete:
        reader.close()
    entries = _folded(_needed(_without_guards(reader.entries[: reader.length]), reader.optional))
    return Account(entries, frozenset(reader.shown), is_complete)


class _Reader:
    def __init__(self, steps: Sequence[Step], turns: Sequence[Turn]) -> None:
        self._steps, self._turns = steps, turns
        # The variables that hold an exchange's result. None for one that holds only a part that is shown.
        self._results: dict[str, Exchange | None] = {}
        self._ran: set[str] = set()
        self._stands_in = False
        # The statements that tell a fake server what to answer.
        self._arrangements: list[ast.stmt] = []
        self.entries: list[Entry] = []
        # Those that matter only if a later one reads what they assign, by identity.
        self.optional: set[int] = set()
        # Both reach as far as the last answer.
        self.length = 0
        self.shown: set[str] = set()

    def read(self, place: int) -> bool:
        """False where the account must end."""
        step, turn = self._steps[place], self._turns[place]
        (kind, statement), output = step, turn["output"]
        stands_in, self._stands_in = self._stands_in, False
        if kind == "has":
            return self._read_part(statement, output) if stands_in else True
        if kind in ("enter", "exit") and turn["lines"] and turn["entry"] != "self":
            # The feature is the context manager, and only a nested block would show it.
            return False
        if len(turn["received"]) > _MAX_EXCHANGES or self._answers() >= _MAX_ANSWERS:
            return False
        self._ran.update(turn["lines"])
        is_searched = any(each.kind == "has" for each in self._steps[place + 1 : place + 2])
        if turn["received"]:
            self._read_exchanges(place)
        elif kind == "exit" or _is_check(step, turn):
            return not (turn["has_failed"] and turn["lines"])
        elif self._is_answered(step, turn):
            self._results.update(
                dict.fromkeys(names_in(statement) - _reads_of(statement) | _targets_of(statement))
            )
            self._add_optional(statement)
        elif step.is_question() and not _is_showable(output, _MAX_SEARCHED if is_searched else _MAX_OUTPUT):
            self._stands_in = is_searched
            return is_searched
        else:
            self._read_statement(step, turn)
        for request in turn["sent"][:_MAX_EXCHANGES]:
            self._read_sent(request)
        return True

    def close(self) -> None:
        """A test may check only that nothing goes wrong, or what a fake server got."""
        if self.length and not any(entry.runs_feature for entry in self.entries[self.length :]):
            self.shown |= self._ran

    def _answers(self) -> int:
        return sum(map(Entry.is_answer, self.entries))

    def _add_answer(self, entry: Entry) -> None:
        self.entries.append(entry)
        self.length = len(self.entries)
        self.shown |= self._ran

    def _add_optional(self, statement: ast.stmt) -> None:
        self.entries.append(Entry(statement))
        self.optional.add(id(statement))

    def _read_exchanges(self, place: int) -> None:
        statements, turn = [step.statement for step in self._steps], self._turns[place]
        statement, later = statements[place], range(place + 1, len(self._turns))
        end = next((each for each in later if self._turns[each]["received"]), len(statements))
        # The statement may look at the answer itself.
        looks = statements[place + (self._steps[place].kind == "run") : end]
        shown = [shown_of(each, statements[: place + 1], looks) for each in turn["received"]]
        self.entries += [Entry(ast.Expr(call)) for call in _helpers_given(statement, turn)]
        for exchange in shown:
            self._add_answer(Entry(ast.Pass(), part=exchange, runs_feature=True))
        for name in _targets_of(statement):
            # A helper may hand back the parts of a result.
            self._results[name] = None if turn["kinds"][name] == "data" else shown[-1]
        # A client is only the means of asking.
        clients = names_in(_receiver_of(statement))
        self.optional |= {
            id(each.statement) for each in self.entries if clients & _targets_of(each.statement)
        }

    def _read_sent(self, request: Exchange) -> None:
        """What a fake server answered stands for the code that told it to, if it is short enough."""
        shown = shown_of_sent(request)
        address = shown.get("request", "").partition(" ")[2].partition("?")[0]
        telling = [each for each in self._arrangements if address and address in ast.unparse(each)]
        is_told = bool(telling) and shown.get("body") == request.get("body")
        self.optional.update(map(id, telling) if is_told else ())
        self._add_answer(Entry(ast.Pass(), part={"kind": "sent", "exchange": shown, "tells_answer": is_told}))

    def _is_answered(self, step: Step, turn: Turn) -> bool:
        """Whether it only looks at what an exchange shows already."""
        statement, kinds = step.statement, turn["kinds"]
        read = _reads_of(statement)
        servers = {name for name in read if kinds[name] == "server" and self.shown}
        results = read & self._results.keys()
        is_look = step.is_question() or isinstance(statement, (ast.Assign, ast.For))
        return (
            is_look
            and not turn["lines"]
            and bool(results or servers)
            and all(kinds[name] != "object" or servers for name in read - results)
            and all(
                (exchange := self._results[name]) is None
                or answers(exchange, name, statement, turn["output"])
                for name in results
            )
        )

    def _read_statement(self, step: Step, turn: Turn) -> None:
        statement = _as_statement(step, turn)
        for name in _targets_of(statement):
            self._results.pop(name, None)
        output = turn["output"] or ("None" if step.kind == "show" else "")
        is_asked = step.is_question() or (bool(turn["lines"]) and _is_showable(output))
        # What a call gives back and nobody looks at need not be spelt out.
        brief = re.sub(
            r"(?s)^(\w*[(\[{]|<).*([)\]}>])$|.+", lambda at: f"{at[1] or ''}…{at[2] or ''}", output
        )
        entry = Entry(
            statement,
            output if is_asked else brief if turn["lines"] else "",
            runs_feature=bool(turn["lines"]),
        )
        if is_asked and output:
            if not any(ast.dump(statement) == ast.dump(each.statement) for each in self._latest_answers()):
                self._add_answer(entry)
        elif _only_assigns(statement, turn):
            self._add_optional(statement)
        else:
            self.entries.append(entry)
            if any(turn["kinds"].get(name) == "server" for name in names_in(_receiver_of(statement))):
                self._arrangements.append(statement)

    def _latest_answers(self) -> Iterator[Entry]:
        for entry in reversed(self.entries):
            if not entry.output:
                return
            yield entry

    def _read_part(self, statement: ast.stmt, output: str) -> bool:
        check = getattr(statement, "value", None)
        if not isinstance(check, ast.Compare) or output != "True":
            return False
        text = text_of(check.left)
        if text and _reads_of(statement) & self._results.keys():
            part = {"kind": "has", "text": text, "is_there": isinstance(check.ops[0], ast.In)}
            self._add_answer(Entry(ast.Pass(), part=part))
        else:
            self._add_answer(Entry(statement, output))
        return True


def _is_showable(output: str, most: int = _MAX_OUTPUT) -> bool:
    return len(output) <= most and " at 0x" not in output


def _is_check(step: Step, turn: Turn) -> bool:
    """A helper that checks, and was not written out."""
    name = callee(getattr(step.statement, "value", step.statement)).lstrip("_")
    return turn["has_failed"] or (step.kind == "run" and not turn["lines"] and name.startswith(_CHECKS))


def _as_statement(step: Step, turn: Turn) -> ast.stmt:
    statement = step.statement
    if turn["is_printed"]:
        return ast.parse(f"print({ast.unparse(statement)})").body[0]
    if not isinstance(statement, (ast.With, ast.AsyncWith)) or not turn["entry"]:
        return statement
    [item] = statement.items
    target = f"{ast.unparse(item.optional_vars)} = " if item.optional_vars else ""
    start = ".start()" if turn["entry"] == "start" else ""
    return ast.parse(f"{target}{ast.unparse(item.context_expr)}{start}").body[0]


def _only_assigns(statement: ast.stmt, turn: Turn) -> bool:
    if isinstance(statement, (*FUNCTIONS, ast.ClassDef, ast.Import, ast.ImportFrom)):
        return True
    targets = _targets_of(statement)
    has_call = any(isinstance(node, ast.Call) for node in nodes_of(statement))
    is_data = all(turn["kinds"].get(name) == "data" for name in targets) and not turn["ran_helper"]
    return bool(targets) and not turn["lines"] and (is_data or not has_call)


def _helpers_given(statement: ast.stmt, turn: Turn) -> list[ast.expr]:
    """As in `run(["list"], empty_shop())`. The command line alone would not show the second."""
    call = getattr(statement, "value", None)
    given = [*call.args, *(each.value for each in call.keywords)] if isinstance(call, ast.Call) else []
    return [
        each
        for each in given
        if isinstance(each, ast.Call) and isinstance(each.func, ast.Name)
        if turn["kinds"][each.func.id] == "tool" and each.func.id not in dir(builtins)
    ]


def _receiver_of(statement: ast.stmt) -> ast.AST:
    value = getattr(statement, "value", None)
    call = value.value if isinstance(value, ast.Await) else value
    return call.func if isinstance(call, ast.Call) else ast.Pass()


def _targets_of(statement: ast.stmt) -> set[str]:
    """The names that it gives a new meaning, if it does nothing else."""
    if isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
        return {statement.name}
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        return {each.asname or each.name.split(".")[0] for each in statement.names}
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    parts = [node for target in targets for node in nodes_of(target)]
    is_plain = not any(isinstance(node, (ast.Attribute, ast.Subscript)) for node in parts)
    return {node.id for node in parts if isinstance(node, ast.Name)} if is_plain else set()


def _reads_of(statement: ast.stmt) -> set[str]:
    names = (node for node in nodes_of(statement) if isinstance(node, ast.Name))
    return {node.id for node in names if not isinstance(node.ctx, ast.Store)}


def _without_guards(entries: Sequence[Entry]) -> list[Entry]:
    return [
        entry
        for place, entry in enumerate(entries)
        if not only_guards(
            ast.unparse(entry.statement), entry.output, (each.statement for each in entries[place + 1 :])
        )
    ]


def _needed(entries: Sequence[Entry], optional: set[int]) -> list[Entry]:
    read: set[str] = set()
    kept: list[Entry] = []
    for entry in reversed(entries):
        statement, targets = entry.statement, _targets_of(entry.statement)
        if targets and not targets & read and not entry.output:
            if id(statement) in optional:
                continue
            statement = _for_effect(statement)
        elif not targets and id(statement) in optional:
            continue
        read = (read - targets) | _reads_of(statement)
        kept.append(entry._replace(statement=statement))
    return kept[::-1]


def _for_effect(statement: ast.stmt) -> ast.stmt:
    """`number = add_item().id` becomes `add_item()`."""
    if not isinstance(statement, ast.Assign):
        return statement
    value = statement.value
    while isinstance(value, (ast.Attribute, ast.Subscript)):
        value = value.value
    return ast.Expr(value if isinstance(value, ast.Call) else statement.value)


def _folded(entries: Sequence[Entry]) -> list[Entry]:
    by_identity = {id(entry.statement): entry for entry in entries}
    kept = without_detours([Step("run", entry.statement) for entry in entries])
    return [by_identity[id(step.statement)] for step in kept]
