"""The vocabulary: games, codes, scores and endings. Standard library only."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, TypeVar

from cpmind.errors import InputError
from cpmind.symbols import alphabet, fold, numbered_symbols, quoted, split_symbols

MAX_SEED = 2**31 - 1
MAX_PEGS = 128
MAX_SYMBOLS = 128
MAX_SYMBOL_LENGTH = 40
MAX_LIES = 100_000

BLANK = "_"
"""In a row, an empty hole that matches nothing, unless it is one of the game's symbols."""

Code = tuple[str, ...]
CodeLike = str | Sequence[str]


class Feedback(StrEnum):
    BLACK_WHITE = "black-white"
    BLACK = "black"


class Ending(StrEnum):
    """When a game is over; see docs/rules.md."""

    CERTAIN = "certain"
    IDENTIFY = "identify"
    HIT = "hit"


_Choice = TypeVar("_Choice", bound=StrEnum)


def choose(choices: type[_Choice], name: str) -> _Choice:
    """Return the member called `name`, or raise an error that lists the members."""
    try:
        return choices(name)
    except ValueError:
        kind = choices.__name__.lower()
        raise InputError(
            f"{kind} must be one of {', '.join(choices)}, not {quoted(str(name))}"
        ) from None


def check_range(name: str, value: int, low: int, high: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}")


class Score(NamedTuple):
    """A half is None where it is not known; black feedback never tells `misplaced`."""

    exact: int | None
    misplaced: int | None = None

    def agrees_with(self, true: "Score") -> bool:
        """Whether every half that this score gives is that of the true score."""
        return self.exact in (None, true.exact) and self.misplaced in (None, true.misplaced)

    def __str__(self) -> str:
        exact, misplaced = ("?" if half is None else half for half in self)
        return f"{exact}A{misplaced}B"


def score(secret: CodeLike, guess: CodeLike) -> Score:
    """Count the places that agree, and the other symbols that the two codes share."""
    secret, guess = (tuple(map(fold, split_symbols(code))) for code in (secret, guess))
    if len(secret) != len(guess):
        raise InputError(f"the secret has {len(secret)} pegs and the guess has {len(guess)}")
    return _score(secret, guess)


def _score(secret: Code, guess: Code) -> Score:
    exact = sum(a == b for a, b in zip(secret, guess, strict=True))
    shared = (Counter(secret) & Counter(guess)).total()
    return Score(exact, shared - exact)


