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


def quoted(text: str) -> str:
    """Quote a user's text in a message, cut short if it is long."""
    return repr(text if len(text) <= 70 else f"{text[:67]}...")


def error_words(error: BaseException) -> str:
    """Return what a user's code raised, as in "KeyError: 3"."""
    return f"{type(error).__name__}: {error}"


def range_words(lower: int | None, upper: int | None) -> str:
    """Return "7", "7 to 9", "7 or more" or "at most 9"."""
    if lower is None or upper is None:
        return f"{lower} or more" if upper is None else f"at most {upper}"
    return str(upper) if lower == upper else f"{lower} to {upper}"


def some_of(names: Sequence[str], most: int = 12) -> str:
    """Return "a, b, c", with the number of the rest if the list is long."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ("; " if any("," in it for it in names[:most]) else ", ").join(names[:most]) + more
