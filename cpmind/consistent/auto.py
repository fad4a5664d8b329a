"""Which engine `auto` stands for. The crossovers are measured; see docs/benchmarks.md."""

import math
from collections.abc import Iterable, Iterator
from enum import Enum

import numpy as np

from cpmind.board import Board
from cpmind.consistent.rescoring import Rows, allowed_pegs


class Task(Enum):
    FIND = "find"
    """One code or a few, or the proof that there is none."""
    LIST = "list"
    """Every code, or their number."""


MAX_ENUMERATED = 10**12  # codes
_ENUM_UP_TO = 10**9
# A solver lists a code in the time that enumeration takes to rule out a few million.
_CROWDED_SHARE = 3e-7
# Past this CP-SAT gains more than the half second that it takes to load.
_SAT_UP_TO = 10**20
_SAT_FORMULA_UP_TO = 150_000  # rows times pegs squared; past that, writing clauses costs the most
_SAMPLE, _ROWS_SAMPLED = 500, 200
_ROWS_A_PEG = 8


def search_space(board: Board) -> int:
    """Return an upper bound on the codes that `fix` and `forbid` leave."""
    return min(board.game.size, math.prod(allowed_pegs(board).sum(axis=1).tolist()))


def first_rows(board: Board) -> int:
    """Return how many rows a solver starts with: all, unless that is far more than enough."""
    game = board.game
    plenty = _ROWS_A_PEG * max(game.pegs, len(game.symbols)) + 2 * game.lies
    return plenty if len(board.clues) > 2 * plenty else len(board.clues)


def choose_engine(board: Board, task: Task) -> str:
    game, codes = board.game, search_space(board)
    if codes <= _ENUM_UP_TO:
        return "enum"
    if task is Task.LIST and codes <= MAX_ENUMERATED and _share_that_fits(board) > _CROWDED_SHARE:
        return "enum"
    # An empty board is about to grow, as in a game, and only SAT keeps what it has learnt.
    rows = first_rows(board) or 2 * len(game.symbols)
    suits_sat = codes <= _SAT_UP_TO or not board.clues
    return "sat" if suits_sat and rows * game.pegs**2 <= _SAT_FORMULA_UP_TO else "cpsat"


def shares_left(chances: Iterable[float], lies: int) -> Iterator[float]:
    """Yield the share of codes that fit 0, 1, 2... rows, each wrong with its own chance."""
    by_lies = np.zeros(lies + 1)
    by_lies[0] = 1
    yield 1
    for wrong in chances:
        by_lies = (1 - wrong) * by_lies + wrong * np.append(0, by_lies[:-1])
        yield by_lies.sum()


def _share_that_fits(board: Board) -> float:
    """Estimate it from how many codes of a sample each row lets through."""
    game, clues = board.game, board.clues[:_ROWS_SAMPLED]
    draw, colors = np.random.default_rng(0), len(game.symbols)
    if game.repeats:
        sample = draw.integers(colors, size=(_SAMPLE, game.pegs))
    else:
        sample = draw.random((_SAMPLE, colors)).argsort()[:, : game.pegs]
    chances = Rows(game, clues).wrong(sample.astype(np.uint8)).sum(axis=0) / (_SAMPLE + 1)
    return min(shares_left(chances, min(game.lies, len(clues))))
