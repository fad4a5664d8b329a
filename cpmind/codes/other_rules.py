"""Other ways to score a game, under which a board that needs lies might need none."""

import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cpmind.codes.engines import open_engine
from cpmind.errors import LimitReached
from cpmind.model.conditions import Query
from cpmind.rules import Board, Clue, Code, Ending, Feedback, Score
from cpmind.rules.feedback.scoring import UNKNOWN, Array
from cpmind.rules.game import MAX_SYMBOLS
from cpmind.rules.symbols import BLANK
from cpmind.space.codes import Rows
from cpmind.support import Budget

_SECONDS_A_RULE = 5


@dataclass(frozen=True)
class OtherRule:
    """A rule that explains every row. `fits` is None if there was no time to decide that."""

    name: str
    description: str
    option: str | None
    """How to ask for it on the command line."""
    fits: bool | None = True


def other_rules(board: Board, budget: Budget) -> tuple[OtherRule, ...]:
    """Return the rules under which no row is wrong, and those that could not be ruled out."""
    found = []
    for rule, fits in () if board.min_lies else _rules(board.with_lies(0)):
        budget.report(f"trying another rule: {rule.description}")
        try:
            if fits(budget.at_most(_SECONDS_A_RULE)):
                found.append(rule)
        except LimitReached:
            budget.check()
            found.append(replace(rule, fits=None))
    return tuple(found)


def _rules(board: Board) -> Iterator[tuple[OtherRule, Callable[[Budget], bool]]]:
    game = board.game
    if game.feedback is Feedback.BLACK_WHITE:
        for rule, reading in _READINGS.items():
            yield rule, partial(_fits_read_as, board, reading)
        yield _EACH_PEG, partial(_fits_peg_by_peg, board)
    if game.feedback is Feedback.MARKS and game.false_marks <= 1:
        rule = _NO_FALSE_MARK if game.false_marks else _ONE_FALSE_MARK
        yield rule, partial(_fits_false_marks, board, 1 - game.false_marks)
    if game.code_list is not None or not game.scoring.built_in:
        return  # the game says what the secret may hold
    if not game.repeats:
        yield _REPEATS, partial(_fits_game, board, repeats=True)
    if BLANK not in game.symbols and any(BLANK in clue.guess for clue in board.clues):
        symbols = (*game.symbols, BLANK)[:MAX_SYMBOLS]
        rule = replace(_HOLES, option=f"--symbols {shlex.quote(game.text(symbols))}")
        yield rule, partial(_fits_game, board, symbols=symbols)
    unused = [name for n in range(2 * MAX_SYMBOLS) if (name := f"other{n}") not in game.symbols]
    more = (*game.symbols, *unused[: 1 if game.repeats else game.pegs])[:MAX_SYMBOLS]
    yield _MORE_SYMBOLS, partial(_fits_game, board, symbols=more)


def _swapped(score: Score) -> Score:
    return Score(score.misplaced, score.exact)


def _second_is_total(score: Score) -> Score | None:
    """Return what the score then means, or None if it cannot be read in that way."""
    exact, total = score
    if total is None:
        return score
    return None if exact is None or total < exact else Score(exact, total - exact)


def _first_is_total(score: Score) -> Score | None:
    return _second_is_total(_swapped(score))


_READINGS: dict[OtherRule, Callable[[Score], Score | None]] = {
    OtherRule("swapped", "the two numbers are swapped", "--scores first=misplaced"): _swapped,
    OtherRule(
        "second-is-total", "the second number counts the exact pegs too", "--scores second=total"
    ): _second_is_total,
    OtherRule(
        "first-is-total",
        "the first number counts all right symbols, and the second those in place",
        "--scores first=total",
    ): _first_is_total,
}
_EACH_PEG = OtherRule(
    "each-peg", "every peg of a guess is marked on its own, so a repeated symbol scores twice", None
)
_ONE_FALSE_MARK = OtherRule("one-false-mark", "one mark of each row is false", "--false-marks 1")
_NO_FALSE_MARK = OtherRule("no-false-mark", "no mark is false", "--false-marks 0")
_REPEATS = OtherRule("repeats", "the secret repeats a symbol", "--repeats")
_HOLES = OtherRule("holes", f"the hole {BLANK} is a symbol like the others", None)
_MORE_SYMBOLS = OtherRule(
    "more-symbols", "the secret holds a symbol that is not listed", "--symbols"
)


def _fits(board: Board, budget: Budget) -> bool:
    with open_engine(board) as engine:
        return engine.find(budget) is not None


def _fits_game(board: Board, budget: Budget, **changes: bool | Code) -> bool:
    return _fits(replace(board, game=replace(board.game, **changes)), budget)  # type: ignore[arg-type]


def _fits_false_marks(board: Board, false_marks: int, budget: Budget) -> bool:
    game, won = replace(board.game, false_marks=false_marks), board.game.scoring.is_win
    clues = (Clue(it.guess, game.scoring.win) if won(it.score) else it for it in board.clues)
    return _fits(replace(board, game=game, clues=tuple(clues), ending=Ending.HIT), budget)


def _fits_read_as(board: Board, reading: Callable[[Score], Score | None], budget: Budget) -> bool:
    clues = []
    for clue in board.clues:
        if (score := reading(Score(clue.score.exact, clue.score.misplaced))) is None:
            return False
        clues.append(Clue(clue.guess, score))
    return _fits(replace(board, clues=tuple(clues)), budget)


def _fits_peg_by_peg(board: Board, budget: Budget) -> bool:
    """A row's marks then depend only on which symbols the secret holds, so try each such set."""
    game, rows = board.game, Rows(board.game, board.clues)
    if rows.played.counts.max(initial=0) <= 1:  # the usual rule, unless a guess repeats a symbol
        return False
    exact, misplaced = rows.parts
    if ((exact == UNKNOWN) & (misplaced != UNKNOWN)).any():
        return False
    marked = misplaced != UNKNOWN
    marks, counts = (exact + misplaced)[marked], rows.played.counts[:, marked].astype(np.int32)
    exact_only = tuple(Clue(clue.guess, Score(clue.score.exact)) for clue in board.clues)
    absent = [Clue((symbol,) * game.pegs, Score(0)) for symbol in game.symbols]
    with open_engine(replace(board, clues=exact_only)) as engine:
        for held in _subsets(counts, marks, game.pegs, budget):
            pairs = list(zip(absent, held, strict=True))
            true = tuple(clue for clue, holds in pairs if not holds)
            wrong = tuple((clue,) for clue, holds in pairs if holds)
            if engine.find(budget, Query(true=true, wrong=wrong)) is not None:
                return True
    return False


def _subsets(vectors: Array, target: Array, most: int, budget: Budget) -> Iterator[list[bool]]:
    """Yield each way to choose at most `most` of the vectors so that they add up to the target."""
    budget.check()
    if most < 0 or (target < 0).any() or (target > vectors.sum(axis=0)).any():
        return
    if not len(vectors):
        yield []
        return
    for taken in (True, False):
        for rest in _subsets(vectors[1:], target - taken * vectors[0], most - taken, budget):
            yield [taken, *rest]
