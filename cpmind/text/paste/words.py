"""Cutting text into words, and finding guesses among them. Punctuation is the gap between words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from cpmind.rules import Code
from cpmind.rules.game import MAX_PEGS
from cpmind.rules.spelling import prose, vocabulary
from cpmind.rules.spelling.vocabulary import COLOURS
from cpmind.rules.symbols import BLANK, characters, fold

STAMP = re.compile(
    r"(?<![\w/.-])(?:(?:\d\d?[/.-]\d\d?[/.-]\d\d(?:\d\d)?,? )?\d\d?:\d\d(?::\d\d)?(?: ?[ap]m\b)?"
    r"|[12]\d{3}([/.-])[01]\d\1[0-3]\d(?:T[\d:.]+Z?)?|\d\d?([/.-])\d\d?\2[12]\d{3})(?![\w/-])",
    re.I,
)
"""A date or a time. It holds no guess and no score."""
LABEL_WORD = re.compile(f"{vocabulary.ROW_LABELS}|{vocabulary.SCORE_LABELS}|entry|denied", re.I)
ROW_NUMBER = re.compile(r"(\d{1,6})(?:\.0\b|/\d\d?\b| of \d\d?\b)?")
NOT_GIVEN = ("?", "null", "na", "n/a", "unknown")
_PUNCTUATION = """,;:|/()[]{}"'<>=+-~!?.*#"""
_PADDING = """ \t"'"""
_NOT_AVAILABLE = re.compile(r"(?<![\w/])n/a[\s,;|:]", re.I)
_SCORE_NAMES = ("bulls", "cows", "blacks", "whites", "exact", "misplaced", "likeness")
_SHADE = re.compile(rf"\b(light|dark|pale) (?=(?:{'|'.join(sorted(COLOURS))})\b)", re.I)


class Likeness(IntEnum):
    """How much some words look like a guess, from the most to the least."""

    SYMBOLS = 0  # 1122, red blue
    LETTERS = 1  # RGBY, 1 R G B
    WORD = 2  # Test, cat dog
    LABEL = 3  # Turn
    FOREIGN = 4  # 1127, where the symbols are 1 to 6


class Guess(NamedTuple):
    code: Code
    start: int
    end: int
    likeness: Likeness
    gaps: tuple[str, ...] = ()
    """What stands between its pegs, if it is not written as one word."""


def join_shades(text: str) -> str:
    """Make one word of "light blue"."""
    return _SHADE.sub(r"\1-", text)


