"""The grammar of one score: numbers, marks, or counts with words.

Text is read on its own, so a reading may carry a doubt that only the feedback or the other rows
of a board can settle; text/paste/settle.py does that.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from cpmind.errors import Cure, InputError
from cpmind.rules.feedback.kinds import Feedback
from cpmind.rules.scores import MARKS, Score
from cpmind.rules.spelling import prose, vocabulary
from cpmind.rules.spelling.vocabulary import ABSENT, EXACT, MISPLACED, OPPOSITE, TOTAL, Meaning
from cpmind.rules.symbols import fold
from cpmind.support import quoted
from cpmind.support.typed import tidy


class Form(Enum):
    EMPTY = auto()
    UNKNOWN = auto()  # ?
    NUMBER = auto()  # 2
    PAIR = auto()  # 1,2
    TRIPLE = auto()  # 1 2 1, whose last count is of the absent pegs
    SIGNED = auto()  # +1 -2
    SIGNS = auto()  # +--
    DASHES = auto()  # --
    HOLES = auto()  # ....
    MARKS = auto()  # BWW
    TILES = auto()  # G-Y--
    WORDS = auto()  # 1A2B, 1 bull
    LONE_B = auto()  # 4B
    WIN = auto()
    CLASH = auto()  # 1 in total, 2 in place


NO_SCORE = (Form.EMPTY, Form.UNKNOWN)


class Reading(NamedTuple):
    form: Form
    score: Score = Score(None)
    doubt: str = ""
    """Why the score cannot be used as it stands. `cures` are the options that would settle it."""
    cures: tuple[Cure, ...] = ()
    lone: int | None = None
    """Its one count, if it does not say what that counts, so that the feedback may."""
    tiles: str = ""
    """Its marks as G, Y and -, if it has one for each peg."""
    letters: frozenset[Meaning] = frozenset()
    """What its letters other than B mean, which tells what a lone B means."""

    def doubted(self, doubt: str, *cures: Cure) -> "Reading":
        return self._replace(doubt=doubt, cures=cures)


BY_FEEDBACK = (
    Cure("feedback", Feedback.BLACK, "if it counts the pegs in place"),
    Cure("feedback", Feedback.TOTAL, "if it counts the symbols in common"),
)
TEACH = Cure("scores", "WORD=exact", "to teach a word")
_LONGEST = 1500  # room for a word a peg
_MOST_COUNTS = 6
_COUNT = r"(\d{1,6}|\?)"
_BETWEEN = r"(?:\s*[-,/.:;|]\s*|\s+)"
_COUNTS = re.compile(rf"{_COUNT}{_BETWEEN}{_COUNT}(?:{_BETWEEN}(\d\d?))?")
_SIGNED = re.compile(r"(?:[+-] ?\d{1,6}[\s,/]*){1,2}|(?:\d{1,6}[+-][\s,/]*){1,2}")
_NEGATIVE = re.compile(r"(?:^|[:=,] ?|[a-z] )-\d|-$")
_BRACKETS = re.compile(r"""(?<=\w\w)\(e?s\)|[()\[\]{}"]|(?<!\w)'|'(?!\w)""")
_LEAD = re.compile(
    rf"(?:[\s:;,|=>~]|-+>|(?:-+|\.+)\s+(?=[\w?]|[+-]\d)|(?:wrong|incorrect|no)[.!]\s(?=.)"
    rf"|(?:{vocabulary.SCORE_LABELS})\b(?: #?\d\d?: (?=\D|\d+\D+\w))?)*"
)
_NAMES = r"([^\W\d]+)\s*[,/]\s*([^\W\d]+)"
_REWRITES = (
    (r"(?<=[a-z]{3})\?(?= +\d)", ""),  # how many bulls? 1
    (r"((?:placed?|position),? (?:and|but) \w+ (?:is|are)) not$", r"\1 misplaced"),
    (r"(?:^|(?<=and )|(?<=, ))a(?= (?:bull|cow|black|white|digit|number)\b)", "1"),
    (rf"^{_NAMES}[\s:=]+{_COUNT}{_BETWEEN}{_COUNT}$", r"\3 \1 \4 \2"),  # (black, white) = 1, 0
    (rf"^{_COUNT}{_BETWEEN}{_COUNT}\s+{_NAMES}$", r"\1 \3 \2 \4"),
)
_TILE = re.compile(r"green|yellow|gr[ea]y|black|white|[^\s,]")
_TILE_LEAD = re.compile(r"(?:[\s:;,|=>~]|-+>)*")


