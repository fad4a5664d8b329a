"""Choosing among the ways to cut a paste into rows.

"1 2 3 4 1 0" may be four pegs and a pair, three pegs and three counts, or a row's number, three
pegs and a pair. Each layout is tried on the first lines. The one that accounts for most of them
is taken; among equals, the one with the fewest `_Flaws`. If two are left, the paste is refused.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, pairwise, takewhile
from typing import NamedTuple

from cpmind.errors import Cure, InputError
from cpmind.rules.game import MAX_PEGS
from cpmind.rules.spelling.grammar import NO_SCORE, Form
from cpmind.rules.spelling.vocabulary import COLOURS
from cpmind.rules.symbols import characters, fold
from cpmind.support import quoted
from cpmind.text.paste.rows import Found, Layout, Paste, Remark, unknown_words
from cpmind.text.paste.words import LABEL_WORD, ROW_NUMBER, Likeness, letter_case, same_gap

_SAMPLE_LINES, _SAMPLE_CHARACTERS, _MOST_LAYOUTS, _MOST_SCANS = 130, 3000, 40, 4
_DEEPEST_START, _LONGEST_MARKS = 4, 24
_BARE_NUMBERS = (Form.NUMBER, Form.PAIR, Form.TRIPLE)
_NAMES_AND_PICTURES = {frozenset({"name"}), frozenset({"picture"})}
_FENCE = re.compile(r"\W+\d+(?:\s*[|;\t]|\s[-:\s]|:\s)")
_BAR = re.compile(r"\W+\w\s*[|\t]")
_PLAIN_GAP = re.compile(r"[ \t,;|/-]*+(?![:(\[=>])")
_BARE_LABEL = re.compile(r"""\W*(?<![#(\[])(\d+)(?:\.0)?(?:[\s,;|"'(\[-]*|\.)""")


class _Flaws(NamedTuple):
    """How many rows have each flaw, from the gravest to the slightest."""

    unread: float
    """Lines that are no scored row. What follows a score, or awaits one at the end, counts less."""
    label_as_peg: bool
    impossible: int
    split_pair: int
    wrong_shape: int
    """One number where the feedback has two, or two where it has one."""
    foreign: int
    mixed: int
    skipped_words: int
    unlikely: int
    uneven: int
    unmarked: int
    """Nothing shows where the guess ends and the score begins."""


class _Cutting(NamedTuple):
    flaws: _Flaws
    layout: Layout
    rows: list[Found]

    @property
    def plain(self) -> bool:
        forms = {row.reading.form for row in self.rows}
        return not self.layout.numbered and Form.TRIPLE not in forms


def cut(paste: Paste, pegs: int | None, warnings: list[str]) -> list[Found | Remark]:
    """Return the rows of a paste, and the remarks around them."""
    sizes = accumulate(len(line.text) for line in paste.lines[:_SAMPLE_LINES])
    count = max(4, sum(size < _SAMPLE_CHARACTERS for size in sizes))
    sample = Paste(paste.lines[:count], paste.lexicon, paste.grammar)
    cuttings = sorted(
        _cuttings(sample, pegs), key=lambda it: (it.flaws, not it.plain, it.rows[0].line)
    )
    if any(it.layout.pegs > 1 for it in cuttings):  # one peg and a score can be found in anything
        cuttings = [
            it for it in cuttings if it.layout.pegs > 1 or not any(row.label for row in it.rows)
        ]
    if not cuttings:
        return [Remark(line.number, line.text) for line in paste.lines]
    best = cuttings[0]
    for rival in cuttings[1:]:
        tied = rival.flaws == best.flaws and rival.rows[0].line == best.rows[0].line
        if tied and [it.guess.code for it in rival.rows] != [it.guess.code for it in best.rows]:
            _doubt(best, rival, warnings)
    return _scan(paste, best.layout)


def _doubt(best: _Cutting, rival: _Cutting, warnings: list[str]) -> None:
    """Refuse two readings, unless the rows are so few that the odd one fits by chance."""
    one, other = (quoted(" ".join(it.rows[0].guess.code)) for it in (best, rival))
    cures = [Cure("pegs", str(best.layout.pegs), f"for {one}")]
    cures += [Cure("pegs", str(rival.layout.pegs), f"for {other}")]
    if best.layout.pegs == rival.layout.pegs:
        cures = [Cure("symbols", "LIST"), Cure("feedback", "KIND")]
    if not best.plain or rival.plain or len(best.rows) > 2:
        raise InputError(f"the guess may be {one} or {other}", best.rows[0].line, cures=cures)
    if len(best.rows) == 2:
        warnings.append(
            f"the first guess is read as {one}; for {other}, state {rival.layout.pegs} pegs"
        )


def _cuttings(paste: Paste, pegs: int | None) -> Iterator[_Cutting]:
    """Yield what each layout makes of a paste, unless that is surely a misreading."""
    for layout in _layouts(paste, pegs):
        items = _scan(paste, layout)
        rows = [item for item in items if isinstance(item, Found)]
        if not rows or _skips_guesses(rows) or not _count_up(rows, layout):
            continue
        flaws = _flaws(paste, items, rows, layout)
        crowded = layout.pegs == 1 and len(rows) > len({row.line for row in rows})
        kinds = {frozenset(map(paste.lexicon.peg_kind, row.guess.code)) for row in rows}
        odd = kinds >= _NAMES_AND_PICTURES or kinds == {frozenset({"number", "name"})}  # "0 black"
        marks_as_pegs = odd and not paste.lexicon.symbols
        if 3 * flaws.impossible <= len(rows) and not crowded and not marks_as_pegs:
            yield _Cutting(flaws, layout, rows)


def _layouts(paste: Paste, pegs: int | None) -> list[Layout]:
    """Return a layout for the length of each word, and of each start of a run of words."""
    lexicon, layouts, end, depth = paste.lexicon, Counter[Layout](), 0, 0
    for word in lexicon.word.finditer(paste.text):
        layouts[Layout(len(characters(word[0])))] += 1
        depth = depth + 1 if word.start() < end else 0
        if depth > _DEEPEST_START:
            continue
        run = lexicon.run(paste.text, word.start())
        end, words = word.start() + len("".join(run[:-1])), run[::2]
        known = len(list(takewhile(lexicon.peg_kind, words)))
        named = len(list(takewhile(lambda peg: peg[0].isalpha(), words)))
        for length in range(max(2, max(known, named) - _LONGEST_MARKS), max(known, named) + 1):
            ends = length + 2 >= len(words) or length in (known, named)
            if ends or paste.grammar.tells(words[length]):
                layouts[Layout(length, names=length > known)] += 1
                layouts[Layout(length - 1, length > known, True)] += words[0].isdecimal()
        layouts[Layout(1)] += 1
    fitting = (it for it, n in layouts.most_common() if n and it.pegs == (pegs or it.pegs))
    return list(islice((it for it in fitting if it.pegs <= MAX_PEGS + 1), _MOST_LAYOUTS))


def _scan(paste: Paste, layout: Layout) -> list[Found | Remark]:
    """Scan again without the words that only have the shape of a row, as "Game 3" has."""
    strays: set[int] = set()
    for _ in range(_MOST_SCANS):
        items = paste.scan(layout, strays)
        rows = [item for item in items if isinstance(item, Found)]
        if not (more := _strays(rows)):
            break
        strays |= more
    return items


def _strays(rows: Sequence[Found]) -> set[int]:
    """Return the offsets of the doubtful guesses that are unlike the sure ones."""
    scored = [row for row in rows if row.reading.form not in NO_SCORE]
    plain = [row for row in scored if row.guess.likeness < Likeness.WORD]
    sure = [row for row in plain if not unknown_words(row.label + row.link)]
    model = (sure or plain or scored)[:_SAMPLE_LINES]
    seen = set(map(fold, {symbol for row in model for symbol in row.guess.code})) | COLOURS
    cases = Counter(_style(row) for row in model)
    forms = {row.reading.form for row in model}
    lettered = 2 * cases[""] < len(model)

    def is_stray(row: Found) -> bool:
        code, form, word = row.guess.code, row.reading.form, "".join(row.guess.code)
        worded = bool(unknown_words(row.label + row.link))
        if worded and form is Form.WIN and word.isalpha() and not word.isupper():
            return True  # "rien n'est correct"
        if worded and form not in forms and (word.isalpha() or form in _BARE_NUMBERS + NO_SCORE):
            return not (form in NO_SCORE and ":" in row.label)  # but "Ann: 3632" awaits its score
        if not word.isalpha() or not model:
            return False
        alike, known = lettered and _style(row) in cases, sum(fold(peg) in seen for peg in code)
        if form in NO_SCORE:
            fellow = alike and len(code[0]) == 1 and not re.search(r"[^\W\d] ", row.label)
            if fellow and not word.istitle() and Form.MARKS not in forms:
                return False
            return known < len(code) and (word.istitle() or 2 * known <= len(code))
        if row.guess.gaps or word.isupper():
            return row.guess.likeness >= Likeness.WORD and worded and bool(sure)
        if row.guess.likeness is Likeness.LABEL or LABEL_WORD.fullmatch(word):
            return bool(plain) and (worded or not alike or form not in forms)
        if word.istitle() and not alike and (form not in forms or set(row.score) == {"-"}):
            return True  # a title, which may be underlined
        return not (lettered or re.fullmatch("[a-f]+", word))

    doubtful = (
        it for it in rows if it.label or it.link or it.guess.likeness or it.reading.form in NO_SCORE
    )
    return {row.guess.start for row in doubtful if is_stray(row)}


def _style(row: Found) -> str:
    """Return the case of a guess that is written in letters, one a peg."""
    return letter_case("".join(row.guess.code)) if len(row.guess.code[0]) == 1 else ""


def _skips_guesses(rows: Sequence[Found]) -> bool:
    """Whether the words that are skipped beside the rows look more like guesses than labels."""
    skipped = [unknown_words(row.label + " " + row.link) for row in rows]
    if 2 * sum(it.guess.likeness is Likeness.LABEL and bool(it.label) for it in rows) > len(rows):
        return True
    if len(rows) == 1:
        guess = rows[0].guess
        sure = "".join(guess.code).isupper() or (guess.code[0].isdecimal() and not guess.gaps)
        shouted = any(word.isupper() and len(word) > 2 for word in skipped[0])
        return shouted and not sure and "[" not in rows[0].label
    times = Counter(word for words in skipped for word in words)
    sizes = [
        {len(it) for it in words if times[it] < len(rows) and not it.istitle()} for words in skipped
    ]
    return bool(set.intersection(*sizes) - {1})


def _count_up(rows: Sequence[Found], layout: Layout) -> bool:
    """Whether the numbers that stand bare before the guesses behave as row numbers do."""
    if layout.numbered:
        numbers = [int(ROW_NUMBER.findall(row.label)[-1]) for row in rows]
    else:
        numbers = [int(it[1][:9]) for row in rows if (it := _BARE_LABEL.fullmatch(row.label))]
    steps = {b - a for a, b in pairwise(numbers)}
    if layout.numbered or (layout.pegs < 3 and numbers):
        return (steps == {1} and numbers[0] <= 1) or (steps == {-1} and numbers[-1] == 1)
    if len(numbers) == 1 == len(rows):  # "1,234" may have a thousands separator
        return numbers[0] < 100 and not (layout.pegs == 3 and rows[0].label[-1] in ".,")
    if layout.pegs == 3 and all(row.label[-1:] in (".", ",") for row in rows):
        return numbers == list(range(1, len(rows) + 1))
    return steps <= {1, 2, 3} or steps <= {-1, -2, -3} or len(numbers) < len(rows)


def _flaws(paste: Paste, items: list[Found | Remark], rows: list[Found], layout: Layout) -> _Flaws:
    forms = Counter(row.reading.form for row in rows)
    marks = bool(forms[Form.MARKS] or forms[Form.SIGNS])  # among these, no mark is a score too
    scored = [row for row in rows if marks or row.reading.form not in NO_SCORE]
    pending = rows[-1] not in scored
    ones = sum(
        it.reading.form is Form.NUMBER and (it.reading.lone != 0 or not marks) for it in rows
    )
    twos = sum(it.reading.form in _BARE_NUMBERS[1:] and it.reading.lone is None for it in rows)
    once = paste.grammar.counts_once
    unread = len(items) - len(scored) + ones * bool(twos and not once)
    tails = sum(isinstance(item, Remark) and item.tail for item in items)
    spaced = [row.guess for row in rows if row.guess.gaps]
    kinds = [{*map(paste.lexicon.peg_kind, guess.code)} - {"hole", ""} for guess in spaced]
    gaps = [(row, _gap_after(paste, row)) for row in scored if row.guess.gaps and not row.link]
    flush = [row for row, gap in gaps if gap and same_gap(gap, row.guess.gaps[-1])]
    return _Flaws(
        unread=unread - tails / 2 - pending / 4,
        label_as_peg=layout.pegs == 1 or _has_label_as_peg(rows, layout),
        impossible=sum(map(_is_impossible, flush)),
        split_pair=sum(map(_is_split, flush)),
        wrong_shape=twos if once else ones,
        foreign=sum(row.guess.likeness is Likeness.FOREIGN for row in rows),
        mixed=0 if paste.lexicon.symbols else sum(len(it) > 1 for it in kinds),
        skipped_words=sum(len(unknown_words(f"{it.label} {it.link} {it.link}")) for it in rows),
        unlikely=sum(row.guess.likeness for row in rows),
        uneven=sum(len(set(guess.gaps)) > 1 for guess in spaced),
        unmarked=sum(gap in ("", row.guess.gaps[-1]) for row, gap in gaps),
    )


def _gap_after(paste: Paste, row: Found) -> str | None:
    """Return what parts a guess from its score, if that could as well part two pegs."""
    gap = _PLAIN_GAP.match(paste.text, row.guess.end)
    return gap and gap[0]


def _is_impossible(row: Found) -> bool:
    total = row.reading.lone or sum(half or 0 for half in row.reading.score)
    counted = row.reading.form in (*_BARE_NUMBERS, Form.WORDS)
    return counted and total > len(row.guess.code) and not any(map(str.isalpha, row.score))


def _is_split(row: Found) -> bool:
    """In "1 2 3 1 | 2", the bar ends the guess: "1 | 2" is no pair."""
    fence = _FENCE if row.reading.form is Form.PAIR else _BAR
    fenced = row.guess.gaps[-1] in (" ", ",", ", ") and fence.match(row.score)
    return bool(fenced) and not row.score.startswith(("  ", "\t"))


def _has_label_as_peg(rows: Sequence[Found], layout: Layout) -> bool:
    """Whether a word stands alike in every guess, and unlike the other pegs."""
    if len(rows) < 2 or not rows[0].guess.code[0].isalpha():
        return False
    columns = list(zip(*(row.guess.code for row in rows), strict=True))
    constant = [column[0] for column in columns if len(set(column)) == 1]
    others = [peg for column in columns if len(set(column)) > 1 for peg in column]
    if not (layout.names and constant and others):
        return not others
    unlike = not {*map(letter_case, constant)} <= {*map(letter_case, others)}
    return unlike or (len(set(others)) == len(others) and len("".join(others)) > 6)
