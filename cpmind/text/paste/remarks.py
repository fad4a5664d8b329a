"""Accounting for the text that is in no row, without trying to understand it.

A sentence that is wholly a known rule is read as the header that says the same. A title or a
question is skipped, unless it has one of a few telling words. Anything else may be a rule or a
clue, and is refused.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import chain, pairwise
from typing import TypeAlias

from cpmind.errors import Cure, InputError
from cpmind.rules.game import MAX_PEGS
from cpmind.rules.spelling.grammar import NO_SCORE, TEACH, Form, Grammar
from cpmind.rules.spelling.vocabulary import COLOURS, LABELS, NUMBERS, SECRETS
from cpmind.rules.symbols import BLANK, characters, fold
from cpmind.support import quoted
from cpmind.text.headers import check_near_miss
from cpmind.text.lines import MOST_REMARKS, SQUARES, Line, sentences
from cpmind.text.paste.rows import Cutter, Cutting, Found, letter_case, unknown_words
from cpmind.text.paste.settle import ORDERS

_Setting: TypeAlias = tuple[str, object]
"""A header's key and value. Beyond the headers there is "count", as in "6 colours", which may be
the length of a code or the number of its symbols."""

_PARTS = r"(?:digit|number|numeral|colou?r|letter|symbol|peg|character|figure|value)s?"
_ROWS = r"(?:hint|clue|row|answer|score|statement|response|repl(?:y|ie)|line|result|feedback)s?"
_COUNT = rf"(?:\d{{1,3}}|{'|'.join(it for it in NUMBERS if it.isascii())})"
_PIECES = {
    "N": f"(?P<n>{_COUNT})",
    "PARTS": _PARTS,
    "ROWS": rf"(?:(?:of )?(?:the |these |those |my )?(?:{_COUNT} |following )?{_ROWS}|of them"
    "|of these|of the above)(?: below| above)?",
    "FALSE": r"(?:false|wrong|incorrect|untrue|fake|lying|(?:a )?lies?|(?:a )?mistaken?|not true)",
    "TRUE": r"(?:true|correct|right|honest|accurate|truthful)",
    "BE": "(?:is|are|was|were)",
    "MAY": r"(?:may|might|can|could)",
    "NOT": r"(?:(?:do|does|is|are|may|can|must|will) ?(?:not|never)|[a-z]+n't|never|not)",
    "AGAIN": "(?:repeat(?:s|ed)?|duplicated|reused|<USED> (?:twice|more than once))",
    "UNLIKE": "(?:different|distinct|unique)",
    "USED": "(?:used|appears?|occurs?)",
    "REPEATS": rf"(?:(?:repeat(?:ed|ing)?|duplicated?) {_PARTS}|repeats?|repetitions?|duplicates?"
    "|dupes|doubles)",
    "END": r"\d{1,3}|[a-z]",
    "SYMBOL": rf"(?:\d{{1,3}}|[a-z]|{'|'.join(sorted(COLOURS))})\b",
    "ONCE": "(?:only |at most |just )?once(?: only)?",
    "USEDONCE": "(?:<BE> |<MAY> (?:only )?(?:be )?)?(?:only )?<USED> <ONCE>",
    "RANGE": r"(?:chosen |drawn |taken )?(?:from |between |in the range )?\(?(?P<low><END>)"
    r"(?: ?- ?|\.\.| to | through |(?<=between \w) and )(?P<high><END>)\)?(?![-,] ?\w\b)",
    "LIST": "(?P<list><SYMBOL>(?:(?:,? and |,? or |, ?| )<SYMBOL>)+)",
    "SECRET": f"(?:{SECRETS}|number|lock)",
}
_GLUE = (  # words that may stand beside a rule without changing it
    "a|an|the|this|that|these|it|its|it's|is|are|has|have|there|with|and|but|of|in|to|for|my|your"
    "|you|i|we|they|can|find|guess|crack|solve|use|what|which|note|rules?|hints?|clues?|remember"
    "|beware|careful|also|all|each|exactly|only|just|however|hidden|numeric|lock|safe|puzzle|game"
    "|mastermind|bulls|cows|uses|using|used|consists|made|up|contains|here|below|following|from"
    f"|given|open|opens|every|correct|right|be|warning|know|ps|{SECRETS}|{_PARTS}"
)
_Gives: TypeAlias = Callable[[re.Match[str]], list[_Setting]]


def _counting(*keys: str) -> _Gives:
    return lambda found: [(key, NUMBERS.get(found["n"], found["n"])) for key in keys]


def _saying(**settings: object) -> _Gives:
    return lambda found: list(settings.items())


def _symbols(found: re.Match[str]) -> list[_Setting]:
    if "low" in found.groupdict():
        return [("symbols", f"{found['low']}-{found['high']}".upper())]
    symbols = re.split(r",? (?:and|or) |, ?| ", found["list"])
    return [("symbols", ",".join(it.upper() if len(it) == 1 else it for it in symbols))]


# A pattern a line, tried in this order. <NAME> stands for an entry of _PIECES.
_RULES: dict[_Gives, str] = {
    _counting("lies"): r"""
        (?:at most|up to|no more than|not more than) <N> <ROWS> (?:<BE>|<MAY> be) <FALSE>
        <N> <ROWS> <MAY> be <FALSE>
        (?:(?:at most|up to)|there <MAY> be) <N> (?:lies?|<FALSE> <ROWS>)""",
    _counting("min_lies"): "at least <N> <ROWS> <BE> <FALSE>",
    _saying(lies=0): r"""
        (?:all|each|every) <ROWS> <BE> <TRUE>
        (?:no|none) <ROWS> <BE> <FALSE>
        <ROWS> are all <TRUE>
        no lies""",
    _counting("lies", "min_lies"): r"""
        <N> <ROWS> (?:<BE> <FALSE>|lies?)
        <N> (?:lies?|<FALSE> <ROWS>)
        all but <N> <ROWS> <BE> <TRUE>""",
    _saying(feedback="marks", false_marks=1): "fibble|lirdle",
    _saying(feedback="marks"): "wordle",
    _saying(hard=True): "hard mode",
    _saying(repeats=False): r"""
        (?:no|none of the) <PARTS> (?:<BE> |<MAY> (?:be )?|gets? )?<AGAIN>
        <REPEATS> <NOT>(?: be)? (?:allowed|permitted)
        <PARTS> <NOT> (?:be )?<AGAIN>
        no two <PARTS> (?:are|<MAY> be) (?:the same|alike|equal|identical)
        (?:no|without(?: any)?|<NOT> (?:have|contain)(?: any)?) <REPEATS>(?: <BE>)?(?: allowed)?
        (?:(?:each|every|a) <PARTS>|(?<![a-z] )<PARTS>(?<=s)) <USEDONCE>
        each (?:<USED> )?<ONCE>|none (?:of them )?(?:<BE> )?<AGAIN>
        <PARTS> (?:(?:of|in) the <SECRET> )?(?:(?:<BE>|must be) (?:all )?<UNLIKE>|(?:all )?differ)
        (?<!not )all (?:of them )?<UNLIKE>(?! <PARTS>)
        (?<!not )(?:different|distinct|unique|non-?repeating)(?= <PARTS>)
        (?:各位?)?(?:数字|數字|號碼|号码)?(?:互不|不能|不|没有|无)(?:重复|重複|相同)""",
    _saying(repeats=True): r"""
        (?:same )?<PARTS> <MAY> (?:be )?<AGAIN>
        <REPEATS> (?:<BE> )?(?:allowed|permitted|possible)
        with <REPEATS>
        (?:数字)?可以?重复""",
    _saying(forbid="1=0"): r"""
        no leading (?:0|zero(?:e?s)?)
        (?:<NOT> (?:start|begin) with|first <PARTS> <NOT>(?: be)?) (?:a )?(?:0|zero)""",
    _symbols: r"""
        (?:<PARTS>|each|all):? (?:used |allowed )?(?:<BE>:? |ranges? |ranging |runs? |go )?<RANGE>
        (?:(?:available|possible|allowed) <PARTS>(?: are)?|the (?:colou?rs|symbols) are):? <LIST>
        (?:uses?|using|from|made of) (?:only )?(?:the )?<PARTS>:? <LIST>""",
    _counting("pegs"): r"""
        <N>[- ]<PARTS>[- ](?:<SECRET>|long)
        <N>[- ](?:pegs?|positions|holes|slots|places)""",
    _counting("count"): r"<N>[- ]+(?:possible )?<PARTS>(?! <BE>\b)",
}  # fmt: skip


def _spelt_out(rule: str) -> str:
    return re.sub("<([A-Z]+)>", lambda name: _spelt_out(_PIECES[name[1]]), rule.strip())


@cache
def _patterns() -> list[tuple[re.Pattern[str], _Gives]]:
    return [
        (re.compile(rf"(?<![a-z\d])(?:{_spelt_out(line)})(?![a-z\d])"), gives)
        for gives, lines in _RULES.items()
        for line in lines.strip().split("\n")
    ]


def _read_rules(sentence: str) -> tuple[list[_Setting], str]:
    """Return what a sentence in small letters states, and its words that are more than glue."""
    settings, sentence = list[_Setting](), " ".join(sentence.split())
    for pattern, gives in _patterns():
        if found := pattern.search(sentence):
            settings += gives(found)
            before, after = sentence[: found.start()], sentence[found.end() :]
            counted = re.search(rf"{_COUNT} +$", before) and re.match(_PARTS, found[0])
            if counted and gives is not _symbols and not re.search(r"(?:all|the) \S+ $", before):
                return [], sentence  # "two digits are different"
            sentence = f"{before}{'digits' if counted else ''}{after}"  # "3 digits from 1 to 9"
    rest = re.sub(rf"\b(?:{_GLUE})(?![\w'])", "", sentence)
    return settings, " ".join(re.findall(r"[\w=<>+]+", rest))


# These are compiled only if a board has remarks, as few have.
LIES = r"\b(?:lies?|lied|lying|liar|false|fake|untrue|wrong|mistaken?|mistakes|typos?)\b"
_REPEATS = (  # in each language whose scores are read, since such a rule is as short as a title
    r"r[eé]p[eéi][at]|\bdup[el]|\bdo(?:ub|pp)|twice|\bonce|diff?[eé]r|distin|unique"
    r"|verschieden|unterschiedlich|wiederhol|повтор|разны|중복"
)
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


def take_rules(lines: list[Line]) -> tuple[list[Line], list[tuple[_Setting, int]]]:
    """Return the lines without the sentences that are rules, and each rule with its line."""
    kept, rules = list(lines), []
    for at, line in enumerate(lines):
        if MOST_REMARKS < at < len(lines) - MOST_REMARKS or not re.search(r"[^\W\d]{3}", line.text):
            continue
        others = [it.text for it in sentences([line])]
        for text in list(others):
            named = re.search("(?i)(?:word|fibb|lird)le", text)
            settings, rest = _read_rules(fold(re.sub(_NAMING, "", text) if named else text))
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
