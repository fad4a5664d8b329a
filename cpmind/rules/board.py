"""Clues, boards, and the solver-free test of a code against a board."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from cpmind.errors import InputError, WrongType
from cpmind.rules.endings import Ending
from cpmind.rules.game import Game
from cpmind.rules.lies import MAX_LIES
from cpmind.rules.scores import Answer, Code, CodeLike, Reply
from cpmind.support import check_range, check_type, quoted
from cpmind.support.reported import Reported

MAX_ROWS = 100_000
OUT = -1
"""The spare lies of a code that is no candidate."""


@dataclass(frozen=True)
class Clue:
    """A guess with the score reported for it, which may be one that no code could give."""

    guess: Code
    score: Answer


@dataclass(frozen=True)
class Board(Reported):
    """A game, its rows, and side constraints. Rows and places count from 1.

    `trust` names rows that are no lies; `fix` and `forbid` hold (place, symbol) pairs.
    At least `min_lies` rows are wrong; with `min_lies_rows`, among so many first rows. `ending` is
    the game's, if the board names one. `assumed` names the fields of the game that nobody gave.
    Where it has "lies", the board is solved with the fewest lies that explain it; where it has
    "codes", its list has been widened. `warnings` are the reader's remarks. If no listed code fits,
    an answer's board has an `unlisted` string that would, or () if there is none.
    """

    game: Game
    clues: tuple[Clue, ...] = ()
    trust: tuple[int, ...] = field(default=(), kw_only=True)
    fix: tuple[tuple[int, str], ...] = field(default=(), kw_only=True)
    forbid: tuple[tuple[int, str], ...] = field(default=(), kw_only=True)
    min_lies: int = field(default=0, kw_only=True)
    min_lies_rows: int | None = field(default=None, kw_only=True)
    ending: Ending | None = field(default=None, kw_only=True)
    assumed: tuple[str, ...] = field(default=(), kw_only=True)
    warnings: tuple[str, ...] = field(default=(), kw_only=True, compare=False)
    unlisted: Code | None = field(default=None, kw_only=True, compare=False)
    _building: bool = field(default=False, kw_only=True, compare=False, repr=False)

    def __post_init__(self) -> None:
        check_type("the game of a board", self.game, Game)
        for name in ("clues", "trust", "fix", "forbid"):
            check_type(name, getattr(self, name), Collection)
        if len(self.clues) > MAX_ROWS:
            raise InputError(f"a board has at most {MAX_ROWS:,} rows, not {len(self.clues):,}")
        for row in self.trust:
            check_range("a trusted row", row, 1, len(self.clues))
        object.__setattr__(self, "clues", tuple(map(self._checked_clue, self.clues)))
        object.__setattr__(self, "trust", tuple(sorted(set(self.trust))))
        object.__setattr__(self, "fix", tuple(map(self._checked_peg, self.fix)))
        object.__setattr__(self, "forbid", tuple(map(self._checked_peg, self.forbid)))
        check_range("the fewest lies", self.min_lies, 0, MAX_LIES)
        if self.min_lies > self.game.lies and "lies" not in self.assumed:
            raise InputError(
                f"at least {self.min_lies} and at most {self.game.lies} rows cannot be wrong"
            )
        if self.min_lies_rows is not None:
            check_range("the rows of the fewest lies", self.min_lies_rows, 0, MAX_ROWS)
            if not self.min_lies or self.min_lies_rows >= len(self.clues):
                object.__setattr__(self, "min_lies_rows", None)
        object.__setattr__(self, "ending", self._checked_ending())
        if self.ending is Ending.HIT and not self.game.scoring.built_in:
            meant = self.game.scoring.under_hit
            clues = tuple(Clue(it.guess, meant(it.guess, it.score)) for it in self.clues)
            object.__setattr__(self, "clues", clues)

    @property
    def counted_rows(self) -> int:
        """How many rows, from the first, hold the `min_lies`."""
        return len(self.clues) if self.min_lies_rows is None else self.min_lies_rows

    @property
    def settled_ending(self) -> Ending:
        """The board's own ending, or else its game's default."""
        return self.ending or self.game.ending()

    @property
    def blank(self) -> bool:
        """Whether nothing narrows the game: it has no row and no side constraint."""
        return not (self.clues or self.fix or self.forbid or self.min_lies)

    def with_ending(self, ending: str | None) -> "Board":
        """Return this board under an ending: the one given, or its own, or else the default."""
        wanted = self.game.ending(ending or self.ending)
        return self if wanted is self.ending else replace(self, ending=wanted)

    def with_clue(self, guess: CodeLike, score: Answer | str | int) -> "Board":
        """Return this board with one more row. The score may be text, such as "1A0B".

        `min_lies` stays about the rows that the board came with, unless it came with none.
        """
        if type(score) is not Reply and isinstance(score, str | int):
            from cpmind.rules.spelling.scores import parse_score

            score = parse_score(str(score), self.game)
        clues = (*self.clues, Clue(self.game.guess(guess), score))
        building = self._building or not self.clues
        counted = None if building else self.counted_rows
        return replace(self, clues=clues, min_lies_rows=counted, unlisted=None, _building=building)

    def with_rows(self, clues: Sequence[Clue], trust: Sequence[int]) -> "Board":
        """Return this board after any edit of its rows, with `min_lies` still about the old ones.

        One of those that is gone or changed may have been a lie, so it lowers the minimum.
        """
        board = replace(self, clues=tuple(clues), trust=tuple(trust), _building=False)
        if board != self:
            board = replace(board, unlisted=None)
        if not self.min_lies:
            return board
        if not self.clues:
            raise InputError("the fewest lies are said of rows, and this board comes with none")
        missing, last = Counter(self.clues[: self.counted_rows]), 0
        for row, clue in enumerate(board.clues, 1):
            if missing[clue]:
                missing[clue], last = missing[clue] - 1, row
        return replace(board, min_lies=max(0, self.min_lies - missing.total()), min_lies_rows=last)

    def first_rows(self, rows: int) -> "Board":
        """Return the board as it stood after some rows. The others may yet be its `min_lies`."""
        min_lies = max(0, self.min_lies - max(0, self.counted_rows - rows))
        trust = tuple(row for row in self.trust if row <= rows)
        return replace(self, clues=self.clues[:rows], trust=trust, min_lies=min_lies)

    def with_lies(self, lies: int) -> "Board":
        """Return this board with a stated, and no longer assumed, number of lies."""
        assumed = tuple(name for name in self.assumed if name != "lies")
        return replace(self, game=self.game.with_lies(lies), assumed=assumed)

    def wrong_rows(self, code: CodeLike) -> tuple[int, ...]:
        """Return the rows that are lies if `code` is the secret."""
        secret = self.game.code(code)
        return tuple(row for row, clue in enumerate(self.clues, 1) if self._cost(secret, clue))

    def is_consistent(self, code: CodeLike) -> bool:
        """Whether `code` is one that `solve` finds: it fits with at most `game.lies` wrong rows.

        Lies that are assumed are the fewest that explain the board, and that may take a solver.
        """
        secret = self.game.code(code)
        if "lies" not in self.assumed:
            return self.spare_lies(secret) != OUT
        lies = len(self.wrong_rows(secret))
        if lies < self.min_lies or self.with_lies(lies).spare_lies(secret) == OUT:
            return False
        if lies <= max(self.game.lies, self.min_lies):
            return True
        from cpmind.codes.solve import solve  # it points up; pyproject.toml names it

        return not solve(self.with_lies(lies - 1), limit=0)

    def spare_lies(self, guess: Code) -> int:
        """Return the lies that are left if `guess` is the secret, or OUT if it cannot be."""
        pegs, spare = set(enumerate(guess, 1)), self.game.lies
        if not self.game.is_secret(guess) or {*self.fix} - pegs or {*self.forbid} & pegs:
            return OUT
        for row in range(1, len(self.clues) + 1):
            spare = self.spare_after(row, guess, spare)
            if row == self.counted_rows and self.game.lies - spare < self.min_lies:
                return OUT
        return OUT if self.min_lies > self.counted_rows else spare

    def spare_after(self, row: int, code: Code, spare: int) -> int:
        """Return what a row leaves of one code's spare lies; `Cut.spares` does it for many."""
        clue, game = self.clues[row - 1], self.game
        told = self.ending is Ending.HIT and game.scoring.tells_win(clue.score)
        if told and (code == clue.guess) != game.scoring.is_win(clue.score):
            return OUT
        cost = self._cost(code, clue)
        return OUT if cost and row in self.trust else max(spare - cost, OUT)

    def _cost(self, code: Code, clue: Clue) -> int:
        return self.game.liar.cost(clue.score, self.game.scoring.score(tuple(code), clue.guess))

    def _checked_ending(self) -> Ending | None:
        """A win that is announced, and a row's own word under false marks, both mean `hit`."""
        ending, scoring = self.ending and self.game.ending(self.ending), self.game.scoring
        won = scoring.announces_win and any(scoring.is_win(clue.score) for clue in self.clues)
        if not won and scoring.ways == 1:
            return ending
        if ending not in (None, Ending.HIT):
            cause = f"in {self.game} a win is announced, so the ending is hit, not {ending}"
            raise InputError(cause)
        return self.game.ending(Ending.HIT)

    def _checked_clue(self, clue: Clue) -> Clue:
        if not isinstance(clue, Clue):
            raise WrongType(f"a row is Clue(guess, score), not {quoted(str(clue))}")
        return Clue(self.game.guess(clue.guess), self.game.scoring.checked(clue.score))

    def _checked_peg(self, peg: tuple[int, str]) -> tuple[int, str]:
        if not isinstance(peg, tuple | list) or len(peg) != 2:
            raise WrongType(f"a fixed or forbidden peg is (place, symbol), not {quoted(str(peg))}")
        place, symbol = peg
        check_range("a place", place, 1, self.game.pegs)
        return place, self.game.symbol(str(symbol))
