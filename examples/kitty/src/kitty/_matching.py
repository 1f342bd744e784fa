"""Pairing debts with claims. Both are positive cents by name, and are used up as they are paired."""

from __future__ import annotations


def match_equal(debts: dict[str, int], claims: dict[str, int]) -> list[tuple[str, str, int]]:
    """Pair equal amounts, where one transfer clears two people."""
    transfers = []
    for debtor, debt in list(debts.items()):
        creditor = next((name for name, claim in claims.items() if claim == debt), None)
        if creditor is not None:
            transfers.append(_transfer(debts, claims, debtor, creditor))
    return transfers


def match_largest(debts: dict[str, int], claims: dict[str, int]) -> list[tuple[str, str, int]]:
    """Pair the largest debt with the largest claim until none is left."""
    transfers = []
    while debts and claims:
        debtor = max(debts, key=debts.__getitem__)
        creditor = max(claims, key=claims.__getitem__)
        transfers.append(_transfer(debts, claims, debtor, creditor))
    return transfers


def _transfer(
    debts: dict[str, int], claims: dict[str, int], debtor: str, creditor: str
) -> tuple[str, str, int]:
    cents = min(debts[debtor], claims[creditor])
    for amounts, name in ((debts, debtor), (claims, creditor)):
        amounts[name] -= cents
        if amounts[name] == 0:
            del amounts[name]
    return debtor, creditor, cents
