"""Rows under a heading that names their columns: CSV, Markdown, or columns of spaces."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cpmind.errors import InputError
from cpmind.game import Code
from cpmind.notation import prose, vocabulary
from cpmind.notation.rows import Row, RowCutter
from cpmind.notation.scores import Grammar
from cpmind.notation.text import Line, quoted
from cpmind.notation.vocabulary import Meaning
from cpmind.symbols import fold

_SPACES = (r"\s{2,}", r"\s+")
_DELIMITERS = ("\t", "|", ";", ",", *_SPACES)
_LATEST_HEADING = 20
_UNKNOWN = ("?", "null", "na", "n/a", "unknown")
_PEG = re.compile(rf"(?:{vocabulary.PEG_COLUMNS}) ?#?(\d{{1,3}})")
_THOUSANDS = re.compile(r"\d{1,3}([,. '])\d{3}(?:\1\d{3})*")
_ZERO_FRACTION = re.compile(r"(?<=\d)[.,]00?$")


class Columns(NamedTuple):
    """Where each thing is in a row of cells."""

    names: list[str]
    guess: list[int]
    """One cell, or one for each peg."""
    counts: list[int]
    score: list[int]
    others: list[int]

    def row(self, line: Line, cells: Sequence[str], cutter: RowCutter) -> Row:
        return Row(
            line, self._guess(line, cells, cutter), self.score_text(line, cells, cutter.grammar)
        )

    def _guess(self, line: Line, cells: Sequence[str], cutter: RowCutter) -> Code:
        written = [_unformatted(cells[i], cutter) for i in self.guess]
        if not all(written):
            hole = ": write _ for an empty hole" if any(written) else ""
            raise InputError(f"a cell of the guess is empty{hole}", line.number)
        text = " ".join(written)
        if re.fullmatch(r"\d[.,]\d+e\+\d+", text, re.I):
            raise InputError(
                f"a spreadsheet has rounded the guess to {text}: format it as text", line.number
            )
        guess = cutter.guess(text)
        if guess is None or len(written) not in (1, len(guess)):
            raise InputError(f"{quoted(text)} is not a guess", line.number)
        return guess

    def score_text(self, line: Line, cells: Sequence[str], grammar: Grammar) -> str:
        """Write the counts as a score in words, so that one grammar reads them all."""
        if not self.counts:
            return cells[self.score[0]]
        counts = {self.names[i]: _ZERO_FRACTION.sub("", cells[i]).lstrip("'") for i in self.counts}
        if not any(counts.values()):
            return ""
        for name, count in counts.items():
            if not re.fullmatch(r"\d{1,6}", count) and count.lower() not in _UNKNOWN:
                found = f"is {quoted(count)}" if count else "is empty"
                raise InputError(
                    f"{name!r} {found}: write a count, or ? if it is not known", line.number
                )
        words = [f"{count if count.isdecimal() else '?'} {name}" for name, count in counts.items()]
        lone = grammar.meaning(next(iter(counts))) if len(counts) == 1 else None
        if lone in (Meaning.EXACT, Meaning.MISPLACED):  # a column that is not there is not 0
            words.append(f"? {vocabulary.OPPOSITE[Meaning(lone)]}")
        return ", ".join(words)


def find_columns(headings: Sequence[str], grammar: Grammar) -> Columns | None:
    """Return the columns, if these are the headings of a guess and of its score."""
    names = list(map(_name, headings))

    def named(pattern: str) -> list[int]:
        return [i for i, name in enumerate(names) if re.fullmatch(pattern, name)]

    numbered = {i: int(peg[1]) for i, name in enumerate(names) if (peg := _PEG.fullmatch(name))}
    lettered = _lettered(names)
    counts = [
        i
        for i, name in enumerate(names)
        if i not in lettered and grammar.meaning(name) and name not in ("position", "place")
    ]
    score = (
        [] if counts else named(vocabulary.SCORE_COLUMNS.replace("|clue", ""))[:] or named("clue")
    )
    whole = next(filter(None, map(named, vocabulary.GUESS_COLUMNS.split("|"))), [])
    guess = sorted(numbered, key=numbered.__getitem__) if len(numbered) > 1 else lettered or whole
    if not guess or not (counts or score) or (guess is whole and len(whole) > 1) or len(score) > 1:
        return None
    while (
        guess is whole
        and guess[-1] + 1 < len(names)
        and not names[guess[-1] + 1]
        and any(names[guess[-1] + 1 :])
    ):
        guess.append(guess[-1] + 1)  # one heading over merged cells
    used = {*guess, *counts, *score, *named(vocabulary.ROW_COLUMNS)}
    return Columns(names, guess, counts, score, [i for i in range(len(names)) if i not in used])


def _name(heading: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", heading)
    name = re.sub(r"(?<=\w) ?[(\[].*[)\]]|^(?:#|n|num|no\.?) (?:of )?(?=\w{3})", "", fold(spaced))
    return " ".join(name.strip(" *:.\"'").split())


def _lettered(names: list[str]) -> list[int]:
    """Return the columns A, B, C ... of the pegs; A and B alone are the halves of a score."""
    start = end = names.index("a") if "a" in names else 0
    while end < len(names) and names[end] == chr(ord("a") + end - start):
        end += 1
    return list(range(start, end)) if end - start > 2 else []


def _unformatted(cell: str, cutter: RowCutter) -> str:
    """Undo what a spreadsheet does to a number: 1,122 and 1122.0."""
    if _THOUSANDS.fullmatch(cell) and cell[-3:] not in cutter.symbols:
        return re.sub(r"\D", "", cell)
    return (
        cell[:-2]
        if re.fullmatch(r"\d+\.0|\d{3,},0", cell)
        else re.sub(r"(?<=^\d{3})(\d*)[.,]00$", r"\1", cell)
    )


def check_ignored(columns: Columns, line: int) -> list[str]:
    """Return a warning of the columns that are not read, or refuse one that may be a half."""
    names = ", ".join(quoted(columns.names[i]) for i in columns.others)
    if names and len(columns.counts) == 1:
        raise InputError(
            f"the column {names} is not known, and may be the other half of the score: name it"
            " exact or misplaced, or remove it",
            line,
        )
    return [f"line {line}: nothing is read from {names}"] if names else []


class Table(NamedTuple):
    heading: int
    """Its index among the lines."""
    delimiter: str
    columns: Columns

    @property
    def is_plain(self) -> bool:
        return self.delimiter in _SPACES


def find_table(lines: Sequence[Line], grammar: Grammar) -> Table | None:
    for index, line in enumerate(lines[:_LATEST_HEADING]):
        text = (
            line.whole
            if line.text or re.match(r"\s*#\s*[,;|\t]", line.whole)
            else line.whole.lstrip(" #/")
        )
        for delimiter in _DELIMITERS:
            cells = _cells(text, delimiter)
            columns = find_columns(cells, grammar) if len(cells) > 1 else None
            if (
                columns
                and not (columns.others and delimiter == _SPACES[-1])
                and not any(re.fullmatch(r"\d{3,}", name) for name in columns.names)
            ):
                return Table(index, delimiter, columns)
    return None


def table_rows(
    table: Table, lines: Sequence[Line], pegs: int | None, cutter: RowCutter
) -> list[Row | Line]:
    """Return the rows of a table, and the lines around it as they are."""
    columns, heading = table.columns, lines[table.heading]
    above = [line for line in lines[: table.heading] if line.text]
    body = [line for line in lines[table.heading + 1 :] if line.text and line.text != heading.text]
    delimited = not table.is_plain and any(table.delimiter in line.whole for line in body[:1])
    if not delimited and _in_usual_order(columns, cutter.grammar):
        return [*above, *cutter.rows(body, pegs)]
    cutter.warnings += check_ignored(columns, heading.number)
    records = _records(body, table.delimiter if delimited or table.is_plain else _SPACES[-1])
    return [*above, *(_row(columns, line, cells, cutter) for line, cells in records)]


def _in_usual_order(columns: Columns, grammar: Grammar) -> bool:
    """Whether the rows mean the same without their heading."""
    meanings = [grammar.meaning(columns.names[i]) for i in columns.counts]
    usual = (
        [],
        [Meaning.EXACT, Meaning.MISPLACED],
        [Meaning.EXACT, prose.B],
        [prose.B, Meaning.MISPLACED],
    )
    last = max(columns.guess) < min(columns.counts + columns.score)
    return last and not columns.others and meanings in usual and not (grammar.chosen and meanings)


def _row(columns: Columns, line: Line, cells: list[str], cutter: RowCutter) -> Row | Line:
    width = len(columns.names)
    if sum(map(bool, cells)) == 1 and " " in max(cells) and not any(cells[1:]):
        return line  # a remark
    while len(cells) > width and not cells[-1]:
        cells.pop()
    if (extra := len(cells) - width) > 0:  # a guess or a score that holds the delimiter
        at = columns.score[0] if columns.score else columns.guess[0]
        pegs = len(columns.guess) == 1 and all(
            len(c) == 1 or c.isalpha()
            for c in cells[columns.guess[0] : columns.guess[0] + extra + 1]
        )
        at = columns.guess[0] if pegs else at
        if columns.others or not (pegs or columns.score):
            raise InputError(
                f"the row has {len(cells)} cells, and the heading has {width}", line.number
            )
        cells[at : at + extra + 1] = [" ".join(cells[at : at + extra + 1])]
    return columns.row(line, cells + [""] * (width - len(cells)), cutter)


def _cells(text: str, delimiter: str) -> list[str]:
    if delimiter in _SPACES:
        return re.split(delimiter, text.strip())
    if delimiter == "|":
        return [
            cell.strip() for cell in text.strip().removeprefix("|").removesuffix("|").split("|")
        ]
    return [
        cell.strip()
        for cell in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    ]


def _records(lines: Sequence[Line], delimiter: str) -> Iterator[tuple[Line, list[str]]]:
    """Yield the cells of each row. In CSV a quoted cell may go on over several lines."""
    if delimiter in (*_SPACES, "|"):
        yield from (
            (line, _cells(line.text, _SPACES[-1] if delimiter in _SPACES else "|"))
            for line in lines
        )
        return
    reader = csv.reader(map(_csv_text, lines), delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            if (
                reader.line_num == len(lines)
                and sum(line.whole.count('"') for line in lines[start:]) % 2
                and reader.line_num > start + 1
            ):
                raise InputError("a quote is never closed", lines[start].number)
            yield lines[start], [" ".join(cell.split()) for cell in cells]
            start = reader.line_num
    except csv.Error as error:
        raise InputError(f"this is not CSV: {error}", lines[start].number) from None


def _csv_text(line: Line) -> str:
    """Keep the empty cells at both ends, and a # that may be inside quotes."""
    commented = line.text != line.whole.strip() and '"' not in line.whole
    return f"{line.text if commented else line.whole}\n"
