"""How many codes are left after each row of a board."""

from collections.abc import Callable
from contextlib import suppress

from cpmind.codes.auto import Purpose
from cpmind.codes.engines import open_engine
from cpmind.errors import LimitReached
from cpmind.model.settings import EngineLike, EngineSettings
from cpmind.rules import Board
from cpmind.support import Budget

SECONDS_A_COUNT = 10
_ROWS_ONE_BY_ONE = 100  # a leap into these could land on a count that takes too long

Trace = tuple[int | None, ...]


def count_by_row(
    board: Board, engine: EngineLike, settings: EngineSettings, budget: Budget, *, insist: bool
) -> Trace:
    """Count from the last row, where it is cheapest, back to the first count that takes too long.

    That one and those before it are None. To `insist` is to give each count all of the budget.
    """
    counts: list[int | None] = [None] * len(board.clues)

    def count(index: int) -> None:
        if counts[index] is None:
            budget.report(f"counting the codes after row {index + 1}")
            so_far = board.first_rows(index + 1)
            with open_engine(so_far, engine, settings, task=Purpose.LIST) as solver:
                counts[index] = solver.count(budget if insist else budget.at_most(SECONDS_A_COUNT))

    with suppress(LimitReached):
        _fill(counts, count)
    return tuple(counts)


def _fill(counts: list[int | None], count: Callable[[int], None]) -> None:
    """No row adds a code, so between equal counts all are equal. A long board needs few."""
    last, step = len(counts) - 1, 1
    while last >= 0:
        first = max(last - step, min(last - 1, _ROWS_ONE_BY_ONE), 0)
        count(last)
        count(first)
        if counts[first] == counts[last]:
            counts[first:last] = [counts[last]] * (last - first)
            last, step = first or -1, 2 * step
        else:
            last, step = (first, 1) if step == 1 else (last, step // 2)
