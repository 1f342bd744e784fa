"""Bills that come back, such as rent."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import count

from kitty._dates import advance, parse_interval
from kitty.ledger import Expense, Ledger


class Schedule:
    """An expense that repeats, starting on its own day.

    :param every: ``day``, ``week``, ``month`` or ``year``, with an optional count, as in
        ``2 weeks``. A bill on the 31st falls on the last day of a shorter month, and then goes
        back to the 31st.
    :raises KittyError: if ``every`` cannot be read, or its count is zero.
    """

    def __init__(self, first: Expense, every: str) -> None:
        self.first = first
        self._number, self._unit = parse_interval(every)

    def due(self, until: date) -> Iterator[Expense]:
        """Yield each occurrence up to and including ``until``."""
        for repeat in count():
            day = advance(self.first.day, repeat * self._number, self._unit)
            if day > until:
                return
            yield replace(self.first, day=day)

    def post(self, ledger: Ledger, until: date) -> int:
        """Add the occurrences that the ledger does not have yet, and return how many those were."""
        recorded = list(ledger)
        missing = [expense for expense in self.due(until) if expense not in recorded]
        for expense in missing:
            ledger.add(expense)
        return len(missing)
