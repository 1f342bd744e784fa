"""Amounts of money, held as whole cents so that sums are exact."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Money:
    """An amount in the ledger's one currency. ``Money(1250)`` prints as ``12.50``."""

    cents: int = 0

    def __add__(self, other: Money) -> Money:
        return Money(self.cents + other.cents)

    def __sub__(self, other: Money) -> Money:
        return Money(self.cents - other.cents)

    def __str__(self) -> str:
        units, cents = divmod(abs(self.cents), 100)
        sign = "-" if self.cents < 0 else ""
        return f"{sign}{units:,}.{cents:02}"


def total(amounts: Iterable[Money]) -> Money:
    """Add amounts up."""
    return sum(amounts, Money())
