from datetime import date

import pytest
from kitty import Expense, KittyError, Ledger, Money, Payment, settle


def ledger_with(**balances: int) -> Ledger:
    ledger = Ledger(balances)
    for name, cents in balances.items():
        ledger.add(Expense(date(2024, 1, 1), "Opening", ledger.members[0], {name: Money(-cents)}))
    return ledger


def test_debtors_pay_the_creditor(trip: Ledger) -> None:
    assert settle(trip) == [Payment("Ben", "Ada", Money(8000)), Payment("Cy", "Ada", Money(10500))]


def test_an_even_ledger_needs_no_payment() -> None:
    assert settle(ledger_with(Ada=0, Ben=0)) == []


def test_equal_amounts_are_paired_first() -> None:
    payments = settle(ledger_with(Ada=600, Ben=400, Cy=-400, Dee=-300, Eve=-300))
    assert [str(payment) for payment in payments] == [
        "Cy pays Ben 4.00",
        "Dee pays Ada 3.00",
        "Eve pays Ada 3.00",
    ]


def test_the_largest_debt_goes_to_the_largest_credit() -> None:
    assert settle(ledger_with(Ada=300, Ben=700, Cy=-200, Dee=-800)) == [
        Payment("Cy", "Ada", Money(200)),
        Payment("Dee", "Ada", Money(100)),
        Payment("Dee", "Ben", Money(700)),
    ]


def test_small_payments_can_be_ignored() -> None:
    ledger = ledger_with(Ada=149, Ben=-100, Cy=-49)
    assert settle(ledger, ignore_below=Money(100)) == [Payment("Ben", "Ada", Money(100))]


def test_the_threshold_cannot_be_negative(trip: Ledger) -> None:
    with pytest.raises(KittyError):
        settle(trip, ignore_below=Money(-1))
