"""Playing a plan against every secret at once, down every line that the codemaker can choose.

This is a depth-first walk of the game tree in which the guesses are fixed, with a transposition
table, since rows commute and many lines reach one position.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from cpmind.errors import LimitReached
from cpmind.rules import Answer, Ending
from cpmind.space.codes import Indices
from cpmind.space.position import Cut, Position, Spare
from cpmind.support import Budget

MAX_DEPTH = 300  # well within Python's own limit of recursion
_MAX_REMEMBERED = 1_000_000
POSITION_WORK = 50_000  # what any position costs, counted in scores

Lengths = NDArray[np.int32]


class Policy(Protocol):
    def guess(self, position: Position, budget: Budget) -> int:
        """Return the number of the guess, in a position with two candidates or more."""

    def after(self, guess: int, answer: Answer) -> "Policy": ...

    def lies(self, position: Position) -> Sequence[Answer]:
        """The scores that the plan tells apart even when no candidate gives them truly."""

    def key(self, position: Position) -> Hashable:
        """Two positions with one key take as many guesses, candidate by candidate."""

    @property
    def guarantee(self) -> int | None:
        """The most guesses that the plan takes, where that is known with no playout."""
        return None


@dataclass
class Playout:
    """The codemaker keeps `unused_lies` of the allowed lies unused: with all of them, it is honest.

    `work` counts down the scores that may still be spent, so that giving up is repeatable.
    Where `wanted` marks some codes, only their lengths are worked out.
    The last candidate is taken to be played at once, unless the plan is asked `to_the_end`.
    A plan that `follows` a certificate ranks no guesses, and so costs less work.
    """

    budget: Budget
    unused_lies: int = 0
    work: float = math.inf
    wanted: NDArray[np.bool_] | None = None
    to_the_end: bool = False
    follows: bool = False
    _lengths: dict[Hashable, Lengths] = field(default_factory=dict)
    _longest: dict[Hashable, tuple[int, bool]] = field(default_factory=dict)

    def lengths(self, plan: Policy, position: Position, depth: int = 0) -> Lengths:
        """Return, for each candidate, the most guesses that the plan takes if it is the secret."""
        if len(position) == 1 and not (self.to_the_end and position.ending.closing):
            return np.full(1, position.ending.closing, np.int32)
        key = plan.key(position)
        if (lengths := self._lengths.get(key)) is None:
            self._spend(position, depth)
            lengths = self._lengths[key] = self._play(plan, position, depth)
        return lengths

    def longest(self, plan: Policy, position: Position, floor: int = 0, depth: int = 0) -> int:
        """Return the most guesses that the plan takes, or `floor` if that is more.

        A plan with no guarantee must cost some candidate a lie with each guess, whatever the
        answer. Then `slowest` bounds a position, and those that cannot pass the longest game are
        skipped.
        """
        promised = plan.guarantee or math.inf
        least = max(floor, position.needed)
        if (position.is_endgame and promised == math.inf) or promised <= least:
            return least
        key = plan.key(position)
        most, exact = self._longest.get(key, (math.inf, False))
        if exact or most <= floor:
            return max(floor, int(most))
        self._spend(position, depth)
        guess = plan.guess(position, self.budget)
        answers, spares = self._outcomes(plan, position.cut(guess))
        bounds, longest = slowest(spares, position.ending), max(floor, 1 + position.ending.closing)
        for index in np.argsort(-bounds, kind="stable").tolist():
            if longest >= (1 + bounds[index] if promised == math.inf else promised):
                break
            then, following = plan.after(guess, answers[index]), position.with_spare(spares[index])
            if len(following) > 1:
                longest = 1 + self.longest(then, following, longest - 1, depth + 1)
        self._longest[key] = longest, longest > floor
        return longest

    def _play(self, plan: Policy, position: Position, depth: int) -> Lengths:
        guess = plan.guess(position, self.budget)
        cut, closing = position.cut(guess), position.ending.closing
        answers, spares = self._outcomes(plan, cut)
        alive = spares >= 0
        sizes = alive.sum(axis=1)
        rest = (alive & ~cut.guessed) * np.int32(closing)  # right where one candidate is left
        going = (sizes > 1) | rest.any(axis=1) if self.to_the_end else sizes > 1
        for index in going.nonzero()[0].tolist():
            if depth == 0:
                self.budget.report("playing every secret", index / len(answers))
            left = alive[index].nonzero()[0]
            following = Position(
                position.space, position.ending, position.candidates[left], spares[index][left]
            )
            if len(left) <= 2 or self._wants(following.candidates):
                then = plan.after(guess, answers[index])
                rest[index][left] = self.lengths(then, following, depth + 1)
        if self.unused_lies:
            rest *= spares >= self.unused_lies
        lengths: Lengths = rest.max(axis=0, initial=0) + np.int32(1)
        return lengths

    def _outcomes(self, plan: Policy, cut: Cut) -> tuple[Sequence[Answer], Spare]:
        """Return the answers that the codemaker can give, and the spare lies that each leaves."""
        position = cut.position
        spare = position.spare[~cut.guessed] if position.hit else position.spare
        if spare.max(initial=0) > self.unused_lies:
            # A rule is not optimal, so even a score that no code gives may be the worst for it.
            answers = cut.answers(lies=True)
            if told_apart := plan.lies(position):
                answers = list(dict.fromkeys([*answers, *told_apart]))
        elif self.unused_lies:
            able = (position.spare >= self.unused_lies).nonzero()[0]
            answers = Cut(position, cut.truths[able], cut.guessed[able]).answers(lies=False)
        else:
            answers = cut.answers(lies=False)
        return answers, cut.spares(answers)

    def _wants(self, candidates: Indices) -> bool:
        return self.wanted is None or bool(self.wanted[candidates].any())

    def _spend(self, position: Position, depth: int) -> None:
        self.budget.check()
        for known in (self._lengths, self._longest):
            if len(known) >= _MAX_REMEMBERED:
                known.clear()
        self.work -= POSITION_WORK + (len(position) > 2 and not self.follows) * position.pairs
        if self.work < 0:
            raise LimitReached("the tree is too large to play out")
        if depth >= MAX_DEPTH:
            raise LimitReached(f"a game can last over {MAX_DEPTH} guesses, too long to play out")


def slowest(spares: Spare, ending: Ending) -> Indices:
    """Return the guesses that a position can take, if each costs some candidate a lie or its place.

    The candidates lie along the last axis, with spare lies below 0 for those that are out.
    """
    guesses: Indices = np.maximum(spares + 1, 0).sum(axis=-1) - 1 + ending.closing
    return guesses
