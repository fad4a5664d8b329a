"""The candidates of a board that grows row by row: all of them listed, or some, or a sample.

Each takes any board, and keeps its work when the board extends the last one.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count, islice

import numpy as np

from cpmind.advise.drawing import Draws, draw
from cpmind.codes.candidate import Candidate
from cpmind.codes.engine import Engine
from cpmind.codes.engines import open_engine
from cpmind.errors import LimitReached
from cpmind.model.conditions import Query
from cpmind.model.settings import EngineLike, EngineSettings
from cpmind.rules import OUT, Board, Code, Ending, Game
from cpmind.space.codes import numbered
from cpmind.space.position import Position, inseparable_error
from cpmind.space.sample import distinct, sampled
from cpmind.space.space import can_list
from cpmind.strategy.greedy.climb import sample_size
from cpmind.strategy.greedy.ranking import weights_of
from cpmind.support import Budget

_HUGE = 10**24  # codes: in mid-game a solver may need hours to find a candidate among more
_MOST_SLICES = 8  # of the solver's work in such a game: about a second
_MOST_WALKED = 500  # rows
_MOST_ANSWERS = 3**11
_FEWEST_STARTS = 32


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

    def __init__(
        self, engine: EngineLike | None = None, settings: EngineSettings | None = None
    ) -> None:
        self._name, self._settings = engine, settings
        self._board: Board | None = None
        self._known: dict[Code, int] = {}
        self.complete = False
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
        while (lies := len(best.wrong_rows)) and (
            fewer := engine.find(budget, Query(lies=lies - 1))
        ):
            best = fewer
        for place in range(board.game.pegs):
            while earlier := engine.find(budget, _earlier(board.game, best, place)):
                best = earlier
        self._keep(board, best)
        return best.code

    def position(self, board: Board, budget: Budget) -> Position:
        """Return a few varied candidates, or all if there are fewer."""
        engine, few = self._catch_up(board), _few(board.game)
        if len(self._known) < few and not self.complete:
            with closing(engine.sample(few, budget)) as codes:
                self.complete = len([self._keep(board, code) for code in codes]) < few
        return sample_position(board, self._known)

    def _keep(self, board: Board, code: Candidate) -> int:
        spare = self._known[tuple(code)] = board.game.lies - len(code.wrong_rows)
        return spare

    def _catch_up(self, board: Board) -> Engine:
        if self.engine is None or self._board is None or not _extends(board, self._board):
            if self.engine is not None:
                self.engine.close()
            usual = "auto" if board.game.scoring.lists_codes else "sat"
            self.engine = open_engine(board, self._name or usual, self._settings)
            self._known, self.complete = {}, False
        else:
            for row in range(len(self._board.clues) + 1, len(board.clues) + 1):
                self._add(self.engine, board, row)
        self._board = board
        return self.engine

    def _add(self, engine: Engine, board: Board, row: int) -> None:
        engine.add_clue(board.clues[row - 1], trusted=row in board.trust)
        left = {code: board.spare_after(row, code, spare) for code, spare in self._known.items()}
        self._known = {code: spare for code, spare in left.items() if spare != OUT}


class Sampled(Solved):
    """Local search draws the candidates, from those of the last board. The solver does the rest."""

    def __init__(
        self, engine: EngineLike | None = None, settings: EngineSettings | None = None
    ) -> None:
        super().__init__(engine, settings)
        self._dice = np.random.default_rng([(settings and settings.seed) or 0, *b"walkers"])
        self._draws: Draws | None = None
        self._walked = self._asked = False

    def some(self, board: Board, count: int, budget: Budget) -> list[Code]:
        if len(self.found(board)) < count:
            self._walk(board, budget)
        return super().some(board, count, budget)

    def walked(self, board: Board, budget: Budget) -> dict[Code, int]:
        """Return the candidates that local search finds, or the solver where none is made."""
        self._walk(board, budget)
        if self._draws is None:
            super().position(board, budget)
        return self.found(board)

    def position(self, board: Board, budget: Budget) -> Position:
        """Return a sample that is empty only if the position is."""
        self.drawn(board, budget)
        self.some(board, 1, budget)
        return self.drawn(board, budget)

    def drawn(self, board: Board, budget: Budget) -> Position:
        """Return a sample, which in a huge game may be empty though the position is not."""
        self._walk(board, budget)
        if not (self._asked or self.complete):
            self._asked, before = True, len(self._known)
            self._ask(board, budget)
            if len(self._known) > before:  # the walkers go on from what they had missed
                self._walked = False
                self._walk(board, budget)
        return sample_position(board, self._known, self._weights())

    def padded(self, board: Board, budget: Budget) -> Position:
        """Return what to rank guesses by: where draws are scarce, near misses stand in for them."""
        position, draws, game = self.drawn(board, budget), self._draws, board.game
        if self.complete or draws is None or len(position) == 1 or not _may_miss(board):
            return position
        if (lacking := sample_size(game) // 4 - len(draws.codes)) <= 0 or not len(draws.near):
            return position if position else self.position(board, budget)
        near = draws.near[-sample_size(game) // 2 :]
        codes = np.concatenate([position.codes.places.T, near])
        shared = [lacking / len(near)] * len(near)
        weight = np.append(weights_of(position) if position else [], shared)
        spare, kept = np.append(position.spare, [0] * len(near)), distinct(codes)
        return sampled(game, position.ending, codes[kept], spare[kept], weight[kept])

    @property
    def exhausted(self) -> bool:
        """Whether the walkers keep meeting the same codes, so that these are likely to be all."""
        drawn = len(self._draws.codes) if self._draws and self._walked else 0
        return 0 < 4 * len(self._known) <= drawn

    def _ask(self, board: Board, budget: Budget) -> None:
        """Let the solver add to a few candidates. At the deadline, what is known by then serves."""
        huge = board.game.size > _HUGE and _may_miss(board) and self._name is None
        try:
            if self._draws is None or board.game.scoring.lists_codes:  # in one pass over the codes
                super().position(board, budget)
            elif not huge:
                super().some(board, _few(board.game), budget)
            elif len(self._known) < 2:
                self._catch_up(board).build(budget)
                super().some(board, len(self._known) + 1, _Slices(budget.deadline))
        except LimitReached:
            if not self._known and (budget.expired or not huge):
                self._asked = False
                raise

    def _walk(self, board: Board, budget: Budget) -> None:
        conditions, game = self._catch_up(board).conditions, board.game
        if not _suits_walk(board):
            self._draws = None
        if self._walked or self.complete or budget.expired or not _suits_walk(board):
            return
        starts, last = numbered(game, self._known), self._draws
        if last is not None and not self._asked and len(starts) < _FEWEST_STARTS:
            starts = np.concatenate([starts, last.near[-_FEWEST_STARTS:]])
        draws = draw(conditions, starts, last.coldness if last else 0.5, self._dice, budget)
        codes = (tuple(game.symbols[peg] for peg in code) for code in draws.codes.tolist())
        known = dict(zip(codes, draws.spare.tolist(), strict=True)) | self._known
        self._known = dict(islice(known.items(), sample_size(game)))
        self._draws, self._walked = draws, True

    def _weights(self) -> list[float] | None:
        """The codes with so many spare lies share the draws that had so many."""
        if self.complete or not self._walked or self._draws is None:
            return None
        draws, codes = Counter(self._draws.spare.tolist()), Counter(self._known.values())
        return [(draws[spare] or 0.5) / codes[spare] for spare in self._known.values()]

    def _catch_up(self, board: Board) -> Engine:
        if board != self._board:
            if self._board is None or not _extends(board, self._board):
                self._draws = None
            self._walked = self._asked = False
        return super()._catch_up(board)


@dataclass(frozen=True)
class _Slices(Budget):
    """SAT looks at its budget after each slice of work. To count those gives one result a seed."""

    looks: Iterator[int] = field(default_factory=count)

    def check(self) -> None:
        super().check()
        if next(self.looks) >= _MOST_SLICES:
            raise LimitReached("the solver has had its turn")


Candidates = Listed | Solved


def candidates_of(game: Game) -> Candidates:
    return Listed() if can_list(game) else Solved()


def sample_position(
    board: Board, spare: Mapping[Code, int], weight: list[float] | None = None
) -> Position:
    codes, lies = numbered(board.game, spare), np.array([*spare.values()])
    weights = None if weight is None else np.array(weight)
    return sampled(board.game, board.settled_ending, codes, lies, weights)


def _few(game: Game) -> int:
    """With fewer candidates than this, the solver is asked to prove that they are all."""
    return min(max(3000 // (game.pegs * len(game.symbols)), 3), 40)


def _suits_walk(board: Board) -> bool:
    """With very many answers each code of a sample gets its own, so a few codes serve as well."""
    return len(board.clues) <= _MOST_WALKED and board.game.scoring.top < _MOST_ANSWERS


def _may_miss(board: Board) -> bool:
    """Whether near misses may choose the guess. Not for ever, since it may tell nothing."""
    game = board.game
    rows = min(2 * (game.pegs + len(game.symbols)) + 3 * game.lies, _MOST_WALKED)
    return game.scoring.worths is not None and len(board.clues) < rows


def solution(candidates: Candidates, board: Board, budget: Budget) -> Code | None:
    """Return the secret if the game is over."""
    ending, rows = board.settled_ending, board.clues
    # These quick tests spare most rows the proof that just one candidate is left.
    if ending is Ending.HIT and not any(board.game.scoring.is_win(it.score) for it in rows):
        return None
    if ending is Ending.CERTAIN and (not rows or board.spare_lies(rows[-1].guess) == OUT):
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
