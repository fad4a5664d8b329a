"""Symbols as text: alphabets, and cutting a written code into its symbols."""

import re
import string
import unicodedata
from collections.abc import Sequence

from cpmind.errors import InputError

_NUMBERED = string.digits + string.ascii_uppercase
_SEPARATORS = re.compile(r"[\s,]+")
# One character as a reader sees it: a flag, or a base with its modifiers and joined parts.
_MODIFIERS = "[\u0300-\u036f\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff]*"
_CHARACTER = re.compile(f"[\U0001f1e6-\U0001f1ff]{{2}}|.{_MODIFIERS}(?:\u200d.{_MODIFIERS})*", re.S)


def numbered_symbols(colors: int) -> tuple[str, ...]:
    """Return 1..N up to 9, and past that the first N of 0-9 then A-Z."""
    if not 1 <= colors <= len(_NUMBERED):
        raise InputError(
            f"colors must be from 1 to {len(_NUMBERED)}, not {colors}; past that, name the symbols"
        )
    return tuple(_NUMBERED[1 : colors + 1] if colors <= 9 else _NUMBERED[:colors])


def fold(symbol: str) -> str:
    """Return what is left of a symbol when case, width and emoji style are ignored."""
    return unicodedata.normalize("NFKC", symbol).casefold().replace("\ufe0f", "")


def split_symbols(text: str | Sequence[str]) -> tuple[str, ...]:
    """Cut at commas and spaces, or where there are none, into characters."""
    if not isinstance(text, str):
        return tuple(str(symbol) for symbol in text)
    text = unicodedata.normalize("NFKC", text).strip()
    if _SEPARATORS.search(text):
        return tuple(word for word in _SEPARATORS.split(text) if word)
    return tuple(_CHARACTER.findall(text))
