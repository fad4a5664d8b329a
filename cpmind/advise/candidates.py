"""The candidates of a board that grows row by row: all of them listed, or some from a solver.

Either takes any board, and keeps its work when the board extends the last one.
"""

from collections.abc import Mapping
from contextlib import closing

from cpmind.codes.candidate import Candidate
from cpmind.codes.engine import Engine
from cpmind.codes.engines import open_engine
from cpmind.errors import LimitReached
from cpmind.model.conditions import Query
from cpmind.model.settings import EngineLike, EngineSettings
from cpmind.rules import OUT, Board, Code, Ending, Game
from cpmind.space.position import Position, inseparable_error
from cpmind.space.space import can_list
from cpmind.support import Budget

SAMPLE_WORK = 3000  # the codes of a sample, times pegs, times symbols
SMALLEST_SAMPLE, LARGEST_SAMPLE = 3, 40


class Listed:
    complete = True

    def __init__(self) -> None:
        self._last: tuple[Board, Position] | None = None

    def position(self, board: Board, budget: Budget) -> Position:
        done, position = 0, None
        if self._last is not None and _extends(board, self._last[0]):
            done, position = len(self._last[0].clues), self._last[1]
        position = Position.before_rows(board) if position is None else position
        self._last = board, position.after_rows(board, done, budget)
        return self._last[1]

    def some(self, board: Board, count: int, budget: Budget) -> list[Code]:
        """Return `count` candidates, or all if there are fewer."""
        position = self.position(board, budget)
        return list(map(position.codes.code, range(min(count, len(position)))))


class Solved:
    """One live engine, and the candidates that it has given, each with its spare lies.

    They are `complete` once the engine has proved that there is no other.
    """

    def __init__(self, engine: EngineLike = "sat", settings: EngineSettings | None = None) -> None:
        self._name, self._settings = engine, settings
        self._board: Board | None = None
        self._known: dict[Code, int] = {}
        self._sampled = self.complete = False
        self.engine: Engine | None = None

    def found(self, board: Board) -> dict[Code, int]:
        """Return the candidates that are known with no further search."""
        self._catch_up(board)
        return dict(self._known)

    def some(self, board: Board, count: int, budget: Budget) -> list[Code]:
        """Return `count` candidates, or all if there are fewer."""
        engine = self._catch_up(board)
        while len(self._known) < count and not self.complete:
            code = engine.find(budget, Query.other_than(self._known))
            if code is None:
                self.complete = True
            else:
                self._keep(board, code)
        return list(self._known)[:count]

    def next_guess(self, board: Board, budget: Budget) -> Code | None:
        """Return a code that has just been called a win, or a new one, or else the likeliest."""
        self._catch_up(board)
        last = board.clues[-1] if board.clues else None
        if last and board.game.scoring.is_win(last.score) and board.spare_lies(last.guess) != OUT:
            return last.guess
        played = {clue.guess for clue in board.clues}
        while not self.complete and played.issuperset(self._known):
            self.some(board, len(self._known) + 1, budget)
        known = self._known
        return max(known, key=lambda code: (code not in played, known[code]), default=None)

    def first(self, board: Board, budget: Budget) -> Code | None:
        """Return the first, in lexicographic order, of the candidates with the most spare lies."""
        engine = self._catch_up(board)
        if self.complete:
            position = sample_position(board, self._known)
            return position.space.code(position.likeliest) if position else None
        if (best := engine.find(budget)) is None:
            return None
        while best.wrong_rows and (fewer := engine.find(budget, _fewer_lies(best))):
            best = fewer
        for place in range(board.game.pegs):
            while earlier := engine.find(budget, _earlier(board.game, best, place)):
                best = earlier
        self._keep(board, best)
        return best.code

    def position(self, board: Board, budget: Budget) -> Position:
        """Return a sample of the position. At the deadline, what is found by then serves."""
        engine, size = self._catch_up(board), sample_size(board.game)
        if not (self.complete or self._sampled):
            try:
                with closing(engine.sample(size, budget)) as codes:
                    found = [self._keep(board, code) for code in codes]
                self.complete = len(found) < size
            except LimitReached:
                if not self._known:
                    raise
            self._sampled = True
        return sample_position(board, self._known)

    def _keep(self, board: Board, code: Candidate) -> int:
        spare = self._known[tuple(code)] = board.game.lies - len(code.wrong_rows)
        return spare

    def _catch_up(self, board: Board) -> Engine:
        if self.engine is None or self._board is None or not _extends(board, self._board):
            if self.engine is not None:
                self.engine.close()
            self.engine = open_engine(board, self._name, self._settings)
            self._known, self._sampled, self.complete = {}, False, False
        else:
            for row in range(len(self._board.clues) + 1, len(board.clues) + 1):
                self._add(self.engine, board, row)
        self._board = board
        return self.engine

    def _add(self, engine: Engine, board: Board, row: int) -> None:
        engine.add_clue(board.clues[row - 1], trusted=row in board.trust)
        self._sampled = False
        left = {code: board.spare_after(row, code, spare) for code, spare in self._known.items()}
        self._known = {code: spare for code, spare in left.items() if spare != OUT}


