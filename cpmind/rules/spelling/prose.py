"""Scores in words, from "1A2B" to "two are right, only one of them in its place".

A sentence is a list of clauses, each a count with the words that say what it counts.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from cpmind.rules.spelling import vocabulary
from cpmind.rules.spelling.vocabulary import ABSENT, EXACT, MISPLACED, OPPOSITE, TOTAL, Meaning

# Two things that are counted mean nothing by themselves.
B = "b"
"""Misplaced beside A, hit or strike; exact beside cow or white."""
CORRECT = "correct"
"""Exact in "2 correct, 1 misplaced"; the total in "two are correct, one of them in place"."""

_KINDS = {phrase: kind for kind, some in vocabulary.PROSE.items() for phrase in some.split("|")}
_PHRASES = "|".join(sorted(_KINDS.keys() | vocabulary.NUMBERS.keys(), key=len, reverse=True))
_TOKEN = re.compile(rf"\d+|(?:{_PHRASES})(?:(?<![a-z])|(?![a-z']))|[^\W\d_]+|[^\s,;:.|/=&!_-]")
_NOUNS = vocabulary.NOUNS.split("|")
_NUMERAL = re.compile(r"\d{1,6}|\?")

# What the words of a clause say, in the letters of vocabulary.PROSE.
_DESCRIPTIONS = (
    (re.compile("[RI]?R?PR?I?|RP?RP"), EXACT),  # right and well placed
    (re.compile("[RI]?(WP|PW|NR?P|M)[RI]?"), MISPLACED),  # right, but not in its place
    (re.compile("W|N[RI]"), ABSENT),
    (re.compile("R?I+"), TOTAL),  # in the code
)


class Sentence(NamedTuple):
    counts: dict[str, int | None]
    """By a Meaning, or by B or CORRECT where the sentence does not settle them."""
    leaves_open: bool
    """Whether the half that is left out is unknown, as in "none is in its place", and not 0."""


@dataclass
class _Clause:
    count: str
    part: bool
    """Whether it counts some of the clause before: "only one", "one of them", "both"."""
    words: list[str] = field(default_factory=list)


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def content(text: str) -> list[str]:
    """Return the tokens that are more than grammar: the counts, and what they count."""
    return [token for token in tokens(text) if kind(token) not in ("", "=", ",", "<")]


def kind(token: str) -> str | None:
    return _KINDS.get(token)


def is_count(token: str) -> bool:
    return (
        token in vocabulary.NUMBERS
        or kind(token) in ("0", "A", "O")
        or bool(_NUMERAL.fullmatch(token))
    )


def describe(words: list[str], names: Mapping[str, Meaning]) -> str | None:
    """Return what is counted: a Meaning, B, CORRECT, or None if the words do not say."""
    if words and words[0] in names and words[1:] in ([], ["hit"], ["hits"]):  # "near hits"
        return names[words[0]]
    if words == [B]:
        return B
    letters = "".join("M" if it in ("misplaced", "elsewhere") else kind(it) or "?" for it in words)
    if letters == "R":
        return names.get("correct") or names.get("right") or CORRECT
    if letters == "W" and (chosen := names.get("wrong")):
        return chosen
    if letters == "?R" and words[0] in ("total", "exact"):
        return Meaning(words[0])
    return next((meaning for shape, meaning in _DESCRIPTIONS if shape.fullmatch(letters)), None)


def read(text: str, names: Mapping[str, Meaning], pegs: int) -> Sentence | None:
    words = tokens(text)
    clauses = _clauses(words)
    meanings = [describe(clause.words, names) or "" for clause in clauses]
    if not clauses or "" in meanings or len(set(meanings)) < len(meanings):
        return None
    whole = meanings[0] in (CORRECT, TOTAL)
    counts = dict(zip(meanings, _counts(clauses, pegs, whole), strict=True))
    if len(meanings) == 2 and B in counts:
        partner = meanings[1 - meanings.index(B)]
        _rename(counts, B, OPPOSITE[Meaning(partner)] if partner in OPPOSITE else None)
    if len(meanings) > 1 and CORRECT in counts:
        _rename(counts, CORRECT, _correct(clauses, counts, words))
    first = clauses[0]
    of_places = any(kind(word) == "P" or word == "misplaced" for word in first.words)
    return Sentence(counts, len(clauses) == 1 and kind(first.count) == "0" and of_places)


def _rename(counts: dict[str, int | None], old: str, new: Meaning | None) -> None:
    if new is not None and new not in counts:
        counts[new] = counts.pop(old)


def _correct(
    clauses: list[_Clause], counts: dict[str, int | None], words: list[str]
) -> Meaning | None:
    """Return what the count of "correct" symbols is, if the rest of the sentence tells."""
    first, second = list(counts)[:2]
    verb = any(kind(word) == "=" for word in words)
    told_apart = EXACT in counts and MISPLACED in counts
    if first == CORRECT and (clauses[1].part or told_apart or (verb and second == EXACT)):
        return TOTAL if (counts[second] or 0) <= (counts[CORRECT] or 0) else None
    terse = not verb and all(clause.count.isdecimal() for clause in clauses)
    noun = any(word in _NOUNS for word in words)  # "2 correct digits" may be all that were found
    return EXACT if terse and not noun and MISPLACED in counts else None


def _clauses(words: list[str]) -> list[_Clause]:
    """Cut at the counts: "1 bull 2 cows", or with each count last, "bulls 1 cows 2"."""
    words = [word for word in words if kind(word) not in ("", "=")]
    terse = [word for word in words if kind(word) not in (",", "<")]
    if terse and not is_count(terse[0]):
        backwards = _clauses(terse[::-1]) if is_count(terse[-1]) else []
        return [_Clause(clause.count, False, clause.words[::-1]) for clause in backwards[::-1]]
    clauses: list[_Clause] = []
    for before, word in zip(["", *words], words, strict=False):
        if is_count(word) and clauses and kind(before) in ("A", "O"):
            clauses[-1].count = word  # all three, the other two
        elif is_count(word):
            part = kind(before) == "," or kind(word) is not None or word == "both"
            clauses.append(_Clause(word, part))
        elif clauses and kind(word) == "<":
            clauses[-1].part = True
        elif clauses and kind(word) != ",":
            clauses[-1].words.append(word)
    return clauses


def _counts(clauses: list[_Clause], pegs: int, whole: bool) -> list[int | None]:
    """Give each count its number. With `whole`, "all" and "the rest" are of the first count."""
    counts: list[int | None] = []
    for clause in clauses:
        out_of, parts = (counts[0] or 0, counts[1:]) if whole and counts else (pegs, counts)
        rest = max(0, out_of - sum(part or 0 for part in parts))
        named = {"0": 0, "A": out_of, "O": rest}.get(kind(clause.count) or "")
        number = (
            int(clause.count) if clause.count.isdecimal() else vocabulary.NUMBERS.get(clause.count)
        )
        counts.append(number if named is None else named)
    return counts
