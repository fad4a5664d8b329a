"""The first line of a certificate's file: its game, its board and its answers, as JSON.

Format 1 holds a whole game with black and white pegs. Format 2 adds a board, lists of codes, the
other feedbacks, and the renamings and bounds that a refutation relies on. A key that a reader
passed over could change the claim, so any that is not known is refused. Format 3 adds
`min_lies_rows`, and null as the `symmetries` of a refutation that names none, as in format 1. Lists
and renamings are columns: a reader of format 1 must find the version within MAX_HEADER_BYTES.
"""

import json
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from cpmind.certificate.columns import Unpacker
from cpmind.certificate.graph import MAX_ANSWERS, MAX_CODES, damaged, require
from cpmind.certificate.model import Certificate, Numbers
from cpmind.errors import InputError
from cpmind.rules import Answer, Board, Clue, Code, Ending, Feedback, Game, Score
from cpmind.rules.feedback.scoring import MAX_COUNT
from cpmind.rules.game import game_to_json
from cpmind.support import check_range

VERSION = 3
MAGIC = b'{"format": "cpmind-certificate"'
MAX_HEADER_BYTES = 100_000

Fields = dict[str, Any]

_KEYS_OF_FORMAT_2 = ("board", "symmetries", "twins", "bounds")
_KEYS = {
    *("format", "version", "game", "ending", "depth"),
    *("evidence", "answers", "finishers", "nodes", "edges", *_KEYS_OF_FORMAT_2),
}
_GAME = {"pegs": int, "symbols": list, "repeats": bool, "feedback": str, "lies": int}
_LISTS = ("codes_size", "guess_list_size")
_BOARD = {"rows": list, "trust": list, "fix": list, "forbid": list, "min_lies": int}
_PAIRS = (Feedback.BLACK_WHITE, Feedback.BLACK)  # whose answers are [exact, misplaced]


def claim_json(certificate: Certificate) -> Fields:
    """Return the keys that every header starts with."""
    board = {} if certificate.board is None else {"board": board_json(certificate.board)}
    return {
        "format": "cpmind-certificate",
        "version": VERSION,
        "game": game_to_json(certificate.game, brief=True),
        **board,
        "ending": certificate.ending,
        "depth": certificate.depth,
    }


def board_json(board: Board) -> Fields:
    return {
        "rows": [[list(clue.guess), board.game.scoring.stored(clue.score)] for clue in board.clues],
        "trust": list(board.trust),
        "fix": [list(peg) for peg in board.fix],
        "forbid": [list(peg) for peg in board.forbid],
        "min_lies": board.min_lies,
        **({} if board.min_lies_rows is None else {"min_lies_rows": board.min_lies_rows}),
    }


def list_columns(game: Game) -> Iterator[Numbers]:
    """Yield the symbols of each list, code by code, as their numbers."""
    numbers = {symbol: number for number, symbol in enumerate(game.symbols)}
    for codes in filter(None, (game.code_list, game.guess_list)):
        yield np.array([numbers[symbol] for code in codes for symbol in code])


def encode(header: Fields) -> bytes:
    if len(line := json.dumps(header).encode() + b"\n") > MAX_HEADER_BYTES:
        raise InputError(
            f"a certificate's header has at most {MAX_HEADER_BYTES:,} bytes, and this board "
            f"takes {len(line):,}"
        )
    return line


def decode(data: bytes) -> Fields:
    if not data.startswith(MAGIC):
        raise InputError(f"this is no cpmind certificate: it does not start with {MAGIC.decode()}")
    try:
        header: Fields = json.loads(data[:MAX_HEADER_BYTES].partition(b"\n")[0])
    except (ValueError, RecursionError) as error:
        raise damaged("its header cannot be read") from error
    if (version := field(header, "version", int)) > VERSION:
        raise InputError(
            f"the certificate has format {version}, and this cpmind reads up to {VERSION}: "
            "upgrade cpmind"
        )
    require(version >= 1, "its header has no valid version")
    game = field(header, "game", dict)
    if version == 1:
        plain = header.keys().isdisjoint(_KEYS_OF_FORMAT_2) and game.keys().isdisjoint(_LISTS)
        require(plain and game.get("feedback") in _PAIRS, "it has what only format 2 can hold")
    else:
        _refuse_unknown(header, _KEYS)
        _refuse_unknown(game, {*_GAME, *_LISTS, "max_slip"})
    return header


