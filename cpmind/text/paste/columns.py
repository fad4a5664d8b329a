"""Named columns, as in a table or in JSON, and the rows that their cells make."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from cpmind.errors import InputError
from cpmind.rules import Code
from cpmind.rules.spelling import vocabulary
from cpmind.rules.spelling.grammar import TEACH, Grammar
from cpmind.rules.spelling.vocabulary import Meaning
from cpmind.rules.symbols import fold
from cpmind.support import quoted
from cpmind.text.paste.rows import Found
from cpmind.text.paste.rules import unread_rule
from cpmind.text.paste.words import NOT_GIVEN, Guess, Lexicon, Likeness, has

_LONGEST_HEADING = 100
_MOST_COLUMNS = 500
_PEG = re.compile(rf"(?:{vocabulary.PEG_COLUMNS}) ?#?(\d{{1,3}})")
_THOUSANDS = re.compile(r"\d{1,3}([,. '])\d{3}(?:\1\d{3})*")
_FORMATTED = re.compile(r"\d+\.0|\d{3,}[.,]00?")
_DECIMAL = re.compile(r"\d{1,20}(?:[.,]\d{1,20})?(?:e\+?\d\d?)?", re.I)
_SCIENTIFIC = re.compile(r"\d[.,](\d+)e\+(\d\d?)", re.I)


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

    lexicon: Lexicon
    grammar: Grammar
    warnings: list[str]

    def row(self, columns: Columns, line: int, cells: Sequence[str], code: Code = ()) -> Found:
        for note in (cells[i] for i in columns.others):
            if has(vocabulary.FALSEHOOD, fold(note)):
                raise unread_rule(note, fold(note), line)
        code = code or self._guess([cells[i] for i in columns.guess], line)
        score = self._counts(columns, line, cells) if columns.counts else cells[columns.score[0]]
        score = "?" if score.lower() in NOT_GIVEN else score
        if (reading := self.grammar.read(score, len(code))) is None:
            raise InputError(f"{quoted(score)} is not a score such as 1A0B", line, cures=[TEACH])
        return Found(line, Guess(code, 0, 0, Likeness.SYMBOLS), score, reading)

    def _guess(self, cells: Sequence[str], line: int) -> Code:
        written = [_unformatted(cell, self.lexicon) for cell in cells]
        if not all(written):
            hole = ": write _ for an empty hole" if any(written) else ""
            raise InputError(f"a cell of the guess is empty{hole}", line)
        if _SCIENTIFIC.fullmatch(text := " ".join(written)):
            raise InputError(
                f"a spreadsheet has rounded the guess to {text}: format it as text", line
            )
        guess = self.lexicon.whole_guess(text)
        if guess is None or len(written) not in (1, len(guess)):
            raise InputError(f"{quoted(text)} is not a guess", line)
        return guess

    def _counts(self, columns: Columns, line: int, cells: Sequence[str]) -> str:
        """Write the counts as a score in words, so that one grammar reads them all."""
        counts = {columns.names[i]: _whole_number(cells[i].lstrip("'")) for i in columns.counts}
        if not any(counts.values()):
            return ""
        for name, count in counts.items():
            if not re.fullmatch(r"\d{1,6}", count) and count.lower() not in NOT_GIVEN:
                found = f"is {quoted(count)}" if count else "is empty"
                raise InputError(f"{name!r} {found}: write a count, or ? if it is not known", line)
        words = [f"{count if count.isdecimal() else '?'} {name}" for name, count in counts.items()]
        lone = self.grammar.meaning(next(iter(counts))) if len(counts) == 1 else None
        if lone in (Meaning.EXACT, Meaning.MISPLACED):  # a column that is not there is not 0
            words.append(f"? {vocabulary.OPPOSITE[Meaning(lone)]}")
        return ", ".join(words)

    def check_ignored(self, columns: Columns, line: int) -> None:
        """Warn of the columns that are not read, or refuse one that may be half of the score."""
        names = ", ".join(quoted(columns.names[i]) for i in columns.others)
        if names and len(columns.counts) == 1 and not self.grammar.counts_once:
            cause = f"the column {names} is not known, and may be the other half of the score"
            raise InputError(f"{cause}: name it exact or misplaced, or remove it", line)
        if names:
            self.warnings.append(f"line {line}: nothing is read from {names}")


def find_columns(headings: Sequence[str], grammar: Grammar) -> Columns | None:
    """Return the columns, if these are the headings of a guess and of its score."""
    if len(headings) > _MOST_COLUMNS or max(map(len, headings), default=0) > _LONGEST_HEADING:
        return None
    names = list(map(plain_name, headings))
    guess = _numbered(names) or _lettered(names) or _whole(names)
    counts = [
        i
        for i, name in enumerate(names)
        if i not in guess and grammar.meaning(name) and name not in ("position", "place")
    ]
    score = [] if counts else named(names, vocabulary.SCORE_COLUMNS) or named(names, "clue")
    twice = len(score) > 1 or len({names[i] for i in counts}) < len(counts)
    if not guess or not (counts or score) or twice:
        return None
    used = {*guess, *counts, *score, *named(names, vocabulary.ROW_COLUMNS)}
    return Columns(names, guess, counts, score, [i for i in range(len(names)) if i not in used])


def named(names: list[str], pattern: str) -> list[int]:
    return [i for i, name in enumerate(names) if re.fullmatch(pattern, name)]


def _numbered(names: list[str]) -> list[int]:
    """Return the columns "peg 1", "peg 2" ... in the order of their numbers."""
    pegs = sorted((int(peg[1]), i) for i, name in enumerate(names) if (peg := _PEG.fullmatch(name)))
    in_turn = all(b - a == 1 for (a, _), (b, _) in pairwise(pegs))
    stems = {names[i].rstrip("0123456789 #") for _, i in pegs}
    alike = len(pegs) > 1 and len(stems) == 1 and in_turn and pegs[0][0] <= 1
    return [i for _, i in pegs] if alike else []


def _whole(names: list[str]) -> list[int]:
    """Return the column of the guess, with the nameless ones that its merged heading covers."""
    found = (named(names, name) for name in vocabulary.GUESS_COLUMNS.split("|"))
    if len(columns := next(filter(None, found), [])) != 1:
        return []
    start = columns[0]
    return list(
        range(start, next((i for i in range(start + 1, len(names)) if names[i]), start + 1))
    )


def plain_name(heading: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", heading)
    name = re.sub(r"(?<=\w) ?[(\[].*[)\]]|^(?:#|n|num|no\.?) (?:of )?(?=\w{3})", "", fold(spaced))
    return " ".join(name.strip(" *:.\"'").split())


def _lettered(names: list[str]) -> list[int]:
    """Return the columns A, B, C ... of the pegs; A and B alone are the halves of a score."""
    start = end = names.index("a") if "a" in names else 0
    while end < len(names) and names[end] == chr(ord("a") + end - start):
        end += 1
    return list(range(start, end)) if end - start > 2 else []


def _unformatted(cell: str, lexicon: Lexicon) -> str:
    """Undo what a spreadsheet does to a number: 1,122 and 1122.0."""
    if _THOUSANDS.fullmatch(cell) and cell[-3:] not in lexicon.symbols:
        return re.sub(r"\D", "", cell)
    if (scientific := _SCIENTIFIC.fullmatch(cell)) and len(scientific[1]) < int(scientific[2]):
        return cell  # its last digits are lost
    if _FORMATTED.fullmatch(cell):
        return re.split("[.,]", cell)[0]
    return _whole_number(cell) if scientific else cell


def _whole_number(cell: str) -> str:
    """Write 2.0 and 2E+00 as 2, and leave anything else as it is."""
    if cell.isdecimal() or not _DECIMAL.fullmatch(cell):
        return cell
    from decimal import Decimal

    number = Decimal(cell.replace(",", "."))
    return str(int(number)) if number == int(number) else cell
