"""Ending games by lemma 2 with a list of guesses, the finishers, in place of a leaf for each game.

Where a strategy has no branch, it repeats the first finisher that tells the candidates apart.
"""

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.graph import spans, starts_of
from cpmind.certificate.model import Numbers
from cpmind.checker.scorer import Scorer
from cpmind.support.effort import Effort

_WORD = 64


def first_finisher(scorer: Scorer, finishers: Numbers, candidates: Numbers) -> int | None:
    """Return the first guess of the list that gives every candidate a different answer."""
    for first in range(0, len(finishers), _WORD):
        guesses = finishers[first : first + _WORD]
        truths = np.sort(scorer.scores(guesses[:, None], candidates))
        if (apart := (truths[:, 1:] != truths[:, :-1]).all(axis=1)).any():
            return int(guesses[apart.argmax()])
    return None


class Finishers:
    """Tries 64 finishers at a time, one to each bit of a word, in many games at once."""

    def __init__(self, scorer: Scorer, finishers: Numbers, effort: Effort) -> None:
        self._scorer, self._finishers, self._effort = scorer, finishers, effort
        self._planes: dict[int, NDArray[np.uint64]] = {}

    def unfinished(self, sizes: Numbers, codes: Numbers) -> NDArray[np.bool_]:
        """Game i has the next `sizes[i]` codes, two or more. Does no finisher tell them apart?"""
        failed = np.ones(len(sizes), bool)
        small = sizes <= len(self._scorer.answers)
        games, codes, sizes = np.flatnonzero(small), codes[np.repeat(small, sizes)], sizes[small]
        counts = sizes * (sizes - 1) // 2
        a, b = _pairs(sizes, codes)
        for first in range(0, len(self._finishers), _WORD):
            if not len(games):
                break
            self._effort.spend(2 * len(a))
            differing = np.zeros(len(a), np.uint64)
            for plane in self._answer_bits(first):
                differing |= plane.take(a) ^ plane.take(b)
            left = np.bitwise_and.reduceat(differing, starts_of(counts)[:-1]) == 0
            failed[games[~left]] = False
            kept = np.repeat(left, counts)
            games, counts, a, b = games[left], counts[left], a[kept], b[kept]
        return failed

    def _answer_bits(self, first: int) -> NDArray[np.uint64]:
        """Bit j of `result[k, code]` is bit k of the code's answer to finisher `first + j`."""
        if first not in self._planes:
            scorer = self._scorer
            self._effort.spend(_WORD * scorer.size)
            guesses = np.resize(self._finishers[first : first + _WORD], _WORD)
            truths = scorer.scores(guesses, np.arange(scorer.size)[:, None])
            planes = [np.packbits(truths >> k & 1) for k in range(scorer.win.bit_length() or 1)]
            self._planes[first] = np.array(planes).view(np.uint64)
        return self._planes[first]


def _pairs(sizes: Numbers, codes: Numbers) -> tuple[Numbers, Numbers]:
    """Return every two codes of each game, game by game."""
    nexts = np.arange(1, len(codes) + 1)
    later = np.repeat(np.cumsum(sizes), sizes) - nexts
    codes = codes.astype(np.intp)
    return np.repeat(codes, later), codes[spans(nexts, later)]
