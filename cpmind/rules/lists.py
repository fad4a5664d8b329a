"""Lists of codes as people keep them: in a file, in Python, or as the words of a language."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

from cpmind.errors import Cure, InputError
from cpmind.rules.scores import Code, CodeLike
from cpmind.rules.symbols import (
    USUAL_PEGS,
    USUAL_SYMBOLS,
    alphabet,
    fold,
    split_symbols,
    symbols_among,
)
from cpmind.support import StrPath, counted, quoted
from cpmind.support.files import read_bytes
from cpmind.support.typed import MAX_LINE_LENGTH, decode

MAX_LIST = 2_000_000
MAX_LIST_BYTES = 64_000_000

ListSource: TypeAlias = StrPath | Iterable[CodeLike]
"""The name of a file with a code on each line, or the codes themselves."""


class Listing(NamedTuple):
    """The different entries of a list, cut into symbols and not yet fitted to a game."""

    name: str
    codes: Sequence[Code]
    quiet: bool = False
    """Whether most entries are expected not to fit, so that they go unmentioned."""


def read_list(source: ListSource) -> Listing:
    if isinstance(source, str | os.PathLike):
        name, entries = os.fspath(source), _entries(source)
    elif isinstance(source, Iterable) and not isinstance(source, bytes):
        name, entries = "the list", list(islice(source, MAX_LIST + 1))
    else:
        raise InputError(f"a list is the name of a file, or codes, not {quoted(str(source))}")
    if len(entries) > MAX_LIST:
        raise InputError(f"{name} has more than {MAX_LIST:,} codes, which is the limit")
    if not (codes := list(filter(None, dict.fromkeys(map(_cut, entries))))):
        raise InputError(f"{name} is empty: a list has a code on each line")
    return Listing(name, codes)


def _entries(path: StrPath) -> list[CodeLike]:
    data = read_bytes(path, MAX_LIST_BYTES)
    try:
        lines = decode(data, MAX_LIST_BYTES).split("\n", 3 * MAX_LIST)
    except InputError as error:
        raise InputError(f"{path}: {error.cause}") from None
    if max(map(len, lines)) > MAX_LINE_LENGTH:
        raise InputError(f"{path} has too long a line, or too many: write a code on each line")
    # A spreadsheet adds quotes and empty cells.
    entries = (line.strip(" \t\u00a0\u200b\"',;") for line in lines)
    return [entry for entry in entries if entry and not entry.startswith("# ")]


def _cut(entry: CodeLike) -> Code:
    plain = isinstance(entry, str) and entry.isascii() and entry.isalnum()
    return tuple(entry) if plain else split_symbols(entry)


def read_words(language: str) -> Listing:
    try:
        from spellchecker import SpellChecker
    except ImportError:
        raise InputError("word lists need an extra: pip install 'cpmind[words]'") from None
    if (name := language.strip().lower()) not in (known := sorted(SpellChecker.languages())):
        raise InputError(f"words must be one of {', '.join(known)}, not {quoted(language)}")
    words = SpellChecker(language=name).word_frequency.words()
    return Listing(f"the word list {name}", [tuple(it) for it in words if it.isalpha()], True)


def fit_lists(
    lists: dict[str, Listing], rules: dict[str, Any], seen: Iterable[str], warnings: list[str]
) -> dict[str, Any]:
    """Return the arguments of a Game: `rules`, and what fits them of each list, by its keyword.

    The secrets give the pegs unless `rules` does, and with the symbols `seen`, the symbols.
    """
    secrets = lists.get("codes")
    pegs = rules.get("pegs") or (_usual_length(secrets) if secrets else USUAL_PEGS)
    fitting = {key: [code for code in it.codes if len(code) == pegs] for key, it in lists.items()}
    for key, codes in fitting.items():
        _account(lists[key], lists[key].codes, codes, f"not {pegs} symbols long", warnings)
    used = set(chain.from_iterable(chain.from_iterable(fitting.values())))
    rules = rules | {"pegs": pegs}
    if secrets and "symbols" not in rules:
        rules["symbols"] = symbols_among([[*used, *seen]])
    symbols = alphabet(rules.get("symbols", USUAL_SYMBOLS))
    own = {fold(symbol): symbol for symbol in symbols}
    spelling = {it: it if it in symbols else own.get(fold(it)) for it in used}
    for key, codes in fitting.items():
        spelt = [tuple(map(spelling.__getitem__, code)) for code in codes]
        kept = [code for code in spelt if None not in code]
        _account(lists[key], codes, kept, "with a symbol that the game lacks", warnings)
        rules[key] = kept
        if key == "codes" and not rules.get("repeats", True):
            rules[key] = [code for code in kept if len(set(code)) == pegs]
            _account(lists[key], kept, rules[key], "with a repeated symbol", warnings)
    return rules


def _usual_length(listing: Listing) -> int:
    ((length, times),) = Counter(map(len, listing.codes)).most_common(1)
    if 2 * times <= len(listing.codes):
        raise InputError(f"{listing.name} has codes of many lengths", cures=[Cure("pegs", "N")])
    return length


def _account(
    listing: Listing, before: Sequence[object], kept: Sequence[object], why: str, said: list[str]
) -> None:
    if not kept:
        raise InputError(f"{listing.name} has only lines {why}")
    if len(kept) < len(before) and not listing.quiet:
        said.append(f"{listing.name}: skipped {counted(len(before) - len(kept), 'line')} {why}")