class Grammar:
    """Reads scores. `scores` gives words other meanings, as in "cows=exact"."""

    def __init__(self, feedback: str | None = None, scores: str | None = None) -> None:
        self.feedback = feedback
        self.chosen = _chosen_meanings(scores or "")
        self._words = _meanings(self.chosen)
        usual = {tile: means for means, tiles in vocabulary.TILES.items() for tile in tiles.split()}
        marks = dict(zip((ABSENT, MISPLACED, EXACT), MARKS, strict=True))
        self._tiles = {tile: marks[it] for tile, it in (usual | self.chosen).items() if it in marks}
        self.tells, self.may_hold = cache(self._tells), cache(self._may_hold)
        self.read: Callable[[str, int], Reading | None] = cache(self._read)

    @property
    def counts_once(self) -> bool:
        """Whether a score is one number."""
        return self.feedback in (Feedback.BLACK, Feedback.TOTAL)

    def meaning(self, name: str) -> str | None:
        """Return what a column of this name counts."""
        return prose.describe(prose.content(name), self._words)

    def turned(self, reading: Reading, pegs: int) -> Reading:
        """Give the halves of a score, as it is usually read, the meanings that were chosen."""
        chosen = self.chosen
        if reading.doubt or not chosen.keys() & {"first", "second"}:
            return reading
        first = chosen.get("first") or OPPOSITE.get(chosen["second"], EXACT)
        if first is (second := chosen.get("second") or OPPOSITE.get(first, EXACT)):
            raise InputError(f"the first and second half of a score cannot both be {first}")
        counts = dict(zip((first, second), reading.score, strict=True))
        return _from_counts(reading.form, counts, pegs)

    def _tells(self, word: str) -> bool:
        """Whether a word has a part in a score that is more than grammar."""
        return any(
            prose.is_count(token) or token in self._words or token == prose.B or prose.kind(token)
            for token in prose.content(fold(word))
        )

    def _may_hold(self, word: str) -> bool:
        """Whether a score in words could have this word in it."""
        short = not re.search(r"\d{3}", word)
        return short and all(map(self.tells, prose.content(fold(word))))

    def _read(self, written: str, pegs: int) -> Reading | None:
        if len(written) > _LONGEST:
            return None
        text, tiles = bare(written), self._as_tiles(written, pegs)
        if not text.strip("? ") and not tiles:
            return Reading(Form.UNKNOWN if text else Form.EMPTY)
        plain = text.rstrip(".! ")
        counts = self._numbers(plain, pegs) or self._marks(text, pegs) or self._prose(plain, pegs)
        if tiles and (self.feedback == Feedback.MARKS or (counts is None and pegs > 2)):
            return Reading(Form.TILES, Score(tiles.count("G"), tiles.count("Y")), tiles=tiles)
        return counts and counts._replace(tiles=tiles)

    def _as_tiles(self, written: str, pegs: int) -> str:
        """A dot or a dash that stands apart, or joins the guess, may be no tile."""
        text = _BRACKETS.sub(" ", fold(written)).rstrip(" \t,;|")
        parted = re.sub(r"^[.-]|^\s*[.-]+\s", "", text)
        for tiles in (*(_TILE_LEAD.sub("", it, count=1) for it in (text, parted)), bare(text)):
            found = _TILE.findall(tiles)
            if len(tiles) > pegs and tiles[0].isdecimal() and self.feedback != Feedback.MARKS:
                return ""  # those are counts
            spaced = len(tiles.split()) in (1, pegs)
            if spaced and len(found) == pegs and all(tile in self._tiles for tile in found):
                mixed = len({tile.isdecimal() for tile in found}) > 1
                mixed |= len({*found} & {*"bw⬛⬜⚫⚪", "black", "white"}) > 1  # those are key pegs
                return "" if mixed else "".join(self._tiles[tile] for tile in found)
        return ""

    def _numbers(self, text: str, pegs: int) -> Reading | None:
        longest = max(2, len(str(pegs)))  # a longer number is a guess
        if text.isdecimal() and len(text) <= longest:
            reading = Reading(Form.NUMBER, Score(0, 0), lone=int(text))
            doubt = "is one number, which may be a last peg, or half of a score such as 1A0B"
            return reading.doubted(doubt, *BY_FEEDBACK) if int(text) else reading
        if (found := _COUNTS.fullmatch(text)) and max(map(len, found.groups(""))) <= longest:
            exact, misplaced, absent = (_number(count) for count in found.groups("?"))
            if absent is None:
                lone = exact if misplaced == pegs and "/" in text else None
                return Reading(Form.PAIR, Score(exact, misplaced), lone=lone)
            adds_up = (exact or 0) + (misplaced or 0) + absent == pegs
            return Reading(Form.TRIPLE, Score(exact, misplaced)) if adds_up else None
        if _SIGNED.fullmatch(text):
            signs, numbers = re.findall("[+-]", text), re.findall(r"\d+", text)
            counts = {self._words[s]: _number(n) for s, n in zip(signs, numbers, strict=True)}
            if len(counts) == len(signs):
                return _from_counts(Form.SIGNED, counts, pegs)
        return None

    def _marks(self, text: str, pegs: int) -> Reading | None:
        marks = re.split(r"[\s,]+", text)
        if not all(
            it in self._words and len(it) > 1 and it[:-1] not in self._words for it in marks
        ):
            if len(marks) > 1 and max(map(len, marks)) > 1 and re.search("[a-z]", text):
                return None  # in "W BW" the first letter belongs to the guess
            marks = list("".join(marks))
            if not all(map(self._is_mark, marks)):
                return None
        kinds = set(marks).difference(vocabulary.EMPTY_HOLES)
        if not kinds:  # a hole for each peg, or else just a full stop or a place to write in
            return Reading(Form.HOLES, Score(0, 0)) if len(marks) == pegs else Reading(Form.EMPTY)
        if kinds == {"-"} and "-" not in self.chosen:
            return Reading(Form.DASHES, Score(0, marks.count("-")))
        signs = kinds <= {"+", "-"}
        words = {"b": EXACT} | self._words | ({} if signs else {"-": ABSENT})
        told = {mark: words[mark] for mark in kinds if words[mark] is not ABSENT}
        if len(set(told.values())) < len({mark[0] for mark in told}) or "correct" in kinds:
            return None  # two marks for one thing, as in RB: they mean something else
        counts = Counter(told[mark] for mark in marks if mark in told)
        reading = _from_counts(Form.SIGNS if signs else Form.MARKS, counts, pegs)
        holes = [mark not in told for mark in marks]
        if len(marks) == pegs and holes != sorted(holes) != holes[::-1] and not self.chosen:
            taught = ",".join(f"{mark}={words.get(mark, ABSENT)}" for mark in sorted(set(marks)))
            doubt = "may have a mark for each peg in its place"
            return reading.doubted(doubt, Cure("scores", taught))
        return reading._replace(letters=self._letters(marks))

    def _is_mark(self, mark: str) -> bool:
        if mark in vocabulary.LETTER_MARKS + vocabulary.EMPTY_HOLES or mark in self.chosen:
            return True
        return mark in self._words and not mark.isalpha()

    def _letters(self, words: list[str]) -> frozenset[Meaning]:
        letters = (word for word in words if len(word) == 1 and word.isalpha())
        return frozenset(self._words[letter] for letter in letters if letter in self._words)

    def _prose(self, text: str, pegs: int) -> Reading | None:
        if re.fullmatch(vocabulary.NOTHING, text):
            return Reading(Form.WORDS, Score(0, 0))
        if re.fullmatch(vocabulary.WIN, text):
            return Reading(Form.WIN, Score(pegs, 0))
        counted = re.findall(r"\d+", text)  # a long number that stands alone is a guess
        if len(counted) > _MOST_COUNTS or (pegs < 100 and re.search(r"\b\d{3,}\b", text)):
            return None
        # The usual form needs none, and compiling them all would slow a classic solve.
        for pattern, clearer in () if re.fullmatch(r"\d+a\d+b", text) else _REWRITES:
            text = re.sub(pattern, clearer, text)
        text, out_of = re.subn(rf"(?<=\d)(?: ?/ ?| out of | of ){pegs}\b", "", text)
        if out_of and text.isdecimal():
            text += " correct"
        if _NEGATIVE.search(text) or not (sentence := prose.read(text, self._words, pegs)):
            return None
        counts, words = sentence.counts, prose.tokens(text)
        if sentence.leaves_open:
            return Reading(Form.WORDS, Score(0) if EXACT in counts else Score(None, 0))
        if list(counts) == [EXACT] and (out_of or self._has_no_partner(words)):
            return Reading(Form.WORDS, Score(counts[EXACT]))
        if list(counts) == [prose.B]:
            return Reading(Form.LONE_B, Score(0, counts[prose.B]))
        if prose.CORRECT in counts:
            lone = counts[prose.CORRECT] if len(counts) == 1 else None
            reading = Reading(Form.WORDS, Score(0, 0), lone=lone)
            if lone == 0 and not out_of:
                return reading
            taught = [Cure("scores", f"correct={it}") for it in OPPOSITE if it not in counts]
            doubt = 'does not say whether "correct" means in place or anywhere'
            return reading.doubted(doubt, *BY_FEEDBACK * (len(counts) == 1), *taught * (not out_of))
        if prose.B in counts:
            return None
        if counts.keys() == {EXACT, ABSENT} and "wrong" in words and "wrong" not in self.chosen:
            doubt = 'does not say whether "wrong" means in the wrong place or not in the code'
            cures = (Cure("scores", f"wrong={it}") for it in (MISPLACED, ABSENT))
            return Reading(Form.WORDS).doubted(doubt, *cures)
        reading = _from_counts(Form.WORDS, {Meaning(m): n for m, n in counts.items()}, pegs)
        return reading._replace(letters=self._letters(words))

    def _has_no_partner(self, words: list[str]) -> bool:
        """Whether the game may have no name for misplaced pegs, and so never count them."""
        usual = " ".join(name for halves in vocabulary.HALVES for name in halves).split()
        taught = self.chosen.keys() - {*usual, "b", "correct", "right"}
        alone = set() if MISPLACED in self.chosen.values() else taught
        return any(word in alone or word in vocabulary.LONE_COUNTS for word in words)


