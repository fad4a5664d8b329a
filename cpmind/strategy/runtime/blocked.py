"""The score table, laid out so that the kernels read 64 guesses' answers in one load."""

import threading
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpmind.rules import Game
from cpmind.rules.feedback.scoring import Array
from cpmind.space.space import Space, space_of
from cpmind.strategy.runtime.lanes import WIDTH, aligned_bytes
from cpmind.support import Budget

BlockedTruths = NDArray[np.uint8]
"""Flat; the answer of a secret to a slot is at `(block * secrets + secret) * WIDTH + lane`."""


class BlockedTable(NamedTuple):
    guess_of_slot: Array
    answers: BlockedTruths


_building = threading.Lock()
_latest: dict[tuple[Game, bool], BlockedTable] = {}


def blocked_table(game: Game, budget: Budget, *, hit: bool = False) -> BlockedTable:
    """Return the table, which all the workers of a process share. It takes a byte a pair."""
    key = game.with_lies(0), hit and game.scoring.announces_win
    with _building:
        if key not in _latest:
            _latest.clear()
            space = space_of(key[0])
            _latest[key] = _build(space.with_win() if hit else space, budget)
        return _latest[key]


def answer_count(space: Space, *, hit: bool = False) -> int:
    """Under `hit` the last answer is the win: one more, if the feedback has no score for it."""
    return len((space.with_win() if hit else space).answers)


def _build(space: Space, budget: Budget) -> BlockedTable:
    blocks = _blocks_of_guesses(space)
    table = aligned_bytes(blocks.size * space.size)
    for number, rows in enumerate(table.reshape(-1, space.size, WIDTH)):
        budget.check()
        budget.report("scoring every pair of codes", number / len(blocks))
        rows[:] = space.rows(blocks[number]).T
    return BlockedTable(blocks.ravel(), table)


def _blocks_of_guesses(space: Space) -> Array:
    """Shuffle the guesses, so that any one block is a fair sample.

    Those with few distinct symbols are seldom good, and go last. Repeats fill up the last block.
    """
    distinct = np.count_nonzero(np.diff(np.sort(space.codes)), axis=1)
    shuffled = np.arange(len(space.guesses), dtype=np.uint64) * 0x9E3779B97F4A7C15
    order = np.lexsort((shuffled ^ shuffled << 23, distinct < distinct.max() - 1))
    return np.resize(order, (-(-len(order) // WIDTH), WIDTH))
