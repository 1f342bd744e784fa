"""Keep track of shared expenses, and settle them to the cent."""

from kitty.errors import KittyError
from kitty.ledger import Expense, Ledger
from kitty.money import Money
from kitty.recurring import Schedule
from kitty.settling import Payment, settle
from kitty.splitting import split_by_percent, split_by_weight
from kitty.spreadsheet import RowError, read_csv
from kitty.statements import statement

__all__ = [
    "Expense",
    "KittyError",
    "Ledger",
    "Money",
    "Payment",
    "RowError",
    "Schedule",
    "read_csv",
    "settle",
    "split_by_percent",
    "split_by_weight",
    "statement",
]
