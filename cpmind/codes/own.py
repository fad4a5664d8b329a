"""The engine of a formulation that brings its own solver.

The formulation answers only about boards. A question becomes the narrowest board that has all of
its codes, and those that the question does not want are dropped.
"""

from cpmind.codes.engine import Batches, Engine
from cpmind.errors import InputError
from cpmind.model.conditions import Query
from cpmind.model.formulation import FaultyFormulation, Guarded
from cpmind.rules import Board, Code, CodeLike
from cpmind.space.codes import CodeRows, numbered
from cpmind.support import Budget


class OwnEngine(Engine):
    own: Guarded
    _built = 0

    def _build(self, budget: Budget) -> None:
        self.own.start(self.game)
        for row, clue in enumerate(self.clues[self._built :], self._built + 1):
            budget.check()
            self.own.add_row(row, clue)
            self._built = row

    def _batches(self, budget: Budget, query: Query) -> Batches:
        lies = min(self.conditions.most_lies(query), len(self.clues))
        if lies < self.conditions.min_lies:
            return
        board, seen = self.conditions.board(query).with_lies(lies), set[Code]()
        # A row cannot be taken back, so a question with rows of its own gets a model of its own.
        other = OwnEngine(board, self.settings) if query.true else self
        try:
            with self._clock("build_seconds"):
                other.own.budget = budget
                other._build(budget)
            for given in other.own.codes(board):
                with self._clock("check_seconds"):
                    code = self._read(given, board, seen)
                    slips = self.conditions.rows.slips(code)
                    if (slips > 0).sum() > lies:
                        raise self._misfit(code, query)
                    wanted = self.conditions.all_met(code, slips, query)
                if wanted:
                    yield code
        finally:
            if other is not self:
                other.own.close()

    def _read(self, given: CodeLike, board: Board, seen: set[Code]) -> CodeRows:
        try:
            code = board.game.code(given)
        except (InputError, TypeError) as error:
            raise FaultyFormulation.of(self.name, f"gave {given!r}, no code: {error}") from None
        if code in seen:
            raise FaultyFormulation.of(self.name, f"gave {board.game.text(code)} twice")
        seen.add(code)
        return numbered(self.game, [code])
