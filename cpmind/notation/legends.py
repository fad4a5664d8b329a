"""Remarks that explain the scores. One that contradicts the usual reading stops the reader."""

import re
from collections.abc import Sequence

from cpmind.errors import InputError
from cpmind.notation import prose
from cpmind.notation.scores import Grammar
from cpmind.notation.text import Line, quoted
from cpmind.notation.vocabulary import OPPOSITE, Meaning
from cpmind.symbols import fold

_DEFINITION = re.compile(
    r"(?<![^\s,;(])([^\s,;(:=]{1,12})(?: pegs?)? ?(?:[=:]|(?:means?|is|are)\b)(?=([^,;.=)]{1,60}))"
)
_INITIALS = re.compile(r"\b(?:[wc]\W+[br]|b\W+[ahs])\W*$")  # W/B, and not B/W


def check_legends(remarks: Sequence[Line], grammar: Grammar, pairs: Line | None) -> None:
    """Refuse to read on if a remark may give the scores another meaning than they would get.

    `pairs` is the first row of a board whose scores are bare pairs.
    """
    for line in remarks:
        _check_definitions(line, grammar)
        if pairs and not grammar.chosen and _may_reorder(line, grammar, pairs):
            raise InputError(
                f"{quoted(line.text)} may say that the exact count is not the first of the two:"
                " give --scores first=exact, first=misplaced, first=total or second=total",
                line.number,
            )


def halves_named(text: str, grammar: Grammar) -> list[str]:
    """Return what the score words of a text count, in their order."""
    words = prose.content(fold(text))
    meanings = (
        grammar.meaning(" ".join(words[at : at + 2]))
        or (None if prose.kind(word) == "P" else grammar.meaning(word))
        for at, word in enumerate(words)
        if len(word) > 1
    )
    return [meaning for meaning in meanings if meaning and meaning in OPPOSITE]


def _check_definitions(line: Line, grammar: Grammar) -> None:
    """Check each "white = right place"."""
    for word, definition in _DEFINITION.findall(fold(line.text)):
        usual, defined = grammar.meaning(word), grammar.meaning(definition)
        if usual in OPPOSITE and defined in list(Meaning) and defined != usual:
            raise InputError(
                f"{quoted(line.text)} gives {quoted(word)} an unusual meaning: confirm it with"
                f" --scores={word}={defined}",
                line.number,
            )


def _may_reorder(line: Line, grammar: Grammar, pairs: Line) -> bool:
    """Spot "scores are (cows, bulls)", and the heading of a table in words that are not known."""
    halves = halves_named(line.text, grammar)
    if _INITIALS.search(fold(line.text)):
        return True
    if len(set(halves)) > 1:
        return halves[0] != Meaning.EXACT or Meaning.TOTAL in halves
    return line.number < pairs.number and any(
        line.text.rstrip(mark).count(mark) == pairs.text.rstrip(mark).count(mark) > 1
        for mark in ",;|\t"
    )
