"""The score table, laid out so that the kernels read 64 guesses' answers in one load.

An answer is a byte there. The kernels ask only which candidates share one, so in a game of one's
own, or one with very many answers, each guess has a numbering of its own.
"""

import threading
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpmind.errors import InputError
from cpmind.rules import Game
from cpmind.rules.feedback.scoring import Array
from cpmind.space.space import Space, space_of
from cpmind.strategy.limits import MAX_ANSWERS, kernels_take
from cpmind.strategy.runtime.lanes import WIDTH, aligned_bytes
from cpmind.support import Budget

BlockedTruths = NDArray[np.uint8]
"""Flat; the answer of a secret to a slot is at `(block * secrets + secret) * WIDTH + lane`."""


class BlockedTable(NamedTuple):
    """There are `width` answers, and under `hit` the last is the win.

    Where each guess has its own numbering, `numbers[guess, answer]` is that of the space.
    """

    guess_of_slot: Array
    answers: BlockedTruths
    width: int
    numbers: Array | None = None

    def in_space(self, guesses: Array, answers: Array) -> Array:
        return answers.astype(np.uint8) if self.numbers is None else self.numbers[guesses, answers]


_building = threading.Lock()
_latest: dict[tuple[Game, bool], BlockedTable] = {}


def blocked_table(game: Game, budget: Budget, *, hit: bool = False) -> BlockedTable:
    """Return the table, which all the workers of a process share. It takes a byte a pair."""
    key = game.with_lies(0), hit and not (game.symmetric and not game.scoring.announces_win)
    with _building:
        if key not in _latest:
            if not kernels_take(game, budget):
                raise InputError(f"this search takes at most {MAX_ANSWERS} answers to one guess")
            _latest.clear()
            _latest[key] = _build(space_of(key[0]), hit, budget)
        return _latest[key]


def _build(space: Space, hit: bool, budget: Budget) -> BlockedTable:
    blocks, whole = _blocks_of_guesses(space), space.with_win() if hit else space
    table, width, numbers = aligned_bytes(blocks.size * space.size), len(whole.answers), None
    if width > MAX_ANSWERS or not space.game.scoring.built_in:
        width = space.widest + hit
        numbers = np.zeros((len(space.guesses), width), np.min_scalar_type(len(space.answers)))
    for number, rows in enumerate(table.reshape(-1, space.size, WIDTH)):
        budget.check()
        budget.report("scoring every pair of codes", number / len(blocks))
        guesses = blocks[number]
        if numbers is None:
            rows[:] = whole.rows(guesses).T
            continue
        truths = space.rows(guesses)
        order = truths.argsort(kind="stable")
        rising = np.take_along_axis(truths, order, axis=1)
        ranks = (np.diff(rising, prepend=rising[:, :1]) != 0).cumsum(axis=1)
        np.put_along_axis(rows.T, order, ranks, axis=1)
        numbers[guesses[:, None], ranks] = rising
        if hit:
            (secrets,) = np.nonzero(guesses < space.size)
            rows[guesses[secrets], secrets] = width - 1
    return BlockedTable(blocks.ravel(), table, width, numbers)


def _blocks_of_guesses(space: Space) -> Array:
    """Shuffle the guesses, so that any one block is a fair sample.

    Those with few distinct symbols are seldom good, and go last. Repeats fill up the last block.
    """
    distinct = np.count_nonzero(np.diff(np.sort(space.codes)), axis=1)
    shuffled = np.arange(len(space.guesses), dtype=np.uint64) * 0x9E3779B97F4A7C15
    order = np.lexsort((shuffled ^ shuffled << 23, distinct < distinct.max() - 1))
    return np.resize(order, (-(-len(order) // WIDTH), WIDTH))
