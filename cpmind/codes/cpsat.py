"""The engine that solves the model of model/board_cpsat.py."""

from collections import Counter
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np
from ortools.sat.python.cp_model import CpModel, CpSolver

from cpmind.codes.auto import PROBE_PAST_PEGS
from cpmind.codes.engine import Batches
from cpmind.codes.modelled import ModelledEngine
from cpmind.errors import LimitReached
from cpmind.model.board_cpsat import BoardModel
from cpmind.model.conditions import ANY, Query
from cpmind.model.cpsat_run import solutions
from cpmind.model.settings import EngineLike, EngineSettings, whole_settings
from cpmind.rules import Board
from cpmind.space.codes import peg_type
from cpmind.support import Budget
from cpmind.support.ranges import MAX_SEED

# Measured; see docs/benchmarks.md. The model is small and its symmetries end with the first rows,
# so plain clause learning does best.
_PLAIN_SEARCH = {
    "linearization_level": 0,
    "cp_model_presolve": False,
    "symmetry_level": 0,
    "use_sat_inprocessing": False,
}
# With no lie and rows to spare, the linear relaxation finds the code at once, or else is a burden.
_LINEAR_PROBE = _PLAIN_SEARCH | {"linearization_level": 1, "max_number_of_conflicts": 300}
_PROBE_ROWS_A_SYMBOL = 2
_SOLUTIONS_A_CODE = 32
# By default CP-SAT rounds weights to within 1e-6, and calls a code within 1e-4 of the best optimal.
_EXACT_OPTIMUM = {"absolute_gap_limit": 0, "mip_wanted_precision": 1e-14}


class CpSatEngine(ModelledEngine):
    """CP-SAT keeps nothing between solves, so a new clue saves only the building of the model."""

    def __init__(self, board: Board, settings: EngineSettings) -> None:
        super().__init__(board, settings)
        self.formulation = BoardModel(self.conditions, settings, self.own)
        self._work = Counter({"conflicts": 0, "decisions": 0})

    def _build(self, budget: Budget) -> None:
        self.formulation.take_rows(self._new_rows(len(self.formulation.lie)), budget)
        for code in self._new_exclusions():
            self.formulation.exclude(self.formulation.model, code)

    def _every(self, budget: Budget, query: Query) -> Batches:
        """A user's free variables can make countless solutions of one code. Then bar the codes."""
        model, given = self._model(budget, query), set[bytes]()
        while True:
            # With more than one worker, enumeration silently loses solutions.
            codes = self._staged(model, budget, query, enumerate_all_solutions=True, num_workers=1)
            new = []
            with closing(codes):
                for solutions_seen, code in enumerate(codes):
                    if code.tobytes() not in given:
                        given.add(code.tobytes())
                        new.append(code)
                        yield code
                    elif solutions_seen > _SOLUTIONS_A_CODE * len(new):
                        break
                else:
                    return
            for code in new:
                self.formulation.exclude(model, code[0].tolist())

    def _first(self, budget: Budget, query: Query) -> Batches:
        return self._refined(lambda: self._best(budget, query), budget, query)

    def _best(self, budget: Budget, query: Query) -> Batches:
        """The last solution is the best, if there is an objective."""
        model = self._model(budget, query, least_slip=True)
        yield from list(self._staged(model, budget, query))[-1:]

    def _varied(self, budget: Budget) -> Batches:
        model = self._model(budget, ANY)
        while True:
            model.clear_hints()  # type: ignore[no-untyped-call]
            for place, number in enumerate(self._random_code(), 1):
                model.add_hint(self.formulation.peg[place, self.game.symbols[number]], True)
            seed = self._random.randint(0, MAX_SEED)
            if not (found := list(self._staged(model, budget, ANY, random_seed=seed))):
                return
            yield found[-1]
            self.formulation.exclude(model, found[-1][0].tolist())

    def _statistics(self) -> Mapping[str, float]:
        proto = self.formulation.model.proto
        size = {"variables": len(proto.variables), "constraints": len(proto.constraints)}
        return {**size, **self._work}

    def _model(self, budget: Budget, query: Query, *, least_slip: bool = False) -> CpModel:
        """Return a copy of the model with all that holds for this question only."""
        if query.scores:
            self.formulation.start()
        formulation, model = self.formulation, self.formulation.model.clone()
        _rescale_objective(model)
        formulation.limit_lies(model, self.conditions.most_lies(query))
        for code in self.conditions.excluded_in(query):
            formulation.exclude(model, code)
        for peg in self._barred_pegs(query):
            model.add(formulation.peg[peg] == 0)
        for clue in query.true:
            budget.check()
            formulation.require(model, formulation.equations(clue))
        for group in query.wrong:
            budget.check()
            claims = (formulation.equations(clue) for clue in group)
            model.add_bool_or([formulation.lie_indicator(model, claim) for claim in claims])
        for clue in query.unlike:
            model.add_bool_or([formulation.unlike(model, clue)])
        if query.slip is not None:
            model.add((slip := formulation.slip(model)) <= query.slip)
            if least_slip:
                model.minimize(slip)
        return model

    def _staged(self, model: CpModel, budget: Budget, query: Query, **fixed: int) -> Batches:
        """A probe that is cut short proves nothing, and its codes come again."""
        settings = self.settings
        given = {"random_seed": settings.seed or 0, "num_workers": settings.workers or 1}
        given |= {**settings.parameters, **fixed}
        if settings.tuned and settings.probe and self._worth_probing(query):
            with suppress(LimitReached):
                yield from self._solve(model, _LINEAR_PROBE | given, budget)
                return
        yield from self._solve(model, _PLAIN_SEARCH | given if settings.tuned else given, budget)

    def _worth_probing(self, query: Query) -> bool:
        game, rows = self.game, len(self.clues) + len(query.true)
        to_spare = rows >= _PROBE_ROWS_A_SYMBOL * len(game.symbols)
        return game.pegs > PROBE_PAST_PEGS and to_spare and 0 in (game.lies, query.lies)

    def _solve(self, model: CpModel, parameters: Mapping[str, object], budget: Budget) -> Batches:
        solver = CpSolver()
        for name, value in parameters.items():
            setattr(solver.parameters, name, value)
        try:
            numbers = self.formulation.symbol_numbers()
            with closing(solutions(solver, model, numbers, budget)) as found:
                yield from (np.array([code], peg_type(self.game)) for code in found)
        finally:
            with suppress(RuntimeError):  # the solver has no response
                self._work.update(conflicts=solver.num_conflicts, decisions=solver.num_branches)


def _rescale_objective(model: CpModel) -> None:
    """CP-SAT's tolerances are absolute, so make the largest weight of a user's objective 1."""
    if model.proto.has_floating_point_objective():
        objective = model.proto.floating_point_objective
        weights, objective.offset = list(objective.coeffs), 0
        largest = max(map(abs, weights), default=0) or 1
        for index, weight in enumerate(weights):
            objective.coeffs[index] = weight / largest


def whole_model(board: Board, budget: Budget, given: EngineLike) -> CpSatEngine:
    """Return an engine whose `formulation.model` holds all of a board, and its limit on lies."""
    # CP-SAT's own defaults, since there is no telling what will be added.
    settings = whole_settings(given, "cpsat", tuned=False)
    parameters = {**_EXACT_OPTIMUM, **settings.parameters}
    engine = CpSatEngine(board, replace(settings, parameters=parameters))
    engine.build(budget)
    engine.formulation.limit_lies(engine.formulation.model, board.game.lies)
    return engine
