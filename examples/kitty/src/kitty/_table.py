"""Plain-text tables."""

from __future__ import annotations

from collections.abc import Sequence


def format_table(header: Sequence[str], rows: Sequence[Sequence[str]], align: str) -> str:
    """Lay rows out under a header. ``align`` has a ``<`` or ``>`` for each column."""
    widths = [max(map(len, column)) for column in zip(header, *rows)]
    rule = ["-" * width for width in widths]
    return "\n".join(_format_row(row, widths, align) for row in (header, rule, *rows))


def _format_row(cells: Sequence[str], widths: Sequence[int], align: str) -> str:
    padded = (f"{cell:{side}{width}}" for cell, width, side in zip(cells, widths, align))
    return "  ".join(padded).rstrip()
