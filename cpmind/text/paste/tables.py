"""Rows in named columns: CSV, Markdown, columns of spaces, or the fields of JSON."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from string import ascii_lowercase
from typing import NamedTuple

from cpmind.errors import Cure, InputError
from cpmind.rules import Code
from cpmind.rules.game import MAX_PEGS
from cpmind.rules.spelling import prose, vocabulary
from cpmind.rules.spelling.grammar import TEACH, Grammar
from cpmind.rules.spelling.vocabulary import EXACT, MISPLACED, OPPOSITE, Meaning
from cpmind.rules.symbols import characters, fold
from cpmind.support import quoted
from cpmind.text.lines import Line, check_length, clearer, sentences
from cpmind.text.paste.remarks import LIES
from cpmind.text.paste.rows import Cutter, Cutting, Found

_SPACES = (r"\s{2,}", r"\s+")
_LATEST_HEADING, _LONGEST_HEADING, _MOST_COLUMNS = 20, 100, 500
_NOT_GIVEN = ("?", "null", "na", "n/a", "nan", "unknown")
_SUMS = r"(?i)(?:grand )?(?:totals?|sum|average|mean):?"
_USUAL_ORDERS: list[list[str]] = [[], [EXACT, MISPLACED], [EXACT, prose.B], [prose.B, MISPLACED]]


class Columns(NamedTuple):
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

    def row(self, columns: Columns, line: int, cells: Sequence[str], code: Code = ()) -> Found:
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

    def _counts(self, columns: Columns, line: int, cells: Sequence[str]) -> str:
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

    def check_ignored(self, columns: Columns, line: int) -> None:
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


def plain_name(heading: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", heading)
    name = re.sub(r"(?<=\w) ?[(\[].*[)\]]|^(?:#|n|num|no\.?) (?:of )?(?=\w{3})", "", fold(spaced))
    return " ".join(name.strip(" *:.\"'").split())


def _named(names: list[str], pattern: str) -> list[int]:
    return [i for i, name in enumerate(names) if re.fullmatch(pattern, name)]


def find_columns(headings: Sequence[str], grammar: Grammar) -> Columns | None:
    """Return the columns, if these are the headings of a guess and of its score."""
    if len(headings) > _MOST_COLUMNS or max(map(len, headings), default=0) > _LONGEST_HEADING:
        return None
    names = list(map(plain_name, headings))
    guess = _guess_columns(names)
    counts = [i for i in _named(names, "(?!position$|place$).+") if grammar.meaning(names[i])]
    counts = [i for i in counts if i not in guess]
    score = [] if counts else _named(names, vocabulary.SCORE_COLUMNS) or _named(names, "clue")
    twice = len(score) > 1 or len({names[i] for i in counts}) < len(counts)
    if not guess or not (counts or score) or twice:
        return None
    used = {*guess, *counts, *score, *_named(names, vocabulary.ROW_COLUMNS)}
    return Columns(names, guess, counts, score, [i for i in range(len(names)) if i not in used])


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
            columns = find_columns(_cells(text, delimiter), grammar)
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


def _body(columns: Columns, delimiter: str, body: list[Line], reader: CellReader) -> list[Cutting]:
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


def _row(columns: Columns, line: int, cells: list[str], reader: CellReader) -> Found | Line:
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
