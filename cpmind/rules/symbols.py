"""Symbols as text: alphabets, and cutting a written code into its symbols."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from cpmind.errors import InputError

USUAL_PEGS, USUAL_SYMBOLS = 4, "123456"
BLANK = "_"
"""In a row, an empty hole that matches nothing, unless it is one of the game's symbols."""

_NUMBERED = string.digits + string.ascii_uppercase
_SEPARATORS = re.compile(r"[\s,]+")
_BRACKETED = re.compile(r"(?=.*[\s,])(?:\[.*\]|\(.*\))")
_QUOTES = re.compile("[\"']")
_SPACE_IN_NAME = re.compile(r"(?<=[^\W\d]{2}) (?=[^\W\d]{2})")
_TO = r"(?: ?[-–] ?|\.\.| to )"
_RANGE = re.compile(rf"(\d{{1,3}}){_TO}(\d{{1,3}})|([a-z]){_TO}([a-z])|([A-Z]){_TO}([A-Z])")
_RANGES = re.compile(rf"(?:(?>{_RANGE.pattern})|[\s,]|(?<![^\s,])\w(?![^\s,]))+")
_EMOJI_STYLE = dict.fromkeys(map(ord, "\ufe0e\ufe0f\u20e3"))
# One character as a reader sees it: a flag, or a base with its modifiers and joined parts.
_MODIFIERS = "[\u0300-\u036f\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff]*"
_CHARACTER = re.compile(f"[\U0001f1e6-\U0001f1ff]{{2}}|.{_MODIFIERS}(?:\u200d.{_MODIFIERS})*", re.S)


def numbered_symbols(colors: int) -> tuple[str, ...]:
    """Return 1..N up to 9, and past that the first N of 0-9 then A-Z."""
    if not isinstance(colors, int) or not 1 <= colors <= len(_NUMBERED):
        raise InputError(
            f"colors must be from 1 to {len(_NUMBERED)}, not {colors}; past that, name the symbols"
        )
    return tuple(_NUMBERED[1 : colors + 1] if colors <= 9 else _NUMBERED[:colors])


def fold(symbol: str) -> str:
    """Return what is left of a symbol when case, width and emoji style are ignored."""
    if symbol.isascii():
        return symbol.lower()
    return unicodedata.normalize("NFKC", symbol).casefold().translate(_EMOJI_STYLE)


def characters(word: str) -> tuple[str, ...]:
    return tuple(word if word.isascii() else _CHARACTER.findall(word))


def split_symbols(text: str | Sequence[str]) -> tuple[str, ...]:
    """Cut at commas and spaces, or where there are none, into characters."""
    if not isinstance(text, Iterable):  # the number 042 has lost its zero
        raise InputError(f'symbols are text or a list, as in "1234", not {text!r}')
    if not isinstance(text, str):
        return tuple(map(str, text))
    text = unicodedata.normalize("NFKC", text).strip()
    if _BRACKETED.fullmatch(text):
        text = _QUOTES.sub("", text[1:-1])
    if "," in text:  # "light blue, red" has two symbols, and a symbol has no space
        text = _SPACE_IN_NAME.sub("-", text)
    if _SEPARATORS.search(text):
        return tuple(word for word in _SEPARATORS.split(text) if word)
    return characters(text)


def alphabet(text: str | Sequence[str]) -> tuple[str, ...]:
    """Read a list of symbols, in which "0-9" and "A-F" are ranges."""
    if not isinstance(text, str):
        return split_symbols(text)
    text = unicodedata.normalize("NFKC", text).strip()
    if not (_RANGES.fullmatch(text) and _RANGE.search(text)):
        return split_symbols(text)
    return split_symbols(_RANGE.sub(_spelt_out, text))


def _spelt_out(ends: re.Match[str]) -> str:
    low, high = (end for end in ends.groups() if end)
    if low.isdecimal():
        symbols = list(map(str, range(int(low), int(high) + 1)))
    else:
        symbols = list(map(chr, range(ord(low), ord(high) + 1)))
    if not symbols:
        raise InputError(f"the range {ends[0]} runs backwards")
    return f",{','.join(symbols)},"


def symbols_among(codes: Iterable[str | Sequence[str]]) -> tuple[str, ...]:
    """Return the symbols that some codes use, in order. Letters become capitals."""
    seen = {symbol for code in codes for symbol in split_symbols(code)}
    spelt = {fold(it): it.upper() if len(it.upper()) == 1 else it for it in sorted(seen)}
    return tuple(sorted(spelt.values()))


class Spellings:
    """Some names. Case and width are ignored, except between names that differ in nothing else."""

    def __init__(self, names: Sequence[str]) -> None:
        folded = Counter(map(fold, names))
        loose = {fold(name): name for name in names if folded[fold(name)] == 1}
        self.names, self._meant = names, loose | {name: name for name in names}

    def find(self, text: str) -> str | None:
        return self._meant.get(text) or self._meant.get(fold(text))
