"""The rules that need nothing but the position, each as a plan that a playout can follow.

Every one of them plays a guess after which, whatever the answer, some candidate has lost a spare
lie or its place. One seed gives one guess in a position, however the position was reached.
"""

from __future__ import annotations  # so that numpy.random is loaded only when it is used

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import isqrt

import numpy as np

from cpmind.rules import Answer
from cpmind.space.codes import Indices
from cpmind.space.position import Position
from cpmind.strategy.greedy.climb import SAMPLE_SIZE, climb
from cpmind.strategy.greedy.ranking import (
    ENTROPY,
    SQUARES,
    TIE,
    Ranking,
    best_guess,
    costs,
    first_best,
    score_work,
    telling,
    tells,
    weights_of,
)
from cpmind.support import Budget

MAX_QUICK_PAIRS = 1 << 25  # `Quick` ranks every guess if that takes no more scores than this


class Choice(ABC):
    """Of two candidates it plays the likelier, unless it says otherwise in its `key`."""

    @abstractmethod
    def guess(self, position: Position, budget: Budget) -> int: ...

    @property
    def guarantee(self) -> int | None:
        return None

    def after(self, guess: int, answer: Answer) -> Choice:
        return self

    def lies(self, position: Position) -> Sequence[Answer]:
        return ()

    def key(self, position: Position) -> Hashable:
        if len(position) == 2 and position.is_endgame:  # whichever two they are
            return tuple(position.spare.tolist())
        return position.key


class First(Choice):
    def guess(self, position: Position, budget: Budget) -> int:
        return telling(position.likeliest, position)


@dataclass(frozen=True)
class Drawn(Choice):
    """A candidate at random, by weight."""

    seed: int = 0

    def guess(self, position: Position, budget: Budget) -> int:
        weight = weights_of(position)
        drawn = _dice(self.seed, position).choice(position.candidates, p=weight / weight.sum())
        return telling(int(drawn), position)

    def key(self, position: Position) -> Hashable:
        return position.key


@dataclass(frozen=True)
class Ranked(Choice):
    ranking: Ranking
    candidates_only: bool = False
    seed: int = 0

    def guess(self, position: Position, budget: Budget) -> int:
        own = self.candidates_only
        if position.space.whole:
            return best_guess(self.ranking, position, budget, candidates_only=own)
        return climb(self.ranking, position, self.seed, budget, candidates_only=own)


@dataclass(frozen=True)
class Quick(Choice):
    """The smallest expected part; in a large position, the most information about a sample."""

    candidates_only: bool = False
    seed: int = 0

    def samples(self, position: Position) -> bool:
        work = position.pairs * score_work(position.game)
        return work > MAX_QUICK_PAIRS or not position.space.whole

    def guess(self, position: Position, budget: Budget) -> int:
        game, own = position.game, self.candidates_only
        if not self.samples(position):
            return best_guess(SQUARES, position, budget, candidates_only=own)
        if not position.space.whole or (game.scoring.built_in and not game.has_lists):
            return climb(ENTROPY, position, self.seed, budget, candidates_only=own)
        # A list has no neighbours to climb to, so the likeliest codes are ranked.
        shuffled = _dice(self.seed, position).permutation(len(position))
        size = min(SAMPLE_SIZE, isqrt(MAX_QUICK_PAIRS // score_work(game)))
        chosen = shuffled[np.argsort(-position.spare[shuffled], kind="stable")[:size]]
        sample = position.only(np.sort(chosen))
        if position.candidates_tell or own:
            return telling(best_among(sample.candidates, sample, budget), position)
        others = _dice(self.seed, position).permutation(len(position.space.guesses))
        guess = best_among(others, sample, budget)
        return guess if tells(guess, sample) else best_guess(SQUARES, position, budget)


@dataclass(frozen=True)
class GivenFirst(Choice):
    """A guess that is given, and then a rule."""

    first: int
    then: Choice

    def guess(self, position: Position, budget: Budget) -> int:
        return self.first

    def after(self, guess: int, answer: Answer) -> Choice:
        return self.then.after(guess, answer)

    def key(self, position: Position) -> Hashable:
        return "opening"


def best_among(guesses: Indices, position: Position, budget: Budget) -> int:
    """Return the best of some guesses, or of as many of them as can be ranked quickly."""
    guesses = guesses[np.argsort(-position.by_guess()[guesses], kind="stable")]
    ranked = guesses[: MAX_QUICK_PAIRS // (len(position) * score_work(position.game)) or 1]
    return int(guesses[first_best(costs(SQUARES, ranked, position, budget), TIE)])


def _dice(seed: int, position: Position) -> np.random.Generator:
    return np.random.default_rng([seed, *position.key])
