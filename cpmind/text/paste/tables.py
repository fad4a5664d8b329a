"""Rows in named columns: CSV, Markdown, columns of spaces, or the fields of JSON.

JSON is an object a line, a list of rows, or an object that holds such a list.
"""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile
from string import ascii_lowercase
from typing import Any, NamedTuple

from cpmind.errors import Cure, InputError
from cpmind.rules import Code
from cpmind.rules.game import MAX_PEGS
from cpmind.rules.spelling import prose, vocabulary
from cpmind.rules.spelling.grammar import TEACH, Grammar
from cpmind.rules.spelling.vocabulary import (
    EXACT,
    GUESS_COLUMNS,
    MISPLACED,
    OPPOSITE,
    SCORE_COLUMNS,
    Meaning,
)
from cpmind.rules.symbols import characters, fold
from cpmind.support import quoted
from cpmind.text.headers import READERS, Headers, check_near_miss
from cpmind.text.lines import Line, check_length, check_rows, clearer, sentences
from cpmind.text.paste.remarks import LIES
from cpmind.text.paste.rows import Cutter, Cutting, Found

_SPACES = (r"\s{2,}", r"\s+")
_LATEST_HEADING, _LONGEST_HEADING, _MOST_COLUMNS = 20, 100, 500
_NOT_GIVEN = ("?", "null", "na", "n/a", "nan", "unknown")
_SUMS = r"(?i)(?:grand )?(?:totals?|sum|average|mean):?"
_USUAL_ORDERS: list[list[str]] = [[], [EXACT, MISPLACED], [EXACT, prose.B], [prose.B, MISPLACED]]
# A line such as [[1, 1, 2, 2], [1, 0]] is one row, and is left to the reader of lines.
_JSON_START = r"""(?m)^[ \t]*+(?:(?:\[\s*+)?\{\s*+["']|\[\s*+\[\s*+(?:["\[]|\d{3}))"""
_BETWEEN_VALUES = r"(?:[\s,]+|(?:#|//|```).*)*"
_SCORE_LISTS = f"{SCORE_COLUMNS}|blacks?|whites?|bulls|cows|exact|misplaced"
_Item = tuple[int, Any]
_OTHER_KEYS = {
    "colours": "colors",
    **dict.fromkeys(("length", "code length", "positions"), "pegs"),
    **dict.fromkeys(("duplicates", "allow duplicates", "allow repeats", "repetition"), "repeats"),
}


class _Columns(NamedTuple):
    """Where each thing is in a row of cells."""

    names: list[str]
    guess: list[int]
    """One cell, or one for each peg."""
    counts: list[int]
    score: list[int]
    others: list[int]


