"""Static strategies by SAT. With `lazy`, a pair gets its clauses once a model confuses it."""

from collections import Counter

import numpy as np

from cpmind.errors import LimitReached
from cpmind.model.sat_solver import SatSolver
from cpmind.space.position import Position
from cpmind.status import Status
from cpmind.strategy.limits import check_sat
from cpmind.strategy.options import Options
from cpmind.strategy.sat import size
from cpmind.strategy.sat.engine import work_of
from cpmind.strategy.static.formula import LIST_TECHNIQUES, ListFormula
from cpmind.strategy.static.lists import confused_pairs
from cpmind.support import Budget

_PAIRS_PER_MODEL = 50
_CONFLICTS_PER_STEP = 2_000
_PROPAGATIONS_PER_CLAUSE = 8  # what it costs to make one and load it


class ListSolver:
    """Seeks a list of `depth` guesses a step at a time, so that other work can come between.

    `status` is UNKNOWN until `guesses` is a strategy, or the formula has no model. `spent` is the
    work so far, in propagations.
    """

    def __init__(self, position: Position, depth: int, options: Options, budget: Budget) -> None:
        check_sat(position.game)
        lazy = options.uses("lazy")
        clauses = size.static(position.game, depth, whole=not lazy)
        size.check_clauses(clauses, options.memory, "; raise --memory")
        self.depth, self.status, self.spent = depth, Status.UNKNOWN, 0
        self.guesses: list[int] = []
        self.techniques = tuple(filter(options.uses, LIST_TECHNIQUES))
        self.formula = ListFormula.using(self.techniques, position, depth)
        if not lazy:
            self.formula.separate_all(budget)
        self._position, self._most_clauses = position, size.clause_limit(options.memory)
        self._random = np.random.default_rng(options.seed or 0)
        self._solver = SatSolver(
            self.formula.cnf, solver=options.solver, forget=True, seed=options.seed
        )
        self._counts = self._solver.statistics()

    def step(self, budget: Budget) -> None:
        status = self._solver.solve(budget, conflicts=_CONFLICTS_PER_STEP)
        if status is not Status.YES or not self._refine(budget):
            self.status = status
        before, self._counts = self._counts, self._solver.statistics()
        self.spent += (self._counts["propagations"] - before["propagations"]) % 2**32  # it wraps
        self.spent += _PROPAGATIONS_PER_CLAUSE * (self._counts["clauses"] - before["clauses"])
        budget.report(f"SAT: {len(self.formula.pairs):,} pairs of codes in the formula")

    def _refine(self, budget: Budget) -> bool:
        """Add pairs that the model's list confuses, and say whether there were any."""
        uses, solver = enumerate(self.formula.uses), self._solver
        self.guesses = [guess for guess, row in uses for use in row if solver.value(use)]
        pairs = confused_pairs(self._position, self.guesses, _PAIRS_PER_MODEL, self._random, budget)
        for a, b in pairs.tolist():
            self.formula.separate(a, b)
            solver.load(budget)
            if solver.statistics()["clauses"] > self._most_clauses:
                raise LimitReached("the formula outgrew the memory limit")
        return len(pairs) > 0

    def work(self) -> Counter[str]:
        return Counter(work_of(self._solver))

    def close(self) -> None:
        self._solver.close()
