"""Wordle's hard mode: a guess keeps to what the rows above it have shown."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from cpmind.errors import Cure, InputError
from cpmind.rules.board import Board, Clue
from cpmind.rules.game import Game
from cpmind.rules.scores import ABSENT, IN_PLACE, Code
from cpmind.support import counted


class Demands(NamedTuple):
    """The `greens` as (place, symbol), and the `least` of each symbol as (symbol, times)."""

    greens: frozenset[tuple[int, str]] = frozenset()
    least: frozenset[tuple[str, int]] = frozenset()

    def after(self, clues: Iterable[Clue]) -> "Demands":
        greens, least = set(self.greens), Counter(dict(self.least))
        for clue in clues:
            marks = list(zip(clue.guess, str(clue.score), strict=True))
            greens |= {(at, it) for at, (it, mark) in enumerate(marks, 1) if mark == IN_PLACE}
            least |= Counter(symbol for symbol, mark in marks if mark != ABSENT)
        return Demands(frozenset(greens), frozenset(least.items()))


def check_guess(board: Board, guess: Code) -> None:
    """Refuse a guess that the board's game does not allow next."""
    greens, least = Demands().after(board.clues if board.game.hard else ())
    lacks = [f"{it} at place {at}" for at, it in sorted(greens) if guess[at - 1] != it]
    lacks += [counted(n, it, "'s") for it, n in sorted(least) if guess.count(it) < n]
    if lacks:
        raise InputError(
            f"in hard mode the guess needs {lacks[0]}, which {board.game.text(guess)} lacks"
        )


def refuse_hard(game: Game, what: str) -> None:
    if game.hard:
        raise InputError(f"{what} cannot keep to hard mode", cures=[Cure("no_hard")])


def refuse_hard_lies(game: Game, *, whole: bool = True) -> None:
    """A lie only may bar the secret, so it stands in the way of a `whole` game alone."""
    if game.false_marks or (whole and game.lies):
        refuse_hard(game, "a false mark may bar the secret itself, so this game")
