"""Puzzles: boards that exactly one code fits, with every allowed lie told and no row to spare.

A puzzle starts as its lies. While a solver finds a rival, which is another code that fits, a true
row that counts against that rival is added. Then each row that leaves no rival behind is dropped.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice

from cpmind.codes.engine import Engine
from cpmind.codes.engines import open_engine
from cpmind.errors import InputError, InternalError, LimitReached
from cpmind.model.settings import EngineLike, EngineSettings
from cpmind.play.codemakers import make_codemaker
from cpmind.rules import OUT, Board, Clue, Code, Feedback, Game
from cpmind.rules.hard import refuse_hard
from cpmind.status import Status
from cpmind.support import LIMITS, Budget, ProgressCallback, check_range, check_type, limit_words
from cpmind.support.ranges import MAX_SEED
from cpmind.support.reported import WithStatus

MAX_PUZZLES, MAX_STREAMED = 10_000, 10**9
MAX_PUZZLE_LIES = 100
_SECRETS_TRIED = 200
_GUESSES_TRIED = 20
_LIES_TRIED = 200
_PLAUSIBLE_SLIP = 2  # a lie that is further off would give itself away


@dataclass(frozen=True)
class Puzzle:
    board: Board
    secret: Code
    wrong_rows: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Puzzles(WithStatus):
    """FOUND, or UNKNOWN if a limit came first; `puzzles` then holds those that were finished."""

    status: Status
    game: Game
    seed: int  # as given, or else as drawn; with the same engine it gives the same puzzles
    puzzles: tuple[Puzzle, ...]
    reason: str | None = None


def generate(
    game: Game,
    *,
    count: int = 1,
    seed: int | None = None,
    ending: str | None = None,
    engine: EngineLike = "auto",
    time_limit: float | None = None,
    progress: ProgressCallback | None = None,
) -> Puzzles:
    """Make boards that one code fits, with `game.lies` wrong rows, of which none can be dropped."""
    check_range("the number of puzzles", count, 1, MAX_PUZZLES)
    seed, puzzles, reason = settled_seed(seed), list[Puzzle](), None
    try:
        budget = Budget.of(time_limit, progress)
        puzzles.extend(each_puzzle(game, count, seed, ending, engine, budget))
    except LIMITS as limit:
        reason = limit_words(limit)
    status = Status.FOUND if reason is None else Status.UNKNOWN
    return Puzzles(status=status, game=game, seed=seed, puzzles=tuple(puzzles), reason=reason)


def each_puzzle(
    game: Game, count: int, seed: int, ending: str | None, engine: EngineLike, budget: Budget
) -> Iterator[Puzzle]:
    """Yield the puzzles of `generate` as they are made. Raises LimitReached."""
    check_type("the game", game, Game)
    refuse_hard(game, "the rows of a puzzle")
    check_range("the lies of a puzzle", game.lies, 0, MAX_PUZZLE_LIES)
    if game.size == 1:
        raise InputError("this game has one code, so every row of a puzzle would be spare")
    if game.feedback is Feedback.TOTAL and game.code_list is None and game.pegs > 1:
        raise InputError("no total tells anagrams apart, so such a puzzle needs a list of codes")
    check_range("the number of puzzles", count, 1, MAX_STREAMED)
    empty = Board(game) if ending is None else Board(game).with_ending(ending)
    setter = _Setter(empty, seed, engine, budget)
    return (setter.puzzle(made, count) for made in range(count))


def settled_seed(seed: int | None) -> int:
    seed = random.randint(0, MAX_SEED) if seed is None else seed
    check_range("the seed", seed, 0, MAX_SEED)
    return seed


class _Setter:
    def __init__(self, empty: Board, seed: int, engine: EngineLike, budget: Budget) -> None:
        self._empty, self._game = empty, empty.game
        self._dice, self._engine, self._budget = random.Random(seed), engine, budget
        self._stage: tuple[str, float | None] = "", None

    def _go_on(self, step: str) -> None:
        self._budget.check()
        self._budget.report(f"{self._stage[0]}: {step}", self._stage[1])

    def puzzle(self, made: int, count: int) -> Puzzle:
        """A secret fails if no row tells some other code from it, or if a lie is not needed."""
        for tried in range(1, _SECRETS_TRIED + 1):
            self._stage = f"puzzle {made + 1}, secret {tried}", made / count or None
            secret, rivals = self._game.random_code(self._dice), list[Code]()
            lies = list(islice(iter(partial(self._lie, secret), None), self._game.lies))
            if len(lies) < self._game.lies or not (rows := self._enough(secret, lies, rivals)):
                continue
            for index in reversed(range(len(lies), len(rows))):
                if self._is_spare(secret, rows, index, rivals):
                    del rows[index]
            if not any(self._is_spare(secret, rows, index, rivals) for index in range(len(lies))):
                self._dice.shuffle(rows)
                if (board := self._board(rows)).spare_lies(secret) != 0:
                    raise InternalError("a puzzle does not fit its own secret")
                return Puzzle(board, secret, board.wrong_rows(secret))
        raise LimitReached(f"{_SECRETS_TRIED} secrets gave no puzzle; the game may have none")

    def _enough(self, secret: Code, lies: list[Clue], rivals: list[Code]) -> list[Clue] | None:
        """Add true rows until only the secret fits, and note each rival on the way."""
        with self._rivals_of(secret, lies) as engine:
            while (rival := engine.find(self._budget)) is not None:
                self._go_on(f"adding row {len(engine.clues) + 1}")
                rivals.append(rival)
                rows = (row for row in self._true_rows(secret, rival) if self._costs(row, rival))
                if (row := next(rows, None)) is None:
                    return None
                engine.add_clue(row)
            return engine.clues

    def _is_spare(self, secret: Code, rows: list[Clue], index: int, rivals: list[Code]) -> bool:
        """An earlier rival often shows that the row is needed, with no solver."""
        self._go_on(f"trying {len(rows)} rows without row {index + 1}")
        rest = rows[:index] + rows[index + 1 :]
        board = self._board(rest)
        if any(board.spare_lies(rival) != OUT for rival in reversed(rivals)):
            return False
        with self._rivals_of(secret, rest) as engine:
            if (rival := engine.find(self._budget)) is not None:
                rivals.append(rival)
        return rival is None

    def _rivals_of(self, secret: Code, rows: list[Clue]) -> Engine:
        settings = EngineSettings(seed=self._dice.randint(0, MAX_SEED))
        engine = open_engine(self._board(rows), self._engine, settings)
        engine.exclude(secret)
        return engine

    def _true_rows(self, secret: Code, rival: Code) -> Iterator[Clue]:
        """Random guesses, and at last the rival, or else every question of a table."""
        game = self._game
        drawn = (game.random_guess(self._dice) for _ in range(_GUESSES_TRIED))
        for guess in chain(drawn, game.guesses() if game.table else [tuple(rival)]):
            if guess != secret:
                yield self._row("honest", self._empty, secret, guess)

    def _lie(self, secret: Code) -> Clue | None:
        slip = self._game.max_slip or (_PLAUSIBLE_SLIP if self._game.scoring.slip_unit else None)
        near = replace(self._empty, game=replace(self._game, max_slip=slip))
        self._go_on("choosing the lies")
        for _ in range(_LIES_TRIED):
            self._budget.check()
            row = self._row("random:1", near, secret, self._game.random_guess(self._dice))
            no_win = row.guess != secret and not self._game.scoring.is_win(row.score)
            if no_win and self._costs(row, secret) and self._is_possible(row):
                return row
        return None

    def _is_possible(self, row: Clue) -> bool:
        """A lie that is true for no code would give itself away."""
        with open_engine(self._board([row]).with_lies(0)) as engine:
            return engine.find(self._budget) is not None

    def _row(self, codemaker: str, board: Board, secret: Code, guess: Code) -> Clue:
        seed = self._dice.getrandbits(31)
        maker = make_codemaker(codemaker, board.game, secret=secret, seed=seed)
        return Clue(guess, maker.answer(board, guess, self._budget))

    def _costs(self, row: Clue, code: Code) -> bool:
        return self._board([row]).spare_after(1, code, 1) < 1

    def _board(self, rows: list[Clue]) -> Board:
        return replace(self._empty, clues=tuple(rows))
