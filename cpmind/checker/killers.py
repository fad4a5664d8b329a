"""A quick case of the triangle bound, which looks at a few liars and at no other candidate.

With four guesses left, a liar is still a candidate after any answer. So whether the corners of a
triangle fail can often be told from the liars alone, and such a triangle is a killer: it beats each
guess that is none of those liars and gives its corners one answer. That is most guesses.

For lifting.py a killer must be `firm`: its corners fail even if any one other liar is missing.

Many positions are judged at once, with one bit of a word for each.
"""

from functools import cache
from itertools import combinations, cycle, pairwise
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.model import Numbers
from cpmind.checker.bitsets import Sets, packed, sizes, unpacked, words_for
from cpmind.checker.truths import Oracle

# Each round looks at so many liars, in the positions that have more than so many guesses left.
_ROUNDS = ((22, 40), (32, 200))
_EARLY_ROUNDS = ((10, 0), (16, 10))  # which pay only if some liars have two spare lies
_MOST_LIARS = 192  # of all the positions together
_MOST_WORDS = 4_000_000  # for the pairs of them
_BATCH = 4_000_000  # triples of liars, over all the positions


class Killers:
    """The positions share their `liars`, of which those with most spare lies come first."""

    def __init__(self, oracle: Oracle, liars: Numbers, firm: bool = False) -> None:
        self._effort, self._firm = oracle.effort, firm
        guesses = oracle.scorer.guesses
        liars = liars[: min(_MOST_LIARS, isqrt(_MOST_WORDS // words_for(guesses)))]
        truths, win = oracle.truths(liars), oracle.win
        self._own = np.ascontiguousarray(truths[:, liars].T)  # [h, x]: x's answer to the guess h
        self._selves = packed(truths == win)
        # _splitting[x, y] is the guesses that x and y answer differently.
        planes = np.array([packed(truths >> bit & 1 == 1) for bit in range(win.bit_length())])
        differences = (planes ^ planes[:, x, None] for x in range(len(liars)))
        self._splitting = np.array([np.bitwise_or.reduce(it) for it in differences])
        self._effort.spend(self._splitting.size)

    def escaping(self, spares: NDArray[np.int8], left: Sets) -> Sets:
        """Keep, for each row of the liars' spare lies, the guesses `left` that no killer beats."""
        spares = spares[:, : len(self._own)]
        # The liars that a round looks at escape it, so the next takes others if it can.
        backwards = spares.shape[1] - 1 - np.argsort(-spares[:, ::-1], axis=1, kind="stable")
        orders = cycle([np.argsort(-spares, axis=1, kind="stable"), backwards])
        counts, tried = (spares > 0).sum(axis=1), 2
        rounds = _EARLY_ROUNDS + _ROUNDS if (spares > 1).any() else _ROUNDS
        for (few, enough), order in zip(rounds, orders, strict=False):
            rows = np.flatnonzero((sizes(left) > enough) & (counts > tried))
            step = _BATCH // few**3 // 64 * 64
            for first in range(0, len(rows), step):
                batch = rows[first : first + step]
                chosen = order[batch, : min(few, counts[batch].max())]
                left[batch] &= self._escaping(chosen, spares[batch[:, None], chosen])
            tried = few
        return left

    def _escaping(self, chosen: Numbers, spares: NDArray[np.int8]) -> Sets:
        triples = _triples(chosen.shape[1])
        killing = unpacked(self._killing(chosen, spares > 0), len(chosen))
        rows, found = np.divmod(np.flatnonzero(killing.T), triples.shape[1])
        corners = triples.take(found, axis=1) + rows * chosen.shape[1]
        # A corner with two spare lies need not give the answer. The last has the fewest.
        x, y, z = chosen.take(np.where(spares.take(corners) > 1, corners[2], corners))
        splitting = self._splitting.reshape(-1, self._splitting.shape[2])
        firsts, seconds = x * len(self._own) + y, x * len(self._own) + z
        self._effort.spend(len(rows) * splitting.shape[1] // 4 + chosen.size * chosen.shape[1])
        escaping = np.empty((len(chosen), splitting.shape[1]), np.uint64)
        ends = np.searchsorted(rows, np.arange(len(chosen) + 1)).tolist()
        for guesses, (start, end) in zip(escaping, pairwise(ends), strict=True):
            split = splitting.take(firsts[start:end], axis=0)
            split |= splitting.take(seconds[start:end], axis=0)
            np.bitwise_and.reduce(split, out=guesses)
        escaping |= np.bitwise_or.reduce(self._selves.take(chosen.T, axis=0))
        return escaping

    def _killing(self, chosen: Numbers, lying: NDArray[np.bool_]) -> Sets:
        """Return, for each triple of the chosen, the set of rows in which it is a killer."""
        columns = np.resize(chosen, (64 * words_for(len(chosen)), chosen.shape[1])).T.copy()
        own, liar = self._own.take(columns[:, None] * len(self._own) + columns), packed(lying.T)
        # alike[h, x, w]: w is a liar other than x, and answers the guess h as x does.
        alike = packed(own[:, :, None] == own[:, None, :]) & liar
        alike[:, range(len(own)), range(len(own))] = 0
        # Take those w of `alike[h, x]` one by one. confused[h, x, y]: x, as a guess, confuses y
        # with one so far. The counts are of all so far, and of those confused with an earlier one.
        confused, none = np.zeros_like(alike), np.zeros_like(alike[:, :, :1])
        counts, clashes = [none] * (2 + self._firm), [none] * (1 + self._firm)
        for w in range(len(own)):
            joins = alike[:, :, w, None]
            counts, clashes = _more(counts, joins), _more(clashes, joins & confused[:, :, w, None])
            confused |= joins & alike[None, :, :, w]
        if self._firm:
            confused &= clashes[0] & ~alike
        # exposed[h, x, y]: if x and y are liars, x's answer to h leaves a plainly lost position.
        exposed = confused | clashes[-1] | alike & counts[-1]
        x, y, z = _triples(len(own))
        killing: Sets = (alike[x, y, z] | alike[y, x, z] | alike[z, x, y]) & liar[z]
        for corner, a, b in ((x, y, z), (y, x, z), (z, x, y)):
            killing &= exposed[corner, a, b] | exposed[corner, b, a]
        return killing


def _more(counts: list[Sets], rows: Sets) -> list[Sets]:
    """Add one to a count in some rows. `counts[n]` has the rows where it is above n."""
    return [counts[0] | rows, *(above | below & rows for below, above in pairwise(counts))]


@cache
def _triples(count: int) -> NDArray[np.intp]:
    return np.array(list(combinations(range(count), 3))).T.copy()
