"""Finding the rows of a paste, given how its guesses are written.

A row is a label, a guess, a link and a score, as in "Turn 2: | 1344 | got | 1 cow". The label and
the link may be empty, or hold unknown words. A row may share its line, or run over a few. Whatever
is in no guess and no score is kept, for remarks.py to judge.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

from cpmind.rules import Feedback
from cpmind.rules.spelling.grammar import NO_SCORE, Form, Grammar, Reading
from cpmind.rules.spelling.vocabulary import COLOURS
from cpmind.rules.symbols import fold
from cpmind.text.lines import Line
from cpmind.text.paste.words import (
    LABEL_WORD,
    ROW_NUMBER,
    STAMP,
    Guess,
    Lexicon,
    Likeness,
    join_shades,
    same_gap,
)

_Word = re.Match[str]
MOST_REMARKS = 100
# Limits in words, which keep the time in proportion to the text.
_LONGEST_LABEL, _LONGEST_LINK, _LONGEST_SCORE = 200, 8, 40
_LINES_A_ROW, _MOST_COUNTS = 4, 4


SENTENCE_END = re.compile(r"(?<=\w[^\W\d])[.!?]+[\s)\"]+|(?<=\w \d)[.!?]\s+(?=[A-Z][a-z])")
_GUESS_AND_MORE = re.compile(r"^\W*\d{3,}[\s,]+[^\W\d]")
_PROMPT = re.compile(r"(?:[:>=?\]]|guess(?:ed|es)?|tried|play(?:ed|s)|\bin)[\s\[(\"']*$", re.I)
_PLURAL = re.compile(r"(?<=\w\w)\(e?s\)")
_ORDINAL = re.compile(r"\d(?:st|nd|rd|th)\b|第.{1,4}|回目|\b[a-z][.)]")
_AMONG_PEGS = re.compile(r"(?<=\b\w) \w ")
_SQUARES_FIRST = re.compile(r"^((?:[🟥-🟫⬛⬜◼◻]\ufe0f?){3,})[\s|:-]*([^\W\d]{3,})[\s|]*$")
_NUMBERED = re.compile(r"(?<![\w(,])(\d{1,6})[.):] +$")
_NEXT_NUMBER = re.compile(r"[^\s:=] +(\d{1,6})[.):] +(?!\d+[.):] )\w")
_JOINING_DASH = re.compile(r"^-(?=\w)|^\s+-(?=[^\W\d]{3})")  # in "1122-1-0", no minus sign


class Layout(NamedTuple):
    pegs: int
    names: bool = False
    """Whether a peg may be any word, as in "cat dog owl"."""
    numbered: bool = False
    """Whether a row's number stands as if it were its first peg, as in "1 5 5 6 6"."""


class Found(NamedTuple):
    """A row as it is written."""

    line: int
    guess: Guess
    score: str
    reading: Reading
    label: str = ""
    link: str = ""


class Remark(NamedTuple):
    """Text that is in no row. It is a `tail` if it follows a score on its line."""

    line: int
    text: str
    tail: bool = False


