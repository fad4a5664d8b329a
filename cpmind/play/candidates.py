"""The candidates of a board that grows row by row: all of them listed, or some from a solver.

Either takes any board, and keeps its work when the board extends the last one.
"""

from contextlib import closing

from cpmind.board import Board, Clue
from cpmind.budget import Budget
from cpmind.consistent import lies
from cpmind.consistent.engine import Engine, Query, Settings, open_engine
from cpmind.consistent.rescoring import Candidate
from cpmind.errors import InputError, LimitReached
from cpmind.game import Code, Ending, Game, Score
from cpmind.strategy.codes import is_win
from cpmind.strategy.greedy.position import Position, can_list

SAMPLE_WORK = 3000  # the codes of a sample, times pegs, times symbols
SMALLEST_SAMPLE, LARGEST_SAMPLE = 3, 40
_HOLE = ""  # no symbol is empty


class Listed:
    complete = True

    def __init__(self, hit: bool) -> None:
        self._hit = hit
        self._last: tuple[Board, Position] | None = None

    def position(self, board: Board, budget: Budget) -> Position:
        done, position = 0, None
        if self._last is not None and _extends(board, self._last[0]):
            done, position = len(self._last[0].clues), self._last[1]
        position = Position.start(board) if position is None else position
        trusted = set(board.trust)
        for row, clue in enumerate(board.clues[done:], done + 1):
            budget.check()
            position = position.after(clue, hit=self._hit, trusted=row in trusted)
        self._last = board, position
        return position

    def some(self, board: Board, count: int, budget: Budget) -> list[Code]:
        """Return `count` candidates, or all if there are fewer."""
        position = self.position(board, budget)
        return [position.every.code(number) for number in position.candidates[:count]]


class Solved:
    """One live engine, and the candidates that it has given, each with its spare lies.

    They are `complete` once the engine has proved that there is no other.
    """

    def __init__(self, hit: bool, engine: str = "sat", settings: Settings | None = None) -> None:
        self._hit, self._name, self._settings = hit, engine, settings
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
        if last and is_win(board.game, last.score) and _fits(board, last.guess, self._hit):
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
            position = Position.among(board.game, self._known)
            return position.every.code(position.likeliest) if position else None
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
        return Position.among(board.game, self._known)

    def _keep(self, board: Board, code: Candidate) -> int:
        spare = self._known[tuple(code)] = board.game.lies - len(code.wrong_rows)
        return spare

    def _catch_up(self, board: Board) -> Engine:
        if self.engine is None or self._board is None or not _extends(board, self._board):
            if self.engine is not None:
                self.engine.close()
            self.engine = open_engine(board, self._name, self._settings)
            self._known, self._sampled, self.complete = {}, False, False
            new = board.clues
        else:
            new = board.clues[len(self._board.clues) :]
            for row, clue in enumerate(new, len(self._board.clues) + 1):
                self._add(self.engine, clue, trusted=row in board.trust)
        for clue in new if self._hit else ():
            self._hit_or_miss(self.engine, board, clue)
        self._board = board
        return self.engine

    def _add(self, engine: Engine, clue: Clue, *, trusted: bool) -> None:
        engine.add_clue(clue, trusted=trusted)
        self._sampled = False
        for code in list(self._known):
            wrong = not clue.score.agrees_with(engine.game.score(code, clue.guess))
            self._known[code] -= wrong
            if self._known[code] < 0 or (wrong and trusted):
                del self._known[code]

    def _hit_or_miss(self, engine: Engine, board: Board, clue: Clue) -> None:
        if is_win(board.game, clue.score):
            self._known, self.complete = {}, True
            if _fits(board, clue.guess, hit=True):
                self._known[clue.guess] = board.game.lies - len(board.wrong_rows(clue.guess))
        elif clue.score.exact is not None:
            engine.exclude(clue.guess)
            self._known.pop(clue.guess, None)


Candidates = Listed | Solved


def candidates_of(game: Game, hit: bool) -> Candidates:
    return Listed(hit) if can_list(game) else Solved(hit)


def sample_size(game: Game) -> int:
    """A count and not a time, so that one seed gives one result."""
    size = SAMPLE_WORK // (game.pegs * len(game.symbols))
    return min(max(size, SMALLEST_SAMPLE), LARGEST_SAMPLE)


def solution(candidates: Candidates, board: Board, ending: Ending, budget: Budget) -> Code | None:
    """Return the secret if the game is over."""
    # These quick tests spare most rows the proof that just one candidate is left.
    if ending is Ending.HIT and not any(is_win(board.game, clue.score) for clue in board.clues):
        return None
    if ending is Ending.CERTAIN and not (board.clues and _fits(board, board.clues[-1].guess)):
        return None
    left = candidates.some(board, 2, budget)
    return left[0] if len(left) == 1 else None


def with_fewest_lies(board: Board, hit: bool, budget: Budget) -> tuple[Board, int | None]:
    """Settle a board whose lies are assumed. If no number explains it, it has no candidate.

    Also return how many candidates one more lie would leave, where they can be listed.
    """
    rows = len(board.clues)
    if can_list(board.game):
        wrong = rows - Listed(hit).position(board.with_lies(rows), budget).spare
        fewest = int(wrong.min()) if len(wrong) else 0
        return board.with_lies(fewest), int((wrong <= fewest + 1).sum())
    fewest = lies.with_fewest_lies(board, budget).game.lies
    for allowed in range(fewest, rows + 1) if hit else ():
        if Solved(hit).some(board.with_lies(allowed), 1, budget):
            return board.with_lies(allowed), None
    return board.with_lies(fewest), None


def _fewer_lies(code: Candidate) -> Query:
    return Query(lies=len(code.wrong_rows) - 1)


def _earlier(game: Game, code: Candidate, place: int) -> Query:
    """Ask for as few lies, the same pegs before `place`, and an earlier symbol there."""
    holes = (_HOLE,) * game.pegs
    same = Clue(code[:place] + holes[place:], Score(place))
    later = game.symbols[game.symbols.index(code[place]) :]
    absent = (Clue((*holes[:place], symbol, *holes[place + 1 :]), Score(0)) for symbol in later)
    return Query(lies=len(code.wrong_rows), true=(same, *absent))


def _fits(board: Board, guess: Code, hit: bool = False) -> bool:
    """Whether the guess of a row is a candidate."""
    try:
        consistent = board.is_consistent(guess)
    except InputError:  # it has a hole, or a repeat that no secret has
        return False
    told = (clue for clue in board.clues if hit and clue.score.exact is not None)
    return consistent and all((c.guess == guess) == is_win(board.game, c.score) for c in told)


def _extends(board: Board, before: Board) -> bool:
    rows = len(before.clues)
    return (
        board.clues[:rows] == before.clues
        and (board.game, board.fix, board.forbid) == (before.game, before.fix, before.forbid)
        and tuple(row for row in board.trust if row <= rows) == before.trust
    )
