"""Lists of guesses, with no solver: the pairs of codes that one confuses, and a greedy list."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from cpmind.budget import Budget
from cpmind.strategy.space import Space

_ROWS = 64  # of the table of distances, at a time
_GREEDY_SAMPLE = 2_000  # pairs


def confused_pairs(
    space: Space, guesses: Sequence[int], most: int, random: np.random.Generator, budget: Budget
) -> NDArray[np.intp]:
    """Return a sample of the pairs that too few guesses part, as rows (code, code, guesses)."""
    found = []
    for batch in _confused_batches(space, guesses, random):
        budget.check()
        found.append(batch)
        if sum(map(len, found)) >= most:
            break
    pairs = np.concatenate(found)
    return pairs[random.choice(len(pairs), min(most, len(pairs)), replace=False)]


def _confused_batches(
    space: Space, guesses: Sequence[int], random: np.random.Generator
) -> Iterator[NDArray[np.intp]]:
    order = random.permutation(space.size)
    truths = space.table[list(guesses)][:, order]
    for first in range(0, space.size, _ROWS):
        parted = np.zeros((len(order[first : first + _ROWS]), space.size - first), np.int16)
        for row in truths:
            parted += row[first : first + _ROWS, None] != row[first:]
        a, b = np.nonzero(np.triu(parted <= 2 * space.game.lies, 1))
        yield np.stack([order[first + a], order[first + b], parted[a, b]], axis=1)


def extend_greedily(
    space: Space, guesses: list[int], most: int, random: np.random.Generator, budget: Budget
) -> bool:
    """Add the guess that parts most confused pairs, until none is left (True) or `most` guesses."""
    while len(pairs := confused_pairs(space, guesses, _GREEDY_SAMPLE, random, budget)):
        if len(guesses) >= most:
            return False
        a, b, parted = pairs.T
        weights = np.float32(0.25) ** (parted - parted.min()).astype(np.float32)
        guesses.append(int(np.einsum("p,pg", weights, space.table[a] != space.table[b]).argmax()))
    return len(guesses) <= most
