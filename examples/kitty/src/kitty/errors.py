"""The base of the errors that this package raises."""


class KittyError(ValueError):
    """Something that a ledger cannot accept."""
