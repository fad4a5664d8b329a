"""Accounting for the text that is in no row, without trying to understand it.

A sentence that is wholly a known rule is obeyed. A title or a question is skipped, unless it has
one of a few telling words. Anything else may be a rule or a clue, and is refused.
"""

import re
from collections import Counter
from collections.abc import Callable
from itertools import chain, pairwise

from cpmind.errors import Cure, InputError
from cpmind.rules.game import MAX_PEGS
from cpmind.rules.spelling.grammar import NO_SCORE, TEACH, Form, Grammar
from cpmind.rules.spelling.vocabulary import LABELS
from cpmind.rules.symbols import BLANK, characters, fold
from cpmind.support import quoted
from cpmind.text.headers import check_near_miss
from cpmind.text.lines import MOST_REMARKS, SQUARES, Line, sentences
from cpmind.text.paste.rows import Cutter, Cutting, Found, letter_case, unknown_words
from cpmind.text.paste.rules import Setting, read_rules
from cpmind.text.paste.settle import ORDERS

# These are compiled only if a board has remarks, as few have.
LIES = r"\b(?:lies?|lied|lying|liar|false|fake|untrue|wrong|mistaken?|mistakes|typos?)\b"
_REPEATS = r"repe[at]|\bdup[el]|\bdo(?:ub|pp)|twice|\bonce|differ|distinct|unique"
_HEDGES = (
    r"\b(?:no|not|never|least|most|more|less|than|or|maybe|perhaps|probably|about|if|unless|except"
    r"|example|ignore|correction|deleted|without|only)\b|n't|~~"
)
_TELLING = (
    rf"{LIES}|{_REPEATS}|{_HEDGES}|\w ?[=<>+] ?\w|\d|\b(?:digits?|numbers|colou?rs?|letters?|pegs?"
    r"|symbols?|zero\w*|odd|even|prime|sum|blanks?|backwards|swapped|reversed|octal|binary|hex)\b"
)
_SENTENCE = r"\b(?:is|are|was|were|has|have|can|may|must|contains?|it|i)\b|\w\.$|[\u2e80-\ud7ff]{6}"
_NAMING = (  # in a title: "Puzzle 12", "#12 5/8", "3rd", "of 1998", "3 May 1998"
    r"(?:#|(?<=dle|ble) )\d[\d,.]*(?: [\dX]+/\d+\*?)?|\b\d\d? [A-Z][a-z]{2,} \d{4}"
    r"|(?:(?<=[A-Za-z]{3})|(?<= of| in|No\.)),? \d+(?:[,.]\d{3})?\b"
    r"(?![-,/ ]*\d(?!\d? [A-Z])| ?-?[a-z]{2}(?<!at))"
    r"|\b\d+(?:st|nd|rd|th)|(?i:bulls? (?:and|&) cows?|hit (?:and|&) blow)"
)
_SKIP = Cure("skip_prose", when="if no such sentence matters")


def _is_title(text: str) -> bool:
    """Whether text, in small letters and with no numbers that name it, is short and no sentence."""
    words = re.sub(r"\b(?:a|the|of|at|in|on|for|from|and|my|this)\b", "", text)
    return len(re.findall(r"\w+", words)) <= 4 and not re.search(_SENTENCE, text)


def take_rules(lines: list[Line]) -> tuple[list[Line], list[tuple[Setting, int]]]:
    """Return the lines without the sentences that are rules, and each rule with its line."""
    kept, rules = list(lines), []
    for at, line in enumerate(lines):
        if MOST_REMARKS < at < len(lines) - MOST_REMARKS or not re.search(r"[^\W\d]{3}", line.text):
            continue
        others = [it.text for it in sentences([line])]
        for text in list(others):
            named = re.search("(?i)(?:word|fibb|lird)le", text)
            settings, rest = read_rules(fold(re.sub(_NAMING, "", text) if named else text))
            titled = named and _is_title(rest) and not re.search(_TELLING, rest)
            score = " of the" in text and Grammar().read(text, MAX_PEGS)  # "all of them are right"
            if settings and (titled or not rest) and not score:
                rules += [(setting, line.number) for setting in settings]
                others.remove(text)
                kept[at] = Line(line.number, " ".join(others), " ".join(others))
    return kept, rules


