"""Who paid for what, and on whose behalf."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from kitty.errors import KittyError
from kitty.money import Money, total


@dataclass(frozen=True)
class Expense:
    """A bill that one member paid. ``shares`` says how much of it is each member's."""

    day: date
    description: str
    payer: str
    shares: Mapping[str, Money]

    @classmethod
    def even(cls, day: date, description: str, payer: str, amount: Money, among: Sequence[str]) -> Expense:
        """Split a bill evenly. Odd cents go to those named first."""
        if not among:
            raise KittyError("an expense needs someone to share it")
        each, odd = divmod(amount.cents, len(among))
        shares = {name: Money(each + (place < odd)) for place, name in enumerate(among)}
        return cls(day, description, payer, shares)

    @property
    def amount(self) -> Money:
        """The whole bill."""
        return total(self.shares.values())


class Ledger:
    """The expenses of a group. Iterating gives them by date, then in the order they were added."""

    def __init__(self, members: Iterable[str]) -> None:
        self.members = tuple(members)
        if len(set(self.members)) != len(self.members):
            raise KittyError("members need different names")
        self._expenses: list[Expense] = []

    def __iter__(self) -> Iterator[Expense]:
        return iter(sorted(self._expenses, key=lambda expense: expense.day))

    def __len__(self) -> int:
        return len(self._expenses)

    def require_member(self, name: str) -> None:
        """Raise :class:`KittyError` for a name that is not in the group."""
        if name not in self.members:
            raise KittyError(f"{name} is not a member")

    def add(self, expense: Expense) -> None:
        """Record an expense. Everyone it names must be a member."""
        for name in (expense.payer, *expense.shares):
            self.require_member(name)
        self._expenses.append(expense)

    def balances(self) -> dict[str, Money]:
        """What the group owes each member. Those who are in debt have a negative balance."""
        balances = dict.fromkeys(self.members, Money())
        for expense in self._expenses:
            balances[expense.payer] += expense.amount
            for name, share in expense.shares.items():
                balances[name] -= share
        return balances
