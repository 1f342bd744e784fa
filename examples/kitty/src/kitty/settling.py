"""Working out who pays whom."""

from __future__ import annotations

from dataclasses import dataclass

from kitty._matching import match_equal, match_largest
from kitty.errors import KittyError
from kitty.ledger import Ledger
from kitty.money import Money


@dataclass(frozen=True)
class Payment:
    """Money that changes hands. It prints as ``Ben pays Ada 15.00``."""

    sender: str
    receiver: str
    amount: Money

    def __str__(self) -> str:
        return f"{self.sender} pays {self.receiver} {self.amount}"


def settle(ledger: Ledger, *, ignore_below: Money | None = None) -> list[Payment]:
    """Find a short list of payments that brings every balance to zero.

    A debtor who owes exactly what a creditor is owed pays that creditor. After that, the largest
    debt goes to the largest credit until nothing is left. Ties go to the member listed first.
    The result is sorted by sender, then by receiver.

    :param ignore_below: leave out payments that are smaller than this.
    :raises KittyError: if ``ignore_below`` is negative.
    """
    smallest = ignore_below or Money()
    if smallest < Money():
        raise KittyError("ignore_below cannot be negative")

    balances = ledger.balances()
    debts = {name: -balance.cents for name, balance in balances.items() if balance.cents < 0}
    claims = {name: balance.cents for name, balance in balances.items() if balance.cents > 0}
    transfers = match_equal(debts, claims) + match_largest(debts, claims)
    return [
        Payment(sender, receiver, Money(cents))
        for sender, receiver, cents in sorted(transfers)
        if cents >= smallest.cents
    ]
