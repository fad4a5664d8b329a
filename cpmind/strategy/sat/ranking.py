"""Which guesses the formula of a position is offered, and in what order.

A position that weighs more than 1 on one of the scales of scales.py is *heavy*, and lost. The
ranking puts first the guess that shares the weight out most evenly: the one with the least sum,
over the answers, of the square of the weight that each leaves.
"""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from cpmind.space.codes import Indices
from cpmind.space.position import Position
from cpmind.space.symmetry import distinct_guesses
from cpmind.strategy.sat.lemmas import truths_of, unlike_guesses
from cpmind.strategy.scales import Weights, counting, shares
from cpmind.support import Budget

_FIRST_OFFER, _GROWTH = 4, 8
_FULL = 1 + 1e-9  # rounding may hide that a position is heavy, and can never make it so
_SCORES_AT_ONCE = 1 << 17


@lru_cache(maxsize=1024)
def _bounds(base: int, rounds: int, levels: int, hit: bool, translation: bool) -> Weights:
    return np.array(counting(base, rounds + hit, levels, hit, translation)[-1])


@lru_cache(maxsize=1024)
def _ranking_weights(base: int, rounds: int, levels: int) -> Weights:
    """Return those of lemma 4, by `spare + 1`, made to rise so that every candidate counts."""
    share = shares(max(base, 2), rounds, levels)[-1]
    return np.pad(share / share[-1] + 1e-9 * np.arange(1, levels + 1), (1, 0))


class Offers:
    """Ranks the guesses of a position that has two candidates or more, and a round to play."""

    def __init__(
        self, position: Position, rounds: int, techniques: Collection[str], budget: Budget
    ) -> None:
        self._position, self._rounds, self._techniques = position, rounds, techniques
        self._levels, self._budget = int(position.spare.max()) + 1, budget
        answers = len(position.space.answers)
        self._most = max(_FIRST_OFFER, _SCORES_AT_ONCE // max(len(position), answers))
        self._guesses = np.arange(len(position.space.guesses))
        if "symmetry" in techniques and position.pairs > _SCORES_AT_ONCE:
            self._guesses = distinct_guesses(position, budget)
        self.weights = _ranking_weights(answers, rounds - 1, self._levels)
        self._base, costs = 1, []
        for start in range(0, len(self._guesses), self._most):
            budget.check()
            loads, floor = self._loads(self.weights, self._guesses[start : start + self._most])
            self._base = max(self._base, int((loads > 0).sum(axis=0).max()))
            costs.append(((loads + floor) ** 2).sum(axis=0))
        self._costs = np.concatenate(costs).astype(np.float32)

    @property
    def heavy(self) -> bool:
        weights = self._scales(self._rounds)[:, self._position.spare + 1]
        return bool((weights.sum(axis=1) > _FULL).any())

    def needed(self) -> Indices:
        """Return guesses of which one wins the position, if any guess does."""
        position = self._position
        if "symmetry" not in self._techniques:
            return self._guesses
        return unlike_guesses(position, distinct_guesses(position, self._budget))

    def __iter__(self) -> Iterator[Indices]:
        """Yield ever more guesses at a time, the best first, until all that are `needed` are out.

        Those that leave a heavy position are left out.
        """
        width, first = self._most, self._guesses[:0]
        if balance := "balance" in self._techniques:
            # Guesses that cost the same are mostly alike, and that is cheaper to see.
            first = self._guesses[np.unique(self._costs, return_index=True)[1][:_FIRST_OFFER]]
            yield first[self.heavy_answers(first) < 0]
            width = _FIRST_OFFER * _GROWTH
        rest = np.setdiff1d(self.needed(), first)
        if balance:
            rest = rest[np.argsort(self._costs[self._guesses.searchsorted(rest)], kind="stable")]
        while len(rest):
            offer, rest = np.split(rest, [min(width, self._most)])
            yield offer[self.heavy_answers(offer) < 0]
            width *= _GROWTH

    def heavy_answers(self, guesses: Indices) -> Indices:
        """Return, for each guess, a true answer that leaves a heavy position, or else -1."""
        answers = np.full(len(guesses), -1)
        for weights in self._scales(self._rounds - 1):
            loads, floor = self._loads(weights, guesses)
            answers = np.where(loads.max(axis=0) + floor > _FULL, loads.argmax(axis=0), answers)
        return answers

    def _scales(self, rounds: int) -> Weights:
        translation = "translation" in self._techniques
        weights = _bounds(self._base, rounds, self._levels, self._position.hit, translation)
        return weights if "pigeonhole" in self._techniques else weights[:0]

    def _loads(self, weights: Weights, guesses: Indices) -> tuple[Weights, Weights]:
        """Return the weight that each answer leaves, as `loads[answer, guess] + floor[guess]`.

        The floor is what a lie about every candidate leaves.
        """
        position, width = self._position, len(guesses)
        cells = truths_of(position, guesses) * np.intp(width)
        cells += np.arange(width)
        lied = weights[position.spare]
        gains = (weights[position.spare + 1] - lied).repeat(width)
        loads: Any = np.bincount(cells.ravel(), gains, len(position.space.answers) * width)
        if not position.hit:
            return loads.reshape(-1, width), lied.sum()
        guessed = np.zeros(len(position.space.guesses))
        guessed[position.candidates] = lied
        return loads.reshape(-1, width)[:-1], lied.sum() - guessed[guesses]
