from __future__ import annotations

import pytest
from kitty import KittyError, Money, split_by_percent, split_by_weight


def test_shares_follow_the_weights() -> None:
    shares = split_by_weight(Money(9000), {"Ada": 2, "Ben": 1, "Cy": 0})
    assert shares == {"Ada": Money(6000), "Ben": Money(3000), "Cy": Money(0)}


def test_a_spare_cent_goes_to_whoever_lost_most() -> None:
    assert split_by_weight(Money(100), {"Ada": 1, "Ben": 2}) == {"Ada": Money(33), "Ben": Money(67)}


def test_ties_go_to_the_one_named_first() -> None:
    assert split_by_weight(Money(101), {"Cy": 1, "Ada": 1}) == {"Cy": Money(51), "Ada": Money(50)}


def test_a_refund_mirrors_the_bill() -> None:
    assert split_by_weight(Money(-100), {"Ada": 1, "Ben": 2}) == {"Ada": Money(-33), "Ben": Money(-67)}


@pytest.mark.parametrize("weights", [{}, {"Ada": 0}, {"Ada": 2, "Ben": -1}])
def test_useless_weights_are_refused(weights: dict[str, float]) -> None:
    with pytest.raises(KittyError):
        split_by_weight(Money(100), weights)


def test_percentages_may_have_decimals() -> None:
    shares = split_by_percent(Money(1000), {"Ada": 33.3, "Ben": 33.3, "Cy": 33.4})
    assert shares == {"Ada": Money(333), "Ben": Money(333), "Cy": Money(334)}


def test_percentages_must_make_a_whole() -> None:
    with pytest.raises(KittyError):
        split_by_percent(Money(1000), {"Ada": 50, "Ben": 49.5})
