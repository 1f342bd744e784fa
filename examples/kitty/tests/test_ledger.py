from datetime import date

import pytest
from kitty import Expense, KittyError, Ledger, Money

DAY = date(2024, 5, 1)


@pytest.mark.parametrize(("cents", "text"), [(5, "0.05"), (-1250, "-12.50"), (123456, "1,234.56")])
def test_money_prints_with_two_decimals(cents: int, text: str) -> None:
    assert str(Money(cents)) == text


def test_odd_cents_go_to_those_named_first() -> None:
    expense = Expense.even(DAY, "Taxi", "Cy", Money(1001), ["Ada", "Ben", "Cy"])
    assert expense.shares == {"Ada": Money(334), "Ben": Money(334), "Cy": Money(333)}
    assert expense.amount == Money(1001)


def test_balances(trip: Ledger) -> None:
    assert trip.balances() == {"Ada": Money(18500), "Ben": Money(-8000), "Cy": Money(-10500)}


def test_expenses_come_by_date(trip: Ledger) -> None:
    trip.add(Expense.even(DAY, "Deposit", "Ada", Money(900), trip.members))
    assert [expense.description for expense in trip] == ["Deposit", "Cabin", "Groceries", "Canoe"]


def test_strangers_are_refused(trip: Ledger) -> None:
    with pytest.raises(KittyError, match="Dee is not a member"):
        trip.add(Expense.even(DAY, "Taxi", "Ada", Money(900), ["Dee"]))
    assert len(trip) == 3


def test_members_need_different_names() -> None:
    with pytest.raises(KittyError):
        Ledger(["Ada", "Ada"])
