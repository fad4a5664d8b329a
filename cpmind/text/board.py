"""Reading a board in any known notation, to a Board that says what was assumed; and saving one."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from cpmind.errors import InputError, WrongType
from cpmind.rules import Board, Clue, Ending, Feedback, Game
from cpmind.rules.game import MAX_PEGS
from cpmind.rules.lists import speller
from cpmind.rules.options import GameOptions
from cpmind.rules.symbols import BLANK, fold
from cpmind.rules.wider import as_played, is_all_green
from cpmind.support import StrPath, check_range, check_type, quoted
from cpmind.support.files import check_path, read_bytes, write_atomically
from cpmind.support.kinds import forcing
from cpmind.support.typed import MAX_BYTES, decode
from cpmind.text.assume import assume_symbols
from cpmind.text.headers import Headers, Pegs, from_options
from cpmind.text.lines import at_line, check_rows
from cpmind.text.paste.read import read_paste
from cpmind.text.paste.tables import json_start
from cpmind.text.plain import Row, format_board, read_stored
from cpmind.text.rows import read_own

_NAMES_A_FILE = re.compile(
    r"""^\W*(?:codes|guess.list|answers)\W?[:=,;\t][ \t"]*([^\n"]*?)[ \t",;]*(?: #.*)?$""",
    re.I | re.M,
)
_ASSUMABLE = ("pegs", "symbols", "repeats", "lies")


def read_board(path: StrPath, **options: Any) -> Board:
    """Read a board from a file, as `parse_board` does from text. Its header may name files."""
    return parse_own(read_bytes(path, MAX_BYTES), Path(path).parent, options)


def parse_board(text: str | bytes, **options: Any) -> Board:
    """Read a board in any notation of docs/boards.md, or raise InputError with the line.

    The `options` are the keys of its header, and win over it; side constraints add to it.
    What neither the options nor the header give is assumed, and named in `Board.assumed`.
    The text may be a stranger's: a header that names a file is refused.
    """
    if isinstance(text, os.PathLike):
        raise WrongType("parse_board takes the text of a board: for a file, call read_board")
    return parse_own(text, None, options)


def write_board(board: Board, path: StrPath, *, force: bool = False) -> None:
    """Save a board, whole or not at all. Only with `force` does it replace what is no board."""
    check_path(path)
    with suppress(InputError, OSError):
        force = force or (Path(path).is_file() and bool(read_board(path).clues))
    with forcing(force):
        write_atomically(path, format_board(board))


def listed_files(path: StrPath) -> list[Path]:
    """Return the files that the header of a board's file names, so that none is overwritten."""
    named = _NAMES_A_FILE.findall(decode(read_bytes(path, MAX_BYTES)))
    return [Path(path).parent / name for name in named]


def parse_own(data: str | bytes, folder: Path | None, options: Mapping[str, object]) -> Board:
    """Read the user's own board, whose header may name files if there is a `folder` for them."""
    check_type("the text of a board", data, str | bytes)
    text, given = decode(data), from_options(options)
    try:
        return _board(text, folder, given)
    except InputError as error:
        lines = text.split("\n", error.line)[error.line - 1 : error.line] if error.line else []
        if isinstance(data, bytes) and b"\0" not in data and "".join(lines).encode() not in data:
            cause = f"the encoding is not UTF-8, and as Windows-1252, {error.cause}"
            raise InputError(cause, error.line, cures=error.cures) from None
        raise


def _board(text: str, folder: Path | None, given: Headers) -> Board:
    settings, warnings = Headers(folder), list[str]()
    if "scores" not in given.values and (stored := read_stored(text, given)):
        settings, rows = stored
    elif (own := read_own(text, settings, given)) is not None:
        rows = own
    else:
        rows = read_paste(text, settings, given, warnings)
    # Options alone make a game with no rows in Python, but an empty file is a mistake.
    meant = settings.values or settings.sides or (folder is None and given.values)
    if not (rows or meant or json_start(text) is not None):
        raise InputError("the board has no rows: write one on each line, as in 1122 1A0B")
    settings = settings.under(given)
    if rows and len(rows[0].guess) > MAX_PEGS:
        raise InputError(f"a guess has at most {MAX_PEGS} pegs", rows[0].line)
    check_rows(rows)
    stated = replace(settings.stated(), warn=warnings.append)
    game = _game(stated, rows, settings, warnings)
    if game.feedback is Feedback.BLACK and any(row.score.misplaced for row in rows):
        warnings.append("the feedback is black, so the counts of misplaced pegs are not used")
    known = {*stated.rules(), *(("pegs", "symbols", "repeats") if stated.lists_secrets else ())}
    clues = _clues(game, rows)
    ending = settings.values.get("ending", stated.ending)
    if game.feedback is Feedback.MARKS and "format" not in settings.values:
        ending = ending or Ending.HIT  # a saved board names its ending, unless it is `certain`
        clues = _with_win(game, clues, warnings)
    return Board(
        game,
        clues,
        **_side_constraints(settings, game, len(clues)),
        min_lies=settings.values.get("min_lies", 0),
        min_lies_rows=settings.values.get("min_lies_rows"),
        ending=ending,
        assumed=tuple(name for name in _ASSUMABLE if name not in known),
        warnings=tuple(warnings),
    )