@lru_cache(maxsize=1024)
def bare(text: str) -> str:
    """Return a score without the separator, label and brackets around it."""
    text = _BRACKETS.sub(" ", fold(text))
    return _LEAD.sub("", text, count=1).rstrip(" \t\n,;|")


def _number(text: str) -> int | None:
    return None if text == "?" else int(text)


def _from_counts(form: Form, counts: Mapping[Meaning, int | None], pegs: int) -> Reading:
    """Work out (exact, misplaced) from what was counted. A half that is left out is 0."""
    absent = counts.get(ABSENT)
    total = counts.get(TOTAL, None if absent is None else pegs - absent)
    if total is None:
        left_out = None if TOTAL in counts else 0
        return Reading(form, Score(counts.get(EXACT, left_out), counts.get(MISPLACED, left_out)))
    exact, misplaced = counts.get(EXACT), counts.get(MISPLACED)
    if exact is None and misplaced is None and total:
        doubt = "is a total alone, and does not say how many are in their places"
        return Reading(form, Score(None, total)).doubted(doubt, BY_FEEDBACK[1])
    exact = exact if exact is not None else total - misplaced if misplaced is not None else 0
    misplaced = total - exact if misplaced is None else misplaced
    if min(exact, misplaced) < 0 or exact + misplaced != total:
        return Reading(Form.CLASH, Score(pegs + 1, 0))  # no code gives it, so the row is wrong
    return Reading(form, Score(exact, misplaced))


