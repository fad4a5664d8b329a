"""What a code must meet to answer a question, and the test of that with no solver."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cpmind.errors import InputError
from cpmind.rules import Board, Clue, Code, Ending, Game
from cpmind.rules.feedback.scoring import Counts
from cpmind.space.codes import CodeRows, Rows, allowed_pegs, numbered

MAX_MODELLED_CODES = 100_000
_SCORED_AT_ONCE = 1 << 15  # codes times rows

Mask = NDArray[np.bool_]
Numbered = tuple[int, ...]
"""A code, as the numbers of its symbols."""


@dataclass(frozen=True, kw_only=True)
class Query:
    """What one question asks on top of the board. Its clues need not be rows of the board."""

    lies: int | None = None
    """A lower limit on the lies than the board's own."""
    slip: int | None = None
    """The most that the slips of the board's rows may add up to."""
    true: tuple[Clue, ...] = ()
    wrong: tuple[tuple[Clue, ...], ...] = ()
    """At least one clue of each group is wrong."""
    unlike: tuple[Clue, ...] = ()
    """None of these has the true score itself, which under false marks is not "wrong"."""
    without: tuple[Code, ...] = ()
    fix: tuple[tuple[int, str], ...] = ()
    forbid: tuple[tuple[int, str], ...] = ()

    @classmethod
    def other_than(cls, codes: Iterable[Code]) -> Self:
        """Ask for none of these codes, without excluding them for good."""
        return cls(without=tuple(codes))

    @property
    def scores(self) -> bool:
        """Whether it says anything of scores, beyond the number of lies."""
        return bool(self.true or self.wrong or self.unlike) or self.slip is not None


ANY = Query()


