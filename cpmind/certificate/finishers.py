"""Ending games by lemma 2 with a list of guesses, the finishers, in place of a leaf for each game.

Where a strategy has no branch, it repeats the first finisher that tells the candidates apart.
"""

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.effort import Effort
from cpmind.certificate.graph import starts_of
from cpmind.certificate.rules import Numbers, Rules

_WORD = 64
_BLOCK = 2048  # words to work on at once: when few games are left, they try more finishers


def first_finisher(rules: Rules, finishers: Numbers, candidates: Numbers) -> int | None:
    """Return the first guess of the list that gives every candidate a different answer."""
    for first in range(0, len(finishers), _WORD):
        guesses = finishers[first : first + _WORD]
        truths = np.sort(rules.scores(guesses[:, None], candidates))
        if (apart := (truths[:, 1:] != truths[:, :-1]).all(axis=1)).any():
            return int(guesses[apart.argmax()])
    return None


class Finishers:
    """Tries 64 finishers at a time, one to each bit of a word, in many games at once."""

    def __init__(self, rules: Rules, finishers: Numbers, effort: Effort) -> None:
        self._rules, self._effort = rules, effort
        # Bit j of `_bits[word, k, code]` is bit k of the code's answer to a word's finisher j.
        shape = -(-len(finishers) // _WORD), rules.win.bit_length(), rules.size
        self._bits = np.empty(shape, np.uint64)
        for word, planes in enumerate(self._bits):
            effort.spend(_WORD * rules.size)
            guesses = np.resize(finishers[word * _WORD :][:_WORD], _WORD)
            truths = rules.scores(np.arange(rules.size)[:, None], guesses)
            for k, plane in enumerate(planes):
                plane[:] = np.packbits(truths >> k & 1).view(np.uint64)

    def unfinished(self, sizes: Numbers, codes: Numbers) -> NDArray[np.bool_]:
        """Game i has the next `sizes[i]` codes, two or more. Does no finisher tell them apart?"""
        failed, starts = sizes > len(self._rules.answers), starts_of(sizes)
        for size in np.flatnonzero(np.bincount(sizes[~failed])).tolist():
            games = np.flatnonzero(sizes == size)
            failed[games[self._confused(codes[starts[games] + np.arange(size)[:, None]])]] = True
        return failed

    def _confused(self, codes: Numbers) -> NDArray[np.intp]:
        """Return the columns of `codes` in which every finisher confuses some two."""
        left, word = np.arange(codes.shape[1]), 0
        while len(left) and word < len(self._bits):
            words = slice(word, word + 1 + _BLOCK // codes.size)
            bits = self._bits[words].take(codes, axis=2)
            self._effort.spend(bits.size * len(codes) // 16)
            apart = ~np.zeros_like(bits[:, 0, 0])
            for row in range(1, len(codes)):
                differing = np.bitwise_or.reduce(bits[:, :, :row] ^ bits[:, :, row, None], axis=1)
                apart &= np.bitwise_and.reduce(differing, axis=1)
            kept = np.flatnonzero(~apart.any(axis=0))
            left, codes, word = left[kept], codes.take(kept, axis=1), words.stop
        return left
