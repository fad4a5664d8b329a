"""The best few guesses of a word game, by branch and bound. Importing this loads numba.

A guess's cost only grows as the candidates are dealt into its parts, one by one. So a guess is
dropped as soon as it costs more than those that are kept, which for most is after a few candidates.
It is `ranking.costs` for candidates of equal weight, without the array of all parts of all guesses.

Most guesses are not dealt at all. Candidates with one true answer share all their parts, and these
ties are counted for many guesses at a time, in vector registers, which gives each a lower bound.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpmind.rules.feedback.scoring import shown_table
from cpmind.space.codes import Indices
from cpmind.space.position import Position
from cpmind.space.space import Space
from cpmind.strategy.runtime.jit import compiling_within, kernel, routine
from cpmind.strategy.runtime.lanes import Bytes
from cpmind.support import Budget

Costs = NDArray[np.float64]
_SECRETS_AT_ONCE = 16
_MOST_COMPARED = 48  # candidates, since every pair of them is compared


class Parts(NamedTuple):
    """The parts of one guess, and what they cost."""

    shown: Bytes  # [true answer, way]: the parts that a candidate goes into
    sizes: NDArray[np.uint32]  # [part]
    alone: float  # the cost of a candidate that shares no part, which is paid up front
    growth: Costs  # [size]: what it costs on top of that to join a part
    largest: bool  # whether a guess costs the size of its largest part instead
    announced: bool  # whether the guessed candidate is in no part
    tie: float


class _Answers:
    """True answers by [secret, guess]. A secret is scored when it is first a candidate."""

    def __init__(self, space: Space) -> None:
        self._space, self._scored = space, np.zeros(space.size, bool)
        self._table = np.empty((space.size, len(space.guesses)), np.uint8)
        self.shown = np.ascontiguousarray(shown_table(space.game.scoring).T)

    def of(self, secrets: Indices, budget: Budget) -> Bytes:
        """Return the whole table, with at least these rows filled in."""
        new, guesses = secrets[~self._scored[secrets]], self._space.guesses
        for start in range(0, len(new), _SECRETS_AT_ONCE):
            budget.check()
            some = new[start : start + _SECRETS_AT_ONCE]
            self._table[some] = self._space.secrets[some].answers_to(guesses)
            self._scored[some] = True
        return self._table


_answers_of = lru_cache(maxsize=2)(_Answers)


def cheapest(
    position: Position,
    guesses: Indices,
    count: int,
    part_costs: Costs,
    largest: bool,
    tie: float,
    budget: Budget,
) -> Indices:
    """Return the `count` cheapest `guesses`. The candidates must come first among them.

    A guess costs the sum of `part_costs[size]` over its parts, or else its `largest` part.
    """
    answers, growth = _answers_of(position.space), np.diff(part_costs)
    parts = Parts(
        shown=answers.shown,
        sizes=np.empty(len(answers.shown), np.uint32),
        alone=growth[0] * answers.shown.shape[1],
        growth=growth - growth[0],
        largest=largest,
        announced=position.hit and position.game.scoring.announces_win,
        tie=tie,
    )
    table = answers.of(position.candidates, budget)
    with compiling_within(budget):
        return _cheapest(table, position.candidates, guesses, min(count, len(guesses)), parts)


@kernel
def _cheapest(table: Bytes, candidates: Indices, guesses: Indices, count: int, p: Parts) -> Indices:
    best, costs = np.empty(count, np.intp), np.full(count, np.inf)
    ties, tied = np.zeros(table.shape[1], np.uint8), np.zeros(table.shape[1], np.uint8)
    if len(guesses) > len(candidates):
        _count_ties(table, candidates[:_MOST_COMPARED], ties, tied)
    _scan(table, candidates, guesses, ties, p, best, costs)
    return best[: np.isfinite(costs).sum()]


@routine
def _scan(
    table: Bytes,
    candidates: Indices,
    guesses: Indices,
    ties: Bytes,
    p: Parts,
    best: Indices,
    costs: Costs,
) -> None:
    """Keep the cheapest guesses in `best`, by rising cost."""
    least = 1.0 if p.largest else p.alone * len(candidates)
    each_tie = 0.0 if p.largest else p.shown.shape[1] * p.growth[1]
    limit = np.inf
    for number in range(len(guesses)):
        guess, is_candidate = guesses[number], number < len(candidates)
        if not is_candidate and least + each_tie * ties[np.uint64(guess)] >= limit:
            continue
        cost = _cost(table, candidates, guess, p.announced and is_candidate, p, limit)
        if cost < limit:
            place = len(best) - 1
            while place and cost < costs[place - 1] - p.tie:
                best[place], costs[place] = best[place - 1], costs[place - 1]
                place -= 1
            best[place], costs[place] = guess, cost
            limit = costs[-1] - p.tie


@routine
def _cost(
    table: Bytes, candidates: Indices, guess: int, wins: bool, p: Parts, limit: float
) -> float:
    """Return the cost of a guess, or infinity if it reaches `limit` or may tell nothing."""
    for part in range(len(p.sizes)):
        p.sizes[part] = 0
    cost, most = p.alone * (len(candidates) - wins), np.uint32(0)
    for secret in candidates:
        if wins and secret == guess:
            continue
        true, more = table[np.uint64(secret), np.uint64(guess)], 0.0
        for way in range(p.shown.shape[1]):
            size = p.sizes[p.shown[true, way]]
            p.sizes[p.shown[true, way]] = size + 1
            more, most = more + p.growth[size], max(most, size)
        cost = most + 1.0 if p.largest else cost + more
        if cost >= limit:
            return np.inf
    return cost if most + 1 < len(candidates) else np.inf


@routine
def _count_ties(table: Bytes, candidates: Indices, ties: Bytes, tied: Bytes) -> None:
    """Count, for each guess, the candidates that give the true answer of an earlier one."""
    for later in range(1, len(candidates)):
        for earlier in range(later):
            one, other = table[candidates[earlier]], table[candidates[later]]
            for guess in range(len(tied)):
                tied[guess] |= np.uint8(one[guess] == other[guess])
        for guess in range(len(tied)):
            ties[guess] += tied[guess]
            tied[guess] = 0
