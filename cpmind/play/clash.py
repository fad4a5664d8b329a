"""Why no code fits a board: the rows that clash, or a win that was hidden or faked."""

from dataclasses import dataclass, replace

from cpmind.codes.explain import explain
from cpmind.rules import OUT, Board, Ending


@dataclass(frozen=True)
class Clash:
    """`rows` cannot all be true, and mending one of the `suspects` may be enough.

    Under `hit`, the `hidden` rows would be wins that were denied, and `won` is the row of a win.
    """

    rows: tuple[int, ...] = ()
    suspects: tuple[int, ...] = ()
    hidden: tuple[int, ...] = ()
    won: int | None = None


def find_clash(board: Board, time_limit: float | None) -> Clash:
    if (clash := clash_over_a_win(board)) is not None:
        return clash
    why = explain(board, time_limit=time_limit)
    suspects = {*(why.must_be_wrong or ()), *(why.may_be_wrong or ())}
    return Clash(why.conflict or (), tuple(sorted(suspects)))


def clash_over_a_win(board: Board) -> Clash | None:
    """Return the clash of a board that no code fits, if the ending `hit` is what causes it."""
    if board.ending is not Ending.HIT:
        return None
    rows, scoring = dict(enumerate(board.clues, 1)), board.game.scoring
    for row, clue in rows.items():
        if scoring.is_win(clue.score):
            wrong = board.wrong_rows(clue.guess) if board.game.is_secret(clue.guess) else ()
            return Clash(suspects=tuple(sorted({row, *wrong})), won=row)
    # Where the list may lack the secret, that is likelier than a win that went unnoticed.
    hidden = tuple(row for row in rows if not board.unlisted and _hides_a_win(board, row))
    return Clash(suspects=hidden, hidden=hidden) if hidden else None


def _hides_a_win(board: Board, row: int) -> bool:
    """Whether the row's guess would be a candidate, if to deny a win cost just a lie."""
    guess = board.clues[row - 1].guess
    others = tuple(clue for clue in board.clues if clue.guess != guess)
    spare = replace(board, clues=others, trust=(), min_lies=0).spare_lies(guess)
    denials = len(board.clues) - len(others)
    return spare != OUT and (spare >= denials or board.game.scoring.announces_win)
