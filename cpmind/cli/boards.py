"""The BOARD argument that several commands share, and showing a board as it was read."""

import functools
import sys
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import click

from cpmind.board import Board
from cpmind.cli.options import Command, GameOptions, game_options
from cpmind.cli.output import say, warn
from cpmind.errors import InputError
from cpmind.game import Feedback
from cpmind.notation.board import MAX_BYTES, parse_board, read_board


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
        options = self.rules.given()
        if not self.given:
            if required:
                raise InputError('give a board: a file, - for stdin, or --clue "1122 1A0B"')
            board = Board(self.rules.build())
        elif self.path is None:
            board = parse_board("\n".join(self.clues), **options)
        elif self.path == "-":
            board = parse_board(sys.stdin.buffer.read(MAX_BYTES + 1), **options)
        else:
            board = read_board(self.path, **options)
        for warning in board.warnings:
            warn(f"warning: {warning}")
        fix, forbid = (
            tuple((int(peg.partition("=")[0]), peg.partition("=")[2]) for peg in pegs)
            for pegs in (self.fix, self.forbid)
        )
        return replace(board, trust=tuple(map(int, self.trust)), fix=fix, forbid=forbid)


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

    return functools.reduce(
        lambda inner, add: add(inner), reversed(_BOARD_OPTIONS), game_options(gathered)
    )


def show_board(board: Board, wrong: Collection[int] = ()) -> None:
    """Print the game, the rows and what was assumed, but for the lies, which solving settles."""
    game = board.game
    say(f"{game.pegs} pegs, symbols {game.text(game.symbols)}")
    for row, clue in enumerate(board.clues, 1):
        score = clue.score.exact if game.feedback is Feedback.BLACK else clue.score
        say(f"{row:3}  {game.text(clue.guess)}  {score}{'  wrong' if row in wrong else ''}")
