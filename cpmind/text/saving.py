"""Saving a board, which may take the place of any other board, however that was written."""

from contextlib import suppress
from pathlib import Path

from cpmind.errors import InputError
from cpmind.rules import Board
from cpmind.support import StrPath
from cpmind.support.files import check_path, write_atomically
from cpmind.support.kinds import forcing
from cpmind.text.board import read_board
from cpmind.text.plain import format_board


def write_board(board: Board, path: StrPath, *, force: bool = False) -> None:
    """Save a board, whole or not at all. Only with `force` does it replace what is no board."""
    check_path(path)
    with suppress(InputError, OSError):
        force = force or (Path(path).is_file() and bool(read_board(path).clues))
    with forcing(force):
        write_atomically(path, format_board(board))
