"""The lemmas of counting.py, applied to every part that every guess leaves of a position."""

from itertools import pairwise

import numpy as np

from cpmind.certificate.model import Numbers
from cpmind.checker import counting
from cpmind.checker.places import Place
from cpmind.checker.truths import Oracle

_BATCH = 20_000  # scores to weigh at once: a small position takes all its answers together


def not_outweighed(oracle: Oracle, place: Place, guesses: Numbers, base: int) -> Numbers:
    """Return the guesses to which no answer leaves a position that the counts show lost."""
    scales = counting.all_scales(place.depth - 1, oracle.levels, base, oracle.hit)
    lied_about = scales.take(place.spares, axis=1)
    rooms = (counting.FULL - lied_about.sum(axis=1))[:, None].repeat(oracle.scorer.guesses, axis=1)
    if oracle.hit:  # the guess itself leaves the position
        rooms[:, place.codes] += lied_about
    ends = np.bincount(place.spares).cumsum().tolist()
    gains = scales[:, 1 : len(ends) + 1] - scales[:, : len(ends)]
    count_type = np.min_scalar_type(len(place.codes))
    few = 8 * len(guesses) < oracle.scorer.guesses
    truths = oracle.truths(place.codes[place.spares.argsort()], guesses if few else None)
    step = 1 + _BATCH // truths.size
    for first in range(0, len(oracle.choices), step):
        if not len(guesses):
            break
        # counts[answer, spare, guess]: the candidates that truly give the answer
        given = (truths == oracle.choices[first : first + step, None, None]).view(np.uint8)
        counts = np.empty((len(given), len(ends), truths.shape[1]), count_type)
        for spare, (start, end) in enumerate(pairwise([0, *ends])):
            np.add.reduce(given[:, start:end], 1, count_type, out=counts[:, spare])
        narrow = truths.shape[1] == len(guesses)
        loads = gains @ (counts if narrow else counts.take(guesses, axis=2))
        kept = (loads <= rooms.take(guesses, axis=1)).all(axis=(0, 1)).nonzero()[0]
        guesses = guesses[kept]
        oracle.effort.spend(given.size // 32)
        if narrow or 8 * len(guesses) < oracle.scorer.guesses:  # then it pays to drop the columns
            truths = truths.take(kept if narrow else guesses, axis=1)
    return guesses


def renewed_base(oracle: Oracle, place: Place) -> int:
    """Return the most distinct true answers that any guess gets; under `hit`, wins aside."""
    truths = oracle.truths(place.codes)
    oracle.effort.spend(truths.size // 4)
    distinct = np.sum([(truths == answer).any(axis=0) for answer in oracle.choices], axis=0)
    return int(distinct.max())
