"""One member's account, as text."""

from __future__ import annotations

from datetime import date

from kitty._table import format_table
from kitty.ledger import Expense, Ledger
from kitty.money import Money, total


def statement(ledger: Ledger, member: str, *, since: date | None = None) -> str:
    """List the expenses that concern a member, with a running balance.

    The columns are ``Date``, ``Description``, ``Change`` and ``Balance``, two spaces apart and each
    underlined with dashes to its full width. The last two are aligned right. After an empty line
    comes the verdict: ``Ada is owed 5.00``, ``Ada owes 5.00`` or ``Ada is settled up``.

    :param since: fold what came before this day, if anything did, into a first row that is dated
        ``since``, is called ``Brought forward`` and has no change.
    :raises KittyError: if ``member`` is not in the ledger.
    """
    ledger.require_member(member)
    expenses = [expense for expense in ledger if member in (expense.payer, *expense.shares)]
    earlier = [expense for expense in expenses if since and expense.day < since]

    balance = total(_change(expense, member) for expense in earlier)
    rows = [[str(since), "Brought forward", "", str(balance)]] if earlier else []
    for expense in expenses[len(earlier) :]:
        change = _change(expense, member)
        balance += change
        rows.append([str(expense.day), expense.description, str(change), str(balance)])

    table = format_table(["Date", "Description", "Change", "Balance"], rows, align="<<>>")
    return f"{table}\n\n{_verdict(member, balance)}"


def _change(expense: Expense, member: str) -> Money:
    paid = expense.amount if expense.payer == member else Money()
    return paid - expense.shares.get(member, Money())


def _verdict(member: str, balance: Money) -> str:
    if balance > Money():
        return f"{member} is owed {balance}"
    if balance < Money():
        return f"{member} owes {Money() - balance}"
    return f"{member} is settled up"
