"""From text to tidy, numbered lines."""

import re
from typing import NamedTuple

from cpmind.errors import InputError
from cpmind.rules.board import MAX_ROWS
from cpmind.support.typed import MAX_LINE_LENGTH, tidy

MAX_LINES = 3 * MAX_ROWS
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
_SURE_COMMENT = re.compile(r"(?:^|\s)(?:# +(?=[^\W\d]{2})|//).*")
_DECORATION = re.compile(r"""[\s,;|"\[\]]*|(?=.*([-=*~─━═])\1\1)[-=*~+|:\s─-╿]+|"?sep=.*""")


class Line(NamedTuple):
    number: int
    text: str
    """Without its comment; empty if that is all there is."""
    whole: str


def split_lines(text: str, *, comments: bool = True) -> list[Line]:
    """Return the lines that are neither blank nor decoration, such as a ruled line.

    Without `comments`, a # is a symbol unless it stands alone before a word.
    """
    if text.count("\n") > MAX_LINES:
        raise InputError(
            f"the input has more than {MAX_LINES:,} lines; {MAX_ROWS:,} rows is the limit"
        )
    lines, comment = [], _COMMENT if comments else _SURE_COMMENT
    arrows = len(_UP_OR_DOWN.findall(text)) < 2  # one may just point at the board
    for number, written in enumerate(text.split("\n"), 1):
        check_length(written, number)
        if _ORDINARY.fullmatch(written):
            lines.append(Line(number, written.rstrip(), written))
        elif written and not _FENCE.fullmatch(written):
            whole = tidy(written, arrows=arrows)
            check_length(whole, number)  # one ligature may hold 18 letters
            if not _DECORATION.fullmatch(whole.strip()):
                lines.append(Line(number, comment.sub("", whole.strip()).strip(), whole))
    return lines


def check_length(text: str, line: int | None) -> None:
    if len(text) > MAX_LINE_LENGTH:
        raise InputError(f"a line or a value has at most {MAX_LINE_LENGTH:,} characters", line)
    if not text.isascii() and _ACCENTS.search(text):  # normalising them takes quadratic time
        raise InputError("a character has too many accents", line)
