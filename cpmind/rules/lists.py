"""Lists of codes as people keep them: in a file, in Python, or as the words of a language."""

import json
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

from cpmind.errors import Cure, InputError
from cpmind.rules.dictionary import dictionary
from cpmind.rules.scores import Code, CodeLike
from cpmind.rules.symbols import (
    USUAL_PEGS,
    USUAL_SYMBOLS,
    Spellings,
    alphabet,
    characters,
    split_symbols,
    symbols_among,
)
from cpmind.support import StrPath, counted, quoted
from cpmind.support.files import read_bytes
from cpmind.support.typed import decode

MAX_LIST = 2_000_000
MAX_LIST_BYTES = 64_000_000

ListSource: TypeAlias = StrPath | Iterable[CodeLike]
"""The name of a file of codes, or the codes themselves."""

_JSON = re.compile(r"""\s*(?:[\w .]{1,40}=\s*)?(?=\[\s*["{\[]|\{\s*")""")
_COMMENT = re.compile(
    r"(?:^|\s)(?:#\s|//).*|^#[^\W\d]{2}.*\s.*|^sep=.$|^```.*|\x1b\[[\d;]*m|^[-=|:\s]{3,}$"
)
_NUMBERING = re.compile(r"^(?:\d+[.):]|[-*•])\s+")
_FLAGS = re.compile(r"(?<=[^\W\d]{2})(?:/\w*|[*!?+%]$|[:=](?=\s*\d)|\s*\(.{,99}\))")
_CELL = re.compile(r"""[^\s,;|"\[\]\u200b]+""")
_HEADING = re.compile(r"(?:word|code|guess|answer|solution|secret|equation)(?:e?s|_?list)?:?", re.I)
_NUMBER = re.compile(r"[-+]?[\d.]+(?:e[-+]?\d+|%)?|nan|inf|n/?a|null", re.I)
_SUMS = r"(?:Grand )?(?:Totals?|TOTALS?|Sum) "


class Words(list[Code]):
    """Codes that remember their dictionary."""

    def __init__(self, codes: Iterable[Code] = (), language: str | None = None) -> None:
        super().__init__(codes)
        self.language = language


class Listing(NamedTuple):
    """The different entries of a list, cut into symbols and not yet fitted to a game.

    Those of a `language` are looked up once the pegs are known.
    """

    name: str
    codes: Sequence[Code]
    language: str | None = None


def read_words(language: str) -> Listing:
    return Listing(f"the word list {language}", (), language.strip().lower())


def read_list(source: ListSource | Listing) -> Listing:
    if isinstance(source, Listing):
        return source
    if isinstance(source, str | os.PathLike):
        return list_in(read_bytes(source, MAX_LIST_BYTES), os.fspath(source))
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise InputError(f"a list is the name of a file, or codes, not {quoted(str(source))}")
    listing = _listing("the list", list(islice(source, MAX_LIST + 1)))
    return listing._replace(language=getattr(source, "language", None))


def list_in(data: bytes, name: str) -> Listing:
    """Read the contents of a file."""
    try:
        entries = _entries(decode(data, MAX_LIST_BYTES))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return _listing(name, entries)


def _listing(name: str, entries: Sequence[CodeLike]) -> Listing:
    if len(entries) > MAX_LIST:
        raise InputError(f"{name} has more than {MAX_LIST:,} codes, which is the limit")
    if not (codes := list(filter(None, dict.fromkeys(map(_cut, entries))))):
        raise InputError(f"{name} is empty: a list has a code on each line")
    return Listing(name, codes)


def _cut(entry: CodeLike) -> Code:
    plain = isinstance(entry, str) and entry.isascii() and entry.isalnum()
    return tuple(entry) if plain else split_symbols(entry)