Candidates = Listed | Solved


def candidates_of(game: Game) -> Candidates:
    return Listed() if can_list(game) else Solved()


def sample_position(board: Board, spare: Mapping[Code, int]) -> Position:
    return Position.among(board.game, board.settled_ending, spare)


def sample_size(game: Game) -> int:
    """A count and not a time, so that one seed gives one result."""
    size = SAMPLE_WORK // (game.pegs * len(game.symbols))
    return min(max(size, SMALLEST_SAMPLE), LARGEST_SAMPLE)


def solution(candidates: Candidates, board: Board, budget: Budget) -> Code | None:
    """Return the secret if the game is over."""
    ending = board.settled_ending
    # These quick tests spare most rows the proof that just one candidate is left.
    if ending is Ending.HIT and not any(
        board.game.scoring.is_win(clue.score) for clue in board.clues
    ):
        return None
    if ending is Ending.CERTAIN and (
        not board.clues or board.spare_lies(board.clues[-1].guess) == OUT
    ):
        return None
    left = candidates.some(board, 2, budget)
    return left[0] if len(left) == 1 else None


def refuse_inseparable(candidates: Candidates, board: Board, budget: Budget) -> None:
    """Raise InputError if the game may never end, since no guess tells two candidates apart."""
    game, ending, scoring = board.game, board.settled_ending, board.game.scoring
    if not scoring.announces_win or ending is Ending.HIT or game.table:
        return
    if can_list(game) or scoring.built_in:
        codes = candidates.position(board, budget).codes
        if pair := scoring.alike(codes.both):
            a, b = (game.text(codes.code(index)) for index in pair)
            raise inseparable_error(ending, f"{a} and {b} {scoring.why_alike}")
        if not candidates.complete:
            raise inseparable_error(ending, f"some codes {scoring.why_alike}")


def _fewer_lies(code: Candidate) -> Query:
    return Query(lies=len(code.wrong_rows) - 1)


def _earlier(game: Game, code: Candidate, place: int) -> Query:
    """Ask for as few lies, the same pegs before `place`, and an earlier symbol there."""
    later = game.symbols[game.symbols.index(code[place]) :]
    return Query(
        lies=len(code.wrong_rows),
        fix=tuple(enumerate(code[:place], 1)),
        forbid=tuple((place + 1, symbol) for symbol in later),
    )


def _extends(board: Board, before: Board) -> bool:
    rows = len(before.clues)
    return (
        board.clues[:rows] == before.clues
        and (board.game, board.ending) == (before.game, before.ending)
        and (board.fix, board.forbid, board.min_lies)
        == (before.fix, before.forbid, before.min_lies)
        and (not board.min_lies or board.counted_rows == before.counted_rows)
        and tuple(row for row in board.trust if row <= rows) == before.trust
    )
