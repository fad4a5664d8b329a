"""Rules that are stated in words. Each is read into the header that says the same."""

import re
from collections.abc import Callable
from functools import cache
from typing import TypeAlias

from cpmind.rules.spelling.vocabulary import COLOURS, NUMBERS, SECRETS

Setting: TypeAlias = tuple[str, object]
"""A header's key and value. Beyond the headers there is "count", as in "6 colours", which may be
the length of a code or the number of its symbols."""

PARTS = r"(?:digit|number|numeral|colou?r|letter|symbol|peg|character|figure|value)s?"
ROWS = r"(?:hint|clue|row|answer|score|statement|response|repl(?:y|ie)|line|result|feedback)s?"
COUNT = rf"(?:\d{{1,3}}|{'|'.join(it for it in NUMBERS if it.isascii())})"
_PIECES = {
    "N": f"(?P<n>{COUNT})",
    "PARTS": PARTS,
    "ROWS": rf"(?:(?:of )?(?:the |these |those |my )?(?:{COUNT} |following )?{ROWS}|of them"
    "|of these|of the above)(?: below| above)?",
    "FALSE": r"(?:false|wrong|incorrect|untrue|fake|lying|(?:a )?lies?|(?:a )?mistaken?|not true)",
    "TRUE": r"(?:true|correct|right|honest|accurate|truthful)",
    "BE": "(?:is|are|was|were)",
    "MAY": r"(?:may|might|can|could)",
    "NOT": r"(?:(?:do|does|is|are|may|can|must|will) ?(?:not|never)|[a-z]+n't|never|not)",
    "AGAIN": "(?:repeat(?:s|ed)?|duplicated|reused|<USED> (?:twice|more than once))",
    "UNLIKE": "(?:different|distinct|unique)",
    "USED": "(?:used|appears?|occurs?)",
    "REPEATS": rf"(?:(?:repeat(?:ed|ing)?|duplicated?) {PARTS}|repeats?|repetitions?|duplicates?"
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
    f"|given|open|opens|every|correct|right|be|warning|know|ps|{SECRETS}|{PARTS}"
)
_Gives: TypeAlias = Callable[[re.Match[str]], list[Setting]]


def _counting(*keys: str) -> _Gives:
    return lambda found: [(key, NUMBERS.get(found["n"], found["n"])) for key in keys]


def _saying(**settings: object) -> _Gives:
    return lambda found: list(settings.items())


def _symbols(found: re.Match[str]) -> list[Setting]:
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


def read_rules(sentence: str) -> tuple[list[Setting], str]:
    """Return what a sentence in small letters states, and its words that are more than glue."""
    settings, sentence = list[Setting](), " ".join(sentence.split())
    for pattern, gives in _patterns():
        if found := pattern.search(sentence):
            settings += gives(found)
            before, after = sentence[: found.start()], sentence[found.end() :]
            counted = re.search(rf"{COUNT} +$", before) and re.match(PARTS, found[0])
            if counted and gives is not _symbols and not re.search(r"(?:all|the) \S+ $", before):
                return [], sentence  # "two digits are different"
            sentence = f"{before}{'digits' if counted else ''}{after}"  # "3 digits from 1 to 9"
    rest = re.sub(rf"\b(?:{_GLUE})(?![\w'])", "", sentence)
    return settings, " ".join(re.findall(r"[\w=<>+]+", rest))
