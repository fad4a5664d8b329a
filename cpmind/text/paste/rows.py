"""The ways to cut text into rows.

A row is a label, a guess, a link and a score, as in "Turn 2: | 1344 | got | 1 cow". It may share
its line, or run over a few. Its *frame* is the unknown words of its label and link. A *cutting*
takes the rows that have one number of pegs and one frame, and leaves the other lines as remarks.
So "1 2 3 4 1 0" has a cutting with four pegs and a pair, and one with three pegs and a row number.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from cpmind.rules import Code, Feedback
from cpmind.rules.board import MAX_ROWS
from cpmind.rules.game import MAX_PEGS
from cpmind.rules.spelling.grammar import NO_SCORE, Form, Grammar, Reading
from cpmind.rules.spelling.vocabulary import COLOURS, LABELS
from cpmind.rules.symbols import BLANK, characters, fold
from cpmind.text.lines import MOST_REMARKS, SQUARES, Line, sentences

# Limits in words and lines, which keep the time in proportion to the text.
_LABEL, _LINK, _SCORE, _SAMPLE = 10, 5, 50, 20
_PUNCTUATION = """,;:|/()[]{}"'<>=+-~!?.*#•"""
_GAPS = {" ", ",", ";", "|", "/", "-", " - ", "][", ")("}
_ROW_NUMBER = r"\d+(?:\.0\b|/\d\d?\b| of \d\d?\b)?"
_ORDINAL = r"\d(?:st|nd|rd|th)\b|第.{1,4}|回目|^[a-z][.)]|\b[Nn]o\.? ?\d"


class Found(NamedTuple):
    """A row as it is written. `gap` stands between its pegs, unless the guess is one word."""

    line: int
    code: Code
    score: str
    reading: Reading
    label: str = ""
    link: str = ""
    gap: str = ""
    numbered: bool = False
    """Whether its number stands as if it were a peg, as in "1 5 5 6 6"."""

    @property
    def frame(self) -> tuple[object, ...]:
        gap = self.gap * (len(self.code) == 2)  # any two words have some gap between them
        return gap, self.numbered, unknown_words(self.label), unknown_words(self.link)

    @property
    def scored(self) -> bool:
        return self.reading.form not in NO_SCORE

    @property
    def possible(self) -> bool:
        return (self.reading.lone or sum(it or 0 for it in self.reading.score)) <= len(self.code)


Cutting = list[Found | Line]
_Words = list[re.Match[str]]
_Parse = tuple[Found, int, str]
"""A row, the sentence in which it ends, and the rest of that sentence."""


@lru_cache(maxsize=1024)
def unknown_words(text: str) -> tuple[str, ...]:
    """Return the words and signs of a label or a link that the vocabulary lacks."""
    words = re.findall(r"[^\W\d_]+|~~|[^\x00-\u2022]", re.sub(_ORDINAL, "", text)) if text else ()
    return tuple(word for word in words if not re.fullmatch(LABELS, word))


def letter_case(word: str) -> str:
    return ("upper" if word.isupper() else "title" if word.istitle() else "lower") * word.isalpha()


def _gap(text: str) -> str:
    """Return what parts two words, without the spaces and quotes around it."""
    return text if text == " - " else text.strip(" \t\"'") or " "