def field(fields: Fields, name: str, kind: type) -> Any:
    require(type(fields.get(name)) is kind, f"its header has no valid {name}")
    return fields[name]


def read_game(header: Fields, packed: Unpacker) -> Game:
    """The lists are the first columns."""
    fields = header["game"]
    rules = {name: field(fields, name, kind) for name, kind in _GAME.items()}
    require(all(type(it) is str for it in rules["symbols"]), "its header has no valid symbols")
    codes, guesses = (_read_list(Game(**rules), fields, name, packed) for name in _LISTS)
    game = Game(**rules, max_slip=fields.get("max_slip"), codes=codes, guess_list=guesses)
    in_order = (game.code_list, game.guess_list) == (codes, guesses)
    require(in_order, "its lists are out of order, or have a code twice")
    return game


def read_board(header: Fields, game: Game, ending: Ending) -> Board | None:
    if "board" not in header:
        return None
    fields = field(header, "board", dict)
    _refuse_unknown(fields, [*_BOARD, *["min_lies_rows"] * (header["version"] > 2)])
    rows, trust, fix, forbid, min_lies = (field(fields, *key) for key in _BOARD.items())
    require(all(_is_pair(row, list) for row in rows), "its header has no valid rows")
    require(all(_is_pair(peg, int) for peg in fix + forbid), "its header has no valid pegs")
    symbols = [symbol for guess, _ in rows for symbol in guess] + [peg[1] for peg in fix + forbid]
    require(all(type(symbol) is str for symbol in symbols), "its header has no valid symbols")
    clues = tuple(Clue(tuple(guess), score) for guess, score in rows)
    board = Board(
        game,
        clues,
        trust=trust,
        fix=fix,
        forbid=forbid,
        min_lies=min_lies,
        min_lies_rows=fields.get("min_lies_rows"),
        ending=ending,
    )
    # Board forgives other spellings, which another checker might read in another way.
    require(board_json(board) == fields, "its board is not written as the format says")
    return board


def read_answers(header: Fields, game: Game) -> tuple[Answer, ...]:
    listed = field(header, "answers", list)
    require(len(listed) <= MAX_ANSWERS, f"it lists more than {MAX_ANSWERS} answers")
    if game.feedback not in _PAIRS:
        answers = tuple(map(game.scoring.checked, listed))
        exact = [game.scoring.stored(answer) for answer in answers] == listed
        require(exact, "its header has no valid answers")
        return answers
    for pair in listed:
        require(_is_pair(pair, int), "its header has no valid answers")
        for half in pair[: 1 if pair[1] is None else 2]:
            check_range("each half of an answer", half, 0, MAX_COUNT)
    return tuple(Score(*pair) for pair in listed)


def _read_list(game: Game, fields: Fields, name: str, packed: Unpacker) -> tuple[Code, ...] | None:
    if name not in fields:
        return None
    check_range("the length of a list of codes", fields[name], 1, MAX_CODES)
    pegs = packed.column(fields[name] * game.pegs)
    require((pegs < len(game.symbols)).all(), "a listed code has a symbol that the game has not")
    return tuple(map(tuple, np.array(game.symbols, object)[pegs].reshape(-1, game.pegs)))


def _is_pair(value: object, first: type) -> bool:
    return isinstance(value, list) and len(value) == 2 and type(value[0]) is first


def _refuse_unknown(fields: Fields, known: Collection[str]) -> None:
    for key in fields:
        require(key in known, f"its header has the key {key[:40]!r}, which its format has not")
