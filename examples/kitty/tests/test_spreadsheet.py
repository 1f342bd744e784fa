from datetime import date

import pytest
from kitty import Expense, Money, RowError, read_csv

HEADER = "date,description,payer,amount"
MEMBERS = ["Ada", "Ben", "Cy"]


def test_a_row_is_shared_by_everyone() -> None:
    ledger = read_csv([HEADER, "2024-05-03,Cabin,Ada,300"], MEMBERS)
    assert list(ledger) == [Expense.even(date(2024, 5, 3), "Cabin", "Ada", Money(30000), MEMBERS)]


def test_columns_come_in_any_order_and_case() -> None:
    (expense,) = read_csv(["Payer,For,Amount,Date,Description", "Cy,Ben; Cy,20,05/06/2024,Canoe"], MEMBERS)
    assert expense.day == date(2024, 6, 5)
    assert expense.shares == {"Ben": Money(1000), "Cy": Money(1000)}


@pytest.mark.parametrize(("cell", "cents"), [("1,200.5", 120050), ("-4.50", -450), ("(0.07)", -7)])
def test_amounts_are_read_as_people_type_them(cell: str, cents: int) -> None:
    (expense,) = read_csv([HEADER, f'2024-05-03,Cabin,Ada,"{cell}"'], MEMBERS)
    assert expense.amount == Money(cents)


@pytest.mark.parametrize("row", ["May 3,Taxi,Ada,9", "2024-05-03,Taxi,Ada,nine", "2024-05-03,Taxi,Dee,9"])
def test_a_bad_row_is_named_by_its_line(row: str) -> None:
    with pytest.raises(RowError, match=r"^line 3:") as caught:
        read_csv([HEADER, "2024-05-03,Cabin,Ada,300", row], MEMBERS)
    assert caught.value.line == 3


def test_a_missing_column_is_refused() -> None:
    with pytest.raises(RowError) as caught:
        read_csv(["date,description,amount"], MEMBERS)
    assert caught.value.line == 1
