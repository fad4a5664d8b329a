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
    for base in range(1 if hit else 2, answers + 1) if "pigeonhole" not in without else ():
        rows = counting(base, MAX_DEPTH, levels, hit, "translation" not in without)
        weights[base, :, : rows.shape[1]] = rows
    if "pair" not in without and not hit:
        weights[:, :, levels:, 1:] = _pair(levels)
    weights[:, : 1 + hit, 0, 1:] = 1  # with no guess to spare, two candidates are too many
    return weights


def guide(answers: int, levels: int, hit: bool) -> Weights:
    """Return `weights[depth, spare + 1]`, by which a position that weighs 1 is easy."""
    depths = np.maximum(np.arange(MAX_DEPTH + 1) - hit, 0)
    branching = min(BRANCHING, max(answers - hit, 2))
    return np.pad(shares(branching, MAX_DEPTH, levels)[depths], ((0, 0), (1, 0)))


def shares(base: float, deepest: int, levels: int) -> Weights:
    """Return `share[q, s]`: the part of all lists of q answers that hold at most s lies."""
    share = np.ones((deepest + 1, levels))
    for depth in range(1, deepest + 1):
        share[depth] = share[depth - 1] / base
        share[depth, 1:] += share[depth - 1, :-1] * (base - 1) / base
    return share


def counting(base: int, deepest: int, levels: int, hit: bool, translation: bool) -> Weights:
    """Return `weights[depth, scale, spare + 1]`, where no guess gets more than `base` answers."""
    share, depths = shares(base, deepest, levels), np.arange(deepest + 1)
    weights = np.zeros((deepest + 1, levels if hit or translation else 1, levels + 1))
    for j in range(weights.shape[1]):
        if hit:  # the volume bound (docs/refutations.md), with no more than j spare lies kept
            rows = share[:, np.minimum(np.arange(levels), j)] / share[:, [j]].cumsum(axis=0)
            weights[:, j, 1:] = rows[np.maximum(depths - 1, 0)]
        else:  # lemma 4, once lemma 3 has taken j lies and 2j guesses
            weights[:, j, 1 + j :] = share[np.maximum(depths - 2 * j, 0), : levels - j]
    return weights


def _pair(levels: int) -> Weights:
    """Scale t is lemma 2, for the pairs in which the lesser has t spare lies or more."""
    depth, lesser, spare = np.ogrid[: MAX_DEPTH + 1, :levels, :levels]
    return np.where(spare < lesser, 0, np.where(spare + lesser >= depth, 1, _FEATHER))
