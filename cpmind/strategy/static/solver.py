"""Static strategies by SAT. With `lazy`, a pair gets its clauses once a model confuses it."""

from collections import Counter

import numpy as np

from cpmind.certificate.graph import MAX_STATIC_GUESSES
from cpmind.errors import LimitReached
from cpmind.model.sat_solver import SatSolver
from cpmind.status import Status
from cpmind.strategy.decision import Decision, TooLarge
from cpmind.strategy.limits import check_sat
from cpmind.strategy.options import EngineName
from cpmind.strategy.question import Question
from cpmind.strategy.sat import size
from cpmind.strategy.sat.engine import work_of
from cpmind.strategy.static.formula import LIST_TECHNIQUES, ListFormula
from cpmind.strategy.static.lists import confused_pairs, list_found
from cpmind.strategy.static.proof import ListProof
from cpmind.support import Budget

_PAIRS_PER_MODEL = 50


class ListSolver:
    """The solvers of the last two open depths are kept, so another call about one loses nothing."""

    name = EngineName.SAT.value

    def __init__(self, question: Question) -> None:
        self._question, self._options = question, question.options
        self._techniques = tuple(filter(question.options.uses, LIST_TECHNIQUES))
        self._open: dict[int, tuple[ListFormula, SatSolver]] = {}
        self._closed = Counter(formulas=0, clauses=0, conflicts=0)
        self._random = np.random.default_rng(question.options.seed or 0)

    def work(self) -> dict[str, int]:
        work = self._closed.copy()
        for _, solver in self._open.values():
            work.update(work_of(solver))
        return dict(work)

    def decide(self, depth: int, budget: Budget) -> Decision:
        position, options = self._question.position, self._options
        formula, solver = self._open.pop(depth) if depth in self._open else self._new(depth, budget)
        self._open[depth] = formula, solver
        self.close(keep=2)
        while solver.solve(budget) is Status.YES:
            listed = [it for it, row in enumerate(formula.uses) for use in row if solver.value(use)]
            pairs = confused_pairs(position, listed, _PAIRS_PER_MODEL, self._random, budget)
            if not len(pairs):
                return list_found(position, listed, depth)
            for a, b in pairs.tolist():
                formula.separate(a, b)
                solver.load(budget)
                if solver.statistics()["clauses"] > size.clause_limit(options.memory):
                    raise LimitReached("the formula outgrew the memory limit")
            budget.report(f"SAT: {len(formula.pairs):,} pairs of codes in the formula")
        board = self._question.start.board
        proof = ListProof(board, depth, self._techniques, tuple(formula.pairs), options)
        return Decision(Status.NO, proof=proof if options.check else None)

    def _new(self, depth: int, budget: Budget) -> tuple[ListFormula, SatSolver]:
        game, options, lazy = self._question.game, self._options, self._options.uses("lazy")
        if depth > MAX_STATIC_GUESSES:
            raise TooLarge(f"a static strategy has at most {MAX_STATIC_GUESSES:,} guesses")
        check_sat(game)
        clauses = size.static(game, depth, whole=not lazy)
        size.check_clauses(clauses, options.memory, "; raise --memory")
        formula = ListFormula.using(self._techniques, self._question.position, depth)
        if not lazy:
            formula.separate_all(budget)
        return formula, SatSolver(
            formula.cnf, solver=options.solver, forget=True, seed=options.seed
        )

    def close(self, keep: int = 0) -> None:
        while len(self._open) > keep:
            _, solver = self._open.pop(next(iter(self._open)))
            self._closed.update(work_of(solver))
            solver.close()
