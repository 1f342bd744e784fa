// A feature with private helpers and a long table, and tests that any correct solution passes.

export const RECEIPT = 'shop/receipts.py::receipt';

export const BODY = `    if not prices:
        raise ValueError("a receipt needs at least one item")
    lines = [_line(name, cents) for name, cents in sorted(prices.items())]
    lines.append(_Footer(sum(prices.values())).text())
    return _join(lines)
`;

const SLOGANS = Array.from(
  { length: 20 },
  (_, day) => `    "Slogan number ${day} of this month, for regulars",\n`,
);

export const receipts = {
  'shop/receipts.py': `_SLOGANS = [
${SLOGANS.join('')}]


def _line(name, cents):
    return f"{name}: {_money(cents)}"


def _money(cents):
    return f"{cents / 100:.2f} coins"


def _join(lines):
    return "\\n".join(lines)


class _Footer:
    def __init__(self, cents):
        self.cents = cents

    def text(self):
        return _SLOGANS[self.cents % 20] if self.cents > 9000 else type(self).__name__[1:]


def receipt(prices):
    """One line for each item, by name."""
${BODY}`,
};

export const FAIR_TESTS = `import pytest

from shop import receipts


def test_sorted():
    assert receipts.receipt({"tea": 1, "jam": 2}).startswith("jam")


def test_a_line_each():
    assert receipts.receipt({"tea": 1, "jam": 2}).count("\\n") == 2


def test_empty():
    with pytest.raises(ValueError, match="needs at least one item"):
        receipts.receipt({})
`;
