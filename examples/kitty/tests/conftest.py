from datetime import date

import pytest
from kitty import Expense, Ledger, Money


@pytest.fixture
def trip() -> Ledger:
    ledger = Ledger(["Ada", "Ben", "Cy"])
    ledger.add(Expense.even(date(2024, 5, 3), "Cabin", "Ada", Money(30000), ledger.members))
    ledger.add(Expense.even(date(2024, 5, 4), "Groceries", "Ben", Money(4500), ledger.members))
    ledger.add(Expense.even(date(2024, 5, 5), "Canoe", "Cy", Money(2000), ["Ben", "Cy"]))
    return ledger
