"""Whether text that is no row may yet matter: as a clue, a constraint, or a key to the scores."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise

from cpmind.rules.spelling import prose, vocabulary
from cpmind.rules.spelling.grammar import NO_SCORE, Form, Grammar
from cpmind.rules.spelling.vocabulary import ABSENT, COLOURS, COUNTERS, HEDGES, OPPOSITE, VERBS
from cpmind.rules.symbols import BLANK, characters, fold
from cpmind.text.paste.rows import Found
from cpmind.text.paste.rules import COUNT, PARTS, ROWS
from cpmind.text.paste.words import LABEL_WORD, Lexicon, has, letter_case

# These are compiled only if a board has remarks, as few have.
_PLAYED = "guess|guessed|tried|played|with|code"
_BEFORE_A_GUESS = f"{_PLAYED}|try|attempt|my|your|i|in|for|then|next|last"
_OF_THE_SECRET = rf"{PARTS}|{vocabulary.SECRETS}|positions?|places?"
_PLURALS = "zeroe?s|ones|twos|threes|fours|fives|sixes|sevens|eights|nines"
_CLAIMS = (  # any of these is about the secret or the rows, whatever else it says
    rf"(?:all|each|every|some|neither|one)(?: of)?(?: the| these)?(?: {COUNT})? {PARTS}",
    rf"(?:some|neither|none|{COUNT}) of (?:them|these|the above|the (?:{COUNT} )?{ROWS})",
    rf"one {ROWS}|(?:first|second|third|fourth|fifth|last) (?:{ROWS}|one)",
    rf"(?:no|any|an?|without|contains?|{COUNT}) (?:{_PLURALS}|pairs?)|contains? an? {COUNT}",
    r"range \w+ ?(?:-|to) ?\w+|octal|binary|hex|hexadecimal",
)
_FORMULA = r"\b\w ?[-+*] ?\w ?[=<>]|\b\w ?[=<>≠] ?\w\b"
_SIGNS_OF_A_SCORE = r"[\d+]|\b[A-Z]{2,}\b|[^\x00-\u024f]"
_COUNTER = (
    rf"\b(?:{COUNT}|\d+)(?: more| possible)? (?:{COUNTERS})\b"
    rf"|\b(?:{COUNTERS})[\s:#=]+\d+(?: ?(?:/|of) ?\d+)?\b(?! ?[a-z])"
)
_NUMBERING = (  # of a title: "Puzzle 12", "#12", "3rd", "of 1998", "3 May 1998"
    r"#\d[\d,]*|\b(?:[A-Z][a-z]{2,}|game|puzzle|level|day|no\.),? #?\d+(?:[,./-]\d+)*\b"
    r"|\b\d+(?:st|nd|rd|th)\b|\b(?:of|from|in|since) \d{4}\b|\b\d\d? [A-Z][a-z]{2,} \d{4}"
)


def is_small_talk(text: str) -> bool:
    return not re.search(
        r"\w", re.sub(rf"\b(?:{vocabulary.SMALL_TALK}|{PARTS})(?![\w'])", "", text)
    )


def without_numbering(written: str, rest: str) -> str:
    """Return the `rest` of a sentence without the numbers that name a puzzle or count turns."""
    for name in re.findall(_NUMBERING, written):
        if not re.match(f"{_OF_THE_SECRET}|only|not|range", fold(name)):
            rest = rest.replace(fold(name), "")
    return re.sub(_COUNTER, "", rest)


class Suspicions:
    """Tests of a sentence, in the light of the rows that were found."""

    def __init__(self, rows: Sequence[Found], lexicon: Lexicon, grammar: Grammar, pegs: int):
        self._words, self._grammar, self._pegs = lexicon.word.findall, grammar, pegs
        self.seen = set(map(fold, set().union(*(row.guess.code for row in rows)))) | {BLANK}
        self._symbols = self.seen | lexicon.symbols
        self._cases = {letter_case("".join(row.guess.code)) for row in rows[:50]}
        self._letters = any(len(it) == 1 and it.isalpha() for it in self.seen)

    def is_peg(self, word: str) -> bool:
        return word not in ("a", "A", "I") and fold(word) in self._symbols

    def resembles(self, word: str, *, whole: bool = False) -> bool:
        """Whether a word has mostly the symbols of the guesses, or with `whole`, only those."""
        code, pegs = characters(fold(word)), self._pegs
        alike = sum(it in self.seen or (it.isdecimal() and not self._letters) for it in code)
        if len(code) < 2 or LABEL_WORD.fullmatch(word):
            return False
        if word.isalpha() and letter_case(word) not in self._cases:
            return alike == len(code) == pegs > 2
        if whole:
            return alike == len(code) and abs(len(code) - pegs) <= 1
        return 2 * alike > max(len(code), 2)

    def starts_with_guess(self, text: str) -> bool:
        words = self._words(re.sub(r"^\W*\d\d?[.):]\s|#\d+", "", text))
        first = list(dropwhile(lambda word: has(_BEFORE_A_GUESS, fold(word)), words))
        first = first[: max(self._pegs, 3)]
        pegs = [self.is_peg(it) or it.isdecimal() or fold(it) in COLOURS for it in first]
        spaced = any(pegs[:1]) and sum(pegs) > max(2, len(pegs) // 2)
        word = first[0] if first else ""
        shaped = self._letters and len(word) == self._pegs and letter_case(word) in self._cases
        scored = word.isalpha() and re.search(rf"{_SIGNS_OF_A_SCORE}|[-?.]{{2}}", text)
        sentence = word.isalpha() and not scored and len(words) > 3
        return (
            spaced
            or bool(re.match(r"\d{3,} ?[:=]", text))
            or bool(shaped and scored)
            or (len(word) > 2 and self.resembles(word) and not sentence)
        )

    def may_be_clue(self, written: str, rest: str, above: bool) -> bool:
        """`rest` is what no rule took of the sentence, and `above` whether it precedes the rows."""
        counts = self.has_count(re.sub(_COUNTER, "", rest))
        return counts or self._holds_guess(written) or self._ends_in_score(written, above)

    def has_count(self, text: str) -> bool:
        """Whether a count stands before a word of a score, as in "it gave me one black"."""
        words, meaning = prose.content(text), self._grammar.meaning
        return any(
            (meaning(" ".join(words[at : at + 2])) or meaning(word)) not in (None, ABSENT)
            for at, (before, word) in enumerate(pairwise(words), 1)
            if prose.is_count(before) and prose.kind(before) not in ("A", "O")
            if word != "a" or f"{before}a" in text
        )

    def _holds_guess(self, text: str) -> bool:
        """Whether a guess stands in a sentence, as one that was played or got some answer."""
        words, pegs = self._words(re.sub(r"#\d+", "", text)), self._pegs
        answered = f"said|{vocabulary.SCORE_LABELS}|{vocabulary.NOTHING}"
        for at, word in enumerate(words if pegs > 2 else ()):
            spaced = words[at : at + pegs]
            names = sum(len(it) > 2 and self.is_peg(it) for it in spaced)  # some may be new
            known = sum(it.isdecimal() or self.is_peg(it) for it in spaced)
            if known == pegs or names > max(2, pegs // 2):
                return True
            if len(characters(word)) == pegs and self.resembles(word, whole=True):
                after = re.sub(_NUMBERING, "", text.partition(word)[2])
                played = at > 0 and has(_PLAYED, fold(words[at - 1]))
                if played or re.search(_SIGNS_OF_A_SCORE, after) or has(answered, fold(after)):
                    return True
        return False

    def _ends_in_score(self, text: str, above: bool) -> bool:
        """Above the rows, "4 6" may give the size of the game, and "4" the number of rows."""
        words = (
            re.sub(rf"(?:{_NUMBERING})(?: [\dX]+/\d+\*?)?", "", text) if above else text
        ).split()
        if not words or not re.search(rf"{_SIGNS_OF_A_SCORE}|^[A-Z]$|^[-.]{{3}}", words[-1]):
            return False
        for at in range(max(0, len(words) - 12), len(words)):
            reading = self._grammar.read(" ".join(words[at:]), self._pegs)
            if reading and reading.form is Form.NUMBER:
                return at > 0 and self._grammar.counts_once and not has(COUNTERS, fold(text))
            if reading and reading.form not in (*NO_SCORE, Form.WIN):
                return at > 0 or not above or sum(it or 0 for it in reading.score) <= self._pegs
        return False

    def names_symbol(self, written: str, rest: str) -> bool:
        pegs = (word for word in self._words(written) if self.is_peg(word) and fold(word) in rest)
        colour = not self.seen.isdisjoint(COLOURS) and has("|".join(COLOURS), rest)
        return bool(re.search(r"\d|\bzero", rest)) or colour or any(pegs)

    def may_be_rule(self, written: str, rest: str, asks: bool) -> bool:
        """Whether a sentence may say something of the secret, or of which rows are true."""
        claim = re.search(rf"\b(?:{_OF_THE_SECRET})\b.*?\b(?:{VERBS})\b(.*)", rest)
        return bool(
            has(vocabulary.RELATIONS, rest)
            or re.search(f"{_FORMULA}|{vocabulary.FOREIGN_RULES}", rest)
            or (has("|".join(_CLAIMS), fold(written)) and not asks and not is_small_talk(rest))
            or (claim and not asks and not is_small_talk(claim[1]))
            or (self.names_symbol(written, rest) and has(f"{_OF_THE_SECRET}|{VERBS}|ends", rest))
            or (
                has(PARTS, rest) and has(f"first|last|middle|same|different|only|no|{HEDGES}", rest)
            )
            or (
                has(ROWS, fold(written)) and has("wrong|incorrect|mistaken?|true|off|swapped", rest)
            )
        )

    def halves(self, text: str) -> list[str]:
        """Return what the score words of a text count, in their order."""
        words, meaning = prose.content(text), self._grammar.meaning
        meanings = (
            meaning(" ".join(words[at : at + 2])) or (prose.kind(word) != "P" and meaning(word))
            for at, word in enumerate(words)
            if len(word) > 1
        )
        return [it for it in meanings if it and it in OPPOSITE]
