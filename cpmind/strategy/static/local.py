"""Shorter lists by local search, with a weight on each pair of candidates.

A list costs the sum, over its confused pairs, of the pair's weight times the guesses that it is
short of. Each step makes the best swap of a guess of the list for any other. Then the pairs that
are still confused gain weight, so that a local minimum does not stay one. Once no pair is confused
the list is a strategy, and the search goes on without the guess that is missed least.

Only pairs with no guess to spare can change the cost in one swap, so one pass over the pairs prices
all swaps at once. Importing this loads numba.
"""

import numpy as np
from numpy.typing import NDArray

from cpmind.rules.feedback.scoring import AnswerNumbers
from cpmind.space.codes import Indices
from cpmind.space.position import Position
from cpmind.strategy.runtime.jit import compiling_within, kernel, routine
from cpmind.strategy.static.lists import truths_of
from cpmind.support import Budget

_MAX_CELLS = 1 << 25  # of the table; past it, the search draws on a sample of the guesses
_WEIGHTS = 1 << 20  # pairs that share one only lose a little guidance
_CHUNK = 64  # candidates that are passed over at once if no pair with them is tight
_TABLE_ROWS = 64
_STEP_WORK = 10**6  # what Python adds to a step
_TENURE = 3  # steps for which a guess that was taken out stays out
_MAX_WEIGHT = 1 << 10  # then all are halved, which forgets the oldest, and keeps sums in 32 bits
_BARRED = np.iinfo(np.int64).max


class LocalSearch:
    """Starts from a list that is a strategy, and seeks one with a guess fewer, again and again."""

    def __init__(
        self, position: Position, guesses: list[int], random: np.random.Generator, budget: Budget
    ) -> None:
        others = random.permutation(len(position.space.guesses))[: _MAX_CELLS // len(position)]
        self._pool = np.union1d(guesses, others).astype(np.intp)
        self._table = _table_of(position, self._pool, budget)
        self._spare, self._random = position.spare.astype(np.int16), random
        self._list = np.searchsorted(self._pool, guesses)
        self._weights = np.ones(_WEIGHTS, np.int32)
        self._taken_out = np.full(len(self._pool), -_TENURE)
        self._newest = -1
        self.steps = self.work = 0  # the work is in comparisons
        with compiling_within(budget):
            self._price()

    def step(self) -> list[int] | None:
        """Make one move. Return the list as it was before, if that was a strategy."""
        self.steps += 1
        confused, losses, gains = self._price()
        if not confused:
            found: list[int] = self._pool[self._list].tolist()
            self._list, self._newest = np.delete(self._list, self._least(losses)), -1
            return found
        if len(self._list):
            self._swap(losses[:, None] - gains[:-1] - gains[-1])
        if self.steps % _MAX_WEIGHT == 0:
            self._weights -= self._weights // 2
        return None

    def _swap(self, changes: NDArray[np.int64]) -> None:
        changes[np.arange(len(self._list)), self._list] = _BARRED
        changes[:, self._taken_out > self.steps - _TENURE] = _BARRED
        if self._newest >= 0 and len(self._list) > 1:
            changes[self._newest] = _BARRED
        self._newest, guess = divmod(self._least(changes), len(self._pool))
        self._taken_out[self._list[self._newest]] = self.steps
        self._list[self._newest] = guess

    def _least(self, costs: NDArray[np.int64]) -> int:
        best = np.flatnonzero(costs == costs.min())
        return int(best[self._random.integers(len(best))])

    def _price(self) -> tuple[int, NDArray[np.int64], NDArray[np.int32]]:
        truths = np.ascontiguousarray(self._table[:, self._list].T)
        losses = np.zeros(len(truths), np.int64)
        gains = np.zeros((len(truths) + 1, len(self._pool)), np.int32)
        confused, rows = price_swaps(self._table, truths, self._spare, self._weights, losses, gains)
        self.work += _STEP_WORK + truths.size * len(self._spare) // 2 + 2 * rows * len(self._pool)
        return confused, losses, gains


def _table_of(position: Position, pool: Indices, budget: Budget) -> AnswerNumbers:
    """Return the true answers by [candidate, guess]."""
    blocks = []
    for first in range(0, len(pool), _TABLE_ROWS):
        budget.check()
        blocks.append(truths_of(position, pool[first : first + _TABLE_ROWS]))
    return np.ascontiguousarray(np.concatenate(blocks).T)


@kernel
def price_swaps(
    table: AnswerNumbers,
    truths: AnswerNumbers,
    spare: NDArray[np.int16],
    weights: NDArray[np.int32],
    losses: NDArray[np.int64],
    gains: NDArray[np.int32],
) -> tuple[int, int]:
    """Weigh the confused pairs up, and return their number and the rows of `gains` added to.

    Taking out the k-th guess of the list adds `losses[k]` to the cost. Putting in guess g then
    takes off `gains[-1, g]` for pairs that were confused, and `gains[k, g]` for the newly confused.
    """
    size, confused, rows = len(spare), 0, 0
    shortfalls = np.empty(size, np.int16)
    for a in range(1, size):
        short = shortfalls[:a]
        _count_shortfalls(truths, spare, a, short)
        for first in range(0, a, _CHUNK):
            if _all_negative(short[first : first + _CHUNK]):
                continue
            for b in range(first, min(first + _CHUNK, a)):
                if short[b] < 0:
                    continue
                pair = (a * (a - 1) // 2 + b) % _WEIGHTS
                if short[b] > 0:
                    confused, rows = confused + 1, rows + 1
                    weights[pair] += 1
                    _add_where_parted(gains[-1], table[a], table[b], weights[pair])
                for k in range(len(truths)):
                    if truths[k, a] != truths[k, b]:
                        losses[k] += weights[pair]
                        if short[b] == 0:
                            rows += 1
                            _add_where_parted(gains[k], table[a], table[b], weights[pair])
    return confused, rows


@routine
def _count_shortfalls(
    truths: AnswerNumbers, spare: NDArray[np.int16], a: int, short: NDArray[np.int16]
) -> None:
    """For each candidate before `a`: how many more guesses must part the two."""
    own = spare[a] + 1
    for b in range(len(short)):
        short[b] = own + spare[b]
    for k in range(len(truths)):
        row, answer = truths[k], truths[k, a]
        for b in range(len(short)):
            short[b] -= row[b] != answer


@routine
def _all_negative(numbers: NDArray[np.int16]) -> bool:
    signs = np.int16(-1)
    for index in range(len(numbers)):
        signs = np.int16(signs & numbers[index])
    return bool(signs < 0)


@routine
def _add_where_parted(
    gains: NDArray[np.int32], ours: AnswerNumbers, theirs: AnswerNumbers, weight: int
) -> None:
    for guess in range(len(gains)):
        gains[guess] += weight * (ours[guess] != theirs[guess])
