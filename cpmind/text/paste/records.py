"""Boards as JSON: an object a line, a list of rows, or an object that holds such a list."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from cpmind.errors import InputError
from cpmind.rules.board import MAX_ROWS
from cpmind.rules.spelling.vocabulary import GUESS_COLUMNS, SCORE_COLUMNS
from cpmind.support import quoted
from cpmind.text.headers import READERS, Headers, near_miss
from cpmind.text.lines import check_length
from cpmind.text.paste.columns import CellReader, Columns, find_columns, plain_name
from cpmind.text.paste.rows import Found
from cpmind.text.paste.rules import unread_rule

# A line such as [[1, 1, 2, 2], [1, 0]] is one row, and is left to the reader of lines.
_START = re.compile(r"""^[ \t]*+(?:(?:\[\s*+)?\{\s*+["']|\[\s*+\[\s*+(?:["\[]|\d{3}))""", re.M)
_BETWEEN = re.compile(r"(?:[\s,]+|(?:#|//|```).*)*")
_LISTS = ("clues", "rows", "guesses", "history", "board")
_SCORE_LISTS = f"{SCORE_COLUMNS}|blacks?|whites?|bulls|cows|exact|misplaced"
_RULE_KEYS = "^(?:rules?|constraints?)$|unique|distinct|repeat|duplicate"
_OTHER_KEYS = {
    "colours": "colors",
    **dict.fromkeys(("length", "code length", "positions"), "pegs"),
    **dict.fromkeys(("duplicates", "allow duplicates", "allow repeats", "repetition"), "repeats"),
}


class JsonRow(NamedTuple):
    line: int
    value: Any


def json_start(text: str) -> int | None:
    """Return where JSON starts, if the board is JSON; header lines may come first."""
    start = _START.search(text) if "{" in text or "[" in text else None
    return start.start() if start else None


def json_items(text: str, start: int, settings: Headers, warnings: list[str]) -> list[JsonRow]:
    """Return the rows, and put the settings that stand beside them into `settings`."""
    rows: list[JsonRow] = []
    for line, value in _values(text, start):
        unread: list[str] = []
        lists = _take_settings(value, line, settings, unread) if _is_board(value) else None
        if lists is None:
            rows.append(JsonRow(line, value))
        elif rows or len(set(map(len, lists.values()))) != 1:
            raise InputError("a file holds one board, with one list of rows", line)
        elif len(lists) == 1:
            rows = [JsonRow(line, row) for row in lists.popitem()[1]]
        else:  # the guesses in one list, and their scores in another
            rows = [
                JsonRow(line, dict(zip(lists, it, strict=True)))
                for it in zip(*lists.values(), strict=True)
            ]
        if unread:
            warnings.append(f"line {line}: nothing is read from {quoted(', '.join(unread))}")
        if len(rows) > MAX_ROWS:
            raise InputError(f"a board has at most {MAX_ROWS:,} rows", line)
    return rows


def _is_board(value: Any, depth: int = 2) -> bool:
    return isinstance(value, dict) and any(
        _holds_rows(key, it) or (depth and _is_board(it, depth - 1)) for key, it in value.items()
    )


def _holds_rows(key: str, value: Any) -> bool:
    if not isinstance(value, list) or key in _LISTS:
        return isinstance(value, list)
    keys = value[0] if value and isinstance(value[0], dict) else ()
    return any(re.fullmatch(GUESS_COLUMNS, plain_name(it)) for it in keys)


def _take_settings(
    board: dict[str, Any], line: int, settings: Headers, unread: list[str], depth: int = 2
) -> dict[str, list[Any]]:
    """Take the settings, name the other keys in `unread`, and return the lists of rows."""
    lists: dict[str, list[Any]] = {}
    guesses = board.get("guesses")
    parallel = isinstance(guesses, list) and guesses and not _holds_rows("", guesses)
    for key, value in board.items():
        name = plain_name(key[:100])
        name = _OTHER_KEYS.get(name, name.replace(" ", "_"))
        scores = parallel and isinstance(value, list) and len(value) == len(guesses or ())
        if isinstance(value, dict) and depth:
            lists |= _take_settings(value, line, settings, unread, depth - 1)
        elif _holds_rows(key, value) or (scores and re.fullmatch(_SCORE_LISTS, name)):
            lists[key] = value
        elif name in READERS and (
            name != "colors" or isinstance(value, list) or name == key.replace("ou", "o")
        ):
            if value is not None:  # "num_colors" does not say whether they start at 0 or at 1
                settings.set(name, value, line)
        elif " " not in plain_name(key) and name not in READERS and (meant := near_miss(name)):
            raise InputError(f"{quoted(key)} is not a setting: did you mean {meant}?", line)
        elif value and re.search(_RULE_KEYS, name):
            raise unread_rule(key, f"{name} {str(value)[:200]}", line)
        else:
            unread.append(key)
    return lists


def _values(text: str, start: int) -> Iterator[JsonRow]:
    """Yield each value with its line. The outermost list is opened, to know its rows' lines."""
    decoder = json.JSONDecoder(object_pairs_hook=_object)
    line, counted = 1, 0
    position = _skip(text, start)
    listed = text.startswith("[", position)
    position += listed
    while (position := _skip(text, position)) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        if listed and text[position] == "]":
            listed, position = False, position + 1
            continue
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise InputError(f"this is not valid JSON: {error.msg}", error.lineno) from None
        except InputError as error:
            raise InputError(error.cause, line) from None
        except (RecursionError, ValueError):
            raise InputError("this JSON is nested too deeply, or has a huge number", line) from None
        yield JsonRow(line, value)
    if listed:
        raise InputError("the JSON list is never closed: the file may be cut short", line)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise InputError("a JSON object has the same key twice")
    return fields


def _skip(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    return between.end() if between else position


def json_rows(items: list[JsonRow], reader: CellReader) -> list[Found]:
    known: dict[tuple[str, ...], Columns] = {}
    rows: list[Found] = []
    for number, value in items:
        fields = _fields(value, number)
        if (keys := tuple(fields)) not in known:
            if (columns := find_columns(keys, reader.grammar)) is None:
                raise InputError(
                    f"a row needs a guess and its score, not {quoted(', '.join(keys))}", number
                )
            reader.check_ignored(columns, number)
            known[keys] = columns
        rows.append(_row(known[keys], list(fields.values()), number, reader))
    return rows


def _fields(value: Any, number: int) -> dict[str, Any]:
    """Name the parts of a list, and bring the halves of a score up beside the guess."""
    if isinstance(value, list) and len(value) in (2, 3):
        names = ("guess", "score") if len(value) == 2 else ("guess", "exact", "misplaced")
        value = dict(zip(names, value, strict=True))
    if not isinstance(value, dict):
        raise InputError(
            'a row is an object such as {"guess": "1122", "exact": 1, "misplaced": 0}', number
        )
    fields: dict[str, Any] = {}
    for key, field in value.items():
        fields |= field if isinstance(field, dict) else {key: field}
    return fields | {"score": None} if len(fields) == 1 else fields


def _row(columns: Columns, values: list[Any], number: int, reader: CellReader) -> Found:
    cells = list(map(_cell, values))
    for cell in cells:
        check_length(cell, number)
    guess = values[columns.guess[0]]
    if not isinstance(guess, list):
        return reader.row(columns, number, cells)
    if not guess or not all(type(symbol) in (str, int) for symbol in guess):
        raise InputError("a guess is text, or a list of symbols", number)
    return reader.row(columns, number, cells, tuple("-".join(str(it).split()) for it in guess))


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(
            "?" if part is None else "..." * isinstance(part, list | dict) or str(part)
            for part in value
        )
    return "?" if value is None else "{...}" if isinstance(value, dict) else str(value).strip()
