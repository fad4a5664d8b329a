"""The colour of each symbol's peg, the same in the terminal and on the page.

Colour is never the only sign: a peg always shows its symbol too.
"""

import string
from collections.abc import Sequence

from cpmind.rules import Game, Marks

COLOURS = (
    *("red", "blue", "yellow", "green", "purple", "orange"),
    *("cyan", "pink", "brown", "grey", "white", "black"),
)
_INITIALS = {colour[0]: colour for colour in COLOURS[::-1]} | {"k": "black"}
_ALIASES = {"gray": "grey", "violet": "purple", "magenta": "pink", "teal": "cyan"}


def colours_of(game: Game) -> dict[str, str]:
    """A symbol that names a colour has it, as do initials such as RGBY. The rest take turns.

    In a game of marks the colours are the marks', so every symbol is plain.
    """
    if isinstance(game.scoring.never_true, Marks) or game.table:
        return dict.fromkeys(game.symbols, "white")
    names = {symbol: symbol.lower() for symbol in game.symbols}
    if all(name in _INITIALS for name in names.values()):
        return {symbol: _INITIALS[name] for symbol, name in names.items()}
    names = {symbol: _ALIASES.get(name, name) for symbol, name in names.items()}
    free = [colour for colour in COLOURS if colour not in names.values()] or ["grey"]
    others = [symbol for symbol, name in names.items() if name not in COLOURS]
    return names | {symbol: free[index % len(free)] for index, symbol in enumerate(others)}


def filled_up(symbols: Sequence[str], count: int) -> tuple[str, ...]:
    """Add symbols of the same kind (initials of colours, letters or names), up to `count`."""
    taken = {_ALIASES.get(symbol.lower(), symbol.lower()) for symbol in symbols}
    others: Sequence[str] = COLOURS
    if all(len(symbol) == 1 for symbol in symbols):
        initials = sorted(_INITIALS, key=lambda initial: COLOURS.index(_INITIALS[initial]))
        others = [*(initials if taken <= {*initials} else ()), *string.ascii_lowercase]
    new = [it.upper() if len(it) == 1 else it for it in dict.fromkeys(others) if it not in taken]
    return (*symbols, *new)[: max(count, len(symbols))]