def _entries(text: str) -> Sequence[CodeLike]:
    """Return the codes of a file. A line is one code, or has some among its cells."""
    lines = _json_lines(text) or text.split("\n", 3 * MAX_LIST)
    lines = [it if it.isalnum() else _bare(it) for it in lines]
    rows = [(number, it) for number, it in enumerate(lines, 1) if it]
    sample = [it.split() for _, it in rows[:2000]]
    heads = [n + 1 for n in range(min(5, len(rows) - 1)) if _heads(sample, n)]
    top = max([n for n in heads if any(map(_HEADING.fullmatch, sample[n - 1]))] or heads or [0])
    heading, rows, sample = sample[top - 1] if top else [], rows[top:], sample[top:]
    if len(rows) > 1 and re.match(_SUMS, rows[-1][1]) and rows[0][1][0].islower():
        rows.pop()
    width = max(Counter(map(len, sample)).items(), key=lambda it: it[::-1], default=(0,))[0]
    table = [cells for cells in sample if len(cells) == width]
    cells, columns = [*chain(*table)], [set(column) for column in zip(*table, strict=True)]
    even, distinct = len({*map(len, cells)}) == 1, len(set(cells))
    named = len(table) > 1 and sum(map(len, columns)) > distinct * (1 + even / 4) and distinct < 129
    spelt = all(len(characters(it)) <= 1 + it.isdecimal() for it in cells)
    if width != 1 and (spelt or (named and not any(map(str.isdecimal, cells)))):
        return [it for _, it in rows]  # the cells of a line are its symbols
    found = [at for at, it in enumerate(heading[:width]) if _HEADING.fullmatch(it)]
    if width > 1 and not found and len({*map(_kind, cells)}) == 1 and (len(table) == 1 or even):
        if len(rows) == 1 and not even and width < 5 and _HEADING.fullmatch(cells[0]):
            return []  # a heading with nothing under it
        return " ".join(it for _, it in rows).split()  # the cells are codes, side by side
    # One column has the codes: it is so headed, or has words that differ, or has even numbers.
    varied = [at for at, it in enumerate(columns) if width == 1 or len(it) > 0.9 * len(table)]
    words = [at for at in varied if "word" in map(_kind, columns[at])]
    alike = [at for at in words or varied if len({*map(len, columns[at])}) == 1]
    if not (found := next((it for it in (found, words, varied, alike) if len(it) == 1), [])):
        cause = f"cannot tell which part of {quoted(' '.join(table[0]))} is the code"
        raise InputError(f"{cause}: write a code on each line, or head its column with 'word'")
    return [_entry(*row, found[0], table[0]) if " " in row[1] else row[1] for row in rows]


def _heads(sample: list[list[str]], at: int) -> bool:
    """Whether one of the first lines is a title, a heading or a count. WORDS may be an entry."""
    cells, model = sample[at], sample[max(at + 1, len(sample) - 2)]
    below = [it[0] for it in sample[at + 1 :]]
    unlike = cells[0].islower() != model[0].islower() or cells[0].isupper() != model[0].isupper()
    named = any(map(_HEADING.fullmatch, cells))
    if len(cells) == 1:
        in_order = len(below) > 3 and below == sorted(below) and cells[0] > below[0]
        odd = unlike or in_order or len(cells[0]) != len(model[0]) or len(model) > 1
        return at == 0 and ((named and odd) or (cells[0].isdecimal() and model[0].isalpha()))
    if "number" in map(_kind, cells) or {*cells} & {*chain(*sample[at + 1 :])}:
        return at == 0 and len(cells) != len(model) and cells[0].istitle() and unlike
    uneven = len({*map(len, cells)}) > 1 and (named or len(cells) != len(model)) and at == 0
    return (uneven and (named or unlike)) or "number" in map(_kind, model[len(model) == 1 :])


def _entry(number: int, line: str, at: int, model: list[str]) -> str:
    """Return the code of a line that has several cells. The others must be no codes."""
    cells = line.split()
    noted = len(model) > 1 or all(_kind(it) != _kind(model[0]) for it in cells[1:])
    if not noted or len(cells) <= at or (at and len(cells) != len(model)):
        raise InputError(f"{quoted(line)} is unlike the other entries", number)
    return cells[at]


def _json_lines(text: str) -> list[str]:
    """Return a line for each entry of JSON, with the cells that a table would have."""
    if not (start := _JSON.match(text)):
        return []
    try:
        value = json.loads(text[start.end() :].rstrip("; \n"))
    except (ValueError, RecursionError):
        return []  # it may be a list on each line
    if isinstance(value, dict):
        lists = {key: it for key, it in value.items() if isinstance(it, list)}
        if len(lists) > 1:
            raise InputError(f"it holds several lists, {quoted(', '.join(lists))}: keep one")
        value = next(iter(lists.values()), value)
    rows = (it.values() if isinstance(it, dict) else it for it in value)
    return [str(it) if isinstance(it, str | int | float | None) else str([*it]) for it in rows]


