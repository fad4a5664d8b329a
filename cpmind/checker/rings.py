"""The ring bound (lemma 7), for the checker. It holds where no code repeats a symbol.

A ring is a code and the two that turn three of its pegs round, like 0123, 1203 and 2013. With s, t
and u spare lies it takes s + t + u + 2 guesses, or one more after a guess that does not split it.
"""

from itertools import combinations

import numpy as np

from cpmind.certificate.model import Numbers
from cpmind.checker.orbits import Symmetries
from cpmind.checker.places import Place
from cpmind.checker.truths import Oracle

_BATCH = 256  # rings


class Rings:
    def __init__(self, oracle: Oracle, symmetries: Symmetries) -> None:
        game, codes = oracle.scorer.game, np.arange(oracle.scorer.size)
        rings = [np.zeros((3, 0), np.intp)]
        for a, b, c in combinations(range(game.pegs), 3):
            places = [{a: b, b: c, c: a}.get(peg, peg) for peg in range(game.pegs)]
            turn = symmetries.image([*places, *range(len(game.symbols))])
            rings.append(np.array([codes, turn, turn[turn]]))
        every = np.hstack(rings)
        self._oracle, self._rings = oracle, every[:, every.argmin(axis=0) == 0]

    def unbeaten(self, place: Place, guesses: Numbers) -> Numbers:
        """Return the guesses after which every ring may still be told apart in time."""
        spares = np.full(self._oracle.scorer.size, -1000)  # a ring counts only if it is whole
        spares[place.codes] = place.spares
        needs = spares[self._rings].sum(axis=0) + 2
        self._oracle.effort.spend(self._rings.size)
        if (needs > place.depth).any():
            return guesses[:0]
        tight = self._rings[:, needs == place.depth]
        for first in range(0, tight.shape[1], _BATCH):
            x, y, z = (self._oracle.truths(it, guesses) for it in tight[:, first : first + _BATCH])
            self._oracle.effort.spend(x.size // 4)
            guesses = guesses[((x != y) | (y != z)).all(axis=0)]
        return guesses
