"""The first line of a certificate's file: its game, its board and its answers, as JSON.

Format 1 holds a whole game with black and white pegs. Format 2 adds a board, lists of codes, the
other feedbacks, and the renamings and bounds that a refutation relies on. A key that a reader
passed over could change the claim, so any that is not known is refused. Format 3 adds false marks,
a largest slip, games of one's own with their table of answers, and more kinds of refutation. Lists,
tables and renamings are columns, so that an older reader finds the version in a short header.
"""

import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from cpmind.certificate.columns import Unpacker
from cpmind.certificate.graph import MAX_ANSWERS, MAX_GUESSES, check_fits, damaged, require
from cpmind.certificate.model import Certificate, Numbers
from cpmind.errors import InputError
from cpmind.rules import Answer, Board, Clue, Code, Ending, Feedback, Game, Score
from cpmind.rules.feedback.own import OWN
from cpmind.rules.feedback.replies import as_text
from cpmind.rules.feedback.scoring import MAX_COUNT
from cpmind.rules.feedback.table import MAX_CELLS, TABLE, AnswerTable
from cpmind.rules.game import game_to_json
from cpmind.rules.scores import Reply
from cpmind.rules.tabulated import Tabulated, tabulated
from cpmind.support import check_range

VERSION = 3
MAGIC = b'{"format": "cpmind-certificate"'
MAX_HEADER_BYTES = 16_000_000
MAX_NAME_BYTES = 2**26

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
    game = game_to_json(certificate.game, brief=True)
    return {
        "format": "cpmind-certificate",
        "version": VERSION,
        "game": {"feedback": TABLE, "lies": game["lies"]} if certificate.game.table else game,
        **board,
        "ending": certificate.ending,
        "depth": certificate.depth,
    }


def board_json(board: Board) -> Fields:
    return {
        "rows": [[list(clue.guess), stored(board.game, clue.score)] for clue in board.clues],
        "trust": list(board.trust),
        "fix": [list(peg) for peg in board.fix],
        "forbid": [list(peg) for peg in board.forbid],
        "min_lies": board.min_lies,
        **({} if board.min_lies_rows is None else {"min_lies_rows": board.min_lies_rows}),
    }


def stored(game: Game, answer: Answer) -> object:
    """Any text may be an answer in a game of one's own, so its announced win is no text."""
    scoring = game.scoring
    return (not scoring.built_in and scoring.is_win(answer)) or scoring.stored(answer)


def _restored(game: Game, answer: Any) -> Any:
    if game.scoring.built_in:
        return answer
    require(answer is True or type(answer) is str, "its header has no valid answers")
    return game.scoring.win if answer is True else Reply(answer)


def game_columns(board: Board) -> Iterator[Numbers]:
    """Yield the symbols of each list, code by code. Then the names and the cells of a table."""
    game, numbers = board.game, {it: number for number, it in enumerate(board.game.symbols)}
    for codes in filter(None, (game.code_list, game.guess_list)):
        yield np.array([numbers[symbol] for code in codes for symbol in code])
    if table := game.table:
        names = {"secrets": table.secrets, "questions": table.questions, "answers": table.replies}
        yield from (*_text_columns(names), table.array.T.ravel())
    elif not game.scoring.built_in:
        known = tabulated(game)
        others = sorted({clue.guess for clue in board.clues} - known.numbers.keys())
        replies: dict[Answer, int] = {it: number for number, it in enumerate(known.replies)}
        scores = (game.scoring.score(code, guess) for guess in others for code in game.codes())
        cells = np.array([replies.setdefault(it, len(replies)) for it in scores], np.uint16)
        yield from _text_columns({"others": others, "answers": list(replies)})
        yield np.append(known.cells, cells)


def _text_columns(names: object) -> Iterator[Numbers]:
    text = json.dumps(names).encode()
    check_range("the bytes of a table's names", len(text), 0, MAX_NAME_BYTES)
    yield from (np.array([len(text)]), np.frombuffer(text, np.uint8))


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
        rules = {*_GAME, *_LISTS, "max_slip", "false_marks"}
        _refuse_unknown(game, ("feedback", "lies") if game.get("feedback") == TABLE else rules)
    newer = "false_marks" in game or (game.get("lies") and "max_slip" in game)
    newer = newer or game.get("feedback") in (OWN, TABLE)
    newer = newer or header.get("evidence") in ("static-refutation", "total-refutation")
    require(version > 2 or not newer, "it has what only format 3 can hold")
    return header


def field(fields: Fields, name: str, kind: type) -> Any:
    require(type(fields.get(name)) is kind, f"its header has no valid {name}")
    return fields[name]


