"""The counting bounds, as scales that weigh a position by its candidates' spare lies.

A position that weighs more than 1 on any scale is lost. Column s + 1 holds the weight of a
candidate with s spare lies, and column 0 that of one that has dropped out.
"""

import numpy as np
from numpy.typing import NDArray

from cpmind.strategy.limits import MAX_CODES, MAX_DEPTH

Weights = NDArray[np.float64]

BRANCHING = 4.0
"""About how many ways a good guess really cuts a position. It only guides the choice of guesses."""

_FEATHER = 0.5 / MAX_CODES  # tips a full scale, though all candidates together weigh less than 1


def scales(answers: int, levels: int, hit: bool, without: frozenset[str]) -> Weights:
    """Return `weights[base, depth, scale, spare + 1]`, for every base up to `answers`."""
    weights = np.zeros((answers + 1, MAX_DEPTH + 1, 2 * levels, levels + 1))
    if "pigeonhole" not in without:
        for base in range(1 if hit else 2, answers + 1):
            rows = _volume(base, levels) if hit else _pigeonhole(base, levels)
            kept = 1 if "translation" in without and not hit else levels
            weights[base, :, :kept, 1:] = rows[:, :kept]
    if "pair" not in without and not hit:
        weights[:, :, levels:, 1:] = _pair(levels)
    weights[:, : 1 + hit, 0, 1:] = 1  # with no guess to spare, two candidates are too many
    return weights


def guide(answers: int, levels: int, hit: bool) -> Weights:
    """Return `weights[depth, spare + 1]`, by which a position that weighs 1 is easy."""
    depths = np.maximum(np.arange(MAX_DEPTH + 1) - hit, 0)
    branching = min(BRANCHING, max(answers - hit, 2))
    return np.pad(_shares(branching, levels)[depths], ((0, 0), (1, 0)))


def _shares(base: float, levels: int) -> Weights:
    """Return `share[q, s]`: the part of all lists of q answers that hold at most s lies."""
    shares = np.ones((MAX_DEPTH + 1, levels))
    for depth in range(1, MAX_DEPTH + 1):
        shares[depth] = shares[depth - 1] / base
        shares[depth, 1:] += shares[depth - 1, :-1] * (base - 1) / base
    return shares


def _pigeonhole(base: int, levels: int) -> Weights:
    """Scale j is lemma 4, after lemma 3 has taken j lies and 2j guesses."""
    shares, depths = _shares(base, levels), np.arange(MAX_DEPTH + 1)
    rows = np.zeros((MAX_DEPTH + 1, levels, levels))
    for taken in range(levels):
        rows[:, taken, taken:] = shares[np.maximum(depths - 2 * taken, 0), : levels - taken]
    return rows


def _pair(levels: int) -> Weights:
    """Scale t is lemma 2, for the pairs in which the lesser has t spare lies or more."""
    depth, lesser, spare = np.ogrid[: MAX_DEPTH + 1, :levels, :levels]
    return np.where(spare < lesser, 0, np.where(spare + lesser >= depth, 1, _FEATHER))


def _volume(base: int, levels: int) -> Weights:
    """Scale j is the bound for `hit` (docs/refutations.md), with no more than j spare lies kept."""
    shares = _shares(base, levels)[:-1]
    capped = np.minimum.outer(np.arange(levels), np.arange(levels))
    rows = shares[:, capped] / shares.cumsum(axis=0)[:, :, None]
    return np.concatenate([rows[:1], rows])
