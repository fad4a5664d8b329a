"""The board that a request describes: pasted text, the page's settings, and rows that were tapped.

The text is a stranger's, so it may name no file, and a list of codes only ever comes as a list.
"""

import json
import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from cpmind.codes.assumed import widened
from cpmind.errors import InputError
from cpmind.play.colours import filled_up
from cpmind.report.page import with_advice
from cpmind.rules import Board, Clue, Feedback, Game
from cpmind.rules.dictionary import installed
from cpmind.rules.game import NAMED_GAMES
from cpmind.rules.lists import list_in
from cpmind.rules.wider import as_played, is_all_green, with_alphabet
from cpmind.support import Budget
from cpmind.text.board import parse_board
from cpmind.web.forms import MAX_LIES, MAX_PEGS, MAX_ROWS, BoardForm, ListFile, RowForm

MAX_SYMBOLS = 36
_TITLED = re.compile(r"(?im)^(?!\W*game\b).*\b(?:word|fibb|lird)le\b")


def board_of(form: BoardForm) -> Board:
    """Return the board with its list settled, as in a game. Its lies may take a solver."""
    try:
        board = _within_limits(_as_asked(form))
        refused = set(map(board.game.guess, form.refused))
        return widened(board, Budget(), freely=True, refused=refused)
    except InputError as error:
        raise with_advice(error) from None


def _as_asked(form: BoardForm) -> Board:
    options = form.model_dump(exclude={"text", "rows", "likely", "refused"}, exclude_none=True)
    # Rows that are tapped take the place of the text's, which still settles the game.
    text = "format: 1" if form.rows is not None and not form.text.strip() else form.text
    if form.words in ("auto", "none"):
        del options["words"]
    board = _read(text, json.dumps(options))
    unasked = form.words == "auto" or (form.words is None and _TITLED.search(text))
    if unasked and _lacks_words(board.game) and installed():
        board = _read(text, json.dumps(options | {"words": "en"}))
    if board.ending is None and board.game.scoring.built_in:
        board = board.with_ending(board.game.ending(played=True))
    return board if form.rows is None else _with_rows(board, form.rows)


def _lacks_words(game: Game) -> bool:
    return replace(game, lies=0, false_marks=0, max_slip=None, hard=False) == NAMED_GAMES["wordle"]


def _with_rows(board: Board, rows: list[RowForm]) -> Board:
    game, clues = board.game, list[Clue]()
    for row in rows:
        clue = Clue(game.guess(row.guess), row.answer)
        won = clue.score == (game.pegs, 0) and game.feedback is Feedback.MARKS
        if won or (row.won and is_all_green(game, clue)):
            clue = Clue(clue.guess, game.scoring.win)
        elif row is rows[-1] and row.won is None and is_all_green(game, clue):
            clue = as_played(Board(game, tuple(clues)), clue)
        clues.append(clue)
    return board.with_rows(clues, [number for number, it in enumerate(rows, 1) if it.trusted])


def codes_in(file: ListFile) -> dict[str, list[str]]:
    """Read a list as it is published. A request then carries just its codes."""
    codes = list_in(file.data, file.name).codes
    return {"codes": ["".join(it) if len("".join(it)) == len(it) else ",".join(it) for it in codes]}


@lru_cache(maxsize=4)  # a list of words takes far longer to read than a board to solve
def _read(text: str, settings: str) -> Board:
    options = json.loads(settings)
    try:
        board = parse_board(text, **options)
    except InputError:
        if (own := _in_own_symbols(text, options)) is None:
            raise
        return own
    return board if "symbols" in options else replace(board, game=with_alphabet(board.game))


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
