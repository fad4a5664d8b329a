"""From a paste to its settings and rows. Readings are intersected, and never ranked."""

import re
from collections import Counter
from collections.abc import Sequence

from cpmind.errors import Cure, InputError
from cpmind.rules import Feedback
from cpmind.rules.lists import read_list, speller, usual_length
from cpmind.rules.spelling.grammar import NO_SCORE, Form, Grammar
from cpmind.rules.symbols import BLANK, fold, numbered_symbols
from cpmind.support import quoted
from cpmind.text.headers import Headers, is_key, take_headers
from cpmind.text.lines import MOST_REMARKS, Line, at_line, check_rows, sentences, split_lines
from cpmind.text.paste.remarks import Audit, take_rules
from cpmind.text.paste.rows import Cutter, Cutting, Found, unknown_words
from cpmind.text.paste.settle import Scores
from cpmind.text.paste.tables import CellReader, json_items, json_rows, json_start, table_cuttings
from cpmind.text.plain import Row

_HASH_AS_SYMBOL = r"(?im)^\W{0,3}symbols\W.{0,500}#(?! +\w\w)"
_WORD_FIRST = re.compile(r"([^\W\d]{2,})([ :=,;\t]+)(.+)")


def read_paste(text: str, settings: Headers, options: Headers, warnings: list[str]) -> list[Row]:
    """Return the rows. `settings` gets the header and the rules in words, under the `options`."""
    start, hashes = json_start(text), not {"#", "/"}.isdisjoint(options.values.get("symbols", ()))
    hashes |= "#" in text and bool(re.search(_HASH_AS_SYMBOL, text))
    lines = split_lines(text[:start], comments=not hashes, dashes=True)
    lines = take_headers(lines, settings, _rows_like_headers(lines))
    records = None if start is None else json_items(text, start, settings, warnings)
    check_rows([line for line in lines if line.text], MOST_REMARKS + 1)
    lines, rules = take_rules(lines)

    def obey(key: str, value: object, line: int) -> None:
        settings.set(key, value, line)
        told = {True: "yes", False: "no"}[value] if isinstance(value, bool) else value
        overruled = key in options.values and options.values[key] != settings.values.get(key)
        but = ", but an option says otherwise" * overruled
        warnings.append(f"line {line} is read as {key.replace('_', '-')}: {told}{but}")

    for (key, value), line in (it for it in rules if it[0][0] not in ("count", "hard")):
        obey(key, value, line)
    pegs, signs = _from_list(options if options.stated().lists_secrets else settings)
    known = settings.under(options)
    stated = known.stated().rules()
    with at_line(known.lines.get("scores")):
        grammar = Grammar(stated.get("feedback"), known.values.get("scores"))
    cutter = Cutter(grammar, stated.get("symbols", ()), signs, stated.get("pegs", pegs))
    cells = CellReader(cutter, warnings)
    if records is None:
        cuttings = table_cuttings(lines, cells) or cutter.cuttings(lines, cutter.pegs)
    else:
        cuttings = [[*sentences(lines), *json_rows(records, cells)]]
    audit, scores = _one_reading(cuttings, cutter, known)
    rows = audit.rows
    warnings += audit.warnings + scores.warnings
    _check_comments(lines, rows, grammar)
    seen = {fold(symbol) for row in rows for symbol in row.code} - {BLANK}
    for count, line in ((int(str(it[1])), line) for it, line in rules if it[0] == "count"):
        given = "symbols" in stated or known.stated().lists_secrets or len(seen) == count
        if not (given or (rows and count == len(rows[0].code))):
            if not 0 < count <= 10 or not seen <= set(numbered_symbols(count)):
                cause = f"the text speaks of {count} symbols, and the rows do not show which"
                raise InputError(cause, line, cures=[Cure("symbols", "LIST")])
            obey("colors", count, line)
    if "feedback" not in stated and scores.feedback:
        settings.set("feedback", scores.feedback)
    if scores.feedback == Feedback.MARKS and not stated.get("false_marks"):  # or it is just a title
        for line in (line for it, line in rules if it[0] == "hard"):
            obey("hard", True, line)
    if re.search(r"(?i)\block\b|\b(?:is|are) (?:right|correct)\b|正确|正確", text[:2000]):
        settings.implied = "0"  # a lock has ten digits, whichever its hints show
    return [Row(row.line, row.code, it) for row, it in zip(rows, scores.answers, strict=False)]