class Paste:
    """Some lines as one text, in which a row is looked for from any offset."""

    def __init__(self, lines: Sequence[Line], lexicon: Lexicon, grammar: Grammar) -> None:
        self.lines, self.lexicon, self.grammar = lines, lexicon, grammar
        texts = [line.text if line.text.isascii() else _guess_first(line.text) for line in lines]
        self.text = join_shades("\n".join(texts)) + "\n"
        self._starts = [0, *accumulate(len(text) + 1 for text in texts)]
        # Blanking keeps the offsets.
        for skipped in (STAMP, _PLURAL):
            self.text = skipped.sub(lambda found: " " * len(found[0]), self.text)

    def scan(self, layout: Layout, strays: Container[int] = ()) -> list[Found | Remark]:
        """Return the rows and remarks. No guess starts at one of the offsets `strays`."""
        items: list[Found | Remark] = []
        start = remarks = 0
        while start < len(self.text) and remarks <= MOST_REMARKS:  # more are refused anyway
            end = self.text.index("\n", start)
            fresh = start == 0 or self.text[start - 1] == "\n"
            if found := self._row(start, end, self._guesses(start, end, layout, strays), fresh):
                items.append(found[0])
                start = found[1] + (self.text[found[1]] == "\n")
                continue
            at = bisect_right(self._starts, start) - 1
            text = self.lines[at].text if fresh else self.text[start:end]
            items.append(Remark(self.lines[at].number, text, not fresh))
            start, remarks = end + 1, remarks + fresh
        return items

    def _row(
        self, start: int, end: int, guesses: Iterator[Guess], fresh: bool
    ) -> tuple[Found, int] | None:
        """Return the first row on the rest of a line, with the offset at which it ends."""
        tried, late = [], []
        for guess in guesses:
            tried.append(guess)
            sure = guess.likeness is Likeness.SYMBOLS or len(guess.code[0]) > 2
            if sure and (row := self._scored(start, guess, below=False)):
                return row
            late += [] if sure else [guess]
        for below, some in ((False, late), (True, filter(self._may_stand_alone, tried))):
            for guess in sorted(some, key=lambda it: it.likeness):
                if row := self._scored(start, guess, below=below):
                    return row
        for guess in tried if fresh else ():
            reading = self.grammar.read(score := self.text[guess.end : end], len(guess.code))
            typo = re.match(r"\d{3,}[ :]", self.text[start : guess.start])  # "5678 OA1B"
            if reading and reading.form in NO_SCORE and self._may_stand_alone(guess) and not typo:
                return self._found(start, guess, guess.end, score, reading), end
        return None

    def _may_stand_alone(self, guess: Guess) -> bool:
        """Whether it is a guess even with no score on its line. "1A0B" and "Next" are not."""
        written = self.text[guess.start : guess.end]
        itself = None if guess.gaps else self.grammar.read(written, len(guess.code))
        label = written.istitle() and LABEL_WORD.fullmatch(written)
        return not label and not (itself and itself.form is Form.WORDS)

    def _found(self, start: int, guess: Guess, at: int, score: str, reading: Reading) -> Found:
        line = self.lines[bisect_right(self._starts, guess.start) - 1].number
        label, link = self.text[start : guess.start], self.text[guess.end : at]
        return Found(line, guess, score, reading, label, link)

    def _guesses(
        self, start: int, end: int, layout: Layout, strays: Container[int]
    ) -> Iterator[Guess]:
        """Yield each guess whose label could be one: it holds no pegs, and one number at most."""
        text, before, pegs_before = self.text, None, 0
        longest = _LONGEST_LINK if layout.names else _LONGEST_LABEL
        for word in islice(self.lexicon.word.finditer(text, start, end), longest):
            if before and ". " in text[before.end() : word.start()]:
                pegs_before = 0
            if pegs_before < 3 and text[word.start() - 1] != "#" and word.start() not in strays:
                guesses = self.lexicon.guesses(text, word, layout.pegs, layout.names)
                yield from (it for it in guesses if self._may_follow(start, before, it, layout))
            before, pegs_before = word, pegs_before + 1 if self.lexicon.peg_kind(word[0]) else 0

    def _may_follow(self, start: int, before: _Word | None, guess: Guess, layout: Layout) -> bool:
        if before is None:
            return not layout.numbered
        label = SENTENCE_END.split(self.text[start : guess.start])[-1]
        if len(ROW_NUMBER.findall(label)) > 1 or _GUESS_AND_MORE.search(label):
            return False
        if layout.numbered:
            gap = self.text[before.end() : guess.start]
            return before[0].isdecimal() and bool(guess.gaps) and same_gap(gap, guess.gaps[0])
        dashed = guess.gaps[:1] == (" - ",) and " - " not in guess.gaps[1:]
        if dashed and guess.code[0].isdecimal() and LABEL_WORD.fullmatch(before[0]):
            return False  # in "Try 1 - 6-3-2-2", the 1 is the number of the row
        after_code = before[0].isdecimal() and len(before[0]) == layout.pegs > 2
        return not self._goes_on(before, guess) and not (
            after_code and guess.likeness is Likeness.LETTERS and guess.code[0].isdecimal()
        )

    def _goes_on(self, before: _Word, guess: Guess) -> bool:
        """Whether a guess only goes on with the pegs before it."""
        kind, gap = self.lexicon.peg_kind, self.text[before.end() : guess.start]
        if self.text[before.start() - 1] == "#" or not (guess.gaps or len(guess.code) == 1):
            return False
        alike = kind(before[0]) in {"hole", "letter", *map(kind, guess.code)} - {""}
        own = guess.gaps[0] if guess.gaps else " "
        return alike and same_gap(gap, own) and (gap, own) != (" - ", "-")  # "Try 1 - 6-3-2-2"

    def _scored(self, start: int, guess: Guess, *, below: bool) -> tuple[Found, int] | None:
        """Return the row of a guess, with the shortest link and then the longest score.

        The score starts on the line of the guess, or if allowed, up to two lines `below` it.
        """
        text, at, breaks = self.text, guess.end, 0
        for _ in range(_LONGEST_LINK):
            end = text.index("\n", at)
            rest = self._read(text[at:end], len(guess.code))[1]
            if rest and rest.form is Form.EMPTY:
                breaks += 1
                may_wait = below and breaks <= 2 and end + 1 < len(text)
                if not may_wait or self._starts_row(end + 1, guess):
                    break
                at = end + 1
                continue
            for stop, score, reading in self._scores(guess, at, end, breaks > 0):
                if breaks and not _may_span(text[start : guess.start], text[guess.end : at], score):
                    break
                if text[stop] != "\n":  # what opens the next words is theirs
                    stop = at + len(text[at:stop].rstrip(""" ([{"',;|.!"""))
                return self._found(start, guess, at, score, reading), stop
            word = self.lexicon.word.search(text, at, end)
            if not word or not self._may_link(guess, at, word):
                break
            at = word.end()
        return None

    def _may_link(self, guess: Guess, at: int, word: _Word) -> bool:
        """Whether a word may be skipped, being no peg, no part of a score and no better guess."""
        if not word[0].isalpha() or self.grammar.tells(word[0]):
            return False
        if self.lexicon.peg_kind(word[0]) and word[0] != "I":
            return False
        if self.text[at : word.start()].strip(""" \t\n)]"',.:;|=>-([<!"""):
            return False
        own = (guess.likeness, self._times[self.text[guess.start : guess.end]])
        rivals = self.lexicon.guesses(self.text, word, len(guess.code), False)
        return all((rival.likeness, self._times[word[0]]) > own for rival in rivals)

    @cached_property
    def _times(self) -> Counter[str]:
        """A label comes back in row after row, and a guess seldom does."""
        return Counter(self.lexicon.word.findall(self.text))

    def _scores(
        self, guess: Guess, at: int, end: int, below: bool
    ) -> Iterator[tuple[int, str, Reading]]:
        """Yield each score that starts at an offset, the longest first. Its line has that `end`."""
        text, pegs = self.text, len(guess.code)
        for stop in self._stops(guess, at, end):
            score, reading = self._read(text[at:stop].replace("\n", " "), pegs)
            if not reading or not self._suits(guess, reading, score, at):
                continue
            if (stop > end and reading.form is not Form.WORDS) or self._runs_over(guess, at, stop):
                continue
            if text[stop] == "\n" or self._may_end(guess, reading, at, stop, below or stop > end):
                yield stop, score, reading

    def _runs_over(self, guess: Guess, at: int, stop: int) -> bool:
        """Whether a score takes in the number of the next row, as in "1. 1122 0 2. 1344 1A"."""
        own = _NUMBERED.search(self.text, max(0, guess.start - 10), guess.start)
        later = _NEXT_NUMBER.finditer(self.text, at, stop + 10) if own else ()
        return any(own and int(it[1]) == int(own[1]) + 1 and it.start(1) < stop for it in later)

    def _read(self, score: str, pegs: int) -> tuple[str, Reading | None]:
        """Drop a dash that joins a score to its guess, unless it is the first mark."""
        whole = self.grammar.read(score, pegs)
        if "-" not in score or (whole and whole.form is Form.TILES):
            return score, whole
        score = _JOINING_DASH.sub("", score)
        return score, self.grammar.read(score, pegs)

    def _starts_row(self, start: int, above: Guess) -> bool:
        """Whether a line cannot be the score of the guess above it, as when it has one like it."""
        kind = self.lexicon.peg_kind
        word, pegs = self.lexicon.word.match(self.text, start), len(above.code)
        reading = self.grammar.read(self.text[start : self.text.index("\n", start)], pegs)
        if word is None or (reading and reading.form in (Form.WORDS, Form.LONE_B)):
            return False
        if reading and reading.tiles and kind(above.code[0]) == "letter":
            initials = {colour[0] for colour in COLOURS}  # "BBWW" under "RGBY" may be a guess
            return reading.form is not Form.TILES and initials.issuperset(map(fold, above.code))
        return any(
            it.likeness < Likeness.WORD and kind(it.code[0]) == kind(above.code[0])
            for it in self.lexicon.guesses(self.text, word, pegs, False)
        )

    def _stops(self, guess: Guess, at: int, end: int) -> Iterator[int]:
        """Yield the offsets at which a score may end, from the last to the first."""
        below, text = [end], self.text
        while len(below) < _LINES_A_ROW and self._may_go_on(below[-1] + 1, guess):
            below.append(text.index("\n", below[-1] + 1))
        if len(below) == 1:
            yield end  # most rows end here, and quickly
        stops, counts = set(below), 0
        words = self.lexicon.word.finditer(text, at, below[-1])
        for word in islice(words, _LONGEST_SCORE + len(guess.code)):
            stops.add(word.start() - (text[word.start() - 1] == " "))
            if (counts := counts + any(map(str.isdecimal, word[0]))) > _MOST_COUNTS:
                break
            stops.add(word.end())
        yield from (it for it in sorted(stops, reverse=True) if not _AMONG_PEGS.match(text, it))

    def _may_go_on(self, start: int, guess: Guess) -> bool:
        """Whether a line may hold the rest of a score in words: "Cows: 2", or "well placed"."""
        if self.text[start : start + 3].isdecimal():
            return False
        first = self.lexicon.word.findall(self.text[start : start + 40].partition("\n")[0])[:2]
        worded = not all(map(str.isdecimal, first)) and all(map(self.grammar.may_hold, first))
        return worded and not self._starts_row(start, guess)

    def _suits(self, guess: Guess, reading: Reading, score: str, at: int) -> bool:
        """A "?" after words ends a question, and "0120" after digits is more likely a guess."""
        if reading.form in NO_SCORE:
            return reading.form is Form.UNKNOWN and at == guess.end
        digits = reading.form is Form.TILES and any(map(str.isdecimal, score))
        return not digits or self.grammar.feedback == Feedback.MARKS or guess.code[0].isalpha()

    def _may_end(self, guess: Guess, reading: Reading, at: int, stop: int, ran_on: bool) -> bool:
        """Whether a score may end inside a line. One that ran on to that line ends a sentence."""
        text, kind = self.text, self.lexicon.peg_kind
        words = list(self.lexicon.word.finditer(text, at, stop))
        after = self.lexicon.word.search(text, stop, text.index("\n", stop))
        if not after or reading.form is Form.UNKNOWN:
            return False  # what is left is punctuation that the grammar has refused
        gap = text[words[-1].end() if words else at : after.start()]
        if text[stop - 1] == "+" and text[stop].isdecimal():
            return False  # the sign belongs to that number
        if guess.likeness in (Likeness.WORD, Likeness.LABEL) and not guess.gaps:
            return False  # "Turn 1 - 1122" and "Test; 2 cows" are no rows
        if ran_on:
            worded = reading.form is Form.WORDS and words[-1][0].isalpha() and len(words[-1][0]) > 1
            return bool(re.search(r"[.;!,]\s" if worded else r";\s", gap))
        if reading.form is Form.WORDS or (reading.tiles and gap == " ("):
            return bool(gap) and "'" not in gap[:1]
        numbered = after[0].isdecimal() and text[after.end()] in ".):"
        if not words or (kind(after[0]) and not numbered):
            return bool(re.search(r"[;.,|]\s+[(\[]|[;.]\s" if words else r"[,;|]\s", gap))
        alike = after[0].isalpha() == guess.code[0].isalpha() != after[0].isdecimal()
        next_row = numbered or (alike and len(after[0]) == len(guess.code))
        if gap == " " and not (next_row or LABEL_WORD.fullmatch(after[0]) or after[0].istitle()):
            return False
        before = text[guess.end : words[0].start()].strip()
        parted = bool(re.search("[,;(]", gap) or before in (":", "="))
        return bool(re.search(r"[\s,;]", gap)) and (reading.form is not Form.NUMBER or parted)


def _may_span(label: str, link: str, score: str) -> bool:
    """Whether a row may go on below. Unknown words must be prompts, or it may start in a title."""
    above, _, last = link.rpartition("\n")
    asked = _PROMPT.search(label) or not unknown_words(SENTENCE_END.split(label)[-1])
    answered = not unknown_words(last) or re.match(r"\s*[:=>]", score) or ":" in last
    return bool(asked and answered) and not unknown_words(above.partition("\n")[0])


def unknown_words(text: str) -> list[str]:
    """Return the words of a label or a link that the vocabulary lacks."""
    words = re.findall(r"[^\W\d_]+", _ORDINAL.sub("", text)) if text else []
    return [word for word in words if not LABEL_WORD.fullmatch(word)]


def _guess_first(text: str) -> str:
    """A shared grid has its squares first, and its words after them."""
    return _SQUARES_FIRST.sub(lambda row: f"{row[2]} {row[1]}".ljust(len(text)), text)
