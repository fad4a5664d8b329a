"""The settings of a board, from its header lines and from options."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from cpmind.errors import Cure, InputError
from cpmind.rules import Ending, Feedback, Game
from cpmind.rules.board import MAX_ROWS
from cpmind.rules.feedback.own import OWN
from cpmind.rules.feedback.table import TABLE
from cpmind.rules.game import NAMED_GAMES
from cpmind.rules.lies import MAX_LIES
from cpmind.rules.options import FILE_OPTIONS, OPTIONS, GameOptions, Kind
from cpmind.rules.symbols import alphabet, numbered_symbols
from cpmind.support import check_range, quoted
from cpmind.support.ranges import choose
from cpmind.text.lines import Line, at_line, check_length

BOARD_FORMAT = 3
SIDE_CONSTRAINTS = ("trust", "fix", "forbid")

_INLINE = {"listed_codes": "codes", "listed_guesses": "guess_list"}
_RIVALS = ({"symbols", "colors"}, {"codes", "words"})
_MOST_SIDES = 150_000
_HEADER = re.compile(r'"?([^\W\d][\w -]{0,30}?)"?\s{0,80}([:,;\t]|=(?!>)|\s(?=\d+$))(.*)')
_YES_NO = {"yes true on allowed 1 y": True, "no false off none 0 n": False}
# What people write in place of a key.
_MISTAKEN = {
    "colors": "colour",
    "pegs": "length size holes positions places slots",
    "symbols": "alphabet digits letters palette",
    "repeats": "duplicates repetition repetitions unique distinct",
    "lies": "errors mistakes",
    "format": "version",
    "fix": "fixed",
    "forbid": "forbidden exclude",
    "scores": "scoring",
}
_NO_SETTINGS = ("name", "score", "time", "guess", "code", "game")


@dataclass
class Headers:
    """Values by key, each with the line that gave it. Side constraints add up.

    A line may name a file only if there is a `folder` to look for it in. `newest` is the
    last version of the format that may be named.
    """

    folder: Path | None = None
    newest: int = BOARD_FORMAT
    values: dict[str, Any] = field(default_factory=dict)
    lines: dict[str, int | None] = field(default_factory=dict)
    sides: list[tuple[str, Any, int | None]] = field(default_factory=list)
    implied: str = ""
    """Symbols that the game has, though no row may show them."""

    def set(self, key: str, value: object, line: int | None = None) -> None:
        with at_line(line):
            check_length(value if isinstance(value, str) else "", line)
            key = "symbols" if key == "colors" and _is_list(value) else key
            if key in _INLINE:
                if not isinstance(inline := self.values.setdefault(_INLINE[key], []), list):
                    raise InputError(f"{_INLINE[key]} is given twice, with two different values")
                inline.extend(str(value).split())
                return
            if key in FILE_OPTIONS and isinstance(value, str) and line is not None:
                if self.folder is None:
                    cause = "a board cannot name a file here, so remove this line"
                    raise InputError(cause, cures=[Cure(key, "FILE")])
                value = self.folder / value
            read = READERS[key](key, value)
            if key == "format" and not 1 <= read <= self.newest:
                known = " or ".join(map(str, range(1, self.newest + 1)))
                raise InputError(f"this cpmind reads format {known}, not {read}")
            if key in SIDE_CONSTRAINTS:
                self.sides += [(key, one, line) for one in read]
                if len(self.sides) > _MOST_SIDES:
                    raise InputError(f"a board has at most {_MOST_SIDES:,} side constraints")
                return
            both = self.values | {key: read}
            counted = both.keys() >= {"colors", "symbols"}
            if counted and (line is None or both["colors"] != len(both["symbols"])):
                raise InputError("colors and symbols both name the symbols: give one of them")
            if self.values.setdefault(key, read) != read:
                raise InputError(f"{key} is given twice, with two different values")
            self.lines[key] = line

    def under(self, other: "Headers") -> "Headers":
        """Return these settings with the others laid over them."""
        void = {"pegs", "symbols", "colors", "repeats"} if "game" in other.values else set()
        void = void.union(*(pair for pair in _RIVALS if other.values.keys() & pair))
        values = {key: it for key, it in self.values.items() if key not in void} | other.values
        lines = {key: it for key, it in self.lines.items() if key not in void} | other.lines
        return replace(self, values=values, lines=lines, sides=self.sides + other.sides)

    def stated(self) -> GameOptions:
        options = {key: it for key, it in self.values.items() if key in OPTIONS}
        if "symbols" in options:
            options.pop("colors", None)
        return GameOptions(**options)


def from_options(options: Mapping[str, object]) -> Headers:
    if unknown := options.keys() - READERS.keys():
        raise TypeError(f"a board has no option {min(unknown)!r}")
    settings = Headers()
    for key, value in options.items():
        if value is not None:
            settings.set(key, value)
    return settings


def take_headers(lines: Sequence[Line], settings: Headers, but: Container[int] = ()) -> list[Line]:
    """Put the header lines into `settings`, `but` for some, and return the other lines."""
    others = []
    for line in lines:
        if line.number not in but and (header := _header(line.text)) and is_key(header[0]):
            settings.set(_key(header[0]), header[2], line.number)
        else:
            others.append(line)
    return others


def is_key(word: str) -> bool:
    return _key(word) in READERS or _key(word) in _INLINE


def _key(written: str) -> str:
    return re.sub("[ -]", "_", written.lower()).replace("colours", "colors")


def _header(text: str) -> tuple[str, str, str] | None:
    """With no colon, "Game 3" is a title, and "game,guess,score" is the head of a table."""
    if not (header := _HEADER.fullmatch(text)):
        return None
    key, sign, value = header[1].lower(), header[2], header[3].lstrip(' \t"').rstrip(' \t",;')
    listed = key in ("symbols", *SIDE_CONSTRAINTS) or not re.search("[,;\t]", value)
    title = key in ("game", "scores") and sign == " "
    heads = key == "answers" and "." not in value  # it heads some scores, and names no file
    signed = sign in ":=" or (value and listed and not title)
    return (key, sign, value) if signed and not heads else None


def check_near_miss(text: str, line: int) -> None:
    """Refuse what may have been meant as a header, since to skip it would change the game."""
    from difflib import get_close_matches

    key, sign, _ = _header(text) or ("", "", "")
    if key.count(" ") > (sign in ":=") and not key.startswith("number of"):
        return
    keys = READERS.keys() - {*FILE_OPTIONS, "words", "ending", "game", "hard"}  # like any word
    for word in (it for it in re.split("[ _-]", key)[:3] if it not in _NO_SETTINGS):
        known = [right for right, wrong in _MISTAKEN.items() if word in wrong.split()]
        if meant := known or get_close_matches(word, keys, 1, 0.66 if len(word) == 3 else 0.72):
            raise InputError(f"{key!r} is not a header: did you mean {meant[0]}?", line)


def _is_list(value: object) -> bool:
    if isinstance(value, str):
        return bool(re.search(r"\w[, -]+\w", value)) or (value.isalpha() and value.isupper())
    return isinstance(value, list | tuple)


def _whole_number(key: str, value: object) -> int:
    written = str(value).strip() if isinstance(value, str | float) else ""
    if digits := re.fullmatch(r"(\d{1,9})(?:\.0+)?", written):
        return int(digits[1])
    if isinstance(value, bool) or not isinstance(value, int):
        raise InputError(f"{key} must be a whole number, not {quoted(str(value))}")
    return value


def _ranged(low: int, high: int) -> Callable[[str, object], int]:
    def read(key: str, value: object) -> int:
        check_range(key, number := _whole_number(key, value), low, high)
        return number

    return read


def _game(key: str, value: object) -> str:
    name = str(value).lower()
    name = {"bulls and cows": "ab", "super mastermind": "super"}.get(name, name)
    if name not in NAMED_GAMES:
        raise InputError(f"{key} must be one of {', '.join(NAMED_GAMES)}, not {quoted(str(value))}")
    return name


def _symbols(key: str, value: object) -> tuple[str, ...]:
    if isinstance(value, str):
        if " -> " in f" {value} ":
            raise InputError("an arrow parts a guess from its score here, so it cannot be a symbol")
        value = re.sub(r"(?<=\w);(?=\s?\w)", ",", value)
    elif not isinstance(value, Sequence):
        raise InputError(f"{key} must be text or a list, not {quoted(str(value))}")
    return Game(symbols=alphabet(value)).symbols


def _yes_or_no(key: str, value: object) -> bool:
    for words, answer in _YES_NO.items():
        if str(value).lower() in words.split():
            return answer
    raise InputError(f"{key} must be yes or no, not {quoted(str(value))}")


def _feedback(key: str, value: object) -> object:
    if not isinstance(value, str) or value in (OWN, TABLE):
        return value
    return choose(Feedback, re.sub(r"[ _/&]+(?:and )?", "-", value.lower()))


def _items(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _rows(key: str, value: object) -> list[int]:
    words = (word for item in _items(value) for word in re.split(r"[\s,;]+", str(item).strip()))
    return [_whole_number("a trusted row", word) for word in words]


class Pegs(NamedTuple):
    """A place and its `symbols`. Only the game knows whether their `text` is one name instead."""

    place: int
    symbols: list[str]
    text: str


def _pegs(key: str, value: object) -> list[Pegs]:
    """Read "1=0 4=7". In "1=0,9", the 9 is another symbol for the same place."""
    pegs: list[Pegs] = []
    for item in _items(value):
        if isinstance(item, list | tuple) and len(item) == 2:
            pegs.append(Pegs(_whole_number("a place", item[0]), [str(item[1])], str(item[1])))
            continue
        for part in re.split(r"[ ,;]+(?=\d{1,9} ?[=:].)", " ".join(str(item).split())):
            if not (peg := re.fullmatch(r"(\d{1,9}) ?[=:] ?(.+)", part)):
                raise InputError(f"{key} takes PLACE=SYMBOL, as in 1=0, not {quoted(str(item))}")
            pegs.append(Pegs(int(peg[1]), re.split("[ ,;]+", peg[2]), peg[2]))
    return pegs


_Reader = Callable[[str, object], Any]
_BY_KIND: dict[Kind, _Reader] = {
    Kind.YES_NO: _yes_or_no,
    Kind.NAME: lambda key, value: str(value),
    Kind.SYMBOLS: _symbols,
    Kind.FILE: lambda key, value: value,
}
READERS: dict[str, _Reader] = {
    **{name: _BY_KIND.get(it.kind) or _ranged(*it.span) for name, it in OPTIONS.items()},
    # These have other spellings, or more to say about a mistake.
    "game": _game,
    "colors": lambda key, value: len(numbered_symbols(_whole_number(key, value))),
    "feedback": _feedback,
    # These are about the board, and not its game.
    "format": _whole_number,
    "min_lies": _ranged(0, MAX_LIES),
    "min_lies_rows": _ranged(0, MAX_ROWS),
    "ending": lambda key, value: choose(Ending, str(value).lower()),
    "scores": lambda key, value: str(value),
    "skip_prose": _yes_or_no,
    "trust": _rows,
    "fix": _pegs,
    "forbid": _pegs,
}