class Audit:
    """Judges a cutting. It raises InputError, or has the `warnings` that name what was skipped."""

    def __init__(self, items: Cutting, cutter: Cutter, skippable: Callable[[int], bool]):
        self.rows = found = [item for item in items if isinstance(item, Found)]
        self._cutter, self._grammar, self.warnings = cutter, cutter.grammar, list[str]()
        lengths = Counter(len(row.code) for row in found)
        self._pegs = cutter.pegs or max(lengths, key=lengths.__getitem__, default=0)
        self._seen = set(map(fold, set().union(*(row.code for row in found)))) - {BLANK}
        for item in items:
            if isinstance(item, Found):
                self._check_length(item)
            elif not found or not re.fullmatch(r"(?i)(?:guess|clue|hint|turn) #?\d+:?|-+", item[1]):
                line, text, _ = item
                self._check_remark(item, not found or line <= found[0].line, skippable(line))
                self.warnings.append(f"line {line} is no clue, and is skipped: {quoted(text)}")
        if len(items) - len(found) > MOST_REMARKS * bool(found):
            raise self._no_row([it for it in items if isinstance(it, Line)][-1])
        if found and (text := " ".join(unknown_words(f"{found[0].label} {found[0].link}"))):
            if self._names_score(text) or re.search(f"(?i){_HEDGES}|{LIES}", text):
                raise InputError(f"{quoted(text)} may change its row: remove it", found[0].line)
            self.warnings.append(f"words beside the rows are skipped: {quoted(text)}")
        if [row.code[0] for row in found[:3] if row.gap] == ["1", "2"] and not cutter.pegs:
            self.warnings.append(f"if 1 and 2 number the rows, state {self._pegs - 1} pegs")
        numbers = [re.findall(r"\d+", row.label)[:1] if row.label else [] for row in found]
        for row, (before, number) in zip(found[1:], pairwise(numbers), strict=True):
            if number == ["1"] == numbers[0] and before not in ([], ["1"]):
                raise InputError("this is row 1 again, as in a new game: keep just one", row.line)

    def _names_score(self, text: str) -> bool:
        return any(map(self._grammar.meaning, re.findall(r"\w\w+", fold(text))))

    def _check_remark(self, remark: Line, above: bool, skip: bool) -> None:
        text, line = remark.text.strip(" \t,;"), remark.number
        size = re.fullmatch(r"(\d{1,3})(?: \d\d?)?", text)  # a contest's input starts with these
        if above and size and (not self.rows or int(size[1]) in (len(self.rows), self._pegs)):
            return
        check_near_miss(text, line)
        titled = above and not text[:1].islower()
        plain = re.sub(_NAMING, "", text).rstrip(" -=*") if titled else text
        if self._may_be_clue(plain) if self.rows else re.search(_TELLING, plain):
            raise self._no_row(remark)
        plain, scoring = fold(plain), self._names_score(plain)
        pairs = not self._grammar.chosen and any(it.reading.form is Form.PAIR for it in self.rows)
        pairs &= scoring or bool(re.search(r"(\w[,;|\t].*){2}|\b\w/\w\b", plain))  # a heading
        symbols = any(len(it) > 1 and it in self._seen for it in self._cutter.word.findall(plain))
        telling = pairs or scoring or symbols or re.search(_TELLING, plain)
        if skip or (not telling and (text.endswith("?") or (above and _is_title(plain)))):
            return
        if not self.rows:
            raise self._no_row(remark)
        cures = ORDERS[1:] if pairs else [Cure("scores", "WORD=MEANING")] * scoring
        cures += [Cure("lies", "N"), Cure("trust", "ROW")] * bool(re.search(LIES, plain))
        cures += [Cure("no_repeats")] * bool(re.search(_REPEATS, plain))
        cause = f"{quoted(text)} is no row and no known rule; a rule needs an option in its place"
        raise InputError(cause, line, cures=[*cures, _SKIP])

    def _may_be_clue(self, text: str) -> bool:
        """Whether text has something like a guess in it, or ends in a score."""
        words, pegs, row = self._cutter.word.findall(text), self._pegs, self.rows[-1]
        seen = self._seen | set("0123456789" * any(map(str.isdecimal, self._seen)))
        for at, word in enumerate(it for it in words if not re.fullmatch(LABELS, it)):
            code = characters(fold(word))
            alike = letter_case(word) == letter_case("".join(row.code)) != "title" and not row.gap
            known = 2 * sum(it in seen for it in code) > len(code) > 2 and abs(len(code) - pegs) < 2
            first = alike and len(words) < 4 and (word.isupper() or not (at or "!" in text))
            if (first and (known or len(code) == pegs)) or (known and not word.isalpha()):
                return True
        ends = (self._grammar.read(" ".join(text.split()[at:]), pegs) for at in range(-12, 0))
        scored = (it for it in ends if it and it.form not in (*NO_SCORE, Form.WIN))
        signs = re.search(r"[^a-z.!?]\W*$|(?i:\b(?:\d|one|two|nothing) \w)", text)
        spaced = sum(fold(it) in seen for it in words) >= max(3, pegs - 1)
        tiles = re.search(r"(?i)\w\W+(?!\.+$)[-.gybx]{4,}$|\d{3}\W*$", text)
        return spaced or bool(tiles) or bool(signs and any(scored))

    def _check_length(self, row: Found) -> None:
        if len(row.code) != (self._pegs or len(row.code)):
            model = next((it for it in self.rows if len(it.code) == self._pegs), None)
            other = "the game" if self._cutter.pegs or not model else f"line {model.line}"
            text = row.gap.join(row.code)
            cause = f"{quoted(text)} has {len(row.code)} pegs, and {other} has {self._pegs}"
            short = text.isdecimal() and (len(text) < self._pegs or len(self.rows) == 1)
            raise InputError(cause + "; a spreadsheet may drop a leading zero" * short, row.line)

    def _no_row(self, remark: Line) -> InputError:
        """Say as exactly as possible why some text is no row."""
        (line, text, _), pegs = remark, f" of {self._pegs} pegs" if self._pegs else ""
        if re.fullmatch(SQUARES, text):
            return InputError("write each row's word before its squares: CRANE 🟩⬛🟨⬛⬛", line)
        items = chain(*self._cutter.cuttings([remark], None))
        alone = [item for item in items if isinstance(item, Found)]
        alone.sort(key=lambda it: (len(it.code) != self._pegs, bool(it.reading.lone)))
        for row in alone[:1]:
            self._check_length(row)
            if self.rows and row.frame != self.rows[0].frame:
                cause = f"{quoted(text)} is labelled unlike line {self.rows[0].line}, so it may be"
                return InputError(f"{cause} void, or of two games: remove label or row", line)
        cause = f"cannot read {quoted(text)} as a guess{pegs} before its score, as in 1122 1A0B"
        if re.match(r"\d[.,]\d{3}\b", text):
            return InputError(f"{cause}: remove any thousands separator", line)
        if re.match(r"\w+[-+#*/=]\S*\w ", text):
            return InputError(cause, line, cures=[Cure("symbols", "LIST", "if a sign is a peg")])
        return InputError(f"{cause}. Put # before what is no clue", line, cures=[TEACH])
