"""From a paste to its settings and rows."""

import re
from collections.abc import Sequence

from cpmind.errors import Cure, InputError
from cpmind.rules.board import MAX_ROWS
from cpmind.rules.spelling.grammar import Form, Grammar
from cpmind.rules.symbols import BLANK, fold, numbered_symbols
from cpmind.support import quoted
from cpmind.text.headers import Headers, take_headers
from cpmind.text.lines import Line, split_lines
from cpmind.text.paste.columns import CellReader
from cpmind.text.paste.layouts import cut
from cpmind.text.paste.records import json_items, json_rows, json_start
from cpmind.text.paste.remarks import Audit
from cpmind.text.paste.rows import MOST_REMARKS, Found, Paste, Remark
from cpmind.text.paste.rules import Setting
from cpmind.text.paste.settle import Scores
from cpmind.text.paste.tables import find_table, table_rows
from cpmind.text.paste.words import Lexicon
from cpmind.text.plain import Row

_HASH_AS_SYMBOL = re.compile(r"^\W{0,3}symbols\W.{0,500}#(?! +\w\w)", re.I | re.M)
_YES_NO = {"True": "yes", "False": "no"}
_DASHES = re.compile(r"^ *\+*-{3,8} *$", re.M)
_SQUARES = re.compile(r"(?:[🟥-🟫⬛⬜◼◻]\ufe0f? ?){3,}")
_WORD_AND_SCORE = re.compile(r"([^\W\d]+)(\W{1,3}?)(\d\d?|[-.GYBgyb012]{3,}|[^\x00-\u024f]+|win)")


def read_paste(text: str, settings: Headers, options: Headers, warnings: list[str]) -> list[Row]:
    """Return the rows. `settings` gets the header and the rules in words, under the `options`."""
    start = json_start(text)
    hashes = "#" in options.values.get("symbols", ()) or (
        "#" in text and bool(_HASH_AS_SYMBOL.search(text))
    )
    lines = split_lines(text[:start], comments=not hashes)
    lines = take_headers(lines, settings, but=_rows_like_headers(lines))
    records = None if start is None else json_items(text, start, settings, warnings)
    written = [line for line in lines if line.text]
    if len(written) > MAX_ROWS + MOST_REMARKS + 1:  # refused before any is cut, which takes longer
        raise InputError(f"a board has at most {MAX_ROWS:,} rows", written[MAX_ROWS].number)
    known = settings.under(options)
    rules = known.stated().rules()
    grammar = Grammar(rules.get("feedback"), known.values.get("scores"))
    lexicon, pegs = Lexicon(rules.get("symbols", ())), rules.get("pegs")
    cells = CellReader(lexicon, grammar, warnings)
    items: list[Found | Remark]
    if records is not None:
        items = [*(Remark(it.number, it.text) for it in written), *json_rows(records, cells)]
    elif table := find_table(lines, grammar):
        items = table_rows(table, lines, pegs, cells)
    else:
        items = cut(Paste(_with_dashes(text, written), lexicon, grammar), pegs, warnings)
    rows = [item for item in items if isinstance(item, Found)]
    if all(row.reading.form is Form.EMPTY for row in rows):
        _check_words_are_there(written)
    audit = Audit(rows, lexicon, grammar, pegs)
    audit.check(items)
    warnings += audit.warnings
    _check_comments(lines, rows, grammar)
    _obey(audit.rules, rows, settings, options, warnings)
    if not rows:
        return []
    rules = settings.under(options).stated().rules()
    scores = Scores(rows, grammar, rules.get("feedback"), rules.get("false_marks", 0))
    warnings += scores.warnings
    if "feedback" not in rules and scores.feedback:
        settings.set("feedback", scores.feedback)
    return [
        Row(row.line, row.guess.code, it) for row, it in zip(rows, scores.answers, strict=False)
    ]


def _with_dashes(text: str, lines: list[Line]) -> list[Line]:
    """Put back the short ruled lines, since "+---" under a guess is its score."""
    if not _DASHES.search(text):
        return lines
    numbers = {line.number for line in lines}
    ruled = (
        Line(number, written.strip(), written)
        for number, written in enumerate(text.split("\n"), 1)
        if number - 1 in numbers and number not in numbers and _DASHES.fullmatch(written)
    )
    return sorted([*lines, *ruled])


def _rows_like_headers(lines: Sequence[Line]) -> set[int]:
    """Return the lines such as "TRUST 2" or "words: 3" that have the shape of their fellow rows."""
    found, shapes = set(), set[tuple[int, bool, str]]()
    rows = [(line, it) for line in lines[:200] if (it := _WORD_AND_SCORE.fullmatch(line.text))]
    for line, row in rows:
        shape = len(row[1]), row[1].isupper(), row[2].strip()
        fellows = sum((len(it[1]), it[1].isupper(), it[2].strip()) == shape for _, it in rows)
        usual_header = not shapes and row[1].islower() and ":" in row[2]
        if (not row[3].isdecimal() and len(row[3]) == len(row[1])) or (
            fellows > 1 and not usual_header
        ):
            found.add(line.number)
        if not Headers.has_key(row[1]):
            shapes.add(shape)
    return found if shapes or len(found) == len(lines) else set()


def _check_words_are_there(lines: Sequence[Line]) -> None:
    for line in lines:
        if _SQUARES.fullmatch(line.text):
            cause = "these squares have no guess: write each row's word before them"
            raise InputError(f"{cause}, as in CRANE 🟩⬛🟨⬛⬛", line.number)


def _check_comments(lines: Sequence[Line], rows: Sequence[Found], grammar: Grammar) -> None:
    """ "#1234 1A0B" is a row that is commented out, but "#123 1A0B" may have # as its first peg."""
    pegs = len(rows[0].guess.code) if rows else 0
    for line in lines:
        guess, _, score = line.whole.strip().partition(" ") if not line.text else ("", "", "")
        reading = len(guess) == pegs > 2 and guess[1:].isalnum() and grammar.read(score, pegs)
        if reading and reading.form is not Form.EMPTY:
            cause = f"{quoted(line.whole.strip())} may be a row, or a comment (write # and a space)"
            raise InputError(cause, line.number, cures=[Cure("symbols", "LIST", "with # in it")])


def _obey(
    rules: Sequence[tuple[Setting, int]],
    rows: Sequence[Found],
    settings: Headers,
    options: Headers,
    warnings: list[str],
) -> None:
    pegs = len(rows[0].guess.code) if rows else None
    for (key, value), line in sorted(rules, key=lambda rule: rule[0][0] == "count"):
        if key in ("length", "count") and int(str(value)) == pegs:
            continue
        if key == "count":
            stated = settings.under(options).stated()
            seen = {fold(symbol) for row in rows for symbol in row.guess.code} - {BLANK}
            if "symbols" in stated.rules() or stated.lists_secrets or len(seen) == int(str(value)):
                continue
            if not 0 < int(str(value)) <= 10 or not seen <= set(numbered_symbols(int(str(value)))):
                cause = f"the text speaks of {value} symbols, and the rows do not show which"
                raise InputError(cause, line, cures=[Cure("symbols", "LIST")])
        key = {"length": "pegs", "count": "colors"}.get(key, key)
        settings.set(key, value, line)
        told = ",".join(value) if isinstance(value, list) else _YES_NO.get(str(value), value)
        overruled = key in options.values and options.values[key] != settings.values.get(key)
        but = ", but an option says otherwise" if overruled else ""
        warnings.append(f"line {line} is read as {key.replace('_', '-')}: {told}{but}")
