"""The fewest lies that explain a board."""

from dataclasses import replace

from cpmind.codes.engines import open_engine
from cpmind.model.settings import EngineLike, EngineSettings
from cpmind.rules import OUT, Board
from cpmind.support import Budget


def fewest_lies(
    board: Board,
    budget: Budget,
    engine: EngineLike = "auto",
    settings: EngineSettings | None = None,
    *,
    at_least: int = 0,
) -> int | None:
    """Return the fewest wrong rows of any code, or None if no number of lies leaves a code.

    It tries 0, 1, 2, 4... lies and then bisects, since a low limit is the cheapest to decide.
    """
    trusted = tuple(board.clues[row - 1] for row in board.trust)
    sure = replace(board, clues=trusted, trust=(), min_lies=0).with_lies(0)
    with open_engine(sure, engine, settings) as solver:
        if (code := solver.find(budget)) is None:
            return None
    too_many = len(board.clues) + 1
    # The ending, `max_slip` and `min_lies` can rule that code out, however many lies are allowed.
    fits = board.with_lies(max(too_many - 1, board.min_lies)).spare_lies(code) != OUT
    low, high = max(at_least, board.min_lies), len(board.wrong_rows(code)) if fits else too_many
    while low < high:
        lies = min(max(low, 2 * (low - 1)), (low + high) // 2)
        budget.report(f"trying {lies} {'lie' if lies == 1 else 'lies'}")
        with open_engine(board.with_lies(lies), engine, settings) as solver:
            code = solver.find(budget)
        low, high = (lies + 1, high) if code is None else (low, len(code.wrong_rows))
    return None if high == too_many else high


def granted_lies(board: Board) -> int:
    """Return the lies that somebody allowed, which is not those that were assumed."""
    return board.min_lies if "lies" in board.assumed else board.game.lies
