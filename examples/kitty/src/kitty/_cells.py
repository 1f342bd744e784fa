"""Reading values the way people type them."""

from __future__ import annotations

import re
from datetime import date

from kitty.errors import KittyError
from kitty.money import Money

_AMOUNT = re.compile(r"(-?)(\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d{1,2}))?")


def parse_amount(cell: str) -> Money:
    """Read ``1,200.5``, ``-4.50`` or an accountant's ``(4.50)``."""
    text = cell.strip()
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    match = _AMOUNT.fullmatch(text)
    if match is None:
        raise KittyError(f"{cell!r} is not an amount")
    sign, units, decimals = match.groups(default="")
    return Money(int(sign + units.replace(",", "") + decimals.ljust(2, "0")))


def parse_day(cell: str) -> date:
    """Read ``2024-05-03`` or ``03/05/2024``."""
    try:
        return date.fromisoformat("-".join(reversed(cell.strip().split("/"))))
    except ValueError:
        raise KittyError(f"{cell!r} is not a date") from None


def parse_names(cell: str) -> list[str]:
    """Read ``Ada; Ben``."""
    return [name.strip() for name in cell.split(";") if name.strip()]