class Cutter:
    """Cuts one board, whose `symbols` and `pegs` may be known. `signs` are no punctuation in it."""

    def __init__(self, grammar: Grammar, symbols: Sequence[str], signs: str, pegs: int | None):
        self.grammar, self.symbols, self.pegs = grammar, frozenset(map(fold, symbols)), pegs
        gaps = re.escape("".join(it for it in _PUNCTUATION if it not in {*self.symbols, *signs}))
        odd = [re.escape(s) for s in self.symbols if len(s) > 1 and set(s) & set(_PUNCTUATION)]
        words = (*sorted(odd, key=len, reverse=True), r"(?:light|dark|pale)-\w+", rf"[^\s{gaps}]+")
        self.word, self.kind = re.compile("|".join(words), re.I), cache(self._kind)
        self._texts: list[Line] = []

    def _kind(self, word: str) -> str:
        """Return the kind of peg that a word could be by itself, if any. A "word" is unknown."""
        name = fold(word)
        if name.isdecimal() and (len(name) < 3 or name in self.symbols):
            return "number"
        if len(characters(name)) == 1:
            return "hole" if name == BLANK else "letter" if name.isalpha() else "picture"
        if name in self.symbols or name.split("-")[-1] in COLOURS:
            return "name"
        known = re.fullmatch(LABELS, name) or (name.isalpha() and self.grammar.may_hold(name))
        return "word" if name[:1].isalpha() and not known else ""

    def cuttings(self, lines: Sequence[Line], pegs: int | None) -> list[Cutting]:
        """Return every cutting that is not surely a misreading; or else the lines as remarks."""
        texts = self._texts = sentences(lines)
        sample = {*range(len(texts))[:_SAMPLE], *range(len(texts))[-_SAMPLE // 4 :]}
        frames = Counter[tuple[int, tuple[object, ...]]]()
        for length in [pegs] if pegs else self._lengths(sample):
            for at in sample if length > 1 or not frames else ():  # one peg is found in anything
                rows = (it[0] for it in self._parses(at, texts[at].text, length))
                frames.update({(length, row.frame) for row in rows if row.scored})
        most = max(frames.values(), default=0)  # a cutting with far fewer rows cannot hold
        tried = (it for it, times in frames.most_common(_SAMPLE) if 4 * times >= most)
        possible = (it for it in tried if self._is_possible(self._cut(*it, 5 * _SAMPLE), pegs))
        return [self._cut(*it, MAX_ROWS + 1) for it in possible] or [[*texts]]

    def _lengths(self, sample: set[int]) -> list[int]:
        """Return the likely lengths of a guess: of the first words, and of runs of words."""
        lengths = Counter[int]()
        for text in (self._texts[at].text for at in sample):
            words = self._words(text, MAX_PEGS)
            for at, word in enumerate(words[: _LABEL // 2]):
                run = len(self._run(words, at, MAX_PEGS + 4)[0])
                lengths.update({len(characters(word[0])), *range(max(2, run - 12), run + 1)})
        return [it for it, _ in lengths.most_common(2 * _SAMPLE) if 1 < it <= MAX_PEGS + 1] + [1]

    def _cut(self, pegs: int, frame: tuple[object, ...], most: int) -> Cutting:
        items: Cutting = []
        at, rest, remarks = 0, "", 0
        while at < len(self._texts) and remarks <= MOST_REMARKS and len(items) < most + remarks:
            for row, end, after in self._parses(at, rest or self._texts[at].text, pegs, frame):
                if row.frame == frame if row.scored else row.frame[:3] == frame[:3] and not rest:
                    items.append(row)
                    at, rest = end + (not after), after
                    break
            else:
                items.append(self._texts[at]._replace(text=rest) if rest else self._texts[at])
                at, rest, remarks = at + 1, "", remarks + 1
        return _without_strays(items)

    def _words(self, text: str, pegs: int) -> _Words:
        return list(islice(self.word.finditer(text), _LABEL + _SCORE + 3 * pegs))

    def _run(self, words: _Words, at: int, most: int) -> tuple[Code, str]:
        """Return the pegs that follow each other from a word on, and the one gap between them."""
        run, gap, kinds, cases = list[str](), "", set[str](), set[bool]()
        for before, word in pairwise([words[at], *words[at : at + most]]):
            own = _gap(word.string[before.end() : word.start()]) if run else ""
            kind, case = self.kind(word[0]), word[0][0].isupper()
            if kind not in kinds or case not in cases or own != gap:
                kinds.add(kind)
                cases |= {case} if kind != "hole" else set()
                mixed = kinds & {"name", "word"} and kinds - {"name", "word", "hole"}
                odd = len(cases) > 1 or mixed if "word" in kinds else mixed and not self.symbols
                if not kind or odd or (run and (own not in _GAPS or own != (gap or own))):
                    break
            run.append(word[0])
            gap = own
        return tuple(run), gap

    def _guesses(self, words: _Words, at: int, pegs: int) -> Iterator[tuple[Code, str, int]]:
        """Yield each guess that starts at a word, with its gap and its end."""
        word, near = words[at], words[at].string[max(0, words[at].start() - 2) :][:6]
        if word.string[: word.start()].endswith("#") or "n/a" in near.lower():
            return
        # GREEN is a word in Wordle.
        named = self.kind(word[0]) == "name" and (pegs != 5 or fold(word[0]) in self.symbols)
        if len(code := characters(word[0])) == pegs and not named:
            yield code, "", word.end()
        if (pegs > 1 or named) and len((run := self._run(words, at, pegs))[0]) == pegs:
            yield *run, words[at + pegs - 1].end()

    def _parses(self, at: int, text: str, pegs: int, wanted: object = None) -> list[_Parse]:
        """Return the rows that start a sentence: those that are scored in it, if any are."""
        words, found, line = self._words(text, pegs), list[tuple[int, _Parse]](), self._texts[at][0]
        for first, word in enumerate(words[:_LABEL]):
            label, before = text[: word.start()], words[first - 1]
            kind = self.kind(before[0]) if first and text[before.start() - 1] != "#" else ""
            row_in_it = first and re.search(r"\D.*; " + r"|(?<![\w#])\d{3}" * (at < 99), label)
            name = kind == "name" or (kind == "word" and re.search(r"[a-z]\d+[ ,]+$", label))
            if first and (row_in_it or name or len(re.findall(_ROW_NUMBER, label)) > 1):
                break
            rest = text[word.end() :] if self.kind(word[0]) == "word" else "0"
            tiles = len(word[0]) > 3 and not re.search(r"\d", rest) and len(word[0]) != pegs
            if tiles and (read := self.grammar.read(rest, len(word[0]))) and read.tiles:
                break  # "crane G-Y--" has no guess of two pegs
            for code, gap, end in self._guesses(words, first, pegs):
                flush = kind not in ("", "word") and _gap(label[before.end() :]) == gap
                named = label.endswith("(") and self.grammar.read(text[word.start() :], pegs)
                if named or (flush and kind != "number"):
                    continue  # it starts the score "(B, W) = 1, 0", or follows one more peg
                flush |= pegs == 3 and word[0].isdecimal() and bool(re.search(r"\d[.,]$", label))
                row = Found(line, code, "", Reading(Form.EMPTY), label, "", gap, flush)
                if (it := self._scored(row, at, text[end:])) and (rank := self._rank(it, text)):
                    if rank == 1 and it[0].frame == wanted:
                        return [it]
                    found.append((rank, it))
        found.sort(key=lambda it: it[0])
        best = {parse[0].numbered: rank for rank, parse in found[::-1]}
        return [parse for rank, parse in found if rank == best[parse[0].numbered]]

    def _rank(self, parse: _Parse, text: str) -> int:
        """ "guess", "black" and "1A0B" are guesses only where nothing else is, or with 0, never."""
        (row, _, rest), word = parse, "".join(parse[0].code)
        if weak := self._is_vocabulary(row):
            peg = (self.kind(word) == "name" and row.reading.lone is None) or not row.scored
            if not (row.reading.tiles or word.isupper()) and (word.istitle() or peg):
                return 0
            if self.kind(word) == "word" and row.label and "\n" in row.link and row.frame[-1]:
                return 0  # "BWW" is the score of its own line
            weak = not (rest and re.search(r"[,;]\W*$", text.removesuffix(rest)))
        return 1 + weak + 2 * ("\n" in row.link) + 4 * (not row.scored)

    def _is_vocabulary(self, row: Found) -> bool:
        if row.gap or (word := "".join(row.code)).isdecimal():
            return False
        itself = self.grammar.read(word, len(row.code))
        score = itself is not None and itself.form in (Form.WORDS, Form.TILES, Form.MARKS)
        return score or (word.isalpha() and self.kind(word) in ("", "name"))

    def _scored(self, row: Found, at: int, text: str) -> _Parse | None:
        """Return a row with the score that follows its guess, on its line or up to two below."""
        link = ""
        for end in range(at, min(at + 3, len(self._texts))):
            text = self._texts[end].text if link else text
            if not (reading := self._read(text, row)[1]) or reading.form is not Form.EMPTY:
                if (parse := self._linked(row._replace(link=link), end, text)) or not link:
                    return parse
                break
            link += f"{text}\n"
        return row, at, ""

    def _linked(self, row: Found, at: int, text: str) -> _Parse | None:
        """Skip the fewest words that lead to a score. Below the guess, they must be a prompt."""
        start, prompt = 0, True
        for _ in range(_LINK):
            if row.link and (skipped := unknown_words(text[:start])):
                guess = letter_case("".join(row.code)) in map(letter_case, skipped)
                prompt = not guess and bool(re.search("[:=>]", text[: start + 2]))
            for written, end, rest in self._scores(row, at, text[start:]) if prompt else ():
                score, reading = self._read(written, row)
                link = row.link + text[:start]
                found = reading and row._replace(score=score, reading=reading, link=link)
                if found and self._suits(found, end > at, rest):
                    return found, end, rest
            word = self.word.search(text, start)
            if not word or not word[0].isalpha() or self.grammar.tells(word[0]):
                break
            peg = self.kind(word[0]) in ("name", "letter") and word[0] != "I"
            if peg or re.search(r"[+?*~]", text[start : word.start()]):
                break
            start = word.end()
        return None

    def _scores(self, row: Found, at: int, text: str) -> Iterator[tuple[str, int, str]]:
        """Yield what may be the score, the longest first. It may stop at a row with this label."""
        texts, halves = [text], self.grammar.feedback in (None, Feedback.BLACK_WHITE)
        goes_on = halves and self.word.search(text)  # as "Bulls: 1" does with "Cows: 2"
        for _, more, _ in self._texts[at + 1 : at + 4] if goes_on else ():
            first = [] if more[:3].isdecimal() else self.word.findall(more[:40])[:2]
            if all(map(str.isdecimal, first)) or not all(map(self.grammar.may_hold, first)):
                break
            texts.append(more)
        while texts:
            last, above, end = texts.pop(), "".join(f"{it} " for it in texts), at + len(texts)
            yield above + last, end, ""
            label = re.sub(r"\d+", "[0-9]+", re.escape(row.label.strip(" \t([\"'")))
            # Where nothing else shows that a row starts, more than a peg's gap must come first.
            plain, marks = not row.label.strip(" 0123456789"), "".join({*";.,|"} - {row.gap})
            parted = r"(?<![^\s,;.|(\[])"
            if plain and (row.gap or not (label or "".join(row.code).isdecimal())):
                parted = rf"(?:(?<=[{marks}]\s)|(?<=[{marks}])(?=[^\W\d]))"
            starts = re.finditer(rf"(?i){parted}{label}[\s(\[\"']*(?=\S)", last[:1500])
            for start in [*islice(starts, _SCORE * (len(row.code) > 1))][::-1]:
                words = self._words(last[start.end() :], len(row.code))
                guesses = self._guesses(words, 0, len(row.code)) if words else ()
                note = words and words[0][0].isalpha() and "".join(row.code).isdecimal()
                if any(it[1] == row.gap for it in guesses) and not (note or words[0].start()):
                    score = above + last[: start.start()].rstrip(" \t,;|([")
                    yield score.removesuffix("."), end, last[start.start() :]
                    yield score, end, last[start.start() :]

    def _read(self, score: str, row: Found) -> tuple[str, Reading | None]:
        """Drop a dash that joins a score to its guess, as in "1122-1-0", unless it is a mark."""
        whole = self.grammar.read(score, len(row.code))
        if "-" in score and not (whole and whole.form is Form.TILES):
            score = re.sub(r"^-(?=\w)|^\s+-(?=[^\W\d]{3})", "", score)
        return score, self.grammar.read(score, len(row.code))

    def _suits(self, row: Found, ran_on: bool, rest: str) -> bool:
        form, below, written = row.reading.form, "\n" in row.link, "".join(row.code)
        if ran_on:
            return form is Form.WORDS and row.possible
        if not row.scored:  # a "?" after words ends a question
            return form is Form.UNKNOWN and not (row.link or rest)
        if below and row.reading.tiles and re.fullmatch(SQUARES, written):
            return not re.fullmatch(SQUARES, row.score)  # a shared grid, which has no words
        if below and form is Form.MARKS and row.score.isalpha() and len(row.score) == len(written):
            return bool(row.label) or not set(fold(written)) <= {it[0] for it in COLOURS}  # BBWW
        if form is not Form.TILES or self.grammar.feedback == Feedback.MARKS:
            return True
        if re.search(r"\d", row.score):  # "0120" after digits or under a title is a guess
            label = row.link.strip() and row.label and self._is_vocabulary(row)
            return written.isalpha() and not (label or (below and written.istitle()))
        return not (row.gap and COLOURS.intersection(fold(row.score).split()))  # and this a peg

    def _is_possible(self, items: Cutting, pegs: int | None) -> bool:
        rows = [it for it in items if isinstance(it, Found)]
        if not (scored := [row for row in rows if row.scored]):
            return False
        first, word = scored[0], "".join(scored[0].code)
        framed, same = first.label or first.link.strip(), len({it.code for it in scored}) == 1
        if framed and first.reading.form is Form.WORDS and all(map(self._is_vocabulary, scored)):
            return False  # "0 black, 1 white"
        if same and letter_case(word) == "title" and not first.gap and (framed or scored[1:]):
            return False  # "Verdict: 1A0B"
        if not _count_up(rows, pegs) or (len(scored) == 1 and _is_unframed(first)):
            return False
        if first.reading.form is Form.TRIPLE and first.gap and word[0] == "1" and len(rows) < 3:
            return False  # it may be a row's number, the pegs and a pair
        if pegs or not first.gap:
            return bool(pegs or first.code[1:] or (len(items) == len(rows) and not first.label))
        # A number or a word that is no peg, in "1 R G B Y", or in "sent abcd" and "sent bcda".
        times = Counter(peg for row in scored for peg in row.code)
        label = {*times.values()} == {1, len(scored)} != {1} and all(len(it) > 3 for it in times)
        label |= all(re.fullmatch(r"\d+\D+", "".join(it.code)) for it in rows)
        miscut = 2 * sum(self._is_miscut(row, len(rows)) for row in scored) > len(scored)
        return not miscut and not (label and not self.symbols)

    def _is_miscut(self, row: Found, rows: int) -> bool:
        """Whether a guess ends in the wrong place, where only a gap like its own follows it."""
        score, form = row.score.lstrip(" \t,;|/-"), row.reading.form
        after, once = row.score.removesuffix(score), self.grammar.counts_once
        if row.link or not after or _gap(after) != row.gap:
            return False
        fence = re.match(r"\w(\s*(?:\t|\s\s|[|;]|\s-\s)\s*)\S", score if len(after) < 3 else "")
        longer = self.grammar.read(row.code[-1] + row.score, len(row.code))
        kinds = {self.kind(row.code[0]), self.kind(row.code[-1])} - {"hole"}
        if longer and len(kinds) > 1 and not self.symbols:
            return True  # a mark is taken for a peg
        if longer and row.code[-1].isdecimal() and re.match(r"[^\W\d]{2}|0$", score):  # a count is
            return longer.form is (Form.PAIR if score == "0" and not once else Form.WORDS)
        return (
            not row.possible
            or bool(fence and fence[1] != after and not re.search(r"\t|\s\s", after))
            or (form is Form.TRIPLE and rows < 3)
            or (form in (Form.PAIR, Form.TRIPLE) and once and row.reading.lone is None)
        )


def _count_up(rows: Sequence[Found], pegs: int | None) -> bool:
    """Whether the numbers that stand bare before the guesses behave as row numbers do."""
    bare = r"(\d{1,9})\D*$" if rows[0].numbered else r"""^[|\s"]*(\d{1,9})[\s,;|"'(\[-]*$"""
    numbers = [int(it[1]) for row in rows if row.label and (it := re.search(bare, row.label))]
    steps = {b - a for a, b in pairwise(numbers)}
    if not rows[0].numbered and (len(rows[0].code) > 2 or not numbers):
        in_turn = steps <= {1, 2, 3} or steps <= {-1, -2, -3}
        return not numbers or (in_turn and 2 * len(numbers) > len(rows))
    shown = len(rows) > (1 if pegs else 2) or not rows[0].code[0].isdecimal()
    return shown and (steps <= {1} or steps == {-1}) and min(numbers) <= 1


def _is_unframed(row: Found) -> bool:
    """One row shows no frame, so an unknown word beside a guess of letters may be a part of it."""
    prompt = re.search(r"[:>\]]\W*$", row.label) and not row.label.isupper()
    words = unknown_words(row.label * (not prompt) + " " + re.split("[\n:>]", row.link)[0])
    written = "".join(row.code).replace("-", "")
    return written.isalpha() and any(it.isupper() >= written.isupper() for it in words)


def _without_strays(items: Cutting) -> Cutting:
    """Make remarks of the words that only have the shape of a row, as "Test" and "Game 3" have."""
    rows = [it for it in items if isinstance(it, Found) and it.scored][: 5 * _SAMPLE]
    cases = Counter((letter_case("".join(row.code)), bool(row.gap)) for row in rows)
    forms, seen = Counter(row.reading.form for row in rows), {it for r in rows for it in r.code}

    def is_stray(row: Found) -> bool:
        case, form = letter_case("".join(row.code)), row.reading.form
        if len(rows) <= row.scored or not (case or (forms[Form.TILES] and not row.scored)):
            return False
        if not row.scored:
            odd = case == "title" or not cases[case, bool(row.gap)] or bool(forms[Form.MARKS])
            odd &= form is Form.EMPTY
            return odd and 2 * len(set(row.code) - seen) > len(set(row.code)) * (case != "title")
        odd = forms[form] == 1 and form in (Form.NUMBER, Form.DASHES, Form.PAIR, Form.SIGNED)
        alone = cases["", False] + cases["", True] == len(rows) - 1  # the others are no words
        word = case != "upper" and not set(fold("".join(row.code))) <= set("abcdef")
        lone = cases[case, False] == 1 and not row.gap
        return lone and ((odd and case == "title") or (alone and (odd or word)))

    def written(row: Found) -> Line:
        return Line(row.line, (row.label + row.gap.join(row.code) + row.score).strip(), "")

    return [written(it) if isinstance(it, Found) and is_stray(it) else it for it in items]