class CellReader(NamedTuple):
    """Makes rows of the cells of a table, or of the fields of JSON."""

    cutter: Cutter
    warnings: list[str]

    def row(self, columns: _Columns, line: int, cells: Sequence[str], code: Code = ()) -> Found:
        for note in (cells[i] for i in columns.others if re.search(LIES, fold(cells[i]))):
            cause = f"{quoted(note)} may say that the row is false, so remove it. If it does"
            raise InputError(cause, line, cures=[Cure("lies", "N")])
        code = code or self._guess([_unformatted(cells[i], line) for i in columns.guess], line)
        score = self._counts(columns, line, cells) if columns.counts else cells[columns.score[0]]
        score = "?" if score.lower() in _NOT_GIVEN else score
        if (reading := self.cutter.grammar.read(score, len(code))) is None:
            raise InputError(f"{quoted(score)} is not a score such as 1A0B", line, cures=[TEACH])
        return Found(line, code, score, reading)

    def _guess(self, cells: Sequence[str], line: int) -> Code:
        if not all(cells):
            raise InputError("a cell of the guess is empty: write _ for an empty hole", line)
        words = self.cutter.word.findall(text := clearer(" ".join(cells)))
        signs = self.cutter.word.sub("", text.lstrip("=")).strip(""" ,;|/-()[]"'.:""")
        odd = signs or fold(text) in _NOT_GIVEN or "." in text[:-1]
        if odd or not words or len(cells) not in (1, len(words)):
            raise InputError(f"{quoted(text)} is not a guess", line)
        named = self.cutter.kind(words[0]) == "name" and self.cutter.pegs == 1
        return tuple(words) if len(words) > 1 or named else characters(words[0])

    def _counts(self, columns: _Columns, line: int, cells: Sequence[str]) -> str:
        """Write the counts as a score in words, so that one grammar reads them all."""
        counts = {columns.names[i]: _whole_number(cells[i].lstrip("'")) for i in columns.counts}
        if not any(counts.values()):
            return ""
        for name, count in counts.items():
            if not re.fullmatch(r"\d{1,6}", count) and count.lower() not in _NOT_GIVEN:
                found = f"is {quoted(count)}" if count else "is empty"
                raise InputError(f"{name!r} {found}: write a count, or ? if it is not known", line)
        words = [f"{count if count.isdecimal() else '?'} {name}" for name, count in counts.items()]
        lone = self.cutter.grammar.meaning(next(iter(counts))) if len(counts) == 1 else None
        if lone in (EXACT, MISPLACED):  # a column that is not there is not 0
            words.append(f"? {OPPOSITE[Meaning(lone)]}")
        return ", ".join(words)

    def check_ignored(self, columns: _Columns, line: int) -> None:
        """Warn of the columns that are not read, or refuse one that may be half of the score."""
        names = ", ".join(quoted(columns.names[i]) for i in columns.others)
        if names and len(columns.counts) == 1 and not self.cutter.grammar.counts_once:
            cause = f"the column {names} is not known, and may be the other half of the score"
            raise InputError(f"{cause}: name it exact or misplaced, or remove it", line)
        if names:
            self.warnings.append(f"line {line}: nothing is read from {names}")


def _unformatted(cell: str, line: int) -> str:
    """Undo what a spreadsheet does to a number: 1,122 and 1122.0 and 1.122E+03."""
    if re.fullmatch(r"\d{1,3}([,. '])\d{3}(?:\1\d{3})*", cell):
        return re.sub(r"\D", "", cell)
    short = re.fullmatch(r"(?i)\d[.,](\d+)e\+(\d\d?)", cell)
    if short and len(short[1]) < int(short[2]):
        raise InputError(f"a spreadsheet has rounded the guess to {cell}: format it as text", line)
    return _whole_number(cell) if short else re.sub(r"^(\d+)\.0$|^(\d{3,})[.,]00?$", r"\1\2", cell)


def _whole_number(cell: str) -> str:
    """Write 2.0 and 2E+00 as 2, and leave anything else as it is."""
    number = re.fullmatch(r"(?i)\d{1,15}(?=\D)(?:[.,]\d{1,15})?(?:e\+?[01]?\d)?", cell)
    return f"{value:.0f}" if number and (value := float(cell.replace(",", "."))) % 1 == 0 else cell


