"""Which engine `auto` stands for. The crossovers are measured; see docs/benchmarks.md."""

import math
from enum import Enum

from cpmind.codes.sieve import forecast
from cpmind.model.conditions import Conditions
from cpmind.rules import Board, Game


class Purpose(Enum):
    FIND = "find"
    """One code or a few, or the proof that there is none."""
    LIST = "list"
    """Every code, or their number."""


MAX_ENUMERATED = 10**12  # codes
_MOST_CALLED = 10**7  # codes, where a function of the user's scores each
_CELLS_A_CODE = 80_000  # enumeration's work in the time that a solver takes to list one code
# Past this CP-SAT gains more than the half second that it takes to load.
_SAT_UP_TO = 10**20
_SAT_FORMULA_UP_TO = 150_000  # rows times pegs squared; past that, writing clauses costs the most
_MANY_LIES = 6
PROBE_PAST_PEGS = 24  # up to here CP-SAT's plain search takes no longer than a probe that fails
_ROWS_A_PEG = 8


def most_enumerated(game: Game) -> int:
    return MAX_ENUMERATED if game.scoring.built_in else _MOST_CALLED


def search_space(board: Board) -> int:
    """Return an upper bound on the codes that `fix`, `forbid` and a win leave."""
    return min(board.game.size, math.prod(Conditions(board).allowed.sum(axis=1).tolist()))


def first_rows(board: Board) -> int:
    """Return how many rows a solver starts with: all, unless that is far more than enough."""
    game = board.game
    plenty = _ROWS_A_PEG * max(game.pegs, len(game.symbols)) + 2 * game.lies
    return plenty if len(board.clues) > 2 * plenty else len(board.clues)


def choose_engine(board: Board, task: Purpose) -> str:
    game, codes = board.game, search_space(board)
    if codes <= (_MOST_CALLED if game.scoring.lists_codes else game.scoring.enumerate_up_to):
        return "enum"
    if task is Purpose.LIST and codes <= MAX_ENUMERATED and game.scoring.built_in:
        walk = forecast(board)
        if walk.cells <= _CELLS_A_CODE * walk.codes:
            return "enum"
    rows = first_rows(board) or 2 * len(game.symbols)
    if rows * game.pegs**2 > _SAT_FORMULA_UP_TO:
        return "cpsat"
    # An empty board is about to grow, as in a game, and only SAT keeps what it has learnt.
    return "sat" if codes <= _SAT_UP_TO or not board.clues or _suits_sat(game) else "cpsat"


def _suits_sat(game: Game) -> bool:
    """CP-SAT's lead comes from the counts of symbols, and from its probe of a wide board."""
    counts_tell = game.repeats and all(game.scoring.worths or [0])
    return game.pegs <= PROBE_PAST_PEGS and (not counts_tell or game.lies >= _MANY_LIES)
