"""The models of a board, opened to constraints of one's own."""

from functools import cached_property

from ortools.sat.python.cp_model import LinearExpr

from cpmind.codes.cpsat import whole_model
from cpmind.codes.lies import with_fewest_lies
from cpmind.codes.listing import CodeListing
from cpmind.codes.solve import DEFAULT_LIMIT, Solutions, collect
from cpmind.errors import InputError
from cpmind.rules import Board
from cpmind.rules.equations import Secret
from cpmind.support import Budget, ProgressCallback, check_type


class CpSatModel:
    """A board's CP-SAT model, open to constraints of your own.

    `model` is an ortools CpModel, `peg[place, symbol]` and `lie[row]` are its Booleans, and places
    and rows count from 1. If the board's lies are assumed, the model allows the fewest that
    explain the board before your constraints; `time_limit` bounds that search and the building.
    """

    def __init__(self, board: Board, *, time_limit: float | None = None) -> None:
        check_type("the board", board, Board)
        budget = Budget.of(time_limit)
        self._board = with_fewest_lies(board, budget)
        self._engine = whole_model(self._board, budget)
        self._formulation = formulation = self._engine.formulation
        formulation.add_counts()
        self._secret = Secret(board.game.pegs)
        self.model, self.peg, self.lie = formulation.model, formulation.peg, formulation.lie

    @cached_property
    def exact(self) -> dict[int, LinearExpr]:
        """For each row, how many of its pegs are truly in place."""
        rows = enumerate(self._board.clues, 1)
        return {
            row: self._formulation.expression(self.model, self._secret.exact(clue.guess))
            for row, clue in rows
        }

    @cached_property
    def shared(self) -> dict[int, LinearExpr]:
        """For each row, its true exact and misplaced pegs together."""
        rows = enumerate(self._board.clues, 1)
        return {
            row: self._formulation.expression(self.model, self._secret.shared(clue.guess))
            for row, clue in rows
        }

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
        optimal = self.model.has_objective()
        if optimal and count:
            raise InputError("a model with an objective gives one optimal code, and no count")
        listing = CodeListing(self._board, self._engine, budget, best_only=optimal)
        return collect(listing, limit=limit, count=count)