def _plain_name(heading: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", heading)
    name = re.sub(r"(?<=\w) ?[(\[].*[)\]]|^(?:#|n|num|no\.?) (?:of )?(?=\w{3})", "", fold(spaced))
    return " ".join(name.strip(" *:.\"'").split())


def _named(names: list[str], pattern: str) -> list[int]:
    return [i for i, name in enumerate(names) if re.fullmatch(pattern, name)]


def _find_columns(headings: Sequence[str], grammar: Grammar) -> _Columns | None:
    """Return the columns, if these are the headings of a guess and of its score."""
    if len(headings) > _MOST_COLUMNS or max(map(len, headings), default=0) > _LONGEST_HEADING:
        return None
    names = list(map(_plain_name, headings))
    guess = _guess_columns(names)
    counts = [i for i in _named(names, "(?!position$|place$).+") if grammar.meaning(names[i])]
    counts = [i for i in counts if i not in guess]
    score = [] if counts else _named(names, vocabulary.SCORE_COLUMNS) or _named(names, "clue")
    twice = len(score) > 1 or len({names[i] for i in counts}) < len(counts)
    if not guess or not (counts or score) or twice:
        return None
    used = {*guess, *counts, *score, *_named(names, vocabulary.ROW_COLUMNS)}
    return _Columns(names, guess, counts, score, [i for i in range(len(names)) if i not in used])


def _guess_columns(names: list[str]) -> list[int]:
    """Return "peg 1", "peg 2" ..., or A, B, C ..., or "guess" with the nameless ones after it."""
    stems = [names[i][:-1] for i in _named(names, rf"(?:{vocabulary.PEG_COLUMNS}) ?#?1")]
    series = [[f"{it}{n}" for n in range(f"{it}0" not in names, len(names) + 1)] for it in stems]
    for wanted in (*series, ascii_lowercase):
        pegs = list(map(names.index, takewhile(names.__contains__, wanted)))
        # A and B alone are the halves of a score.
        if len(pegs) > 1 + isinstance(wanted, str) and max(pegs) - min(pegs) < len(pegs):
            return pegs
    for found in filter(None, (_named(names, it) for it in vocabulary.GUESS_COLUMNS.split("|"))):
        end = next((i for i in range(found[0] + 1, len(names)) if names[i]), found[0] + 1)
        return list(range(found[0], end)) if len(found) == 1 else []
    return []


def table_cuttings(lines: Sequence[Line], reader: CellReader) -> list[Cutting]:
    """Return the cuttings of a table with the titles above it, or none if there is no heading."""
    grammar = reader.cutter.grammar
    for at, line in enumerate(lines[:_LATEST_HEADING]):
        if re.match(r"\d{3}", line.whole) or re.search(r"\d: \w", line.whole):
            continue  # a row, for which the words of headings need not be compiled
        commented = not line.text and not re.match(r"\s*#\s*[,;|\t]", line.whole)
        text = line.whole.lstrip(" #/") if commented else line.whole
        for delimiter in ("\t", "|", ";", ",", *_SPACES):
            columns = _find_columns(_cells(text, delimiter), grammar)
            if not columns or grammar.read(text, MAX_PEGS) or _named(columns.names, r"\d{3,}"):
                continue
            # Tell a heading from a sentence, and from a row that looks like one: "1 2 3 4 B W".
            body = [it for it in lines[at + 1 :] if it.text.strip("-") not in ("", line.text)]
            cells = _cells(body[0].whole if body else "", delimiter) + [""] * len(columns.names)
            named = any(len(columns.names[i].lstrip("#")) > 1 for i in columns.guess)
            filled = all(cells[i][:1].isdecimal() for i in columns.counts)
            if (named or filled) and not (columns.others and delimiter == _SPACES[-1]):
                reader.check_ignored(columns, line.number)
                found = _body(columns, delimiter, body, reader)
                return [[*sentences(lines[:at]), *it] for it in found]
    return []


def _body(columns: _Columns, delimiter: str, body: list[Line], reader: CellReader) -> list[Cutting]:
    cutter = reader.cutter
    if delimiter in _SPACES or not body or delimiter not in body[0].whole:
        meanings = [cutter.grammar.meaning(columns.names[i]) for i in columns.counts]
        usual = meanings in _USUAL_ORDERS and not (meanings and cutter.grammar.chosen)
        first = max(columns.guess) < min(columns.counts + columns.score)
        if usual and first and not columns.others:
            return cutter.cuttings(body, cutter.pegs)  # the rows mean the same with no heading
        delimiter = _SPACES[-1]
    records = list(_records(body, delimiter))
    above, last = ["", "", *(next(filter(None, cells), "") for _, cells in records[-2:])][-2:]
    if above and re.fullmatch(_SUMS, last) and not (above.isalpha() and len(above) == len(last)):
        reader.warnings.append(f"line {records.pop()[0]} sums up the table, and is skipped")
    for i in _named(columns.names, vocabulary.GAME_COLUMNS):
        games = [(line, fold(cells[i])) for line, cells in records if any(cells[i : i + 1])]
        for line in (line for line, name in games if name != games[0][1]):
            raise InputError(f"the {columns.names[i]} changes, and a board has one secret", line)
    return [[_row(columns, line, cells, reader) for line, cells in records]]


def _row(columns: _Columns, line: int, cells: list[str], reader: CellReader) -> Found | Line:
    width, start = len(columns.names), columns.guess[0]
    if " " in cells[0] and not any(cells[1:]):
        return Line(line, cells[0], "")
    while len(cells) > width and not cells[-1]:
        cells.pop()
    if (span := len(cells) - width + 1) > 1:  # a guess or a score holds the delimiter, unquoted
        pegs = all(len(it) == 1 or it.isalpha() for it in cells[start : start + span])
        pegs &= len(columns.guess) == 1
        if columns.others or not (pegs or columns.score):
            raise InputError(f"the row has {len(cells)} cells, and the heading has {width}", line)
        start = start if pegs else columns.score[0]
        cells[start : start + span] = [" ".join(cells[start : start + span])]
    return reader.row(columns, line, cells + [""] * (width - len(cells)))


def _cells(text: str, delimiter: str) -> list[str]:
    if delimiter in _SPACES:
        return re.split(delimiter, text.strip())
    text = text.strip().removeprefix("|").removesuffix("|") if delimiter == "|" else text
    cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    return [" ".join(cell.split()) for cell in cells or [""]]


def _records(lines: Sequence[Line], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the cells of each row. In CSV a quoted cell may hold a #, or go on over some lines."""
    text, first = "", 0
    for line in lines:
        part = line.whole if line.text == line.whole.strip() or '"' in line.whole else line.text
        text, first = f"{text} {part}" if text else part, first if text else line.number
        check_length(text, first)
        if text.count('"') % 2 == 0:
            yield first, _cells(text, delimiter)
            text = ""
    if text:
        raise InputError("a quote is never closed", first)


def json_start(text: str) -> int | None:
    """Return where JSON starts, if the board is JSON; header lines may come first."""
    start = re.search(_JSON_START, text) if "{" in text or "[" in text else None
    return start.start() if start else None


def json_items(text: str, start: int, settings: Headers, warnings: list[str]) -> list[_Item]:
    """Return the rows with their lines, and put the settings beside them into `settings`."""
    rows: list[_Item] = []
    for line, value in _json_values(text, start):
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
        if unread := [key for key in others if not _take_setting(key, fields[key], line, settings)]:
            warnings.append(f"line {line}: nothing is read from {quoted(', '.join(unread))}")
    check_rows(rows)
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
    return any(re.fullmatch(GUESS_COLUMNS, _plain_name(it)) for it in keys)


def _take_setting(key: str, value: Any, line: int, settings: Headers) -> bool:
    """Take a setting. "num_colors" is none, as it does not say whether they start at 0 or at 1."""
    name = _plain_name(key[:100])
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


def _json_values(text: str, start: int) -> Iterator[_Item]:
    """Yield each value with its line. The outermost list is opened, to know its rows' lines."""
    decoder, between = json.JSONDecoder(object_pairs_hook=_json_object), re.compile(_BETWEEN_VALUES)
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


def _json_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise InputError("a JSON object has the same key twice")
    return fields


def json_rows(items: list[_Item], reader: CellReader) -> Iterator[Found]:
    @cache
    def columns_of(keys: tuple[str, ...]) -> _Columns:
        if (columns := _find_columns(keys, reader.cutter.grammar)) is None:
            raise InputError('a row is like {"guess": "1122", "exact": 1, "misplaced": 0}', line)
        reader.check_ignored(columns, line)
        return columns

    for line, value in items:
        if isinstance(value, list) and len(value) in (2, 3):
            names = ("guess", "exact", "misplaced") if len(value) == 3 else ("guess", "score")
            value = dict(zip(names, value, strict=True))
        fields = dict(_flat(value)) if isinstance(value, dict) else {}
        fields |= {"score": None} if len(fields) == 1 else {}
        columns, cells = columns_of(tuple(fields)), list(map(_json_cell, fields.values()))
        check_length(max(cells, key=len), line)
        guess = [*fields.values()][columns.guess[0]]
        if isinstance(guess, list) and not (guess and all(type(it) in (str, int) for it in guess)):
            raise InputError("a guess is text, or a list of symbols", line)
        symbols = guess if isinstance(guess, list) else ()
        yield reader.row(columns, line, cells, tuple("-".join(str(it).split()) for it in symbols))


def _json_cell(value: Any, depth: int = 1) -> str:
    if isinstance(value, list) and depth:
        return " ".join(_json_cell(it, 0) for it in value)
    return "{...}" if isinstance(value, list | dict) else "?" if value is None else str(value)
