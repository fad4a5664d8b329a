"""The models of a board, opened to constraints of one's own."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from cpmind.codes.assumed import settle
from cpmind.codes.engine import Engine
from cpmind.codes.export import description
from cpmind.codes.listing import CodeListing
from cpmind.codes.solve import DEFAULT_LIMIT, Solutions, collect
from cpmind.errors import InputError
from cpmind.model.board_cnf import BoardClauses
from cpmind.model.settings import EngineLike, whole_settings
from cpmind.rules import Board, Code
from cpmind.rules.equations import Secret, Sum
from cpmind.support import Budget, ProgressCallback, StrPath, check_type

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import LinearExpr


class _OpenModel:
    _engine: Engine

    def _settle(self, board: Board, time_limit: float | None) -> Budget:
        check_type("the board", board, Board)
        self._board = settle(board, budget := Budget.of(time_limit))
        return budget

    def _has_objective(self) -> bool:
        return False

    def solve(
        self,
        *,
        limit: int | None = DEFAULT_LIMIT,
        count: bool = False,
        time_limit: float | None = None,
        progress: ProgressCallback | None = None,
    ) -> Solutions:
        """Answer as `cpmind.solve` does. With an objective, give one code that is optimal."""
        budget = Budget.of(time_limit, progress)
        if (optimal := self._has_objective()) and count:
            raise InputError("a model with an objective gives one optimal code, and no count")
        listing = CodeListing(self._board, self._engine, budget, best_only=optimal)
        return collect(listing, limit=limit, count=count)


class CpSatModel(_OpenModel):
    """A board's CP-SAT model, open to constraints of your own.

    `model` is an ortools CpModel, `peg[place, symbol]` and `lie[row]` are its Booleans, and places
    and rows count from 1. If the board's lies are assumed, the model allows the fewest that
    explain the board before your constraints; `time_limit` bounds that search and the building.
    """

    def __init__(
        self, board: Board, *, engine: EngineLike = "cpsat", time_limit: float | None = None
    ) -> None:
        from cpmind.codes.cpsat import whole_model

        budget = self._settle(board, time_limit)
        self._engine = whole = whole_model(self._board, budget, engine)
        self._formulation = formulation = whole.formulation
        formulation.add_counts()
        self.model, self.peg, self.lie = formulation.model, formulation.peg, formulation.lie

    @cached_property
    def exact(self) -> "dict[int, LinearExpr]":
        """For each row, how many of its pegs are truly in place."""
        return self._by_row(Secret.exact)

    @cached_property
    def shared(self) -> "dict[int, LinearExpr]":
        """For each row, its true exact and misplaced pegs together."""
        return self._by_row(Secret.shared)

    def _by_row(self, total: Callable[[Secret, Code], Sum]) -> "dict[int, LinearExpr]":
        sums = (total(Secret(self._board.game.pegs), clue.guess) for clue in self._board.clues)
        return {row: self._formulation.expression(self.model, it) for row, it in enumerate(sums, 1)}

    def _has_objective(self) -> bool:
        return self.model.has_objective()


class CnfModel(_OpenModel, BoardClauses):
    """A board's CNF, open to clauses of your own. It is the twin of CpSatModel.

    `peg[place, symbol]` and `lie[row]` are its variables. A literal is a variable's number, or the
    negative of it for "not". The solver keeps what it has learnt from one `solve` to the next.
    """

    def __init__(
        self, board: Board, *, engine: EngineLike = "sat", time_limit: float | None = None
    ) -> None:
        from cpmind.codes.sat import SatEngine

        budget, settings = self._settle(board, time_limit), whole_settings(engine, "sat")
        self._engine = whole = SatEngine(self._board, settings, forget=False)
        whole.build(budget)
        formula = whole.formula
        formula.require_min_lies()
        self._cnf, self.peg, self.lie = formula.cnf, dict(formula.peg), dict(formula.lie)

    def write_dimacs(self, path: StrPath) -> None:
        """Write the formula as it stands, with comments that name its variables."""
        self._cnf.write_dimacs(path, description(self._board, self._engine.name))
