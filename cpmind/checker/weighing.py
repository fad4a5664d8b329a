"""The lemmas of counting.py, applied to every part that every guess leaves of a position."""

from itertools import pairwise

import numpy as np

from cpmind.certificate.model import Numbers
from cpmind.checker import counting
from cpmind.checker.places import Place
from cpmind.checker.truths import Oracle

_BATCH = 20_000  # scores to weigh at once: a small position takes all its answers together
_RUN = 64  # candidates to count at once: their sums fit in bytes, and their scores in the cache
_SPARSE = 12  # columns for each one that is wanted, from which it pays to drop the others


def not_outweighed(oracle: Oracle, place: Place, guesses: Numbers, base: int) -> Numbers:
    """Return the guesses to which no answer leaves a position that the counts show lost."""
    scales = counting.all_scales(place.depth - 1, oracle.levels, base, oracle.hit)
    lied_about, every = scales.take(place.spares, axis=1), oracle.scorer.guesses
    rooms = (counting.FULL - lied_about.sum(axis=1))[:, None].repeat(every, axis=1)
    if oracle.hit:  # the guess itself leaves the position
        rooms[:, place.codes] += lied_about
    ends = np.bincount(place.spares).cumsum().tolist()
    gains = scales[:, 1 : len(ends) + 1] - scales[:, : len(ends)]
    runs = [
        (spare, first, min(first + _RUN, end))
        for spare, (start, end) in enumerate(pairwise([0, *ends]))
        for first in range(start, end, _RUN)
    ]
    few = _SPARSE * len(guesses) < every
    truths = oracle.truths(place.codes[place.spares.argsort()], guesses if few else None)
    columns = np.arange(len(guesses)) if few else guesses  # of the guesses, in `truths`
    step = 1 + _BATCH // truths.size
    for first in range(0, len(oracle.choices), step):
        if not len(guesses):
            break
        if _SPARSE * len(guesses) < truths.shape[1]:
            truths, columns = truths.take(columns, axis=1), np.arange(len(guesses))
        # counts[answer, spare, column]: the candidates that truly give the answer
        answers = oracle.choices[first : first + step, None, None]
        counts = np.zeros((len(answers), len(ends), truths.shape[1]), np.int32)
        for spare, start, end in runs:
            given = (truths[start:end] == answers).view(np.uint8)
            counts[:, spare] += np.add.reduce(given, 1, np.uint8)
        loads = gains @ counts.take(columns, axis=2)
        kept = (loads <= rooms.take(guesses, axis=1)).all(axis=(0, 1))
        guesses, columns = guesses[kept], columns[kept]
        oracle.effort.spend(len(answers) * truths.size // 32)
    return guesses


def renewed_base(oracle: Oracle, place: Place) -> int:
    """Return the most distinct true answers that any guess gets; under `hit`, wins aside."""
    truths = oracle.truths(place.codes)
    oracle.effort.spend(truths.size // 4)
    distinct = np.sum([(truths == answer).any(axis=0) for answer in oracle.choices], axis=0)
    return int(distinct.max())
