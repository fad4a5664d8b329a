"""Some codes that stand in for a position that is too large to list, and codes near a code."""

from __future__ import annotations  # so that numpy.random is loaded only when it is used

import numpy as np
from numpy.typing import NDArray

from cpmind.rules import Ending, Game
from cpmind.space.codes import CodeRows, Codes, Indices
from cpmind.space.position import Position, Spare
from cpmind.space.space import Space

Weights = NDArray[np.float64]
LIE_ODDS = 32.0
"""A candidate is drawn so many times more often for each spare lie. That is more than it weighs in
a small game, where a lie has fewer answers to choose from."""


class Sample(Space):
    """Its secrets are the codes, and its guesses are those and any that are added.

    A code's `weight` is that of all the candidates that it stands for. With None, it is its own.
    """

    def __init__(self, game: Game, codes: CodeRows, weight: Weights | None) -> None:
        super().__init__(game, Codes.of_rows(game, codes), len(codes), whole=False)
        self.weight = weight

    def add(self, guesses: CodeRows, *, keep: bool = True) -> Indices:
        """Return the numbers of new guesses. Without `keep` they replace those added before."""
        old, new = self.guesses if keep else self.secrets, Codes.of_rows(self.game, guesses)
        self.guesses = Codes(self.game, np.concatenate([old.planes, new.planes], axis=1))
        return np.arange(len(old), len(self.guesses))


def sampled(
    game: Game, ending: Ending, codes: CodeRows, spare: Spare, weight: Weights | None = None
) -> Position:
    order = np.lexsort(codes.T[::-1])
    space = Sample(game, codes[order], None if weight is None else weight[order])
    return Position(space, ending, np.arange(len(codes)), spare[order].astype(np.int32))


def random_codes(game: Game, count: int, dice: np.random.Generator) -> CodeRows:
    colors = len(game.symbols)
    if game.repeats:
        return dice.integers(colors, size=(count, game.pegs), dtype=np.uint8)
    return dice.random((count, colors)).argsort()[:, : game.pegs].astype(np.uint8)


def neighbours(game: Game, codes: CodeRows, dice: np.random.Generator) -> CodeRows:
    """Change a peg of each code, or swap two. A step is as likely as the step back."""
    each, near = np.arange(len(codes)), codes.copy()
    place, other = dice.integers(game.pegs, size=(2, len(codes)))
    new, swap = dice.integers(len(game.symbols), size=len(codes)), dice.random(len(codes)) < 0.4
    if not game.repeats:  # a symbol that is in use is swapped
        swap, other = (codes == new[:, None]).any(axis=1), (codes == new[:, None]).argmax(axis=1)
    near[each, other] = np.where(swap, codes[each, place], codes[each, other])
    near[each, place] = np.where(swap, codes[each, other], new)
    return near


def distinct(codes: CodeRows) -> Indices:
    """Return where each code stands first, in rising order."""
    whole = np.ascontiguousarray(codes).view(f"V{codes.shape[1]}")
    return np.sort(np.unique(whole, return_index=True)[1])
