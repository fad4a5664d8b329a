"""Boards as JSON: an object a line, a list of rows, or an object that holds such a list."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from cpmind.errors import Cure, InputError
from cpmind.rules.board import MAX_ROWS
from cpmind.rules.spelling.vocabulary import GUESS_COLUMNS, SCORE_COLUMNS
from cpmind.support import quoted
from cpmind.text.headers import READERS, Headers, check_near_miss
from cpmind.text.lines import check_length
from cpmind.text.paste.rows import Found
from cpmind.text.paste.tables import CellReader, Columns, find_columns, plain_name

# A line such as [[1, 1, 2, 2], [1, 0]] is one row, and is left to the reader of lines.
_START = r"""(?m)^[ \t]*+(?:(?:\[\s*+)?\{\s*+["']|\[\s*+\[\s*+(?:["\[]|\d{3}))"""
_BETWEEN = r"(?:[\s,]+|(?:#|//|```).*)*"
_SCORE_LISTS = f"{SCORE_COLUMNS}|blacks?|whites?|bulls|cows|exact|misplaced"
_Item = tuple[int, Any]
_OTHER_KEYS = {
    "colours": "colors",
    **dict.fromkeys(("length", "code length", "positions"), "pegs"),
    **dict.fromkeys(("duplicates", "allow duplicates", "allow repeats", "repetition"), "repeats"),
}


def json_start(text: str) -> int | None:
    """Return where JSON starts, if the board is JSON; header lines may come first."""
    start = re.search(_START, text) if "{" in text or "[" in text else None
    return start.start() if start else None


def json_items(text: str, start: int, settings: Headers, warnings: list[str]) -> list[_Item]:
    """Return the rows with their lines, and put the settings beside them into `settings`."""
    rows: list[_Item] = []
    for line, value in _values(text, start):
        fields = dict(_flat(value)) if isinstance(value, dict) else {}
        lists = {key: it for key, it in fields.items() if _holds_rows(key, it, "guesses" in fields)}
        if not lists:
            rows.append((line, value))
            continue
        if rows or len(set(map(len, lists.values()))) > 1:
            raise InputError("a file holds one board, with one list of rows", line)
        for row in zip(*lists.values(), strict=True):
            rows.append((line, dict(zip(lists, row, strict=True)) if len(row) > 1 else row[0]))
        others = (key for key in fields if key not in lists)
        if unread := [key for key in others if not _take(key, fields[key], line, settings)]:
            warnings.append(f"line {line}: nothing is read from {quoted(', '.join(unread))}")
    if len(rows) > MAX_ROWS:
        raise InputError(f"a board has at most {MAX_ROWS:,} rows", rows[MAX_ROWS][0])
    return rows


def _flat(fields: dict[str, Any], depth: int = 2) -> Iterator[tuple[str, Any]]:
    """Bring up what is nested, such as the halves of a score or the rules of a game."""
    for key, it in fields.items():
        yield from _flat(it, depth - 1) if isinstance(it, dict) and depth else [(key, it)]


def _holds_rows(key: str, value: Any, parallel: bool) -> bool:
    """Whether a field lists the rows, or beside a list of guesses, their scores."""
    names = "clues|rows|guesses|history|board" + f"|{_SCORE_LISTS}" * parallel
    if not isinstance(value, list) or re.fullmatch(names, key):
        return isinstance(value, list)
    keys = value[0] if value and isinstance(value[0], dict) else ()
    return any(re.fullmatch(GUESS_COLUMNS, plain_name(it)) for it in keys)


def _take(key: str, value: Any, line: int, settings: Headers) -> bool:
    """Take a setting. "num_colors" is none, as it does not say whether they start at 0 or at 1."""
    name = plain_name(key[:100])
    name = _OTHER_KEYS.get(name, name.replace(" ", "_"))
    if name == "colors" and not isinstance(value, list) and not key.startswith("colo"):
        return False
    if name in READERS and value is not None:
        settings.set(name, value, line)
    elif value and re.search("^(?:rules?|constraints?)$|unique|distinct|repeat|duplicate", name):
        cause = f"{quoted(key)} may be a rule that cannot be read: put an option in its place"
        raise InputError(cause, line, cures=[Cure("no_repeats"), Cure("lies", "N")])
    elif name not in READERS and "_" not in name:
        check_near_miss(f"{name}:", line)
    return name in READERS


def _values(text: str, start: int) -> Iterator[_Item]:
    """Yield each value with its line. The outermost list is opened, to know its rows' lines."""
    decoder, between = json.JSONDecoder(object_pairs_hook=_object), re.compile(_BETWEEN)
    line, counted, at = 1, 0, text.index(text[start:].lstrip()[0], start)
    at += (listed := text[at] == "[")
    while (gap := between.match(text, at)) and (at := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, at), at
        if listed and text[at] == "]":
            listed, at = False, at + 1
            continue
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise InputError(f"this is not valid JSON: {error.msg}", error.lineno) from None
        except InputError as error:
            raise error.at(line) from None
        except (RecursionError, ValueError):
            raise InputError("this JSON is nested too deeply, or has a huge number", line) from None
        yield line, value
    if listed:
        raise InputError("the JSON list is never closed: the file may be cut short", line)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise InputError("a JSON object has the same key twice")
    return fields


def json_rows(items: list[_Item], reader: CellReader) -> Iterator[Found]:
    @cache
    def columns_of(keys: tuple[str, ...]) -> Columns:
        if (columns := find_columns(keys, reader.cutter.grammar)) is None:
            raise InputError('a row is like {"guess": "1122", "exact": 1, "misplaced": 0}', line)
        reader.check_ignored(columns, line)
        return columns

    for line, value in items:
        if isinstance(value, list) and len(value) in (2, 3):
            names = ("guess", "exact", "misplaced") if len(value) == 3 else ("guess", "score")
            value = dict(zip(names, value, strict=True))
        fields = dict(_flat(value)) if isinstance(value, dict) else {}
        fields |= {"score": None} if len(fields) == 1 else {}
        columns, cells = columns_of(tuple(fields)), list(map(_cell, fields.values()))
        check_length(max(cells, key=len), line)
        guess = [*fields.values()][columns.guess[0]]
        if isinstance(guess, list) and not (guess and all(type(it) in (str, int) for it in guess)):
            raise InputError("a guess is text, or a list of symbols", line)
        symbols = guess if isinstance(guess, list) else ()
        yield reader.row(columns, line, cells, tuple("-".join(str(it).split()) for it in symbols))


def _cell(value: Any, depth: int = 1) -> str:
    if isinstance(value, list) and depth:
        return " ".join(_cell(it, 0) for it in value)
    return "{...}" if isinstance(value, list | dict) else "?" if value is None else str(value)
