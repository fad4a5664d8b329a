"""Cutting a line into its label, its guess and its score.

A line such as "1 2 3 4 1 0" can be cut in several places, so the first lines vote for a layout,
and then every line is cut in that one way.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, pairwise, zip_longest
from typing import NamedTuple

from cpmind.errors import InputError
from cpmind.game import BLANK, MAX_PEGS, MAX_SYMBOL_LENGTH, Code
from cpmind.notation import vocabulary
from cpmind.notation.scores import Form, Grammar, Reading
from cpmind.notation.text import Line, quoted
from cpmind.notation.vocabulary import COLOURS
from cpmind.symbols import characters, fold

MOST_REMARKS = 100
_VOTERS = 40
_LONGEST_SCORE = 24  # in words; it bounds the places where a line of unknown layout is tried
_LONGEST_ANSWER = 150  # in characters, of a score on a line of its own
# Merits of a cut. Only their order matters much.
_LONE_ZERO = 0.995
_UNMARKED = 0.99
_UNUSUAL = 0.6
_POOR = 0.4
_UNSCORED = 0.1
_PADDING = """ \t"'"""
_NO_SCORE_ALONE = re.compile(
    r"(?!.{0,14}\d:\d\d)(?:\d{3}|\d+\W+\d)"
)  # unless it is a date and time
_DATE = re.compile(r"(?:19|20)\d\d-[01]\d-[0-3]\d$")  # not the guess 2024 with the score 03-01
_JOINING_DASH = re.compile(r"^-(?=\w)|^\s+-(?=[^\W\d]{3})")
_PUNCTUATION = """,;:|/()[]{}"'<>=+-~!?.*#"""
_SHADES = ("light", "dark", "pale")
_SHADE = re.compile(rf"\b({'|'.join(_SHADES)})[ -](?={'|'.join(COLOURS)})", re.I)
_PEG_GAPS = frozenset(("", ",", ";", "-", "|", "/", "][", ")("))
_OPENING = re.compile(r"""(?:[\s,;|(\["']|=(?="))*""")
_BARE_ROW_NUMBER = re.compile(r"(\d{1,6})(?:\.0)?[\s,;|\"-]+")
_MOST_LABELS = 6
_LABEL = re.compile(
    rf"""[\s,;|":=]*(?:
      [>*•·] | [-+]\s                                                       # a quote, a bullet
    | \[?(?:[\d/.-]{{6,10}},?\s)?\d\d?:\d\d(?::\d\d)?(?:\s?[ap]m)?(?:,\s[\d/.-]+)?\]?(?=\s)
    | (?P<number>[(\[]?\#?\d{{1,6}}(?:/\d\d?)?\s?(?:[):\]](?![(\[]\w[)\]])|\.(?!0\b))
        | \#\d+\b | \(?[a-z][.)]\s)                                         # 1.  (1)  1/10:  #1  a)
    | \d+(?:st|nd|rd|th)\b | 第\s?\w{{1,3}}?\s?[次回轮輪] | \d+回目
    | (?:{vocabulary.ROW_LABELS.replace(" ", "[ ]")})(?![^\W\d])
    | (?P<speaker>[^\W\d][\w.]{{1,30}}(?:[ ][^\W\d]\w{{0,30}})?:|<\w{{1,30}}>)
    )[\s:=]*""",
    re.I | re.X,
)
_LABEL_WORD = re.compile(vocabulary.ROW_LABELS, re.I)
_SCORE_LABEL = re.compile(rf"(?:{vocabulary.SCORE_LABELS})\s?:", re.I)
_ANSWERS = tuple(form for form in Form if form not in (Form.EMPTY, Form.UNKNOWN))


class Row(NamedTuple):
    line: Line
    guess: Code
    score: str
    """As it is written."""
    speaker: str = ""


class Layout(NamedTuple):
    pegs: int
    numbered: bool
    """Whether a row starts with its number and no punctuation, as in "1 BBGG +--"."""


class _Start(NamedTuple):
    """A line with some of its labels taken off."""

    text: str
    speaker: str = ""
    numbered: bool = False


class _Cut(NamedTuple):
    row: Row
    form: Form
    merit: float
    """From 0 to 1: how natural it is to cut the line here."""
    number: int
    distinct: bool
    """Whether the guess could not be mistaken for more numbers like the row's own."""


