"""Numbers and lists as they stand in a sentence."""

from collections.abc import Sequence


def counted(number: int, noun: str, plural: str = "s") -> str:
    """Return "no row", "1 row" or "2,000 rows"."""
    return f"{number:,} {noun}{plural}" if number > 1 else f"{number or 'no'} {noun}"


def count_guesses(number: int) -> str:
    return counted(number, "guess", "es") if number else "0 guesses"


def named_rows(rows: Sequence[int], joint: str = "and") -> str:
    """Return "row 2", or "rows 1, 2 and 5"."""
    *others, last = rows
    return f"rows {', '.join(map(str, others))} {joint} {last}" if others else f"row {last}"
