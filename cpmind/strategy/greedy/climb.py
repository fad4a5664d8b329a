"""A good guess among more than can be ranked: hill climbing, judged by a sample of the position.

The best few of the sample's own codes come first. Then, round after round, codes a step or two
from the best few so far are ranked against them. A guess that is no candidate has to be better.
"""

from __future__ import annotations  # so that numpy.random is loaded only when it is used

from math import isqrt
from typing import cast

import numpy as np

from cpmind.rules import Game
from cpmind.space.position import Position
from cpmind.space.sample import Sample, distinct, neighbours, sampled
from cpmind.strategy.greedy.ranking import (
    TIE,
    Ranking,
    costs,
    first_best,
    ideal_cost,
    score_work,
    telling,
    weights_of,
)
from cpmind.support import Budget

SAMPLE_SIZE = 1000
_SCORES = 3_000_000  # for one guess: five times as many gain about a hundredth of a bit
_GUESS_WORK = 200  # what a guess costs beside its scores
_CALL_WORK = 30  # a function of the user's gets so many times fewer scores
_ROUNDS_A_PEG, _MOST_ROUNDS = 4, 80
_CHILDREN = 20  # the guesses of a round, for each that is kept from the last


def sample_size(game: Game) -> int:
    return SAMPLE_SIZE if score_work(game) == 1 else max(isqrt(_scores(game)) // 2, 40)


def _scores(game: Game) -> int:
    return _SCORES // (_CALL_WORK if game.scoring.calls_user else max(score_work(game) // 4, 1))


def climb(
    ranking: Ranking, position: Position, seed: int, budget: Budget, *, candidates_only: bool
) -> int:
    """Return the number of the best guess found. In a sample's space, it may be a new one."""
    game, space = position.game, position.space
    if len(position) <= (2 if position.candidates_tell else 1):
        return int(position.candidates[weights_of(position).argmax()])
    # The numbers of a sample's codes depend on how it was reached, so the codes seed the dice.
    dice = np.random.default_rng([seed, int(position.codes.places.sum()), len(position)])
    sample = _sample_of(position, dice)
    scratch = cast(Sample, sample.space)
    guesses = _scores(game) // (len(sample) + _GUESS_WORK)
    rounds = min(_ROUNDS_A_PEG * game.pegs, _MOST_ROUNDS, guesses // _CHILDREN + 1)
    batch = max(guesses // rounds, _CHILDREN)
    own = dice.permutation(len(sample))
    own = own[np.argsort(-sample.spare[own], kind="stable")]
    own = own[: batch * (rounds if candidates_only else rounds // 8 + 1)]
    codes, cost = sample.codes.places.T[own], costs(ranking, own, sample, budget)
    tie, ideal = TIE * weights_of(sample).sum(), ideal_cost(ranking, sample)
    best, least = codes[first_best(cost, tie)], cost.min()
    for _ in range(0 if candidates_only else rounds):
        if least <= ideal + tie:
            break
        kept = np.argsort(cost, kind="stable")
        kept = kept[distinct(codes[kept])][: batch // _CHILDREN]
        new = neighbours(game, codes[dice.choice(kept, batch)], dice)
        new[::3] = neighbours(game, new[::3], dice)
        new_cost = costs(ranking, scratch.add(new, keep=False), sample, budget)
        # The new codes stand first, so that the climb crosses level ground.
        codes, cost = np.concatenate([new, codes[kept]]), np.concatenate([new_cost, cost[kept]])
        if cost.min() < least - tie:
            best, least = codes[cost.argmin()], cost.min()
    if least == np.inf:
        return telling(position.likeliest, position)
    return int((space.add if isinstance(space, Sample) else space.indices)(best[None])[0])


def _sample_of(position: Position, dice: np.random.Generator) -> Position:
    """Return a copy of a position, or of a long one some codes that are drawn by weight."""
    which, weight = np.arange(len(position)), weights_of(position)
    if len(position) > 2 * sample_size(position.game):
        drawn = dice.choice(which, sample_size(position.game), p=weight / weight.sum())
        which, times = np.unique(drawn, return_counts=True)
        weight = times.astype(float)
    codes = position.codes[which].places.T
    return sampled(position.game, position.ending, codes, position.spare[which], weight)
