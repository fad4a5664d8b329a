"""The stored format of a board: its writer, and a strict reader that knows no other notation.

The reader is tried before any other, so that no change to the reading of pastes can alter what a
saved board means. A board is written as lines, or as JSON if its symbols look like punctuation.
Each format has the keys of the one before it, so one reader takes them all.
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from cpmind.errors import InputError
from cpmind.rules import Answer, Board, Code, Ending, Game, Score
from cpmind.rules.board import MAX_ROWS
from cpmind.rules.feedback.own import OWN
from cpmind.rules.feedback.table import AnswerTable
from cpmind.rules.game import GAME_RULES, game_to_json
from cpmind.rules.options import FILE_OPTIONS
from cpmind.rules.symbols import BLANK, characters
from cpmind.support import check_type
from cpmind.support.typed import MAX_BYTES
from cpmind.text.headers import BOARD_FORMAT, SIDE_CONSTRAINTS, Headers

_ALWAYS = ("format", "pegs", "symbols", "repeats", "feedback")
_OF_THE_BOARD = ("min_lies", "min_lies_rows", "ending", *SIDE_CONSTRAINTS)
_KEYS = ("format", *GAME_RULES, *FILE_OPTIONS, *_OF_THE_BOARD)
_INLINE = {"codes": "listed-codes", "guess_list": "listed-guesses"}
_SPELLINGS = {key: _INLINE.get(key, key.replace("_", "-")) for key in _KEYS}
_MEANINGS = {spelling: key for key, spelling in _SPELLINGS.items()}
_ITEMS_A_LINE = {"trust": 1000, "fix": 100, "forbid": 100, "codes": 12, "guess_list": 12}
_OWN = re.compile(r'"feedback": *"own"|"answers": *{')
_COMMENT = re.compile(r"^#.*", re.M)
_INNER_HYPHEN = re.compile(r"(?<=[^\W\d]{2})-(?=[^\W\d]{2})")


class Row(NamedTuple):
    """A clue as any reader found it, not yet checked against a game."""

    line: int
    guess: Code
    score: Answer


def format_board(board: Board) -> str:
    """Return a board as text that `parse_board` reads back, with its lists of codes inside it.

    What was assumed is written as if it were given, except the lies, which stay "the fewest".
    """
    stored, game = board_to_json(board), board.game
    if game.table is None and _cut_symbols(game.text(game.symbols)) == game.symbols:
        header = {"format": stored.pop("format"), **stored.pop("game"), **stored}
        del header["clues"]
        text = "".join(f"{line}\n" for line in _lines(board, header))
    else:
        text = json.dumps(stored) + "\n"
    if len(text.encode()) > MAX_BYTES:
        raise InputError(f"this board could not be read back: the limit is {MAX_BYTES:,} bytes")
    return text


def board_to_json(board: Board) -> dict[str, Any]:
    """Return the stored format as JSON, which can hold any symbols."""
    check_type("the board", board, Board)
    game = board.game
    rules = {key: it for key, it in game_to_json(game, brief=True).items() if key in _KEYS}
    lists = {"codes": game.code_list, "guess_list": game.guess_list}
    rules |= {key: list(map(list, codes)) for key, codes in lists.items() if codes}
    rules |= {"answers": game.table.to_json()} if game.table else {}
    rules |= {"lies": None} if "lies" in board.assumed else {}
    ending = board.ending is not Ending.CERTAIN and board.ending and board.ending.value
    more = {"min_lies": board.min_lies, "min_lies_rows": board.min_lies_rows, "ending": ending}
    more = {key: it for key, it in more.items() if it or (key, it) == ("min_lies_rows", 0)}
    clues = [{"guess": list(clue.guess)} | game.scoring.keyed(clue.score) for clue in board.clues]
    return {
        "format": BOARD_FORMAT,
        "game": rules,
        **more,
        "trust": list(board.trust),
        "fix": list(map(list, board.fix)),
        "forbid": list(map(list, board.forbid)),
        "clues": clues,
    }


def _lines(board: Board, values: dict[str, Any]) -> Iterator[str]:
    game = board.game
    values |= {"symbols": game.text(game.symbols), "repeats": "yes" if game.repeats else "no"}
    values |= {"hard": "yes"} if game.hard else {}
    for key, value in values.items():
        if key in _ITEMS_A_LINE:
            write = (
                game.text if key in _INLINE else str if key == "trust" else "{0[0]}={0[1]}".format
            )
            items = map(write, value)
            while some := list(islice(items, _ITEMS_A_LINE[key])):
                yield f"{_SPELLINGS[key]}: {' '.join(some)}"
        elif value is not None:
            yield f"{_SPELLINGS[key]}: {value}"
    yield from (f"{game.text(clue.guess)} {game.scoring.text(clue.score)}" for clue in board.clues)


def read_stored(text: str, given: Headers) -> tuple[Headers, list[Row]] | None:
    """Return the settings and rows of text that is exactly in the stored format, or else None."""
    try:
        if text.startswith("format: ") and not given.stated().is_own:
            return _read_lines(text.rstrip("\n").split("\n"))
        if text.startswith('{"format": ') or (text.lstrip().startswith("{") and _OWN.search(text)):
            return _read_json(json.loads(_COMMENT.sub("", text)), given)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        # Someone has edited it. The reader of pastes will say what is wrong, if it knows the game.
        if text.lstrip().startswith("{") and _OWN.search(text):
            raise InputError(f"this saved board cannot be read: {error}") from None
    return None


def _read_lines(lines: list[str]) -> tuple[Headers, list[Row]]:
    settings, lists, rows = Headers(), dict[str, list[str]](), list[Row]()
    count = next((at for at, line in enumerate(lines) if ": " not in line), len(lines))
    for number, line in enumerate(lines[:count], 1):
        spelling, value = line.split(": ")
        if (key := _MEANINGS[spelling]) in _INLINE:
            lists.setdefault(key, []).extend(value.split(" "))
        else:
            settings.set(key, _cut_symbols(value) if key == "symbols" else value, number)
    game = _game(settings, Headers())
    known, packed = {*game.symbols, BLANK}, "," not in game.text(game.symbols)

    def cut(word: str) -> Code:
        code = characters(word) if packed else tuple(word.split(","))
        if len(code) != game.pegs or not known.issuperset(code):
            raise ValueError(word)
        return code

    for key, words in lists.items():
        settings.set(key, list(map(cut, words)))
    read_score = cache(lambda word: _score(word, game))
    for number, line in enumerate(lines[count : count + MAX_ROWS + 1], count + 1):
        guess, score = line.split(" ")
        rows.append(Row(number, cut(guess), read_score(score)))
    return settings, rows


def _read_json(stored: dict[str, Any], given: Headers) -> tuple[Headers, list[Row]]:
    settings, clues = Headers(), stored.pop("clues")
    for key, value in ((rules := stored.pop("game")) | stored).items():
        if key not in _KEYS or (key in FILE_OPTIONS and not isinstance(value, list | dict)):
            raise ValueError(f"it has the key {key!r}")
        if value is not None and not (key == "symbols" and "answers" in rules):
            settings.set(key, value, 1)
    game, rows = _game(settings, given), []
    for clue in clues:
        if not isinstance(guess := clue["guess"], list):
            raise ValueError(guess)
        halves = {key: value for key, value in clue.items() if key != "guess"}
        score = _score(clue["score"], game) if [*halves] == ["score"] else Score(**halves)
        rows.append(Row(1, tuple(map(str, guess)), game.scoring.checked(score)))
    return settings, rows


def _game(settings: Headers, given: Headers) -> Game:
    """Return the game as far as the rows need it. The keys of `_ALWAYS` must be there."""
    if "answers" in settings.values:
        settings.values["answers"] = table = AnswerTable.from_json(settings.values["answers"])
        return Game(answers=table)
    rules = {key: settings.values[key] for key in _ALWAYS}
    if rules["feedback"] == OWN:
        rules["feedback"] = given.values.get("feedback", OWN)
    del rules["format"]
    return Game(**rules, false_marks=settings.values.get("false_marks", 0))


def _cut_symbols(text: str) -> tuple[str, ...]:
    """Return the symbols of a header line, or none if they could be taken for anything else."""
    symbols = tuple(text.split(",")) if "," in text else characters(text)
    for symbol in symbols:
        marks = [it for it in _INNER_HYPHEN.sub("", symbol) if not it.isalnum() and it != BLANK]
        punctuated = any(it.isascii() or unicodedata.category(it)[0] in "PZ" for it in marks)
        joins = "," not in text and characters(f"a{symbol}{symbol}") != ("a", symbol, symbol)
        if punctuated or joins or not unicodedata.is_normalized("NFKC", symbol):
            return ()
    return symbols


def _score(word: str, game: Game) -> Answer:
    """Read what `Scoring.text` writes."""
    if game.scoring.text(answer := game.scoring.read(word)) != word:
        raise InputError(f"{word} is not written as cpmind writes a score")
    return answer
