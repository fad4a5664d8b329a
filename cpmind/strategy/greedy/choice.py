"""The rules that need nothing but the position, each as a plan that a playout can follow.

Every one of them plays a guess after which, whatever the answer, some candidate has lost a spare
lie or its place. One seed gives one guess in a position, however the position was reached.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import isqrt

import numpy as np

from cpmind.rules import Answer
from cpmind.space.codes import Indices
from cpmind.space.position import Position
from cpmind.strategy.greedy.ranking import (
    SQUARES,
    TIE,
    Ranking,
    best_guess,
    costs,
    first_best,
    score_work,
    telling,
    tells,
    weights,
)
from cpmind.support import Budget

SAMPLE_SIZE = 1000
MAX_QUICK_PAIRS = 1 << 25  # `Quick` ranks every guess if that takes no more scores than this


class Choice(ABC):
    """Of two candidates it plays the likelier, unless it says otherwise in its `key`."""

    @abstractmethod
    def guess(self, position: Position, budget: Budget) -> int: ...

    @property
    def guarantee(self) -> int | None:
        return None

    def after(self, guess: int, answer: Answer) -> "Choice":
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
        weight = weights(position.spare)
        drawn = _dice(self.seed, position).choice(position.candidates, p=weight / weight.sum())
        return telling(int(drawn), position)

    def key(self, position: Position) -> Hashable:
        return position.key


@dataclass(frozen=True)
class Ranked(Choice):
    ranking: Ranking
    candidates_only: bool = False

    def guess(self, position: Position, budget: Budget) -> int:
        return best_guess(self.ranking, position, budget, candidates_only=self.candidates_only)


@dataclass(frozen=True)
class Quick(Choice):
    """The smallest expected part; in a large position, among a sample of the likeliest codes."""

    candidates_only: bool = False
    seed: int = 0

    def samples(self, position: Position) -> bool:
        return position.pairs * score_work(position.game) > MAX_QUICK_PAIRS

    def guess(self, position: Position, budget: Budget) -> int:
        if not self.samples(position):
            return best_guess(SQUARES, position, budget, candidates_only=self.candidates_only)
        shuffled = _dice(self.seed, position).permutation(len(position))
        size = min(SAMPLE_SIZE, isqrt(MAX_QUICK_PAIRS // score_work(position.game)))
        chosen = shuffled[np.argsort(-position.spare[shuffled], kind="stable")[:size]]
        sample = position.only(np.sort(chosen))
        if position.candidates_tell or self.candidates_only:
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
