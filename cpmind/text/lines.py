"""From text to tidy, numbered lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from cpmind.errors import InputError
from cpmind.rules.board import MAX_ROWS
from cpmind.support.typed import MAX_LINE_LENGTH, tidy

MOST_REMARKS = 100
_MAX_LINES = 3 * MAX_ROWS
_UP_OR_DOWN = re.compile("[↑↓⬆⬇▲▼👆👇]")  # where these are pegs, so are the other arrows
_ACCENTS = re.compile("[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff]{30}")
_FENCE = re.compile(r"\s*+```[a-z]*\s*")
_ORDINARY = re.compile(r"[0-9A-Za-z][0-9A-Za-z ,.?]*")  # nothing to tidy, and no comment
# "#3 1122 1A0B" has a row number, and "#1122 1A0B" is a row that is commented out.
_ROW_NUMBER = r"\d+[.:)]\s|\d\d?[\s,;|]|\d+\s+\d{3,}\b"
_CELL_ERROR = r"N/A\b|[A-Z]+(?:/0)?[!?](?![^\s,;|])|#++[,;\t]"  # a spreadsheet's #REF! and ####
_COMMENT = re.compile(
    rf"^#(?!{_ROW_NUMBER}|{_CELL_ERROR}).*|(?<=[\s,;])#(?!\d|{_CELL_ERROR}).*"
    r"|(?<=\w)#\s.*|(?:^|\s)//.*"
)
_SURE_COMMENT = re.compile(r"(?:^|\s)(?:#|//) +(?=[^\W\d]{2}).*")
_DECORATION = re.compile(r"""[\s,;|"\[\]]*|(?=.*([-=*~─━═])\1\1)[-=*~+|:\s─-╿]+|"?sep=.*""")

SQUARES = r"(?:[🟥-🟫⬛⬜◼◻]\ufe0f? ?){3,}"
_SENTENCE_END = (
    r"(?<=\w[^\W\d][.!?])(?<![Nn][or]\.)\s+(?=[\w\[(])(?!\d\d?\b(?![.)]))"
    r"|(?<=\w \d\.) (?=[A-Z][a-z])"
)
_LETTER_AND_MARK = (  # as in "c🟩 r⬛" and "C (green), R (grey)"
    r"([^\W\d])(?:[ :=(]{1,2}|(?=\W))(green|yellow|gr[ae]y|[🟥-🟫⬛⬜])\ufe0f?[), ]{0,3}"
)
_CLEARER = {
    # A date or a time, "peg(s)" and "(9 guesses left)" hold no guess and no score.
    r"(?i)(?<![\w/.-])(?:(?:\d\d?[/.-]\d\d?[/.-]\d\d(?:\d\d)?,? )?\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?"
    r"|[12]\d{3}([/.-])[01]\d\1[0-3]\d(?:T[\d:.]+Z?)?|\d\d?([/.-])\d\d?\2[12]\d{3})(?![\w/-])"
    r"|(?<=\w\w)\(e?s\)|\(\d[\d,]* (?:\w+ )?(?:left|remaining)\)": "",
    r"(?i)\b(light|dark|pale) (?=red|blue|green|yellow|gr[ae]y|brown|pink|purple|orange)": r"\1-",
    rf"^({SQUARES})[\s|:-]*([^\W\d]{{3,}})[\s|]*$": r"\2 \1",  # a shared grid, with its words
    r"(?<=[^\W_])(?=[●○⚫⚪⬛⬜🟥-🟫]{2})|(?<=\d)(?=[\u4e00-\u9fff]{3})": " ",
}


class Line(NamedTuple):
    number: int
    text: str
    """Without its comment; empty if that is all there is."""
    whole: str


def split_lines(text: str, *, comments: bool = True, dashes: bool = False) -> list[Line]:
    """Return the lines that are neither blank nor decoration, such as a ruled line.

    Without `comments`, # and // are symbols unless they stand alone before a word. With `dashes`, a
    short rule such as "+---" is kept, since it may be the score of the line above.
    """
    if text.count("\n") > _MAX_LINES:
        raise InputError(f"the input has over {_MAX_LINES:,} lines; {MAX_ROWS:,} rows is the limit")
    lines, comment = [], _COMMENT if comments else _SURE_COMMENT
    arrows = len(_UP_OR_DOWN.findall(text)) < 2  # one may just point at the board
    for number, written in enumerate(text.split("\n"), 1):
        check_length(written, number)
        if _ORDINARY.fullmatch(written):
            lines.append(Line(number, written.rstrip(), written))
        elif written and not _FENCE.fullmatch(written):
            whole = tidy(written, arrows=arrows)
            check_length(whole, number)  # one ligature may hold 18 letters
            under = dashes and lines and lines[-1].number == number - 1
            score = under and re.fullmatch(r" *\+*-{3,8} *", written)
            if score or not _DECORATION.fullmatch(whole.strip()):
                lines.append(Line(number, comment.sub("", whole.strip()).strip(), whole))
    return lines


def clearer(text: str) -> str:
    if re.fullmatch(r"[\dA-Z ]*", text):
        return text
    for pattern, plain in _CLEARER.items():
        text = re.sub(pattern, plain, text)
    if tiles := re.search(rf"(?i)(?<!\w)(?:{_LETTER_AND_MARK}){{4,}}$", text):
        letters, marks = zip(*re.findall(f"(?i){_LETTER_AND_MARK}", tiles[0]), strict=True)
        return f"{text[: tiles.start()]}{''.join(letters)} {' '.join(marks)}"
    return text.strip()


def sentences(lines: Iterable[Line]) -> list[Line]:
    """Return each sentence as a line of its own, without what holds no guess and no score."""
    return [
        line._replace(text=part)
        for line in lines
        if (text := clearer(line.text))
        for part in (re.split(_SENTENCE_END, text) if re.search(r"[.!?]\s", text) else [text])
    ]


def check_length(text: str, line: int | None) -> None:
    if len(text) > MAX_LINE_LENGTH:
        raise InputError(f"a line or a value has at most {MAX_LINE_LENGTH:,} characters", line)
    if not text.isascii() and _ACCENTS.search(text):  # normalising them takes quadratic time
        raise InputError("a character has too many accents", line)


def check_rows(rows: Sequence[tuple[int, *tuple[object, ...]]], spare: int = 0) -> None:
    """Each of the `rows` starts with its line. Up to `spare` of them may turn out to be no rows."""
    if len(rows) > MAX_ROWS + spare:
        raise InputError(f"a board has at most {MAX_ROWS:,} rows", rows[MAX_ROWS][0])


@contextmanager
def at_line(number: int | None) -> Iterator[None]:
    """Give this line to any error that has none."""
    try:
        yield
    except InputError as error:
        if error.line is not None or number is None:
            raise
        raise error.at(number) from None
