"""The colour of each symbol's peg, the same in the terminal and on the page.

Colour is never the only sign: a peg always shows its symbol too.
"""

from cpmind.game import Game

COLOURS = (
    *("red", "blue", "yellow", "green", "purple", "orange"),
    *("cyan", "pink", "brown", "grey", "white", "black"),
)
_INITIALS = {colour[0]: colour for colour in COLOURS[::-1]} | {"k": "black"}
_ALIASES = {"gray": "grey", "violet": "purple", "magenta": "pink", "teal": "cyan"}


def colours_of(game: Game) -> dict[str, str]:
    """A symbol that names a colour has it, as do initials such as RGBY. The rest take turns."""
    names = {symbol: symbol.lower() for symbol in game.symbols}
    if all(name in _INITIALS for name in names.values()):
        return {symbol: _INITIALS[name] for symbol, name in names.items()}
    names = {symbol: _ALIASES.get(name, name) for symbol, name in names.items()}
    free = [colour for colour in COLOURS if colour not in names.values()] or ["grey"]
    others = [symbol for symbol, name in names.items() if name not in COLOURS]
    return names | {symbol: free[index % len(free)] for index, symbol in enumerate(others)}
