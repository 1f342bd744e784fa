"""Splitting a bill unevenly, without losing a cent."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from kitty.errors import KittyError
from kitty.money import Money


def split_by_weight(amount: Money, weights: Mapping[str, float]) -> dict[str, Money]:
    """Share an amount in proportion to weights, such as nights stayed.

    The shares add up to ``amount``: each is rounded down, and the cents that are left go to those
    who lost most by rounding, ties to the one named first. A refund (a negative amount) is split
    as the same bill would be. A weight of zero gets a share of zero.

    :raises KittyError: if a weight is negative, or none is positive.
    """
    exact = _exact_weights(weights)
    whole = sum(exact.values())
    if whole == 0:
        raise KittyError("at least one weight must be positive")

    sign = -1 if amount.cents < 0 else 1
    quotas = {name: abs(amount.cents) * weight / whole for name, weight in exact.items()}
    return {name: Money(sign * cents) for name, cents in _round_keeping_sum(quotas).items()}


def split_by_percent(amount: Money, percents: Mapping[str, float]) -> dict[str, Money]:
    """Share an amount by percentages, rounding as :func:`split_by_weight` does.

    :raises KittyError: if the percentages do not add up to exactly 100.
    """
    whole = sum(_exact_weights(percents).values())
    if whole != 100:
        raise KittyError(f"percentages add up to {float(whole):g}, not 100")
    return split_by_weight(amount, percents)


def _exact_weights(weights: Mapping[str, float]) -> dict[str, Fraction]:
    for name, weight in weights.items():
        if weight < 0:
            raise KittyError(f"{name} has a negative weight")
    # Going through str() reads 33.3 as it was typed, not as the nearest binary fraction.
    return {name: Fraction(str(weight)) for name, weight in weights.items()}


def _round_keeping_sum(quotas: Mapping[str, Fraction]) -> dict[str, int]:
    rounded = {name: int(quota) for name, quota in quotas.items()}
    spare = int(sum(quotas.values())) - sum(rounded.values())
    by_loss = sorted(quotas, key=lambda name: rounded[name] - quotas[name])
    for name in by_loss[:spare]:
        rounded[name] += 1
    return rounded
