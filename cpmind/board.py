"""Clues, boards, and the solver-free test of a code against a board."""

from dataclasses import dataclass, field, replace

from cpmind.errors import InputError
from cpmind.game import Code, CodeLike, Feedback, Game, Score, check_range

MAX_ROWS = 100_000
MAX_MARKS = 999_999


@dataclass(frozen=True)
class Clue:
    """A guess with the score reported for it, which may be one that no code could give."""

    guess: Code
    score: Score


@dataclass(frozen=True)
class Board:
    """A game, its rows, and side constraints. Rows and places count from 1.

    `trust` names rows that are no lies; `fix` and `forbid` hold (place, symbol) pairs.
    `assumed` names the fields of the game that nobody gave. Where it has "lies", the board is
    solved with the fewest lies that explain it. `warnings` are the reader's remarks.
    """

    game: Game
    clues: tuple[Clue, ...] = ()
    trust: tuple[int, ...] = field(default=(), kw_only=True)
    fix: tuple[tuple[int, str], ...] = field(default=(), kw_only=True)
    forbid: tuple[tuple[int, str], ...] = field(default=(), kw_only=True)
    assumed: tuple[str, ...] = field(default=(), kw_only=True)
    warnings: tuple[str, ...] = field(default=(), kw_only=True, compare=False)

    def __post_init__(self) -> None:
        if len(self.clues) > MAX_ROWS:
            raise InputError(f"a board has at most {MAX_ROWS:,} rows, not {len(self.clues):,}")
        for row in self.trust:
            check_range("a trusted row", row, 1, len(self.clues))
        object.__setattr__(self, "clues", tuple(map(self._checked_clue, self.clues)))
        object.__setattr__(self, "trust", tuple(sorted(set(self.trust))))
        object.__setattr__(self, "fix", tuple(map(self._checked_peg, self.fix)))
        object.__setattr__(self, "forbid", tuple(map(self._checked_peg, self.forbid)))

    def with_clue(self, guess: CodeLike, score: Score) -> "Board":
        return replace(self, clues=(*self.clues, Clue(self.game.guess(guess), score)))

    def with_lies(self, lies: int) -> "Board":
        """Return this board with a stated, and no longer assumed, number of lies."""
        assumed = tuple(name for name in self.assumed if name != "lies")
        return replace(self, game=self.game.with_lies(lies), assumed=assumed)

    def wrong_rows(self, code: CodeLike) -> tuple[int, ...]:
        """Return the rows that are lies if `code` is the secret."""
        secret = self.game.code(code)
        return tuple(
            row
            for row, clue in enumerate(self.clues, 1)
            if not clue.score.agrees_with(self.game.score(secret, clue.guess))
        )

    def is_consistent(self, code: CodeLike) -> bool:
        """Whether `code` meets the side constraints with at most `game.lies` wrong rows."""
        pegs = set(enumerate(self.game.code(code), 1))
        wrong = self.wrong_rows(code)
        return (
            len(wrong) <= self.game.lies
            and set(wrong).isdisjoint(self.trust)
            and pegs.issuperset(self.fix)
            and pegs.isdisjoint(self.forbid)
        )

    def _checked_clue(self, clue: Clue) -> Clue:
        if not isinstance(clue.score, tuple | list) or len(clue.score) not in (1, 2):
            raise InputError(f"a score is Score(exact, misplaced), not {clue.score!r}")
        score = Score(*clue.score)
        for half in score:
            if half is not None:
                check_range("each half of a score", half, 0, MAX_MARKS)
        if self.game.feedback is Feedback.BLACK:
            score = Score(score.exact)
        return Clue(self.game.guess(clue.guess), score)

    def _checked_peg(self, peg: tuple[int, str]) -> tuple[int, str]:
        place, symbol = peg
        check_range("a place", place, 1, self.game.pegs)
        return place, self.game.symbol(symbol)
