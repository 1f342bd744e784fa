"""Importing expenses from a spreadsheet."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Mapping

from kitty._cells import parse_amount, parse_day, parse_names
from kitty.errors import KittyError
from kitty.ledger import Expense, Ledger

_REQUIRED_COLUMNS = ("date", "description", "payer", "amount")


class RowError(KittyError):
    """A line that cannot be imported. ``line`` counts from 1, and the message starts ``line N:``."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")
        self.line = line


def read_csv(lines: Iterable[str], members: Iterable[str]) -> Ledger:
    """Build a ledger from CSV with a header. Each row is an expense that is split evenly.

    The columns are ``date`` (``2024-05-03`` or ``03/05/2024``, day first), ``description``,
    ``payer`` and ``amount`` (``1,200.5``; a refund is ``-4.50`` or ``(4.50)``), in any order and
    any case. An optional ``for`` column names those who share the bill, separated by ``;``. Where
    it is empty, all members do.

    :raises RowError: for a missing column, a cell that cannot be read, or an unknown member.
    """
    reader = csv.DictReader(lines, restval="")
    reader.fieldnames = [name.strip().lower() for name in reader.fieldnames or ()]
    for column in _REQUIRED_COLUMNS:
        if column not in reader.fieldnames:
            raise RowError(1, f"there is no {column} column")

    ledger = Ledger(members)
    for row in reader:
        try:
            ledger.add(_expense_from(row, ledger))
        except KittyError as error:
            raise RowError(reader.line_num, str(error)) from error
    return ledger


def _expense_from(row: Mapping[str, str], ledger: Ledger) -> Expense:
    return Expense.even(
        day=parse_day(row["date"]),
        description=row["description"].strip(),
        payer=row["payer"].strip(),
        amount=parse_amount(row["amount"]),
        among=parse_names(row.get("for", "")) or ledger.members,
    )
