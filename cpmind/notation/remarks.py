"""Lines that are no rows. A title is skipped, with a warning; what might be a clue never is."""

import re
from collections.abc import Sequence

from cpmind.errors import InputError
from cpmind.game import BLANK, Code
from cpmind.notation import prose
from cpmind.notation.rows import Row, RowCutter, is_word
from cpmind.notation.scores import Form, bare
from cpmind.notation.text import Line, quoted
from cpmind.notation.vocabulary import COLOURS, Meaning
from cpmind.symbols import characters, fold

_MOST_REMARKS = 100
_DATE_OR_TIME = re.compile(r"\b\d{1,4}([-/.])\d\d?\1\d{1,4}\b|\b\d\d?:\d\d(?::\d\d)?\b")
_ABOUT_THE_SECRET = re.compile(r"\d|\b(?:digit|number|colou?r|peg|repeat|duplicate)s?\b[^?]*$")
_COMMENT_HINT = "if it is no clue, start the line with #"


class Sieve:
    """Parts the rows of a board from the remarks around them."""

    def __init__(self, items: Sequence[Row | Line], cutter: RowCutter, pegs: int | None) -> None:
        self._cutter = cutter
        scored = [item for item in items if isinstance(item, Row) and bare(item.score)]
        guesses = {row.guess for row in scored}
        plain = [guess for guess in guesses if not is_word("".join(guess))] or guesses
        self._seen = cutter.symbols | set(map(fold, set().union(*plain)))
        self._letters = any(len(symbol) == 1 and symbol.isalpha() for symbol in self._seen)
        items = [
            item.line if isinstance(item, Row) and self._is_prose(item) else item for item in items
        ]
        self.rows = [item for item in items if isinstance(item, Row)]
        self._stated = pegs is not None
        self._pegs = pegs or (len(self.rows[0].guess) if self.rows else None)
        self.remarks: list[Line] = []
        for item in items:
            if isinstance(item, Row):
                self._check_length(item.guess, item.line)
            else:
                self._check_remark(item)
                self.remarks.append(item)
        _check_one_speaker(self.rows)

    def check_legend(self) -> None:
        """Refuse to read bare pairs under a title that may give them another order."""
        for line in self.remarks:
            meanings = self._meanings(line.text, bare_words=True)
            halves = [
                meaning
                for meaning in meanings
                if meaning in (Meaning.EXACT, Meaning.MISPLACED, Meaning.TOTAL)
            ]
            if len(set(halves)) > 1 and (halves[0] != Meaning.EXACT or Meaning.TOTAL in halves):
                raise InputError(
                    f"{quoted(line.text)} may say that the exact count is not the first of the"
                    " two: give --scores first=exact, first=misplaced, first=total or second=total",
                    line.number,
                )

    def _is_prose(self, row: Row) -> bool:
        """Whether a line only has the shape of a row, as "Test" has with four pegs."""
        names = set(map(fold, set(row.guess)))
        if names <= self._seen or not row.line.text:
            return False
        if is_word("".join(row.guess)) and len(row.guess[0]) == 1:
            return not (self._letters and bare(row.score))
        return not bare(row.score) and not any(map(self._belongs, names))

    def _belongs(self, name: str) -> bool:
        alone = len(characters(name)) == 1 and (self._letters or not name.isalpha())
        return alone or name in self._seen or name in COLOURS or name.isdecimal()

    def _check_length(self, guess: Code, line: Line) -> None:
        if self._pegs is None or len(guess) == self._pegs:
            return
        other = "the game" if self._stated else f"line {self.rows[0].line.number}"
        text = ("" if all(len(characters(symbol)) == 1 for symbol in guess) else " ").join(guess)
        short = len(guess) < self._pegs or (
            not self._stated
            and self.rows[0].line.number < line.number
            and len({len(row.guess) for row in self.rows[1:]} - {len(guess)}) == 0
        )
        why = (
            "; a spreadsheet may have dropped a leading zero" if short and text.isdecimal() else ""
        )
        raise InputError(
            f"{quoted(text)} has {len(guess)} pegs, and {other} has {self._pegs}{why}", line.number
        )

    def _check_remark(self, line: Line) -> None:
        inside = bool(self.rows) and self.rows[0].line.number < line.number
        below = inside and self.rows[-1].line.number < line.number
        text = _DATE_OR_TIME.sub("", fold(line.text))
        starts_with_guess = self._starts_with_guess(
            line._replace(text=_DATE_OR_TIME.sub("", line.text))
        )
        if starts_with_guess:
            self._refuse_row(line, starts_with_guess)
        if (
            self._has_score(text)
            or (inside and not below)
            or (below and _ABOUT_THE_SECRET.search(text))
            or (not self.rows
            and not self._stated)
            or len(self.remarks) == _MOST_REMARKS
        ):
            raise InputError(
                f"{quoted(line.text)} is not a guess followed by its score, as in 1122 1A0B;"
                f" {_COMMENT_HINT}",
                line.number,
            )

    def _refuse_row(self, line: Line, words: list[str]) -> None:
        """Say as exactly as possible why a line that starts with a guess is no row."""
        if guess := self._cutter.misfit(line) or self._cutter.guess(line.text):
            self._check_length(guess, line)
        raise InputError(
            f"cannot read {quoted(line.text)} as a guess"
            f"{f' of {self._pegs} pegs' if self._pegs else ''} and a score such as 1A0B, (1, 0) or"
            f" 1 black 0 white; --scores WORD=exact teaches a word, and {_COMMENT_HINT}",
            line.number,
        )

    def _starts_with_guess(self, line: Line) -> list[str]:
        for words in filter(None, self._cutter.first_words(line)):
            if self._resembles(words[: self._pegs or 2]) or (
                not is_word(words[0]) and self._resembles(characters(words[0]))
            ):
                return words
        return []

    def _resembles(self, symbols: Sequence[str]) -> bool:
        """Whether there are about as many as a guess has, and most are like the board's."""
        alike = sum(
            name in self._seen
            or name in COLOURS
            or name == BLANK
            or (name.isdecimal() and len(name) < 3)
            for name in map(fold, symbols)
        )
        return alike >= min(2, self._pegs or 2) and 2 * alike > len(symbols)

    def _has_score(self, text: str) -> bool:
        """Whether a score stands in the text, or ends it after something that may be a guess."""
        if self._meanings(text, bare_words=False):
            return True
        words = text.split()
        for at in range(max(1, len(words) - 12), len(words)):
            reading = self._cutter.grammar.read(" ".join(words[at:]), self._pegs or 4)
            numbered = reading and reading.form is Form.NUMBER and not self._cutter.grammar.black
            if reading and reading.form not in (Form.EMPTY, Form.UNKNOWN) and not numbered:
                if any(self._may_be_guess(word) for word in words[:at]):
                    return True
        return False

    def _may_be_guess(self, word: str) -> bool:
        symbols = characters(word.strip(":,;\"'()"))
        return abs(len(symbols) - (self._pegs or 4)) <= 1 or self._resembles(symbols)

    def _meanings(self, text: str, *, bare_words: bool) -> list[str]:
        """Return what the score words of a text count; unless `bare_words`, those after a count."""
        words = [
            word for word in prose.tokens(fold(text)) if prose.kind(word) not in ("", "=", ",", "<")
        ]
        meanings = []
        for at, word in enumerate(words):
            counted = (
                at > 0
                and prose.is_count(words[at - 1])
                and prose.kind(words[at - 1]) not in ("A", "O")
            )
            if counted or (bare_words and len(word) > 1):
                phrase = self._cutter.grammar.meaning(" ".join(words[at : at + 2]))
                meanings.append(
                    phrase
                    or (
                        None
                        if prose.kind(word) == "P" and not counted
                        else self._cutter.grammar.meaning(word)
                    )
                )
        return [
            meaning
            for meaning in meanings
            if meaning
            and meaning != Meaning.ABSENT
            and not (
                bare_words is False
                and meaning not in (Meaning.EXACT, Meaning.MISPLACED, prose.B, prose.CORRECT)
            )
        ]


def _check_one_speaker(rows: Sequence[Row]) -> None:
    """In a chat, two players who both guess are after two different secrets."""
    spoken = [row for row in rows if row.speaker]
    for row in spoken:
        if fold(row.speaker) != fold(spoken[0].speaker):
            raise InputError(
                f"rows are labelled both {spoken[0].speaker!r} and {row.speaker!r}, which may be"
                " two games: keep the rows of one, or drop the names",
                row.line.number,
            )