class RowCutter:
    """Cuts lines, helped by the symbols if they are known."""

    def __init__(self, grammar: Grammar, symbols: Sequence[str] = ()) -> None:
        self.grammar = grammar
        self.symbols = frozenset(map(fold, symbols))
        self.warnings: list[str] = []
        self._known: set[str] = set()
        own = {symbol for symbol in self.symbols if len(symbol) == 1}
        gaps = re.escape("".join(mark for mark in _PUNCTUATION if mark not in own))
        odd = [re.escape(s) for s in self.symbols if len(s) > 1 and set(s) & set(_PUNCTUATION)]
        words = (
            *sorted(odd, key=len, reverse=True),
            rf"(?:{'|'.join(_SHADES)})-\w+",
            rf"[^\s{gaps}]+",
        )
        self._word = re.compile("|".join(words), re.I)

    def rows(self, lines: Sequence[Line], pegs: int | None) -> list[Row | Line]:
        """Return a row for each line that is one, and the other lines as they are."""
        joined = self._with_scores_joined(lines)
        voters = list(islice(joined, _VOTERS))
        layout = self._elect(voters, pegs)
        items: list[Row | Line] = []
        remarks = 0
        for line in chain(voters, joined):
            cut = next(self._cuts(line, layout), None) if layout else None
            items.append(cut.row if cut else line)
            remarks += cut is None
            if remarks > MOST_REMARKS:
                break  # the board will be refused, whatever follows
        return items

    def guess(self, text: str) -> Code | None:
        """Read text that is a guess and nothing else."""
        words, _, tail = self._run(self._opened(text))
        if not words or tail.strip(""" \t)]"',.:"""):
            return None
        whole = len(words) > 1 or fold(words[0]) in self.symbols or fold(words[0]) in COLOURS
        return tuple(words) if whole else characters(words[0])

    def misfit(self, line: Line) -> Code | None:
        """Return the guess of a line that would be a row with another number of pegs."""
        cuts = (cut for layout in self._layouts(line) for cut in self._cuts(line, layout))
        scored = [cut for cut in cuts if cut.form is not Form.EMPTY and cut.merit > _POOR]
        return max(scored, key=lambda cut: cut.merit).row.guess if scored else None

    def first_words(self, line: Line) -> Iterator[list[str]]:
        """Yield the words that could be the guess of a line, with its labels and without."""
        return (self._run(start.text)[0] for start in self._starts(line))

    def _with_scores_joined(self, lines: Sequence[Line]) -> Iterator[Line]:
        """Bring a score that has a line of its own up to its guess."""
        taken = False
        for line, below in zip_longest(lines, lines[1:]):
            score = self._score_below(line, below) if below and not taken else None
            if not taken:
                yield line._replace(text=f"{line.text} | {score}") if score else line
            taken = bool(score)

    def _score_below(self, above: Line, line: Line) -> str | None:
        if len(line.text) > _LONGEST_ANSWER or _NO_SCORE_ALONE.match(line.text):
            return None  # most rows end here, and quickly
        labelled = _SCORE_LABEL.match(line.text)
        for start in self._starts(line):
            reading = None if start.numbered else self.grammar.read(start.text, MAX_PEGS)
            forms = _ANSWERS if labelled or start.speaker else (Form.WORDS, Form.LONE_B)
            if reading and reading.form in forms and (asked := self._bare_guess(above)):
                # "RGBY: 1A0B" is a row, and no answer to the title above it.
                return start.text if asked.speaker or not start.speaker else None
        return None

    def _bare_guess(self, line: Line) -> _Start | None:
        """Return the line without its labels, if it is a guess with no score."""
        for start in reversed(list(self._starts(line))):
            said = self.grammar.read(start.text, MAX_PEGS) if start.speaker else None
            if said and said.form is Form.PAIR:
                return None  # in "RGB: 0 1", the name is the guess
            if guess := self.guess(start.text):
                digits = all(len(symbol) == 1 and symbol.isdecimal() for symbol in guess)
                return start if (digits and not start.numbered) or not self.misfit(line) else None
        return None

    def _elect(self, lines: Sequence[Line], pegs: int | None) -> Layout | None:
        votes: dict[Layout, dict[Line, _Cut]] = defaultdict(dict)
        for line in lines:
            for layout in self._layouts(line, pegs):
                if cut := next(self._cuts(line, layout), None):
                    votes[layout][line] = cut
        merits = {layout: _merit(layout, list(cuts.values())) for layout, cuts in votes.items()}
        best = max(merits, key=merits.__getitem__, default=None)
        if best is None or not merits[best]:
            return None
        tied = [
            layout
            for layout, cuts in votes.items()
            if merits[layout] == merits[best] and cuts.keys() == votes[best].keys()
        ]
        return best if len(tied) == 1 else self._break_tie(tied, votes)

    def _break_tie(self, tied: list[Layout], votes: dict[Layout, dict[Line, _Cut]]) -> Layout:
        first, second = sorted(tied, key=lambda layout: layout.numbered)[:2]
        line = next(iter(votes[first]))
        if second.numbered and not first.numbered and len(votes[first]) == 2:
            self.warnings.append(  # two guesses often start with 1 and 2 by chance
                "the first digit of each row is read as a peg; if it is the row's number, give"
                f" --pegs {second.pegs}"
            )
            return first
        readings = " or ".join(
            f"{quoted(' '.join(votes[layout][line].row.guess))} (give --pegs {layout.pegs})"
            for layout in (first, second)
        )
        raise InputError(f"the guess may be {readings}", line.number)

    def _layouts(self, line: Line, pegs: int | None = None) -> list[Layout]:
        if pegs is not None:
            return [Layout(pegs, False), Layout(pegs, True)]
        layouts = []
        for numbered in (False, True):
            for start in self._starts(line):
                if words := self._run(self._unnumbered(start.text, numbered)[1])[0]:
                    spaced = range(max(1, len(words) - _LONGEST_SCORE), len(words) + 1)
                    layouts += [Layout(n, numbered) for n in (len(characters(words[0])), *spaced)]
        return list(dict.fromkeys(layouts))

    def _starts(self, line: Line) -> Iterator[_Start]:
        """Yield the whole line, and what is left of it after each label."""
        text, speaker, numbered = line.text, "", False
        for _ in range(_MOST_LABELS + 1):
            yield _Start(self._opened(text), speaker, numbered)
            label = _LABEL.match(text)
            if not label or (speaker and label["speaker"]) or (numbered and label["number"]):
                return
            text, speaker = text[label.end() :], label["speaker"] or speaker
            numbered = numbered or bool(label["number"])

    def _opened(self, text: str) -> str:
        if any(map(text.lower().__contains__, _SHADES)):
            text = _SHADE.sub(r"\1-", text)
        return text if self._word.match(text) else _OPENING.sub("", text, count=1)

    def _unnumbered(self, text: str, numbered: bool) -> tuple[int, str]:
        if not numbered:
            return 0, text
        number = _BARE_ROW_NUMBER.match(text)
        return (int(number[1]), self._opened(text[number.end() :])) if number else (0, "")

    def _run(self, text: str, most: int = MAX_PEGS + 1) -> tuple[list[str], str, str]:
        """Return the first words that one kind of gap joins, the last gap, and the rest."""
        words: list[str] = []
        end, last = 0, ""
        for word in self._word.finditer(text):
            gap = text[end : word.start()]
            if gap != last:
                kind = gap.strip(_PADDING)
                same = len(words) == 1 or (words and kind == last.strip(_PADDING))
                if not same or kind not in _PEG_GAPS:
                    break
            words.append(word[0])
            end, last = word.end(), gap
            if len(words) == most:
                break
        return words, last, text[end:]

    def _known_run(self, text: str, pegs: int) -> tuple[list[str], str, str] | None:
        """Do as `_run` does, far sooner, for a row of words that earlier rows have had."""
        gap = "," if "," in text[:MAX_SYMBOL_LENGTH] else " "
        *words, rest = text.split(gap, pegs - 1)
        last = self._word.match(rest)
        if last and len(words) == pegs - 1 > 0 and self._known.issuperset(words):
            return [*words, last[0]], gap, rest[last.end() :]
        return None

    def _cuts(self, line: Line, layout: Layout) -> Iterator[_Cut]:
        for start in self._starts(line):
            if (start.numbered and layout.numbered) or _DATE.match(start.text):
                return
            number, text = self._unnumbered(start.text, layout.numbered)
            for guess, merit, gap, tail in self._guesses(text, layout.pegs):
                score = _after_guess(tail)
                if (reading := self.grammar.read(score, layout.pegs)) is None:
                    continue
                if reading.form is Form.EMPTY and _is_score_of_label(guess, start):
                    continue
                merit *= self._fit(reading, guess, gap, tail)
                distinct = not guess[0].isdecimal() or len(guess[0] if gap else guess) > 2
                row = Row(line, guess, score, start.speaker)
                yield _Cut(row, reading.form, merit, number, distinct)

    def _guesses(self, text: str, pegs: int) -> Iterator[tuple[Code, float, str, str]]:
        """Yield a guess written as one word, then as a word a peg, with its merit, gap and rest."""
        words, _, tail = self._run(text, 1)
        guess = characters(words[0]) if words else ()
        if len(guess) == pegs and (merit := self._packed_merit(words[0], guess)):
            yield guess, merit, "", tail
        words, gap, tail = self._known_run(text, pegs) or self._run(text, pegs)
        if len(words) == pegs and (merit := self._spaced_merit(words)):
            self._known.update(words)
            yield tuple(words), merit, gap, tail

    def _packed_merit(self, word: str, guess: Code) -> float:
        if self.symbols.issuperset(map(fold, set(guess))):
            return 1
        if fold(word) in COLOURS or fold(word) in self.symbols:
            return 0
        return _POOR if is_word(word) else 0.9 if self.symbols else 1

    def _spaced_merit(self, words: list[str]) -> float:
        names = set(map(fold, set(words))) - {BLANK}
        if names <= self.symbols or names <= COLOURS:
            return 1
        unlisted = 0.9 if self.symbols else 1
        if all(name.isdecimal() for name in names):
            return unlisted if max(map(len, names)) <= 2 and len(words) > 1 else 0
        if all(len(characters(name)) == 1 for name in names):
            mixed = len({(name.isdecimal(), name.isalpha()) for name in names}) > 1
            return unlisted * (0.9 if mixed else 1)
        prose = any(map(_is_no_name, names))
        return 0 if prose or len(words) == 1 else 0.8

    def _fit(self, reading: Reading, guess: Code, gap: str, tail: str) -> float:
        """Rate a score low if it is more likely to be something else, such as pegs."""
        if reading.form is Form.EMPTY:
            return 1  # rated by _merit, which sees the other rows
        unmarked = bool(gap and re.match(re.escape(gap) + r"\w", tail))  # the gaps go on alike
        impossible = sum(half or 0 for half in reading.score) > len(guess)
        if unmarked and reading.form is Form.PAIR and (impossible or _fenced(gap, tail)):
            return _UNSCORED / 2
        if reading.form is Form.NUMBER and not self.grammar.black:
            half_a_pair = gap and guess[-1].isdecimal() and (unmarked or tail[0] == "-")
            return _UNSCORED if half_a_pair else _UNUSUAL if reading.doubt else _LONE_ZERO
        unusual = impossible or (reading.form is Form.PAIR and self.grammar.black)
        return (_UNUSUAL if unusual else 1) * (_UNMARKED if unmarked else 1)


