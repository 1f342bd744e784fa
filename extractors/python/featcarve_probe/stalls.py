"""Gives up on test functions and files whose tests keep hanging, or failing only after a long wait."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from .collection import function_of

# A failure that takes this long has probably waited for something, such as a network.
_SLOW_SECONDS = 3
_MOST_IN_FUNCTION = 3
_MOST_IN_FILE = 6


class Stalls:
    """Counts the stalls since a test last passed, so that a file in which tests do pass is run to its end."""

    def __init__(self, earlier: Iterable[tuple[str, str, float]]) -> None:
        self._streaks: Counter[str] = Counter()
        for test, outcome, seconds in earlier:
            self.record(test, outcome, seconds)

    def record(self, test: str, outcome: str, seconds: float) -> None:
        for scope in {function_of(test), _file_of(test)}:
            if outcome == "passed":
                self._streaks[scope] = 0
            elif outcome in ("failed", "error") and seconds >= _SLOW_SECONDS:
                self._streaks[scope] += 1

    def reason_to_give_up(self, test: str) -> str | None:
        if self._streaks[_file_of(test)] >= _MOST_IN_FILE:
            return f"{_MOST_IN_FILE} tests before it in its file hung or failed slowly"
        if self._streaks[function_of(test)] >= _MOST_IN_FUNCTION:
            return f"{_MOST_IN_FUNCTION} cases before it hung or failed slowly"
        return None


def _file_of(test: str) -> str:
    return test.partition("::")[0]
