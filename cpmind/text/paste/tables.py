"""Rows under a heading that names their columns: CSV, Markdown, or columns of spaces."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cpmind.errors import InputError
from cpmind.rules.game import MAX_PEGS
from cpmind.rules.spelling import prose, vocabulary
from cpmind.rules.spelling.grammar import Grammar
from cpmind.rules.spelling.vocabulary import USUAL_SCORE, Meaning
from cpmind.rules.symbols import fold
from cpmind.support import quoted
from cpmind.text.lines import Line
from cpmind.text.paste.columns import CellReader, Columns, find_columns, named
from cpmind.text.paste.layouts import cut
from cpmind.text.paste.rows import Found, Paste, Remark

_SPACES = (r"\s{2,}", r"\s+")
_DELIMITERS = ("\t", "|", ";", ",", *_SPACES)
_LATEST_HEADING = 20
_SUMS = re.compile(r"(?:grand )?(?:totals?|sum|average|mean):?", re.I)


class Table(NamedTuple):
    heading: int
    """Its index among the lines."""
    delimiter: str
    columns: Columns


def find_table(lines: Sequence[Line], grammar: Grammar) -> Table | None:
    for index, line in enumerate(lines[:_LATEST_HEADING]):
        if re.fullmatch(rf"[0-9]{{3,}} {USUAL_SCORE}", line.whole):
            continue  # a plain row, for which the words of headings need not be compiled
        commented = not line.text and not re.match(r"\s*#\s*[,;|\t]", line.whole)
        text = line.whole.lstrip(" #/") if commented else line.whole
        below = lines[index + 1].whole if index + 1 < len(lines) else ""
        for delimiter in _DELIMITERS:
            columns = find_columns(_cells(text, delimiter), grammar)
            row = columns and (grammar.read(text, MAX_PEGS) or re.search(r"\d: \w", text))
            if columns and not row and _is_heading(columns, delimiter, _cells(below, delimiter)):
                return Table(index, delimiter, columns)
    return None


def _is_heading(columns: Columns, delimiter: str, below: list[str]) -> bool:
    """Tell a heading from a sentence, and from a row that looks like one: "1 2 3 4 B W"."""
    names = columns.names
    if (columns.others and delimiter == _SPACES[-1]) or named(names, r"\d{3,}"):
        return False
    if any(len(names[i].lstrip("#")) > 1 for i in columns.guess):
        return True
    filled = len(below) > max(columns.guess + columns.counts)
    return filled and all(below[i][:1].isdecimal() for i in columns.counts)


def table_rows(
    table: Table, lines: Sequence[Line], pegs: int | None, reader: CellReader
) -> list[Found | Remark]:
    """Return the rows of a table, and the lines around it as they are."""
    columns, heading = table.columns, lines[table.heading]
    above = [Remark(line.number, line.text) for line in lines[: table.heading] if line.text]
    body = [line for line in lines[table.heading + 1 :] if line.text and line.text != heading.text]
    delimited = table.delimiter not in _SPACES and any(
        table.delimiter in line.whole for line in body[:1]
    )
    if not delimited and _in_usual_order(columns, reader.grammar):
        return [*above, *cut(Paste(body, reader.lexicon, reader.grammar), pegs, reader.warnings)]
    reader.check_ignored(columns, heading.number)
    records = list(_records(body, table.delimiter if delimited else _SPACES[-1]))
    if len(records) > 1 and _is_sum(records):
        reader.warnings.append(f"line {records.pop()[0].number} sums up the table, and is skipped")
    _check_one_game(columns, records)
    return [*above, *(_row(columns, line, cells, reader) for line, cells in records)]


def _is_sum(records: Sequence[tuple[Line, list[str]]]) -> bool:
    """Whether the last row is "Total", under guesses that are no such words."""
    above, last = (next(filter(None, cells), "") for _, cells in records[-2:])
    return bool(_SUMS.fullmatch(last)) and not (above.isalpha() and len(above) == len(last))


def _check_one_game(columns: Columns, records: Sequence[tuple[Line, list[str]]]) -> None:
    for i in named(columns.names, vocabulary.GAME_COLUMNS):
        games = [(line, cells[i]) for line, cells in records if any(cells[i : i + 1])]
        for line, name in games:
            if fold(name) != fold(games[0][1]):
                raise InputError(
                    f"the {columns.names[i]} changes from {quoted(games[0][1])} to {quoted(name)},"
                    " and a board has one secret: keep the rows of one, or remove the column",
                    line.number,
                )


def _in_usual_order(columns: Columns, grammar: Grammar) -> bool:
    """Whether the rows mean the same without their heading."""
    meanings = [grammar.meaning(columns.names[i]) for i in columns.counts]
    usual: tuple[list[str], ...] = (
        [],
        [Meaning.EXACT, Meaning.MISPLACED],
        [Meaning.EXACT, prose.B],
        [prose.B, Meaning.MISPLACED],
    )
    last = max(columns.guess) < min(columns.counts + columns.score)
    return last and not columns.others and meanings in usual and not (grammar.chosen and meanings)


def _row(columns: Columns, line: Line, cells: list[str], reader: CellReader) -> Found | Remark:
    width = len(columns.names)
    if " " in cells[0] and not any(cells[1:]):
        return Remark(line.number, cells[0])
    while len(cells) > width and not cells[-1]:
        cells.pop()
    if len(cells) > width:
        cells = _rejoined(columns, line, cells)
    return reader.row(columns, line.number, cells + [""] * (width - len(cells)))


def _rejoined(columns: Columns, line: Line, cells: list[str]) -> list[str]:
    """Put together a guess or a score that holds the delimiter, and has no quotes around it."""
    width, start = len(columns.names), columns.guess[0]
    span = len(cells) - width + 1
    pegs = all(len(cell) == 1 or cell.isalpha() for cell in cells[start : start + span])
    in_guess = pegs and len(columns.guess) == 1
    if columns.others or not (in_guess or columns.score):
        raise InputError(
            f"the row has {len(cells)} cells, and the heading has {width}", line.number
        )
    start = start if in_guess else columns.score[0]
    return [*cells[:start], " ".join(cells[start : start + span]), *cells[start + span :]]


def _cells(text: str, delimiter: str) -> list[str]:
    if delimiter in _SPACES:
        return re.split(delimiter, text.strip())
    if delimiter == "|":
        cells = text.strip().removeprefix("|").removesuffix("|").split("|")
    else:
        cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _records(lines: Sequence[Line], delimiter: str) -> Iterator[tuple[Line, list[str]]]:
    """Yield the cells of each row. In CSV a quoted cell may go on over several lines."""
    if delimiter in (*_SPACES, "|"):
        between = "|" if delimiter == "|" else _SPACES[-1]
        yield from ((line, _cells(line.text, between)) for line in lines)
        return
    reader = csv.reader(map(_csv_text, lines), delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            ran_to_the_end = start + 1 < reader.line_num == len(lines)
            if ran_to_the_end and sum(line.whole.count('"') for line in lines[start:]) % 2:
                raise InputError("a quote is never closed", lines[start].number)
            yield lines[start], [" ".join(cell.split()) for cell in cells]
            start = reader.line_num
    except csv.Error as error:
        raise InputError(f"this is not CSV: {error}", lines[start].number) from None


def _csv_text(line: Line) -> str:
    """Keep the empty cells at both ends, and a # that may be inside quotes."""
    commented = line.text != line.whole.strip() and '"' not in line.whole
    return f"{line.text if commented else line.whole}\n"
