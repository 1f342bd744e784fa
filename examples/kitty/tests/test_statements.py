from datetime import date

import pytest
from kitty import KittyError, Ledger, statement


def test_the_balance_runs_down_the_page(trip: Ledger) -> None:
    assert statement(trip, "Ben").splitlines() == [
        "Date        Description   Change  Balance",
        "----------  -----------  -------  -------",
        "2024-05-03  Cabin        -100.00  -100.00",
        "2024-05-04  Groceries      30.00   -70.00",
        "2024-05-05  Canoe         -10.00   -80.00",
        "",
        "Ben owes 80.00",
    ]


def test_other_peoples_expenses_are_left_out(trip: Ledger) -> None:
    text = statement(trip, "Ada")
    assert "Canoe" not in text
    assert text.endswith("Ada is owed 185.00")


def test_earlier_expenses_are_brought_forward(trip: Ledger) -> None:
    rows = statement(trip, "Cy", since=date(2024, 5, 5)).splitlines()[2:4]
    assert [row.split() for row in rows] == [
        ["2024-05-05", "Brought", "forward", "-115.00"],
        ["2024-05-05", "Canoe", "10.00", "-105.00"],
    ]


def test_a_member_without_expenses_is_settled_up() -> None:
    assert statement(Ledger(["Ada"]), "Ada").endswith("\n\nAda is settled up")


def test_strangers_have_no_statement(trip: Ledger) -> None:
    with pytest.raises(KittyError):
        statement(trip, "Dee")