def is_word(text: str) -> bool:
    """Whether letters are written as a word is, and as a guess seldom is: "Test"."""
    return len(text) > 2 and text.isalpha() and text.istitle()


@lru_cache(maxsize=1024)
def _is_no_name(word: str) -> bool:
    return word[0].isdecimal() or bool(_LABEL_WORD.fullmatch(word))


def _is_score_of_label(guess: Code, start: _Start) -> bool:
    """In "RGB: 1A0B" or "RGB: BBWW", a guess that is too short must not pass for a label."""
    text = "".join(guess)
    return bool(re.fullmatch(r"(\d[^\W\d]){2}", text) or (start.speaker and not text.isdecimal()))


def _after_guess(tail: str) -> str:
    """Drop a dash that joins a guess to its score, as in "1122-1-0": it is no minus sign."""
    return _JOINING_DASH.sub("", tail, count=1)


def _fenced(gap: str, tail: str) -> bool:
    """In "1 2 3 1 | 2", the bar ends the guess: "1 | 2" is no pair."""
    return gap in (" ", ",", ", ") and bool(re.match(r"\W+\d+(?:\s*[|;\t]|\s[-:\s]|:\s)", tail))


def _merit(layout: Layout, cuts: list[_Cut]) -> float:
    if layout.numbered and not _count_up(cuts):
        return 0
    if layout.pegs == 1 and len(cuts) == 1:
        return _POOR  # more likely a legend, such as "white, black"
    marks = any(cut.form in (Form.MARKS, Form.SIGNS) for cut in cuts)
    empty = _UNMARKED if marks else _UNSCORED  # among marks, no mark is a score like any other
    return round(sum(cut.merit * (empty if cut.form is Form.EMPTY else 1) for cut in cuts), 6)


def _count_up(cuts: list[_Cut]) -> bool:
    """Whether the numbers that start the rows behave as row numbers do."""
    steps = {b.number - a.number for a, b in pairwise(cuts)}
    if all(cut.distinct for cut in cuts):  # a few rows may be missing, or unreadable
        near = steps <= {1, 2, 3} or steps <= {-1, -2, -3}
        return near and (bool(steps) or cuts[0].number < 100)
    return (steps == {1} and cuts[0].number <= 1) or (steps == {-1} and cuts[-1].number == 1)
