"""A solver of one's own: a function that takes a Board and yields each code that fits it, once."""

from collections.abc import Callable, Generator, Iterable, MutableMapping
from typing import Any

from cpmind.errors import InputError, InternalError
from cpmind.rules import Board, Code, CodeLike
from cpmind.support import Budget
from cpmind.support.budget import cpu_clock


class OwnSolver:
    """Every code is scored again, and that time goes to `totals["check_seconds"]`."""

    def __init__(
        self, function: Callable[[Board], Iterable[CodeLike]], totals: MutableMapping[str, Any]
    ) -> None:
        self._function, self._totals = function, totals

    def codes(self, board: Board, budget: Budget) -> Generator[Code, None, None]:
        """A board whose lies are assumed is first given the fewest that explain it."""
        if "lies" in board.assumed:
            board = board.with_lies(self.fewest_lies(board, budget) or board.min_lies)
        seen: set[Code] = set()
        for given in self._function(board):
            budget.check()
            with cpu_clock(self._totals, "check_seconds"):
                code = _checked(board, given, seen)
            yield code

    def fewest_lies(self, board: Board, budget: Budget) -> int | None:
        for lies in range(board.min_lies, len(board.clues) + 1):
            budget.check()
            if next(self.codes(board.with_lies(lies), budget), None) is not None:
                return lies
        return None


def _checked(board: Board, given: CodeLike, seen: set[Code]) -> Code:
    try:
        code = board.game.code(given)
    except (InputError, TypeError) as error:
        raise InternalError(f"it gave {given!r}, which is no code: {error}") from error
    if not board.is_consistent(code):
        raise InternalError(f"it gave {board.game.text(code)}, which does not fit the board")
    if code in seen:
        raise InternalError(f"it gave {board.game.text(code)} twice")
    seen.add(code)
    return code
