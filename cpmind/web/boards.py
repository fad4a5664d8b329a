"""The board that a request describes: pasted text, the page's settings, and rows that were tapped.

The text is a stranger's, so it may name no file, and a list of codes only ever comes as a list.
"""

import json
from dataclasses import replace
from functools import lru_cache
from typing import Any

from cpmind.errors import InputError
from cpmind.play.colours import filled_up
from cpmind.rules import Board, Clue
from cpmind.rules.game import NAMED_GAMES
from cpmind.text.board import parse_board
from cpmind.web.forms import MAX_LIES, MAX_PEGS, MAX_ROWS, BoardForm

MAX_SYMBOLS = 36


def board_of(form: BoardForm) -> Board:
    options = form.model_dump(exclude={"text", "rows", "likely"}, exclude_none=True)
    # Rows that are tapped take the place of the text's, which still settles the game.
    blank = form.rows is not None and not form.text.strip()
    board = _read("format: 1" if blank else form.text, json.dumps(options))
    if board.ending is None and board.game.scoring.announces_win:
        board = board.with_ending(board.game.ending(played=True))
    if form.rows is None:
        return _within_limits(board)
    clues = tuple(Clue(board.game.guess(row.guess), row.answer) for row in form.rows)
    trust = tuple(number for number, row in enumerate(form.rows, 1) if row.trusted)
    return _within_limits(board.with_rows(clues, trust))


@lru_cache(maxsize=4)  # a list of words takes far longer to read than a board to solve
def _read(text: str, settings: str) -> Board:
    options = json.loads(settings)
    try:
        return parse_board(text, **options)
    except InputError:
        if (board := _in_own_symbols(text, options)) is None:
            raise
    return board


def _in_own_symbols(text: str, options: dict[str, Any]) -> Board | None:
    """Read a named game whose pegs are not digits: the name then gives just how many there are."""
    if "game" not in options or "symbols" in options:
        return None
    count = len(NAMED_GAMES[options["game"]].symbols)
    try:
        free = parse_board(text, **options | {"game": None})
    except InputError:
        return None
    own = free.game.symbols
    if len(own) > count or any(map(str.isdecimal, own)):
        return None
    board = parse_board(text, symbols=filled_up(own, count), **options)
    return replace(board, assumed=("symbols", *board.assumed)) if len(own) < count else board


def _within_limits(board: Board) -> Board:
    game = board.game
    if not game.scoring.built_in:
        raise InputError("the page has no games of one's own: cpmind solve, in the terminal, does")
    for what, number, most in (
        ("rows", len(board.clues), MAX_ROWS),
        ("pegs", game.pegs, MAX_PEGS),
        ("symbols", len(game.symbols), MAX_SYMBOLS),
        ("lies", game.lies, MAX_LIES),
    ):
        if number > most:
            raise InputError(
                f"a board on the page has at most {most} {what}, and this one has {number:,}: "
                "cpmind solve, in the terminal, takes more"
            )
    return board
