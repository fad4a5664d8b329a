"""The guess with the least total, as a rule to play by. Importing this loads numba."""

from typing import NamedTuple

from cpmind.errors import InputError, LimitReached
from cpmind.space.position import Position
from cpmind.strategy.average.driver import AverageSearch
from cpmind.strategy.average.solver import lasting_solvers, setup_for
from cpmind.strategy.limits import NEVER, UNLIMITED, check_average
from cpmind.support import Budget
from cpmind.support.workers import open_pool

MEMORY = 256  # MB


class BestGuess(NamedTuple):
    """`total` counts this guess, and any closing one. Unless `optimal`, time ran out first."""

    guess: int
    total: int
    optimal: bool


def best_guess(position: Position, budget: Budget, *, candidates_only: bool = False) -> BestGuess:
    """The memo is kept for later calls on the same game. Raises LimitReached if none is found."""
    check_average(position.game, candidates_only)
    if position.is_endgame:
        total = 2 * len(position) - 2 + position.ending.closing
        return BestGuess(int(position.candidates[0]), total, True)
    solvers = lasting_solvers(setup_for(position, frozenset(), MEMORY, candidates_only))
    solvers.prepare(budget)
    search = AverageSearch(solvers, position.candidates, UNLIMITED)
    root = search.root
    try:
        with open_pool(1) as pool:
            search.run(pool, budget, watch=lambda: budget.report("searching for the least total"))
    except LimitReached:
        if root.upper == NEVER:
            raise
    if root.upper == NEVER:
        raise InputError("only candidates are to be played, and they do not tell each other apart")
    return BestGuess(int(root.plan[0]), root.upper - search.unplayed, root.lower == root.upper)
