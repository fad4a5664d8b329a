"""The BOARD argument that several commands share, and showing a board as it was read."""

import functools
import sys
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import click

from cpmind.board import Board
from cpmind.cli.options import Command, GameOptions, game_options, with_options
from cpmind.cli.output import say, warn
from cpmind.errors import InputError
from cpmind.game import Feedback, game_to_json
from cpmind.notation.board import parse_board, read_board
from cpmind.notation.plain import format_score
from cpmind.notation.text import MAX_BYTES
from cpmind.words import counted

_MOST_ROWS_SHOWN = 100


@dataclass(frozen=True)
class BoardSource:
    """A board as far as the command line gives it."""

    rules: GameOptions
    path: str | None = None
    clues: tuple[str, ...] = ()
    scores: str | None = None
    trust: tuple[str, ...] = ()
    fix: tuple[str, ...] = ()
    forbid: tuple[str, ...] = ()

    @property
    def given(self) -> bool:
        return self.path is not None or bool(self.clues)

    def read(self, *, required: bool = True) -> Board:
        """Return the board. If none is given or required, it is the game with no rows."""
        if required and not self.given:
            raise InputError('give a board: a file, - for stdin, or --clue "1122 1A0B"')
        if self.path is not None and self.clues:
            raise InputError('give a board or --clue, not both; quote each row: --clue "1122 1A0B"')
        options = self.rules.given() | {
            name: getattr(self, name) for name in ("scores", "trust", "fix", "forbid")
        }
        if self.path == "-":
            board = parse_board(_stdin(), **options)
        elif self.path is not None:
            board = read_board(self.path, **options)
        elif self.clues:
            board = _from_clues(self.clues, options)
        else:
            options |= game_to_json(self.rules.build()) | {"colors": None}
            board = parse_board("", **options)
        for warning in board.warnings:
            warn(f"warning: {warning}")
        return board


def _stdin() -> str | bytes:
    if sys.stdin is None:
        raise InputError("stdin is closed, so there is no board to read")
    if sys.stdin.isatty():
        warn("Type or paste the board, then press Ctrl-D.")
    data: str | bytes = getattr(sys.stdin, "buffer", sys.stdin).read(MAX_BYTES + 1)
    return data


def _from_clues(clues: tuple[str, ...], options: dict[str, Any]) -> Board:
    """Read each --clue as a line. Unlike a file's lines, none may be a title or lack a score."""
    board = parse_board("\n".join(clues), **options)
    if len(board.clues) < len(clues):
        cause = 'each --clue is a guess and its score, as in "1122 1A0B"'
        raise InputError("; ".join((cause, *board.warnings[:1])))
    return board


_BOARD_OPTIONS = (
    click.argument("path", metavar="[BOARD]", required=False),
    click.option("--clue", "clues", multiple=True, metavar="ROW", help='A row: "1122 1A0B".'),
    click.option("--scores", metavar="WORD=MEANING", help="An unusual score, as in cows=exact."),
    click.option("--trust", multiple=True, metavar="ROW", help="This row is no lie."),
    click.option("--fix", multiple=True, metavar="PLACE=SYMBOL", help="The secret has it there."),
    click.option("--forbid", multiple=True, metavar="PLACE=SYMBOL", help="It is not there: 1=0."),
)


def board_options(command: Command) -> Command:
    """Add BOARD, its options and the game's, and pass them on as one `source: BoardSource`."""

    @functools.wraps(command)
    def gathered(**options: Any) -> int:
        names = ("rules", "path", "clues", "scores", "trust", "fix", "forbid")
        return command(source=BoardSource(**{name: options.pop(name) for name in names}), **options)

    return with_options(_BOARD_OPTIONS, game_options(gathered))


def show_board(board: Board, wrong: Collection[int] = ()) -> None:
    """Print the game, the rows and what was assumed, but for the lies, which solving settles."""
    say(_describe(board))
    for name, pegs in (("Fixed", board.fix), ("Forbidden", board.forbid)):
        if pegs:
            say(f"{name}: {', '.join(f'{symbol} at place {place}' for place, symbol in pegs)}")
    blamed, trusted = set(wrong), set(board.trust)
    rows = _rows_to_show(len(board.clues), blamed)
    guesses = {row: board.game.text(board.clues[row - 1].guess) for row in rows}
    width = max(map(len, guesses.values()), default=0)
    for before, row in pairwise([0, *rows]):
        if row > before + 1:
            say(f"     ... {row - before - 1:,} rows not shown")
        score = format_score(board.clues[row - 1].score, board.game)
        note = "  wrong" if row in blamed else "  trusted" if row in trusted else ""
        number = str(row).rjust(max(3, len(str(rows[-1]))))
        say(f"{number}  {guesses[row]:{width}}  {score}{note}", "red" if row in blamed else None)


def _describe(board: Board) -> str:
    game = board.game
    facts = {
        "pegs": counted(game.pegs, "peg"),
        "symbols": f"symbols {game.text(game.symbols)}",
        "repeats": "repeats allowed" if game.repeats else "no repeats",
    }
    black = ", black feedback" if game.feedback is Feedback.BLACK else ""
    assumed = ", ".join(name for name in facts if name in board.assumed)
    return f"Board: {', '.join(facts.values())}{black}{f' (assumed: {assumed})' if assumed else ''}"


def _rows_to_show(count: int, blamed: set[int]) -> list[int]:
    """All the rows of a real game; of a generated one, both ends and the first wrong rows."""
    if count <= _MOST_ROWS_SHOWN:
        return list(range(1, count + 1))
    return sorted({*range(1, 11), *sorted(blamed)[:_MOST_ROWS_SHOWN], *range(count - 9, count + 1)})