class Lexicon:
    """The words of one board. Its `symbols`, if they are known, may be made of punctuation."""

    def __init__(self, symbols: Sequence[str] = ()) -> None:
        self.symbols = frozenset(map(fold, symbols))
        gaps = re.escape("".join(mark for mark in _PUNCTUATION if mark not in self.symbols))
        odd = [re.escape(s) for s in self.symbols if len(s) > 1 and set(s) & set(_PUNCTUATION)]
        words = (*sorted(odd, key=len, reverse=True), r"(?:light|dark|pale)-\w+", rf"[^\s{gaps}]+")
        word, pad = f"(?>{'|'.join(words)})", f"[{_PADDING}]*+"
        self.word = re.compile(word, re.I)
        gap = rf"{pad}([,;|/-]|\]\[|\)\(|){pad}{word}(?:{pad}\1{pad}{word}){{0,{MAX_PEGS + 1}}}"
        self._run = re.compile(f"{word}(?:{gap})?", re.I)
        self._parts = re.compile(f"({word})", re.I)
        self._spaced = lru_cache(maxsize=1024)(self._rate_spaced)
        self.peg_kind = cache(self._peg_kind)

    def _peg_kind(self, word: str) -> str:
        """Return the kind of peg that a word could be by itself, or "" if it is an unknown name."""
        name = fold(word)
        if name.isdecimal() and (len(name) < 3 or name in self.symbols):
            return "number"
        if len(characters(name)) == 1:
            return "hole" if name == BLANK else "letter" if name.isalpha() else "picture"
        return "name" if name in self.symbols or name.split("-")[-1] in COLOURS else ""

    def run(self, text: str, start: int) -> list[str]:
        """Return the words from `start` on that one kind of gap joins, with the gaps in between."""
        run = self._run.match(text, start)
        return self._parts.split(run[0])[1:-1] if run else []

    def guesses(self, text: str, word: re.Match[str], pegs: int, names: bool) -> Iterator[Guess]:
        """Yield the guesses that start at a word. With `names`, a peg may be any word."""
        code = characters(word[0])
        spelt = pegs > 4 and fold(word[0]) not in self.symbols  # GREEN is a word in Wordle
        if len(code) == pegs and not names and (spelt or self.peg_kind(word[0]) != "name"):
            yield Guess(code, *word.span(), self._likeness(word[0], code))
        if _NOT_AVAILABLE.search(text, max(0, word.start() - 2), word.start() + 4):
            return
        if (pegs > 1 or len(code) > 1) and (names or self.peg_kind(word[0])):
            parts = self.run(text, word.start())[: 2 * pegs - 1]
            code = tuple(parts[::2])
            if len(code) == pegs and (likeness := self._spaced(frozenset(code), names)) is not None:
                end = word.start() + len("".join(parts))
                yield Guess(code, word.start(), end, likeness, tuple(parts[1::2]))

    def whole_guess(self, text: str) -> Code | None:
        """Read text, such as a cell of a table, that is a guess and nothing else."""
        first = self.word.search(text := join_shades(text))
        if (
            not first
            or text in ("NaN", "inf")
            or fold(text) in NOT_GIVEN
            or text[: first.start()].strip(""" ([="'""")
        ):
            return None
        parts = self.run(text, first.start())
        if text[first.start() + len("".join(parts)) :].strip(""" \t)]"',.:"""):
            return None
        whole = len(parts) > 1 or fold(first[0]) in self.symbols | COLOURS
        return tuple(parts[::2]) if whole else characters(first[0])

    def _is_foreign(self, code: Iterable[str]) -> bool:
        return bool(self.symbols) and not self.symbols >= set(map(fold, set(code))) - {BLANK}

    def _likeness(self, word: str, code: Code) -> Likeness:
        if self._is_foreign(code):
            return Likeness.FOREIGN
        if not word.isalpha():
            return Likeness.SYMBOLS if word.isdecimal() or not word.isalnum() else Likeness.LETTERS
        if (
            LABEL_WORD.fullmatch(word)
            or fold(word) in COLOURS
            or (not word.isupper() and _is_no_name(word))
        ):
            return Likeness.LABEL
        return Likeness.WORD if len(word) > 2 and word.istitle() else Likeness.LETTERS

    def _rate_spaced(self, pegs: frozenset[str], names: bool) -> Likeness | None:
        unknown = [peg for peg in pegs if not self.peg_kind(peg)]
        if unknown:
            capitals = {peg.isupper() for peg in pegs if peg != BLANK}
            short = {self.peg_kind(peg) for peg in pegs} & {"number", "letter", "picture"}
            if not names or short or len(capitals) > 1 or any(map(_is_no_name, unknown)):
                return None
        if self._is_foreign(pegs):
            return Likeness.FOREIGN
        mixed = not self.symbols and len({*map(self.peg_kind, pegs)} - {"hole"}) > 1
        return Likeness.WORD if unknown else Likeness.LETTERS if mixed else Likeness.SYMBOLS


def has(words: str, text: str) -> bool:
    """Whether one of some words, parted by bars, stands in a text."""
    return bool(re.search(rf"(?<![\w'])(?:{words})(?![\w'])", text))


def letter_case(word: str) -> str:
    if word.isalpha() and not word.isupper():
        return "title" if word.istitle() else "lower"
    return "upper" if word.isupper() else "lower" if word.islower() else ""


def same_gap(one: str, other: str) -> bool:
    return one.strip(_PADDING) == other.strip(_PADDING)


def _is_no_name(word: str) -> bool:
    name = fold(word)
    known = LABEL_WORD.fullmatch(name) or prose.kind(name) is not None or prose.is_count(name)
    return bool(known) or name in _SCORE_NAMES or not name[:1].isalpha()
