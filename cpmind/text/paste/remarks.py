"""Accounting for the text that is in no guess and no score.

Each sentence is a rule, which is obeyed; or harmless, and named in a warning; or else refused,
because it may be a clue, constrain the secret, or give the scores another meaning.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from cpmind.errors import Cure, InputError
from cpmind.rules import Code
from cpmind.rules.game import MAX_PEGS
from cpmind.rules.spelling import prose
from cpmind.rules.spelling.grammar import NO_SCORE, TEACH, Form, Grammar
from cpmind.rules.spelling.vocabulary import (
    ABSENT,
    COLOURS,
    EXACT,
    HEDGES,
    OPPOSITE,
    RELATIONS,
    TOTAL,
)
from cpmind.rules.symbols import characters, fold
from cpmind.support import quoted
from cpmind.text.lines import Line
from cpmind.text.paste.layouts import cut
from cpmind.text.paste.rows import MOST_REMARKS, SENTENCE_END, Found, Paste, Remark, unknown_words
from cpmind.text.paste.rules import Setting, read_rules, unread_rule
from cpmind.text.paste.settle import ORDERS
from cpmind.text.paste.suspects import Suspicions, is_small_talk, without_numbering
from cpmind.text.paste.words import STAMP, Lexicon, has

_COMMENT_HINT = "if it does not matter, start the line with #"
_SPEAKER = r"\b[^\W\d][\w.]*(?: [^\W\d]\w*)? ?:|<\w+>"
_ANOTHER_GAME = r"(?:new|next|another|second) (?:game|puzzle)|(?:game|puzzle) #?\d+"
_DEFINITION = (
    r"(?<![^\s,;(])([^\s,;(:=]{1,12})(?: pegs?)? ?"
    r"(?:[=:]|(?:means?|is|are|indicates?|shows?|marks?)\b)(?=([^,;.=)]{1,80}))"
)


class Audit:
    """Judges what is left of a paste, given its rows. `rules` has each setting with its line."""

    def __init__(self, rows: Sequence[Found], lexicon: Lexicon, grammar: Grammar, pegs: int | None):
        self._rows, self._lexicon, self._grammar, self._stated = rows, lexicon, grammar, pegs
        lengths = Counter(len(row.guess.code) for row in rows)
        self._pegs = pegs or max(lengths, key=lengths.__getitem__, default=0)
        self._suspect = Suspicions(rows, lexicon, grammar, self._pegs)
        self._pair = next((it for it in rows if it.reading.form in (Form.PAIR, Form.TRIPLE)), None)
        self.rules: list[tuple[Setting, int]] = []
        self.warnings: list[str] = []

    def check(self, items: Sequence[Found | Remark]) -> None:
        skipped: dict[str, None] = {}
        shapes, tails, remarks = {""}, {""}, 0
        for item in items:
            if isinstance(item, Found):
                self._check_length(item.guess.code, item.line)
                for text in (item.label, item.link):
                    if (shape := text and re.sub(r"\d", "0", text)) not in shapes:
                        shapes.add(shape)
                        skipped |= dict.fromkeys(self._label(item, text))
            elif not item.tail or item.text not in tails:
                tails.add(item.text)
                if (remarks := remarks + (not item.tail)) > MOST_REMARKS:
                    raise self._no_row(item)
                self._remark(item, not self._rows or item.line < self._rows[0].line)
        if skipped:
            self.warnings.append(f"words beside the rows are skipped: {quoted(' '.join(skipped))}")
        if len(shapes) > 1:
            self._check_one_game()

    def _label(self, row: Found, text: str) -> list[str]:
        """Judge a label or a link, and return its unknown words."""
        *sentences, label = SENTENCE_END.split(text) if text is row.label else [text]
        for sentence in sentences:
            self._remark(Remark(row.line, sentence), row is self._rows[0])
        words, suspect = unknown_words(label), self._suspect
        if not words and label.isascii():
            return words
        rest = self._obey(Remark(row.line, label))
        guesses = [word for word in words if suspect.resembles(word, whole=True)]
        if self._pegs > 2 and "".join(row.guess.code).isupper():  # of other letters, with marks
            guesses += re.findall(rf"\b([A-Z]{{{self._pegs}}})\s+[-+]+[;,]", label)
        for guess in guesses:
            self._check_length(characters(guess), row.line)
        pictures = [it for it in self._lexicon.word.findall(label) if not it.isalnum()]
        pegs = any(map(suspect.is_peg, words + pictures)) or sum(len(it) == 1 for it in words) > 1
        counts = suspect.has_count(re.sub(r"\d+\W", "", rest))
        counts |= any(len(it) > 1 and self._grammar.meaning(it) in OPPOSITE for it in words)
        if guesses or pegs or counts or has(f"{HEDGES}|{RELATIONS}", rest):
            cure = "write each guess before its score" if counts else "remove it"
            cure = "give each guess a line of its own" if guesses else cure
            cause = f"{quoted(label.strip())} may change the meaning of its row: {cure}"
            raise InputError(cause, row.line)
        return words

    def _remark(self, remark: Remark, above: bool) -> None:
        text, told = STAMP.sub("", remark.text).strip(), len(self.rules)
        if not text.strip(""" .,;:!|)]}"'""" if remark.tail else "-") and (remark.tail or text):
            return
        set_off = re.match(r"\s*[^\w\s]|\s\s|\t|\s[A-Z][a-z]", remark.text)
        if (remark.tail and not set_off) or self._suspect.starts_with_guess(text):
            raise self._no_row(remark)
        self._check_order(remark, above)
        for sentence in filter(None, SENTENCE_END.split(f"{text} ")):
            part = remark._replace(text=sentence.strip())
            if not self._is_legend(part) and (rest := self._obey(part)):
                self._judge(part, rest, f"{part.text}?" in text, above)
        if not above and remark.line < self._rows[-1].line and has(_ANOTHER_GAME, fold(text)):
            cause = f"{quoted(text)} may start another game: keep just one; {_COMMENT_HINT}"
            raise InputError(cause, remark.line)
        if told < len(self.rules):
            return
        if not self._rows:
            raise self._no_row(remark)
        what = "has more after its score, which is" if remark.tail else "is no clue, and is"
        self.warnings.append(f"line {remark.line} {what} skipped: {quoted(remark.text.strip())}")

    def _obey(self, remark: Remark) -> str:
        """Take the rules of a sentence, and return the rest of it."""
        settings, rest = read_rules(" ".join(fold(remark.text).split()))
        self.rules += [(setting, remark.line) for setting in settings]
        if {key for key, _ in settings} <= {"length", "count", "feedback", "false_marks"}:
            return rest  # a title may hold these
        if not is_small_talk(rest):
            raise unread_rule(remark.text, rest, remark.line)
        return ""

    def _judge(self, remark: Remark, rest: str, asks: bool, above: bool) -> None:
        """Refuse a sentence that may matter. Below the first row it takes less to suspect one."""
        suspect, text, plain = self._suspect, remark.text, without_numbering(remark.text, rest)
        if suspect.may_be_clue(text, rest, above):
            raise self._no_row(remark)
        if suspect.may_be_rule(text, plain, asks):
            raise unread_rule(remark.text, rest, remark.line)
        telling = [it for it in prose.content(plain) if it not in ("a", "good", "well")]
        qualifies = remark.tail and (any(map(self._grammar.tells, telling)) or has(HEDGES, rest))
        if qualifies or (not above and suspect.names_symbol(text, plain)):
            raise self._no_row(remark)

    def _is_legend(self, remark: Remark) -> bool:
        """Whether a sentence explains the scores. It is refused if it departs from the usual."""
        text, grammar, suspect = fold(remark.text), self._grammar, self._suspect
        explains = len(set(suspect.halves(text))) > 1 and not suspect.has_count(text)
        explains &= suspect.seen.isdisjoint(COLOURS)
        for word, definition in re.findall(_DEFINITION, text):
            told = [it for it in prose.content(definition) if grammar.tells(it) and it != "a"]
            usual = grammar.meaning(word)
            defined = grammar.meaning(" ".join(it for it in told if not prose.is_count(it)))
            if word in suspect.seen and defined is ABSENT:
                return False  # "red is not in the code"
            if usual in OPPOSITE and defined in (*OPPOSITE, ABSENT) and defined != usual:
                cause = f"{quoted(remark.text)} gives {quoted(word)} an unusual meaning"
                raise InputError(cause, remark.line, cures=[Cure("scores", f"{word}={defined}")])
            explains |= bool(usual and defined) and prose.kind(word) is None
        return explains and not re.search(r"\d", text) and not has(f"first|last|{RELATIONS}", text)

    def _check_order(self, remark: Remark, above: bool) -> None:
        """Spot "scores are (cows, bulls)", "W/B", and the heading of a table in unknown words."""
        if self._pair is None or self._grammar.chosen:
            return
        text, halves = fold(remark.text), self._suspect.halves(fold(remark.text))
        row = self._pair.label + "".join(self._pair.guess.gaps) + self._pair.score
        if len(set(halves)) > 1:
            odd = halves[0] != EXACT or TOTAL in halves
        else:
            cells = ((text.rstrip(it).count(it), row.rstrip(it).count(it)) for it in ",;|\t")
            odd = above and any(one == other > 1 for one, other in cells)
            odd |= bool(halves) and has("first|second|last|left|order", text)
        if odd or re.search(r"\b(?:[wc]\W+[br]|b\W+[ahs])\W*$", text):
            cause = f"{quoted(remark.text)} may say that the exact count is not the first"
            raise InputError(cause, remark.line, cures=ORDERS)

    def _check_length(self, code: Code, line: int) -> None:
        if len(code) == self._pegs:
            return
        model = next((row for row in self._rows if len(row.guess.code) == self._pegs), None)
        other = "the game" if self._stated or not model else f"line {model.line}"
        text = ("" if all(len(characters(peg)) == 1 for peg in code) else " ").join(code)
        cause = f"{quoted(text)} has {len(code)} pegs, and {other} has {self._pegs}"
        outvoted = self._stated or len(self._rows) > 1
        if text.isdecimal() and (len(code) < self._pegs or not outvoted):
            cause += "; a spreadsheet may have dropped a leading zero"
        raise InputError(cause, line)

    def _no_row(self, remark: Remark) -> InputError:
        """Say as exactly as possible why some text is no row."""
        text, line, alone = remark.text.strip(), remark.line, list[Found | Remark]()
        if remark.tail:
            cause = f"cannot read {quoted(text)} after the score; if it is no part of the score,"
            return InputError(f"{cause} put # before it. If it is one", line, cures=[TEACH])
        if re.match(r"(?i)n/a\b", text):
            return InputError("'n/a' is not a guess", line)
        with suppress(InputError):
            alone = cut(Paste([Line(line, text, text)], self._lexicon, self._grammar), None, [])
        for row in alone if self._pegs and len(alone) == 1 else ():
            scored = isinstance(row, Found) and row.reading.form not in NO_SCORE
            if isinstance(row, Found) and (scored or self._suspect.starts_with_guess(text)):
                self._check_length(row.guess.code, line)
        if re.match(r"\d[.,]\d{3}\b", text):
            cause = f"{quoted(text)} may have a thousands separator in its guess: remove it"
            return InputError(f"{cause}, or put a space after the number of the row", line)
        pegs = f" of {self._pegs} pegs" if self._pegs else ""
        cause = f"cannot read {quoted(text)} as a guess{pegs} and a score, as in 1122 1A0B"
        if re.match(r"\w+[#*]\w* ", text):
            return InputError(cause, line, cures=[Cure("symbols", "LIST", "if a sign is a peg")])
        score = self._grammar.read(re.sub(r"[\s:-]+\d{3,}$", "", text), self._pegs or MAX_PEGS)
        if score and score.form is Form.WORDS:
            return InputError(f"{cause}: write each guess before its score", line)
        if self._suspect.starts_with_guess(text) or not self._rows:
            return InputError(cause, line, cures=[TEACH])
        return InputError(f"{cause}; {_COMMENT_HINT}", line)

    def _check_one_game(self) -> None:
        """Two players who both guess, or row numbers that start again, may be two games."""
        rows = self._rows
        names = ((row, re.search(_SPEAKER, row.label)) for row in rows if row.label)
        spoken = [(row, fold(name[0])) for row, name in names if name and unknown_words(name[0])]
        for row, name in spoken:
            if name != spoken[0][1]:
                cause = f"rows are labelled both {spoken[0][1]!r} and {name!r}, as in two games"
                raise InputError(f"{cause}: keep the rows of one, or drop the names", row.line)
            if len(spoken) == 1 and row.reading.form is Form.EMPTY and row is not rows[-1]:
                written = quoted(row.label + "".join(row.guess.code))  # "Secret: 3632"
                raise InputError(f"{written} has no score; {_COMMENT_HINT}", row.line)
        numbers = [re.findall(r"\d+", row.label)[:1] for row in rows]
        self.warnings += [
            f"line {row.line} is row 1 again: if a new game starts there, keep just one"
            for row, (before, number) in zip(rows[1:], pairwise(numbers), strict=True)
            if number == ["1"] == numbers[0] and before not in ([], ["1"])
        ]
