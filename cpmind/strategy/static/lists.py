"""Lists of guesses, with no solver: the pairs of candidates that one confuses, and a first list.

Two candidates with s and t spare lies must get different answers from s + t + 1 guesses of a list
(lemma 6). A pair that fewer guesses part is confused.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.model import Certificate, StaticStrategy
from cpmind.errors import InputError
from cpmind.rules import Ending
from cpmind.rules.feedback.scoring import AnswerNumbers
from cpmind.space.codes import Indices
from cpmind.space.position import Position
from cpmind.status import Status
from cpmind.strategy.decision import Decision
from cpmind.support import Budget

_ROWS = 64  # of the table of distances, at a time
_SCORES_PER_GUESS = 500_000  # spent on choosing one guess of the first list
_FEWEST_TRIED = 16
_PAIRS = 1000  # and as many guesses, by which each later one is chosen
_POOL = 1 << 18  # confused pairs that are dealt with before all are compared again
_MOST_COMPARED = 2 * 10**9  # to find those pairs; past it, the first part is just repeated


def truths_of(position: Position, guesses: Sequence[int] | Indices) -> AnswerNumbers:
    """Return the true answers by [guess, candidate]."""
    return position.space.guesses[np.array(guesses, np.intp)].answers_from(position.codes)


def confused_pairs(
    position: Position,
    guesses: Sequence[int],
    most: int,
    random: np.random.Generator,
    budget: Budget,
    dropped: int = 0,
) -> Indices:
    """Return a sample of the confused pairs, as rows of two indices into the candidates."""
    found = [np.zeros((0, 2), np.intp)]
    for batch in _confused_batches(position, guesses, random, dropped):
        budget.check()
        found.append(batch)
        if sum(map(len, found)) >= most:
            break
    pairs = np.concatenate(found)
    return pairs[random.choice(len(pairs), min(most, len(pairs)), replace=False)]


def _confused_batches(
    position: Position, guesses: Sequence[int], random: np.random.Generator, dropped: int
) -> Iterator[Indices]:
    order = random.permutation(len(position))
    truths, spare = truths_of(position, guesses)[:, order], position.spare[order].astype(np.int16)
    for first in range(0, len(order), _ROWS):
        some = slice(first, first + _ROWS)
        short = spare[some, None] - dropped + spare[first:]
        for row in truths:
            short -= row[some, None] != row[first:]
        a, b = np.nonzero(np.triu(short >= 0, 1))
        yield np.stack([order[first + a], order[first + b]], axis=1)


def list_found(position: Position, guesses: list[int], depth: int | None = None) -> Decision:
    strategy = StaticStrategy(tuple(map(position.space.code, sorted(guesses))))
    depth = len(guesses) if depth is None else depth
    return Decision(Status.YES, Certificate(position.game, Ending.IDENTIFY, depth, strategy))


def greedy_lists(
    position: Position, random: np.random.Generator, budget: Budget
) -> Iterator[list[int]]:
    """Yield a list at once: one that parts every pair, repeated to outlast the lies. It keeps
    classes of candidates that are not yet parted, and so never looks at pairs.

    Then yield a shorter one if it can, by adding guesses for the pairs that are still confused.
    """
    guesses: list[int] = []
    classes = np.zeros(len(position), np.int64)
    left = position
    while len(left) > 1:
        guesses.append(_best_guess(left, classes, random, budget))
        refined = _refined(left, classes, truths_of(left, guesses[-1:]))[0]
        _, classes, sizes = np.unique(refined, return_inverse=True, return_counts=True)
        shared = np.flatnonzero(sizes[classes] > 1)
        left, classes = left.only(shared), classes[shared]
    yield (repeated := guesses * position.pair_rounds)
    while len(guesses) < len(repeated) and len(position) ** 2 * len(guesses) < _MOST_COMPARED:
        pairs = confused_pairs(position, guesses, _POOL, random, budget)
        _part_further(position, guesses, pairs, random, budget)
        if len(pairs) < _POOL and len(guesses) < len(repeated):
            yield guesses
            return


def _part_further(
    position: Position,
    guesses: list[int],
    pairs: Indices,
    random: np.random.Generator,
    budget: Budget,
) -> None:
    """Add guesses until none of the pairs is confused."""
    short = position.spare[pairs].sum(axis=1) + 1
    for row in truths_of(position, guesses):
        short -= row[pairs[:, 0]] != row[pairs[:, 1]]
    while len(pairs := pairs[short > 0]):
        budget.check()
        tried = np.append(random.permutation(len(position.space.guesses))[:_PAIRS], guesses)
        codes = position.space.guesses[tried]
        x, y = (position.codes[it].answers_to(codes) for it in pairs[:_PAIRS].T)
        guesses.append(int(tried[(x != y).sum(axis=0).argmax()]))
        (row,) = truths_of(position, guesses[-1:])
        short = short[short > 0] - (row[pairs[:, 0]] != row[pairs[:, 1]])


def _refined(left: Position, classes: NDArray[np.int64], truths: AnswerNumbers) -> Indices:
    return classes * (left.game.scoring.top + 1) + truths


def _best_guess(
    left: Position, classes: NDArray[np.int64], random: np.random.Generator, budget: Budget
) -> int:
    """Of a sample of the guesses, take the one that makes most classes. It must split one."""
    order, before = random.permutation(len(left.space.guesses)), len(np.unique(classes))
    tried = max(_SCORES_PER_GUESS // len(left), _FEWEST_TRIED)
    for first in range(0, len(order), tried):
        budget.check()
        sample = order[first : first + tried]
        refined = np.sort(_refined(left, classes, truths_of(left, sample)), axis=1)
        made = 1 + np.count_nonzero(np.diff(refined), axis=1)
        if made.max() > before:
            return int(sample[made.argmax()])
    a, b = (left.game.text(left.codes.code(it)) for it in np.flatnonzero(classes == classes[0])[:2])
    raise InputError(f"{a} and {b} get the same answer to every guess, so no list tells them apart")
