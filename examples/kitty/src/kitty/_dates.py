"""Calendar arithmetic."""

from __future__ import annotations

import calendar
import re
from datetime import date, timedelta

from kitty.errors import KittyError

_INTERVAL = re.compile(r"(?:(\d+)\s+)?(day|week|month|year)s?")


def parse_interval(text: str) -> tuple[int, str]:
    """Read ``2 weeks`` as ``(2, "week")``."""
    match = _INTERVAL.fullmatch(text.strip())
    if match is None or int(match[1] or 1) == 0:
        raise KittyError(f"{text!r} is not an interval")
    return int(match[1] or 1), match[2]


def advance(start: date, number: int, unit: str) -> date:
    """The day that lies a number of units after another."""
    if unit == "day":
        return start + timedelta(days=number)
    if unit == "week":
        return start + timedelta(weeks=number)
    return _add_months(start, number * 12 if unit == "year" else number)


def _add_months(start: date, months: int) -> date:
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    last_day = calendar.monthrange(year, month + 1)[1]
    return date(year, month + 1, min(start.day, last_day))
