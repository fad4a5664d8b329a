"""The engine that keeps a board's CNF in one solver from question to question."""

from collections.abc import Iterator, Mapping

import numpy as np

from cpmind.codes.engine import Batches
from cpmind.codes.modelled import ModelledEngine
from cpmind.errors import LimitReached
from cpmind.model.board_cnf import BoardFormula
from cpmind.model.conditions import ANY, Query
from cpmind.model.sat_solver import SatSolver
from cpmind.model.settings import EngineSettings
from cpmind.rules import Board
from cpmind.space.codes import peg_type
from cpmind.status import Status
from cpmind.support import Budget

MAX_CLAUSES = 12_000_000  # about 1.5 GB in the solver
# Measured; see docs/benchmarks.md. Stable mode, with few restarts, suits counting constraints.
_OPTIONS = {"stabilizeonly": 1}


class SatEngine(ModelledEngine):
    """A question is a set of assumptions, so all that the solver learns stays true."""

    def __init__(self, board: Board, settings: EngineSettings, *, forget: bool = True) -> None:
        super().__init__(board, settings)
        self.formula = BoardFormula(self.conditions, settings, self.own, limited=True)
        self._cnf = self.formula.cnf
        options = {**(_OPTIONS if settings.tuned else {}), **settings.parameters}
        self._solver = SatSolver(
            self._cnf, solver=settings.solver, forget=forget, seed=settings.seed, options=options
        )

    def close(self) -> None:
        super().close()
        self._solver.close()

    def _build(self, budget: Budget) -> None:
        for _ in self.formula.steps(self._new_rows(len(self.formula.lie))):
            self._load(budget)
        self._cnf.extend(map(self.formula.differs, self._new_exclusions()))
        self._load(budget)

    def _load(self, budget: Budget) -> None:
        self._solver.load(budget)
        if self._solver.statistics()["clauses"] > MAX_CLAUSES:
            raise LimitReached(f"the formula passed {MAX_CLAUSES:,} clauses: use the engine cpsat")

    def _every(self, budget: Budget, query: Query, *, varied: bool = False) -> Batches:
        formula, asking = self.formula, self._cnf.variable()
        try:
            self._ask(budget, query, asking)
            while (code := self._solve(budget, asking, varied)) is not None:
                yield np.array([code], peg_type(self.game))
                self._cnf.add(-asking, *formula.differs(code))
        finally:
            self._cnf.add(-asking)

    def _ask(self, budget: Budget, query: Query, asking: int) -> None:
        """Add what holds for this question only, as clauses that `asking` turns on."""
        formula = self.formula
        for _ in formula.steps((), terms=True) if query.scores else ():
            self._load(budget)
        for clause in self._clauses(query):
            budget.check()
            self._cnf.add(-asking, *clause)
        formula.require_min_lies(unless=[-asking])
        if query.slip is not None:
            formula.limit_slip(query.slip, unless=[-asking])

    def _clauses(self, query: Query) -> Iterator[list[int]]:
        formula = self.formula
        yield from ([formula.truth(clue)] for clue in query.true)
        yield from ([-formula.truth(clue) for clue in group] for group in query.wrong)
        yield from map(formula.unlike, query.unlike)
        yield from map(formula.differs, self.conditions.excluded_in(query))
        yield from ([-formula.peg[peg]] for peg in self._barred_pegs(query))
        if query.lies is not None:
            yield from ([-more] for more in formula.lies[query.lies :])

    def _solve(self, budget: Budget, asking: int, varied: bool) -> list[int] | None:
        solver, places = self._solver, self.formula.pegs
        if varied:
            near = {-literal for literal in self.formula.differs(self._random_code())}
            solver.prefer([peg if peg in near else -peg for pegs in places for peg in pegs])
        if solver.solve(budget, [asking]) is Status.NO:
            return None
        return list(map(solver.first_true, places))

    def _varied(self, budget: Budget) -> Batches:
        return self._every(budget, ANY, varied=True)

    def _statistics(self) -> Mapping[str, float]:
        return self._solver.statistics()