def _bare(line: str) -> str:
    """Return the cells of a line, parted by spaces, without what only annotates them."""
    line = _FLAGS.sub(" ", _NUMBERING.sub("", _COMMENT.sub("", line.strip())))
    if "," in line:
        line = re.sub(r"\b(light|dark|pale) ", r"\1-", line, flags=re.I)
    return " ".join(filter(None, (cell.strip("'“”‘’") for cell in _CELL.findall(line))))


def _kind(cell: str) -> str:
    return "number" if _NUMBER.fullmatch(cell) else "word"


def speller(symbols: Sequence[str]) -> Callable[[Iterable[str]], Code | None]:
    """Return what spells a code in some symbols, if it can. Accents that they lack are dropped."""
    find = Spellings(symbols).find

    @cache
    def own(symbol: str) -> str:
        bare = (it for it in unicodedata.normalize("NFD", symbol) if not unicodedata.combining(it))
        return find(symbol) or find("".join(bare)) or ""

    return lambda code: None if "" in (spelt := tuple(map(own, code))) else spelt


def fit_lists(
    lists: dict[str, Listing], rules: dict[str, Any], seen: Iterable[str], warnings: list[str]
) -> dict[str, Any]:
    """Return the arguments of a Game: `rules`, and what fits them of each list, by its keyword.

    The secrets give the pegs unless `rules` does, and with the symbols `seen`, the symbols.
    """
    secrets = lists.get("codes")
    if not (pegs := rules.get("pegs") or (usual_length(secrets) if secrets else USUAL_PEGS)):
        assert secrets is not None
        raise InputError(f"{secrets.name} has codes of many lengths", cures=[Cure("pegs", "N")])
    if secrets and secrets.language and not secrets.codes:
        words = list(map(tuple, dictionary(secrets.language, pegs).ordinary))
        lists = lists | {"codes": secrets._replace(codes=words)}

    def keep(key: str, codes: Sequence[Code], fits: Callable[[Code], Any], why: str) -> list[Code]:
        name, kept = lists[key].name, list(filter(fits, codes))
        odd = [it for it in codes if not fits(it)] if len(kept) < len(codes) else []
        sample = f", such as {quoted(''.join(odd[0]))}" if odd else ""
        if not kept:
            raise InputError(f"{name} has only lines {why}{sample}")
        # A dictionary is expected not to fit, except where a letter such as ß is the only cause.
        lost = "lacks" in why and any(not "".join(it).isascii() for it in odd)
        if odd and (lost or not lists[key].language):
            warnings.append(f"{name}: skipped {counted(len(odd), 'line')} {why}{sample}")
        return kept

    fitting = {
        key: keep(key, it.codes, lambda code: len(code) == pegs, f"not {pegs} symbols long")
        for key, it in lists.items()
    }
    rules = rules | {"pegs": pegs}
    if secrets and "symbols" not in rules:
        used = set(chain.from_iterable(chain.from_iterable(fitting.values())))
        if 2 * sum("".join(it).isalpha() for it in fitting["codes"]) > len(fitting["codes"]):
            used -= {*"'’-."}  # ABE'S and X-RAY are in dictionaries, and in no word game
        rules["symbols"] = symbols_among([[*used, *seen]])
    spell = speller(alphabet(rules.get("symbols", USUAL_SYMBOLS)))
    for key, codes in fitting.items():
        spelt = list(map(spell, codes))
        if None in spelt:
            keep(key, codes, spell, "with a symbol that the game lacks")
        codes = list(filter(None, spelt))
        if key == "codes" and not rules.get("repeats", True):
            codes = keep(key, codes, lambda it: len(set(it)) == pegs, "with a repeated symbol")
        rules[key] = Words(codes, lists[key].language)
    return rules


def usual_length(listing: Listing, share: float = 0.5) -> int | None:
    """Return the length that more than a share of the codes have."""
    lengths = Counter(map(len, listing.codes)).items()
    return next((length for length, times in lengths if times > share * len(listing.codes)), None)