def _chosen_meanings(scores: str) -> dict[str, Meaning]:
    """Read the option that says what words count, as in "cows=total,bulls=exact"."""
    chosen = {}
    for item in filter(None, re.split(r"[\s,;]+", re.sub(r"\s*=\s*", "=", fold(tidy(scores))))):
        word, _, meaning = item.partition("=")
        if not re.fullmatch(r"[^\W\d_]+|\D", word) or meaning not in list(Meaning):
            raise InputError(
                f"scores takes WORD=MEANING, as in cows=exact or first=total, not {quoted(item)};"
                f" the meanings are {', '.join(Meaning)}"
            )
        chosen[word] = Meaning(meaning)
    return chosen


def _meanings(chosen: dict[str, Meaning]) -> dict[str, Meaning]:
    """A chosen meaning holds for a word's other spellings, and turns its partner's around."""
    usual = {word: it for words, it in vocabulary.LONE_COUNTS.items() for word in words.split()}
    turned: dict[str, Meaning] = {}
    spelt: dict[str, Meaning] = {}
    for halves in vocabulary.HALVES:
        exact, misplaced = (half.split() for half in halves)
        usual |= dict.fromkeys(exact, EXACT) | dict.fromkeys(misplaced, MISPLACED)
        for own, partner in ((exact, misplaced), (misplaced, exact)):
            for word in chosen.keys() & own:
                spelt |= dict.fromkeys((w for w in own if w[0] == word[0]), chosen[word])
                if chosen[word] in OPPOSITE:
                    turned |= dict.fromkeys(partner, OPPOSITE[chosen[word]])
    if chosen.get("b") in OPPOSITE:
        turned |= dict.fromkeys("acehrsw", OPPOSITE[chosen["b"]])
    words = usual | turned | spelt | chosen
    return {word: means for word, means in words.items() if word not in ("first", "second")}
