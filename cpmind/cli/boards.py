"""The BOARD argument that several commands share, and showing a board as it was read."""

import functools
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from cpmind.cli.options import Command, game_options, with_options
from cpmind.cli.output import read_stdin, warn
from cpmind.errors import InputError
from cpmind.rules import Board
from cpmind.rules.dictionary import installed
from cpmind.rules.options import FILE_OPTIONS, GameOptions
from cpmind.support import StrPath
from cpmind.support.typed import MAX_BYTES
from cpmind.text.board import listed_files, parse_board, parse_own, read_board

_OF_THE_BOARD = ("scores", "trust", "fix", "forbid", "min_lies", "min_lies_rows", "skip_prose")


@dataclass(frozen=True)
class BoardSource:
    """A board as far as the command line gives it."""

    stated: GameOptions
    path: str | None = None
    clues: tuple[str, ...] = ()
    scores: str | None = None
    trust: tuple[str, ...] = ()
    fix: tuple[str, ...] = ()
    forbid: tuple[str, ...] = ()
    min_lies: int | None = None
    min_lies_rows: int | None = None
    skip_prose: bool | None = None

    @property
    def given(self) -> bool:
        return self.path is not None or bool(self.clues)

    @property
    def options(self) -> dict[str, Any]:
        """What the command line says of the game and the board, as `parse_board` takes it."""
        return self.stated.given() | {name: getattr(self, name) for name in _OF_THE_BOARD}

    @property
    def means_words(self) -> bool:
        """Wordle or Fibble by its name alone is a game of English words to one who must guess."""
        own = {
            "codes",
            "words",
            "symbols",
            "colors",
            "pegs",
            "feedback",
        } & self.stated.given().keys()
        return self.stated.game in ("wordle", "fibble") and not own and installed()

    def with_words(self, board: Board) -> Board:
        """Give a board the dictionary that is meant, unless it has a list of its own."""
        if not self.means_words or board.game.has_lists:
            return board
        return replace(board, game=GameOptions(words="en").build(board.game))

    def files(self) -> list[StrPath]:
        """Return every file that the board is read from, with its lists."""
        options = (self.path, *(getattr(self.stated, name) for name in FILE_OPTIONS))
        named: list[StrPath] = [it for it in options if isinstance(it, str) and it != "-"]
        regular = self.path is not None and Path(self.path).is_file()  # a pipe is read only once
        return [*named, *(listed_files(str(self.path)) if regular else ())]

    def read(self, *, required: bool = True) -> Board:
        """Return the board. If none is given or required, it is the game with no rows."""
        if required and not self.given:
            raise InputError('give a board: a file, - for stdin, or --clue "1122 1A0B"')
        if self.path is not None and self.clues:
            raise InputError('give a board or --clue, not both; quote each row: --clue "1122 1A0B"')
        if self.min_lies and not self.given:
            raise InputError("--min-lies counts the wrong rows of a board: give a board with it")
        options = self.options
        if self.path == "-":
            board = parse_own(read_stdin(MAX_BYTES, "the board"), Path(), options)
        elif self.path is not None:
            board = read_board(self.path, **options)
        elif self.clues:
            board = _from_clues(self.clues, options)
        else:
            whole = GameOptions.of(self.stated.build()).given() | {"colors": None, "words": None}
            board = parse_board("", **options | whole)
        for warning in board.warnings:
            warn(f"warning: {warning}")
        return board


def _from_clues(clues: tuple[str, ...], options: dict[str, Any]) -> Board:
    """Read each --clue as a line. None may be a title or lack a score, unless it ends in ?."""
    board = parse_board("\n".join(clues), **options)
    if len(board.clues) < max(1, sum(not it.rstrip().endswith("?") for it in clues)):
        cause = 'each --clue is a guess and its score, as in "1122 1A0B"'
        raise InputError("; ".join((cause, *board.warnings[:1])))
    return board


_BOARD_OPTIONS = (
    click.argument("path", metavar="[BOARD]", required=False),
    click.option("--clue", "clues", multiple=True, metavar="ROW", help='A row: "1122 1A0B".'),
    click.option("--scores", metavar="WORD=MEANING", help="An unusual score, as in cows=exact."),
    click.option("--skip-prose", is_flag=True, default=None, help="Skip stray sentences."),
    click.option("--min-lies", type=int, metavar="N", help="At least N of the rows are wrong."),
    click.option("--min-lies-rows", type=int, metavar="N", help="They are in the first N rows."),
    click.option("--trust", multiple=True, metavar="ROW", help="This row is no lie."),
    click.option("--fix", multiple=True, metavar="PLACE=SYMBOL", help="The secret has it there."),
    click.option("--forbid", multiple=True, metavar="PLACE=SYMBOL", help="It is not there: 1=0."),
)


def board_options(command: Command) -> Command:
    """Add BOARD, its options and the game's, and pass them on as one `source: BoardSource`."""

    @functools.wraps(command)
    def gathered(**options: Any) -> int:
        names = ("stated", "path", "clues", *_OF_THE_BOARD)
        return command(source=BoardSource(**{name: options.pop(name) for name in names}), **options)

    return with_options(_BOARD_OPTIONS, game_options(gathered))
