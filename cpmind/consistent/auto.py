"""Which engine `auto` stands for. The crossovers are measured; see docs/solving.md."""

import math
from enum import Enum

from cpmind.board import Board
from cpmind.consistent.rescoring import allowed_pegs


class Task(Enum):
    FIND = "find"
    """One code or a few, or the proof that there is none."""
    LIST = "list"
    """Every code, or their number."""


# A solver pays for each code that it lists, so enumeration stays ahead for longer there.
_ENUM_UP_TO = {Task.FIND: 10**7, Task.LIST: 10**10}  # codes
_SAT_UP_TO = 150_000  # rows times pegs squared; past that, writing the clauses costs the most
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
    if search_space(board) <= _ENUM_UP_TO[task]:
        return "enum"
    return "sat" if first_rows(board) * board.game.pegs**2 <= _SAT_UP_TO else "cpsat"