def _one_reading(cuttings: list[Cutting], cutter: Cutter, known: Headers) -> tuple[Audit, Scores]:
    """Return the cutting that holds. If none does, the one with the most rows says why."""
    readings, stated, grammar = {}, known.stated(), cutter.grammar
    errors: list[tuple[float, int, int, int, InputError]] = []
    spell, false_marks = speller([*cutter.symbols, BLANK]), stated.rules().get("false_marks", 0)
    skip = known.values.get("skip_prose", False)  # but no line that may start a row
    starts = {
        it.line for some in cuttings * skip for it in some if isinstance(it, Found) and it.scored
    }
    for items in cuttings:
        try:
            audit = Audit(items, cutter, lambda line: skip and line not in starts)
            scores = Scores(audit.rows, grammar, false_marks, stated.lists_secrets)
            readings[tuple(row.code for row in audit.rows)] = audit, scores
        except InputError as error:
            forms = Counter(it.reading.form for it in items if isinstance(it, Found) and it.scored)
            lone = forms[Form.NUMBER] * (not grammar.counts_once)
            words = sum(
                len(unknown_words(it.label + it.link)) for it in items if isinstance(it, Found)
            )
            errors.append((lone / 2 - forms.total(), words, -(error.line or 0), len(errors), error))
    if not readings:
        raise min(errors)[-1]
    fitting = [codes for codes in readings if all(map(spell, codes))] or [*readings]
    if len(fitting) > 1:
        rivals = sorted((codes[0] for codes in fitting), key=len, reverse=True)[:2]
        said = [quoted(" ".join(code)) for code in rivals]
        cures = [Cure("pegs", str(len(c)), f"for {it}") for c, it in zip(rivals, said, strict=True)]
        if cures[0].value == cures[1].value:
            cures = [Cure("symbols", "LIST"), Cure("feedback", "KIND")]
        line = readings[fitting[0]][0].rows[0].line
        raise InputError(f"the guess may be {' or '.join(said)}", line, cures=cures)
    return readings[fitting[0]]


def _rows_like_headers(lines: list[Line]) -> set[int]:
    """Return the lines such as "TRUST 2" that look like the other rows, and "Feedback: BWW"."""
    worded = {line.number: it for line in lines if (it := _WORD_FIRST.fullmatch(line.text))}
    shape = {
        n: (len(m[1]), m[1].isupper(), m[2].strip(), m[3].isdecimal()) for n, m in worded.items()
    }
    keyed = [number for number, it in worded.items() if is_key(it[1])]
    shapes, rows = {shape[number] for number in worded.keys() - keyed}, set()
    for key in ("format:", "pegs:", "symbols:"):
        for number in [it for it in keyed if worded[it][0].startswith(key)][1:]:
            raise InputError("a second board starts here, and a file holds one", number)
    for number in keyed:
        key, value = worded[number][1], worded[number][3]
        if key == "symbols" or re.fullmatch(r"(?i)black\W*(white)?|total", value):
            continue
        reading = Grammar(Feedback.MARKS).read(value, len(key)) or Grammar().read(value, len(value))
        if not reading or reading.form in NO_SCORE:
            continue
        alike = shape[number] in shapes or (key == "TRUST" and not shape[number][2])
        if alike and key in ("lies", "pegs", "colors") and shape[number][2:] == (":", True):
            cause = f"'{key}: {value}' may be a header or a row: write the guesses in capitals"
            raise InputError(cause, number)
        if alike or reading.tiles or key.lower() in ("feedback", "scores", "words", "codes"):
            rows.add(number)
    return rows


def _from_list(settings: Headers) -> tuple[int | None, str]:
    """Return the pegs that a list of secrets shows, and the signs that its codes are made of."""
    if "codes" not in settings.values:
        return None, ""
    with at_line(settings.lines.get("codes")):
        settings.values["codes"] = listing = read_list(settings.values["codes"])  # and only once
    some = listing.codes[:1000]
    signs = Counter(it for code in some for it in set(code) if len(it) == 1 and not it.isalnum())
    return usual_length(listing, 0.9), "".join(signs) * (2 * signs.total() > len(some))


def _check_comments(lines: Sequence[Line], rows: Sequence[Found], grammar: Grammar) -> None:
    """ "#1234 1A0B" is a row that is commented out, but "#123 1A0B" may have # as its first peg."""
    for line in (it for it in lines if rows and not it.text):
        (guess, _, score), pegs = line.whole.strip().partition(" "), len(rows[0].code)
        reading = len(guess) == pegs > 2 and guess[2:].isalnum() and grammar.read(score, pegs)
        if reading and reading.form is not Form.EMPTY:
            cause = f"{quoted(line.whole.strip())} may be a row, or a comment (write # and a space)"
            raise InputError(cause, line.number, cures=[Cure("symbols", "LIST", "if it is a row")])