def read_game(header: Fields, packed: Unpacker) -> Game:
    """Its lists and its table are the first columns."""
    fields = header["game"]
    if fields.get("feedback") == TABLE:
        return Game(answers=_read_table(packed), lies=field(fields, "lies", int))
    rules = {name: field(fields, name, kind) for name, kind in _GAME.items()}
    require(all(type(it) is str for it in rules["symbols"]), "its header has no valid symbols")
    if own := rules["feedback"] == OWN:
        del rules["feedback"]
    codes, guesses = (_read_list(Game(**rules), fields, name, packed) for name in _LISTS)
    rules |= {name: field(fields, name, int) for name in {"max_slip", "false_marks"} & {*fields}}
    game = Game(**rules, codes=codes, guess_list=guesses)
    in_order = (game.code_list, game.guess_list) == (codes, guesses)
    require(in_order, "its lists are out of order, or have a code twice")
    return replace(game, feedback=_read_feedback(game, packed)) if own else game


def _read_table(packed: Unpacker) -> AnswerTable:
    names = _read_names(packed, "secrets", "questions")
    cells = _read_cells(packed, len(names["questions"]), len(names["secrets"]), names["answers"])
    table = AnswerTable.from_json(names | {"table": map(np.ndarray.tolist, cells.T)})
    # A table forgives other spellings, which another checker might take for other names.
    spelt = [list(table.secrets), list(table.questions)] == [names["secrets"], names["questions"]]
    require(spelt, "its table has no valid names")
    return table


def _read_feedback(game: Game, packed: Unpacker) -> Tabulated:
    check_fits(game)  # before its guesses are listed
    names = _read_names(packed, "others")
    codes = (type(it) is list and all(type(peg) is str for peg in it) for it in names["others"])
    require(all(codes), "its table has no valid names")
    guesses = [*game.guesses(), *map(tuple, names["others"])]
    require(len({*guesses}) == len(guesses), "its table has a guess twice")
    cells = _read_cells(packed, len(guesses), game.size, names["answers"])
    return Tabulated(guesses, names["answers"], cells)


def _read_names(packed: Unpacker, *keys: str) -> Fields:
    check_range("the bytes of a table's names", size := packed.column(1).item(), 0, MAX_NAME_BYTES)
    text = packed.column(size, planes=1).astype(np.uint8).tobytes()
    try:
        names: Fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise damaged("its table has no valid names") from error
    whole = type(names) is dict and {*names} == {*keys, "answers"}
    require(whole and all(type(it) is list for it in names.values()), "its table has no names")
    return names


def _read_cells(packed: Unpacker, guesses: int, secrets: int, answers: list[Any]) -> Any:
    check_range("the cells of a table", guesses * secrets, 1, MAX_CELLS)
    spelt = all(type(it) is str and it.strip() and as_text(it) == it for it in answers)
    require(spelt and len({*answers}) == len(answers) <= MAX_ANSWERS, "its table has bad answers")
    cells = packed.column(guesses * secrets)
    require((cells < len(answers)).all(), "its table has an answer that is not listed")
    return cells.reshape(guesses, secrets)


def read_board(header: Fields, game: Game, ending: Ending) -> Board | None:
    if "board" not in header:
        return None
    fields = field(header, "board", dict)
    _refuse_unknown(fields, [*_BOARD, *["min_lies_rows"] * (header["version"] > 2)])
    rows, _, fix, forbid, _ = (field(fields, *key) for key in _BOARD.items())
    require(all(_is_pair(row, list) for row in rows), "its header has no valid rows")
    require(all(_is_pair(peg, int) for peg in fix + forbid), "its header has no valid pegs")
    symbols = [symbol for guess, _ in rows for symbol in guess] + [peg[1] for peg in fix + forbid]
    require(all(type(symbol) is str for symbol in symbols), "its header has no valid symbols")
    clues = tuple(Clue(tuple(guess), _restored(game, score)) for guess, score in rows)
    sides = {key: value for key, value in fields.items() if key != "rows"}
    board = Board(game, clues, ending=ending, **sides)
    # Board forgives other spellings, which another checker might read in another way.
    require(board_json(board) == fields, "its board is not written as the format says")
    return board


def read_answers(header: Fields, game: Game) -> tuple[Answer, ...]:
    listed = field(header, "answers", list)
    require(len(listed) <= MAX_ANSWERS, f"it lists more than {MAX_ANSWERS:,} answers")
    if not game.scoring.built_in:
        return tuple(_restored(game, it) for it in listed)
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
    most = min(MAX_GUESSES, MAX_CELLS // game.pegs)
    check_range("the length of a list of codes", fields[name], 1, most)
    pegs = packed.column(fields[name] * game.pegs)
    require((pegs < len(game.symbols)).all(), "a listed code has a symbol that the game has not")
    return tuple(map(tuple, np.array(game.symbols, object)[pegs].reshape(-1, game.pegs)))


def _is_pair(value: object, first: type) -> bool:
    return isinstance(value, list) and len(value) == 2 and type(value[0]) is first


def _refuse_unknown(fields: Fields, known: Collection[str]) -> None:
    for key in fields:
        require(key in known, f"its header has the key {key[:40]!r}, which its format has not")
