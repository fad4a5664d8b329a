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
from cpmind.support.typed import MAX_LINE_LENGTH, decode

MAX_LIST = 2_000_000
MAX_LIST_BYTES = 64_000_000

ListSource: TypeAlias = StrPath | Iterable[CodeLike]
"""The name of a file of codes, or the codes themselves."""

_JSON = re.compile(r"""\s*(?:[\w .]{1,40}=\s*)?(?=\[\s*["{\[]|\{\s*")""")
_COMMENT = re.compile(r"(?:^|\s)(?:#\s|//).*|^#[^\W\d]{2}.*\s.*|^sep=.$|^[-=|:\s]{3,}$")
_NUMBERING = re.compile(r"^(?:\d+[.):]|[-*•])\s+")
_FLAGS = re.compile(r"(?<=[^\W\d]{2})(?:/\w*|[*!?+%]$|[:=](?=\s*\d)|\s*\(.*\))")
_CELL = re.compile(r"""[^\s,;|"\[\]\u200b]+""")
_HEADING = re.compile(r"(?:word|code|guess|answer|solution|secret|equation)(?:e?s|_?list)?:?", re.I)
_NUMBER = re.compile(r"[-+]?[\d.]+(?:e[-+]?\d+|%)?", re.I)
_TITLE_LINES = 5


class Words(list[Code]):
    """Codes that remember their dictionary."""

    language: str | None = None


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
        name, data = os.fspath(source), read_bytes(source, MAX_LIST_BYTES)
        try:
            entries = _entries(decode(data, MAX_LIST_BYTES))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    elif isinstance(source, Iterable) and not isinstance(source, bytes):
        name, entries = "the list", list(islice(source, MAX_LIST + 1))
    else:
        raise InputError(f"a list is the name of a file, or codes, not {quoted(str(source))}")
    if len(entries) > MAX_LIST:
        raise InputError(f"{name} has more than {MAX_LIST:,} codes, which is the limit")
    if not (codes := list(filter(None, dict.fromkeys(map(_cut, entries))))):
        raise InputError(f"{name} is empty: a list has a code on each line")
    return Listing(name, codes, getattr(source, "language", None))


def _cut(entry: CodeLike) -> Code:
    plain = isinstance(entry, str) and entry.isascii() and entry.isalnum()
    return tuple(entry) if plain else split_symbols(entry)


def _entries(text: str) -> Sequence[CodeLike]:
    """Return the codes of a file. A line is one code, or has some among its cells."""
    lines = _json_lines(text) or text.split("\n", 3 * MAX_LIST)
    lines = [it if it.isalnum() else _bare(it) for it in lines]
    if not (rows := [(number, it) for number, it in enumerate(lines, 1) if it]):
        return []
    widths = [it.count(" ") + 1 for _, it in rows]
    width = max(Counter(widths).items(), key=lambda it: it[::-1])[0]
    table = [it.split() for (_, it), n in zip(rows[:2000], widths, strict=False) if n == width]
    cells = [*chain.from_iterable(table[1:] or table)]
    even, distinct = len({*map(len, cells)}) == 1, len({*chain.from_iterable(table)})
    moved = sum(len(set(column)) for column in zip(*table, strict=True)) - distinct
    named = len(table) > 1 and distinct <= 128 and moved > even * distinct / 4
    named &= not any(map(str.isdecimal, cells))
    if width > 1 and (named or all(len(characters(it)) <= 1 + it.isdecimal() for it in cells)):
        headed = not named and any(len(it) > 1 and it[0].isalpha() for it in table[0])
        return [it for _, it in rows[headed:]]  # the cells of a line are its symbols
    headed = width > 1 and sum(bool(_HEADING.fullmatch(it)) for it in table[0][:2]) == 1 < len(
        table
    )
    if (
        width > 1
        and not headed
        and len({*map(_kind, chain(*table))}) == 1
        and (len(table) == 1 or even)
    ):
        return " ".join(it for _, it in rows).split()  # the cells are codes, side by side
    return _column(rows, table[1:] or table, width)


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


def _column(rows: list[tuple[int, str]], table: list[list[str]], width: int) -> list[str]:
    """Return the one column that has the codes: of words that differ, or else of even numbers."""
    top = next((it.split() for _, it in rows[:_TITLE_LINES] if it.count(" ") == width - 1), [])
    columns = [set(column) for column in zip(*table, strict=True)]
    varied = [at for at, it in enumerate(columns) if width == 1 or len(it) > 0.9 * len(table)]
    words = [at for at in varied if "word" in map(_kind, columns[at])]
    even = [at for at in words or varied if len({*map(len, columns[at])}) == 1]
    headed = [at for at, it in enumerate(top) if _HEADING.fullmatch(it)]
    if not (found := next((it for it in (headed, words, varied, even) if len(it) == 1), [])):
        cause = f"cannot tell which part of {quoted(' '.join(table[0]))} is the code"
        raise InputError(f"{cause}: write a code on each line, or head its column with 'word'")
    at, entries = found[0], list[str]()
    kinds, lengths = {*map(_kind, columns[at])}, {*map(len, columns[at])}
    for index, (number, line) in enumerate(rows):
        cells = line.split() if " " in line else [line]
        if len(line) > MAX_LINE_LENGTH:
            raise InputError("the line is too long: write a code on each line", number)
        if not entries and _heads(cells, table[-1], rows[index + 1 : index + 99]):
            continue
        noted = width > 1 or all(_kind(it) not in kinds for it in cells[1:])
        if len(cells) > at and noted and (len(cells) == width or len(cells[at]) in lengths):
            entries.append(cells[at])
        elif width == 1 or len(cells) <= at or index < len(rows) - 1:
            raise InputError(f"{quoted(line)} is unlike the other entries", number)
    return entries


def _heads(cells: list[str], model: list[str], below: list[tuple[int, str]]) -> bool:
    """Whether a first line is a title, a heading or a count. WORDS alone may be an entry."""
    if not below:
        return False
    if len(cells) == len(model) > 1:
        worded = {*map(_kind, cells)} == {"word"}
        return worded and ("number" in map(_kind, model) or any(map(_HEADING.fullmatch, cells)))
    if len(cells) > 1:
        return "word" in map(_kind, cells[1:]) and not cells[0].islower()
    word, others = cells[0], [line for _, line in below]
    unlike = word.islower() != model[0].islower() or word.isupper() != model[0].isupper()
    in_order = len(others) > 3 and others == sorted(others) and word > others[0]
    odd = unlike or in_order or len(word) != len(model[0]) or len(model) > 1
    return (word.isdecimal() and not model[0][0].isdecimal()) or (
        bool(_HEADING.fullmatch(word)) and odd
    )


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
        rules["symbols"] = symbols_among([[*used, *seen]])
    spell = speller(alphabet(rules.get("symbols", USUAL_SYMBOLS)))
    for key, codes in fitting.items():
        spelt = list(map(spell, codes))
        if None in spelt:
            keep(key, codes, spell, "with a symbol that the game lacks")
        codes = list(filter(None, spelt))
        if key == "codes" and not rules.get("repeats", True):
            codes = keep(key, codes, lambda it: len(set(it)) == pegs, "with a repeated symbol")
        rules[key] = Words(codes)
        rules[key].language = lists[key].language
    return rules


def usual_length(listing: Listing, share: float = 0.5) -> int | None:
    """Return the length that more than a share of the codes have."""
    lengths = Counter(map(len, listing.codes)).items()
    return next((length for length, times in lengths if times > share * len(listing.codes)), None)