class Conditions:
    """A board that may grow. `trusted` holds indices of `clues`, which count from 0.

    The ending `hit` needs no constraint of its own: a win leaves one symbol `allowed` at each
    place, and any other answer puts its guess among the `excluded` codes.
    """

    def __init__(self, board: Board) -> None:
        self._start, self.game, self.min_lies = board, board.game, board.min_lies
        self.counted_rows = board.counted_rows
        """The rows that hold the `min_lies`. A row that is added later is not among them."""
        self.clues = list(board.clues)
        self.trusted = {row - 1 for row in board.trust}
        self.allowed = allowed_pegs(board)
        self.excluded: dict[Numbered, None] = {}
        self._hit = board.ending is Ending.HIT
        self._rows: Rows | None = None
        self._heed_wins(self.clues)

    def add_clue(self, clue: Clue, *, trusted: bool) -> None:
        if trusted:
            self.trusted.add(len(self.clues))
        row = Board(self.game, (clue,), ending=Ending.HIT if self._hit else None)
        self.clues += row.clues
        self._rows = None
        if row.ending is Ending.HIT and not self._hit:  # the first word of an announced win
            self._hit = True
            self._heed_wins(self.clues)
        else:
            self._heed_wins(row.clues)

    def board(self, query: Query = ANY) -> Board:
        """Return the board as it stands, with a question's pegs, and its true clues as rows."""
        start, clues = self._start, (*self.clues, *query.true)
        trusted = (*self.trusted, *range(len(self.clues), len(clues)))
        return replace(
            start,
            clues=clues,
            trust=tuple(index + 1 for index in trusted),
            fix=start.fix + query.fix,
            forbid=start.forbid + query.forbid,
            min_lies_rows=self.counted_rows,
            ending=Ending.HIT if self._hit else start.ending,
        )

    def exclude(self, codes: Iterable[Code]) -> None:
        self.excluded |= dict.fromkeys(_as_tuples(numbered(self.game, codes)))

    @property
    def rows(self) -> Rows:
        if self._rows is None:
            self._rows = Rows(self.game, self.clues)
        return self._rows

    @property
    def largest_slip(self) -> int:
        """No row is off by more, for any code."""
        if self.game.scoring.slip_unit is None:
            return 1
        most_given = int(abs(self.rows.parts).sum(axis=0).max(initial=0))
        return self.game.liar.slip_limit or self.game.pegs + most_given

    def most_lies(self, query: Query) -> int:
        return self.game.lies if query.lies is None else min(query.lies, self.game.lies)

    def allowed_in(self, query: Query) -> Mask:
        """Return, for each place and symbol, whether the board and the question allow it."""
        wins = self._guesses(query.true, won=True)
        if not (wins or query.fix or query.forbid):
            return self.allowed
        sides = Board(self.game, fix=query.fix, forbid=query.forbid)
        return self.allowed & allowed_pegs(sides) & self._pegs_of_all(wins)

    def excluded_in(self, query: Query) -> list[Numbered]:
        """Return the codes that the question excludes, as the numbers of their symbols."""
        codes = (*query.without, *self._guesses(query.true, won=False))
        return list(_as_tuples(numbered(self.game, codes))) if codes else []

    def in_steps(self, codes: CodeRows) -> Iterator[CodeRows]:
        """Cut codes into batches whose slips take little memory."""
        step = max(1, _SCORED_AT_ONCE // (len(self.clues) + 8))
        return (codes[start : start + step] for start in range(0, len(codes), step))

    def rows_fit(self, codes: CodeRows, slips: Counts, query: Query) -> Mask:
        """Return, for each code with its slip in each row, whether the scores allow it."""
        lies = (slips > 0).sum(axis=1)
        fit: Mask = lies <= self.most_lies(query)
        if self.min_lies:
            fit &= (slips[:, : self.counted_rows] > 0).sum(axis=1) >= self.min_lies
        if self.trusted:
            fit &= ~slips[:, list(self.trusted)].any(axis=1)
        if self.game.liar.slip_limit is not None:
            fit &= self.game.liar.costs(slips).max(axis=1, initial=0) <= 1
        if query.slip is not None:
            fit &= slips.sum(axis=1) <= query.slip
        if query.true:
            fit &= ~Rows(self.game, query.true).wrong(codes).any(axis=1)
        for group in query.wrong:
            fit &= Rows(self.game, group).wrong(codes).any(axis=1)
        if query.unlike:
            fit &= Rows(replace(self.game, false_marks=0), query.unlike).wrong(codes).all(axis=1)
        return fit

    def all_met(self, codes: CodeRows, slips: Counts, query: Query) -> bool:
        game, barred = self.game, set(self.excluded_in(query))
        written = (tuple(game.symbols[peg] for peg in code) for code in codes)
        return bool(
            self.rows_fit(codes, slips, query).all()
            and self.allowed_in(query)[np.arange(game.pegs), codes].all()
            and (game.repeats or np.diff(np.sort(codes, axis=1), axis=1).all())
            and (game.code_list is None or all(map(game.is_secret, written)))
            and (not barred or barred.isdisjoint(_as_tuples(codes)))
            and (not self.excluded or self.excluded.keys().isdisjoint(_as_tuples(codes)))
        )

    def _heed_wins(self, clues: Iterable[Clue]) -> None:
        if self._hit:
            self.allowed = self.allowed & self._pegs_of_all(self._guesses(clues, won=True))
            self.exclude(self._guesses(clues, won=False))

    def _guesses(self, clues: Iterable[Clue], *, won: bool) -> list[Code]:
        """Return the guesses that are known to have won, or those known not to."""
        scoring = self.game.scoring
        told = (clue for clue in clues if self._hit and scoring.tells_win(clue.score))
        return [clue.guess for clue in told if scoring.is_win(clue.score) == won]

    def _pegs_of_all(self, codes: list[Code]) -> Mask:
        symbols = np.arange(len(self.game.symbols))
        return np.asarray((numbered(self.game, codes)[:, :, None] == symbols).all(axis=0))


def _as_tuples(codes: CodeRows) -> Iterator[Numbered]:
    return map(tuple, codes.tolist())


def codes_to_list(game: Game) -> list[Code]:
    """Return every secret, for a model in which each has a variable."""
    if game.code_list is None and game.size > MAX_MODELLED_CODES:
        raise InputError(
            f"a solver takes a feedback with no equations up to {MAX_MODELLED_CODES:,} codes, and "
            f"{game} has more: give the feedback its equations"
        )
    return list(game.codes())