def _with_win(game: Game, clues: tuple[Clue, ...], warnings: list[str]) -> tuple[Clue, ...]:
    if not clues or not is_all_green(game, clues[-1]):
        return clues
    goes_on = any("no score yet" in it for it in warnings)
    if goes_on or (last := as_played(Board(game, clues[:-1]), clues[-1])) == clues[-1]:
        warnings.append("the last row is all green, but is read as no win: write win if it won")
        return clues
    warnings.append("the last row is read as the win: if it was none, add the next guess with a ?")
    return (*clues[:-1], last)


def _game(stated: GameOptions, rows: Sequence[Row], settings: Headers, warnings: list[str]) -> Game:
    """Return the game, with what is not stated taken from the rows."""
    known: dict[str, Any] = {"lies": settings.values.get("min_lies", 0)}
    if stated.answers is not None:
        return Game(**stated.fields(known))
    known |= {"pegs": len(rows[0].guess)} if rows else {}
    rules, seen = known | stated.rules(), []
    if "symbols" not in rules:
        seen = _symbols_seen(rows)
        seen += [one for key, it, _ in settings.sides if key != "trust" for one in it.symbols]
        seen += settings.implied * (not stated.lists_secrets and "".join(seen).isdecimal())
    if "symbols" not in rules and not stated.lists_secrets:
        fewest = 1 if rules.get("repeats", True) else rules.get("pegs", Game().pegs)
        words = rules.get("feedback") in (Feedback.MARKS, Feedback.TOTAL)
        symbols, usual = assume_symbols(seen, fewest=fewest, words=words)
        known["symbols"] = symbols
        if not usual:
            taken = f"the symbols are taken to be just those in the rows ({', '.join(symbols)})"
            warnings.append(f"{taken}, but the secret may hold others: state the symbols")
    lines = (settings.lines.get(key) for key in ("codes", "words", "repeats", "pegs"))
    with at_line(next(filter(None, lines), None)):
        return Game(**stated.fields(known, seen))


def _symbols_seen(rows: Sequence[Row]) -> list[str]:
    """Return the symbols of the rows in the order they appear, if a game can have them."""
    seen: dict[str, str] = {}
    checked = {BLANK}
    for row in rows:
        if checked.issuperset(row.guess):
            continue
        checked.update(row.guess)
        for symbol in row.guess:
            seen.setdefault(fold(symbol), symbol)
        seen.pop(BLANK, None)
        with at_line(row.line):
            Game(symbols=list(seen.values()))
    return list(seen.values())


def _clues(game: Game, rows: Sequence[Row]) -> tuple[Clue, ...]:
    clues: list[Clue] = []
    spell = speller(game.symbols) if game.scoring.built_in else lambda code: None
    try:
        for row in rows:
            guess = game.guess(spell(row.guess) or row.guess)
            clues.append(Clue(guess, game.scoring.checked(row.score)))
    except InputError as error:
        raise error.at(rows[len(clues)].line) from None
    return tuple(clues)


def _placed(key: str, pegs: Pegs, game: Game) -> list[tuple[int, str]]:
    check_range("a place", pegs.place, 1, game.pegs)
    names = pegs.symbols
    if game.table is not None:  # whose names may hold spaces, and even commas
        cuts = [pegs.text], re.split(" ?[,;] ?", pegs.text), names
        names = next((it for it in cuts if all(map(game.table.typed["secrets"].find, it))), cuts[1])
    if key == "fix" and len(names) > 1:
        raise InputError(f"fix takes PLACE=SYMBOL, as in 1=0, not {quoted(pegs.text)}")
    return [(pegs.place, game.symbol(name)) for name in names]


def _side_constraints(settings: Headers, game: Game, rows: int) -> dict[str, Any]:
    sides: dict[str, list[Any]] = {"trust": [], "fix": [], "forbid": []}
    for key, value, line in settings.sides:
        with at_line(line):
            if key == "trust" and not 1 <= value <= rows:
                raise InputError(f"there is no row {value} to trust: the board has {rows}")
            sides[key] += [value] if key == "trust" else _placed(key, value, game)
    return {key: tuple(dict.fromkeys(values)) for key, values in sides.items()}
