from __future__ import annotations

import unittest
from datetime import date

from kitty import Expense, KittyError, Ledger, Money, Schedule


def rent(day: date) -> Expense:
    return Expense.even(day, "Rent", "Ada", Money(90000), ["Ada", "Ben"])


class ScheduleTest(unittest.TestCase):
    def days(self, first: date, every: str, until: date) -> list[str]:
        return [str(expense.day) for expense in Schedule(rent(first), every).due(until)]

    def test_the_last_day_is_included(self) -> None:
        days = self.days(date(2024, 1, 1), "2 weeks", date(2024, 1, 29))
        self.assertEqual(days, ["2024-01-01", "2024-01-15", "2024-01-29"])

    def test_short_months_do_not_shift_later_ones(self) -> None:
        days = self.days(date(2023, 12, 31), "month", date(2024, 4, 1))
        self.assertEqual(days, ["2023-12-31", "2024-01-31", "2024-02-29", "2024-03-31"])

    def test_a_leap_day_comes_back(self) -> None:
        days = self.days(date(2024, 2, 29), "2 years", date(2028, 12, 31))
        self.assertEqual(days, ["2024-02-29", "2026-02-28", "2028-02-29"])

    def test_nothing_is_due_before_the_start(self) -> None:
        self.assertEqual(self.days(date(2024, 6, 1), "day", date(2024, 5, 31)), [])

    def test_posting_twice_adds_only_what_is_new(self) -> None:
        ledger = Ledger(["Ada", "Ben"])
        schedule = Schedule(rent(date(2024, 1, 1)), "month")
        self.assertEqual(schedule.post(ledger, date(2024, 2, 15)), 2)
        self.assertEqual(schedule.post(ledger, date(2024, 3, 15)), 1)
        self.assertEqual(ledger.balances()["Ben"], Money(-135000))

    def test_unreadable_intervals_are_refused(self) -> None:
        for every in ("fortnight", "0 days", ""):
            with self.assertRaises(KittyError):
                Schedule(rent(date(2024, 1, 1)), every)