@dataclass(frozen=True, init=False)
class Game:
    """The rules, with at most `lies` wrong answers. The default is classic Mastermind."""

    pegs: int
    symbols: tuple[str, ...]
    repeats: bool
    feedback: Feedback
    lies: int

    def __init__(
        self,
        *,
        pegs: int = 4,
        symbols: str | Sequence[str] = "123456",
        repeats: bool = True,
        feedback: str = Feedback.BLACK_WHITE,
        lies: int = 0,
    ) -> None:
        check_range("pegs", pegs, 1, MAX_PEGS)
        check_range("lies", lies, 0, MAX_LIES)
        if repeats not in (True, False):
            raise InputError(f"repeats must be True or False, not {repeats!r}")
        symbols = _checked_alphabet(alphabet(symbols))
        if not repeats and len(symbols) < pegs:
            raise InputError(f"{pegs} pegs with no repeats need {pegs} symbols, not {len(symbols)}")
        object.__setattr__(self, "pegs", pegs)
        object.__setattr__(self, "symbols", symbols)
        object.__setattr__(self, "repeats", bool(repeats))
        object.__setattr__(self, "feedback", choose(Feedback, feedback))
        object.__setattr__(self, "lies", lies)

    @property
    def size(self) -> int:
        """The number of codes."""
        colors = len(self.symbols)
        return int(colors**self.pegs) if self.repeats else math.perm(colors, self.pegs)

    def with_lies(self, lies: int) -> "Game":
        return replace(self, lies=lies)

    def codes(self) -> Iterator[Code]:
        """Yield every code, in the lexicographic order of `symbols`."""
        if self.repeats:
            return itertools.product(self.symbols, repeat=self.pegs)
        return itertools.permutations(self.symbols, self.pegs)

    def score(self, secret: CodeLike, guess: CodeLike) -> Score:
        """Return the true answer to a guess, as this game's feedback gives it."""
        true = _score(self.guess(secret), self.guess(guess))
        return Score(true.exact) if self.feedback is Feedback.BLACK else true

    def symbol(self, text: str) -> str:
        """Return the game's own spelling of a symbol."""
        if (symbol := self._spellings.get(text) or self._spellings.get(fold(text))) is None:
            raise InputError(f"{quoted(text)} is not one of the symbols {self.text(self.symbols)}")
        return symbol

    def guess(self, text: CodeLike) -> Code:
        """Read the guess of a row, which may repeat symbols and leave holes in any game."""
        if type(text) is tuple and len(text) == self.pegs and self._alphabet.issuperset(text):
            return text
        whole = isinstance(text, str) and fold(text.strip()) in self._spellings
        parts = (str(text).strip(),) if whole and self.pegs == 1 else split_symbols(text)
        if len(parts) != self.pegs:
            written = quoted(text if isinstance(text, str) else self.text(parts))
            raise InputError(f"{written} has {len(parts)} pegs, and the game has {self.pegs}")
        return tuple(part if part == BLANK else self.symbol(part) for part in parts)

    def code(self, text: CodeLike) -> Code:
        """Read a code that could be the secret."""
        code = tuple(map(self.symbol, self.guess(text)))
        if not self.repeats and len(set(code)) < self.pegs:
            raise InputError(f"{self.text(code)} repeats a symbol, and this game has no repeats")
        return code

    def text(self, code: Sequence[str]) -> str:
        """Write symbols so that `guess` reads them back."""
        return self._separator.join(code)

    @cached_property
    def _alphabet(self) -> frozenset[str]:
        return frozenset(self.symbols)

    @cached_property
    def _separator(self) -> str:
        return "" if split_symbols("".join(self.symbols)) == self.symbols else ","

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """Case is ignored, except between symbols that differ in nothing else."""
        folded = Counter(map(fold, self.symbols))
        loose = {fold(symbol): symbol for symbol in self.symbols if folded[fold(symbol)] == 1}
        return loose | {symbol: symbol for symbol in self.symbols}

    def __str__(self) -> str:
        name = f"{'MM' if self.repeats else 'AB'}({self.pegs},{len(self.symbols)})"
        black = ", black feedback," if self.feedback is Feedback.BLACK else ""
        return f"{name}{black} with {self.lies or 'no'} {'lie' if self.lies == 1 else 'lies'}"


def _checked_alphabet(symbols: tuple[str, ...]) -> tuple[str, ...]:
    if not 1 <= len(symbols) <= MAX_SYMBOLS:
        raise InputError(f"a game has from 1 to {MAX_SYMBOLS} symbols, not {len(symbols)}")
    for symbol, times in Counter(symbols).items():
        if times > 1:
            raise InputError(f"the symbol {quoted(symbol)} is listed twice")
        if len(symbol) > MAX_SYMBOL_LENGTH:
            raise InputError(f"a symbol has at most {MAX_SYMBOL_LENGTH} characters")
        if not symbol.replace("\u200d", "").isprintable() or not symbol or {" ", ","} & set(symbol):
            raise InputError(f"a symbol is visible text with no space or comma, not {symbol!r}")
    return symbols


NAMED_GAMES = {
    "mastermind": Game(),
    "super": Game(pegs=5, symbols=numbered_symbols(8)),
    "ab": Game(symbols=numbered_symbols(10), repeats=False),
}


def game_to_json(game: Game) -> dict[str, object]:
    """Return the `game` object of every JSON answer and stored file; `Game(**it)` reads it."""
    return {
        "pegs": game.pegs,
        "symbols": list(game.symbols),
        "repeats": game.repeats,
        "feedback": game.feedback.value,
        "lies": game.lies,
    }
