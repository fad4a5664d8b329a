"""Reading a board."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypedDict, Unpack

from cpmind.board import Board, Clue
from cpmind.errors import InputError
from cpmind.files import StrPath, read_bytes
from cpmind.game import NAMED_GAMES, Game, Score
from cpmind.symbols import numbered_symbols, split_symbols

MAX_BYTES = 32_000_000


class BoardOptions(TypedDict, total=False):
    game: str | None
    pegs: int | None
    colors: int | None
    symbols: str | Sequence[str] | None
    repeats: bool | None
    feedback: str | None
    lies: int | None
    scores: str | None


def read_board(path: StrPath, **options: Unpack[BoardOptions]) -> Board:
    return parse_board(read_bytes(path, MAX_BYTES), **options)


def parse_board(text: str | bytes, **options: Unpack[BoardOptions]) -> Board:
    text = text if isinstance(text, str) else text.decode("utf-8-sig", "replace")
    given: dict[str, Any] = {}
    clues = []
    for number, line in enumerate(text.splitlines(), 1):
        line = line.partition("#")[0].strip()
        if found := re.fullmatch(
            r"(format|game|pegs|colors|symbols|repeats|feedback|lies): *(.*)", line
        ):
            key, value = found.groups()
            given[key] = int(value) if key in ("pegs", "colors", "lies") else value
            if key == "repeats":
                given[key] = value in ("yes", "true")
        elif found := re.fullmatch(r"(.+) (\d+|\?)(?:A(\d+|\?)B)?", line):
            halves = (int(half) if half and half != "?" else None for half in found.groups()[1:])
            clues.append(Clue(split_symbols(found[1]), Score(*halves)))
        elif line:
            raise InputError("expected a guess and a score, as in 1122 1A0B", number)
    given |= {key: value for key, value in options.items() if value is not None}
    given.pop("format", None)
    given.pop("scores", None)
    if "colors" in given:
        given["symbols"] = numbered_symbols(given.pop("colors"))
    if "game" in given:
        game = replace(NAMED_GAMES[given.pop("game")], **given)
        return Board(game, tuple(clues), assumed=() if "lies" in given else ("lies",))
    assumed = tuple(key for key in ("pegs", "symbols", "repeats", "lies") if key not in given)
    seen = {symbol for clue in clues for symbol in clue.guess} - {"_"}
    usual = (a for a in ("123456", "0123456789", "ABCDEF", "ABCDEFGH") if seen <= set(a))
    defaults = {"pegs": len(clues[0].guess) if clues else 4, "symbols": next(usual, sorted(seen))}
    return Board(Game(**defaults | given), tuple(clues), assumed=assumed)
