"""The symbols of a game that nobody named."""

import string
from collections.abc import Iterable

from cpmind.rules import Code
from cpmind.rules.symbols import fold

_USUAL = ("123456", "0123456789", "ABCDEF", "ABCDEFGH")
_USUAL_IN_WORDS = ("123456", "0123456789", string.ascii_uppercase)


def assume_symbols(
    seen: Iterable[str], *, fewest: int = 1, words: bool = False
) -> tuple[Code, bool]:
    """Return the first usual alphabet that covers what was seen, and True; or just what was seen.

    In a game that is played with `words`, any letter stands for the whole alphabet.
    """
    spellings: dict[str, str] = {}
    for symbol in seen:
        spellings.setdefault(fold(symbol), symbol)
    for usual in _USUAL_IN_WORDS if words else _USUAL:
        if spellings.keys() <= set(fold(usual)) and len(usual) >= fewest:
            return tuple(usual), True
    symbols = list(spellings.values())
    if all(len(symbol) == 1 and symbol.isascii() for symbol in symbols):
        symbols = sorted(symbol.upper() for symbol in symbols)
    elif all(symbol.isdecimal() for symbol in symbols):
        symbols.sort(key=lambda number: (len(number), number))
    return tuple(symbols), False
