"""The one table of a game's options, and the way from them to a Game.

The fields of `GameOptions` are the table. The command's flags, a board's header lines, the keys of
a saved board and the fields of the page's form are all made from `OPTIONS`.
"""

import dataclasses
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, NamedTuple

from cpmind.errors import InputError
from cpmind.rules.endings import Ending
from cpmind.rules.feedback.kinds import Feedback
from cpmind.rules.feedback.scoring import MAX_COUNT
from cpmind.rules.game import GAME_RULES, MAX_PEGS, NAMED_ENDINGS, NAMED_GAMES, Game
from cpmind.rules.lies import MAX_LIES
from cpmind.rules.lists import ListSource, fit_lists, read_list, read_words
from cpmind.rules.symbols import numbered_symbols


class Kind(Enum):
    """What the value of an option is."""

    NUMBER = auto()
    YES_NO = auto()
    NAME = auto()  # one of the `choices`, if it has any
    SYMBOLS = auto()
    FILE = auto()  # or in Python, what the file would hold


class Option(NamedTuple):
    kind: Kind
    metavar: str | None
    help: str
    span: tuple[int, int] = (0, 0)
    choices: tuple[str, ...] = ()


def _option(*facts: Any, **more: Any) -> Any:
    return field(default=None, metadata={"option": Option(*facts, **more)})


@dataclass(frozen=True, kw_only=True)
class GameOptions:
    """A game as far as somebody states it; None is "not given"."""

    game: str | None = _option(
        Kind.NAME, None, "MM(4,6), MM(5,8), AB(4,10), or a word game.", choices=tuple(NAMED_GAMES)
    )
    pegs: int | None = _option(Kind.NUMBER, "N", "Length of a code.", (1, MAX_PEGS))
    colors: int | None = _option(
        Kind.NUMBER, "N", "Symbols 1..N, or past 9, 0-9 then A-Z.", (1, 36)
    )
    symbols: str | tuple[str, ...] | None = _option(
        Kind.SYMBOLS, "LIST", "RGBY, or names with commas: red,green,blue."
    )
    repeats: bool | None = _option(Kind.YES_NO, None, "May the secret repeat a symbol?")
    feedback: Any = _option(
        Kind.NAME,
        None,
        "What an answer tells; or your own, as module:name.",
        choices=tuple(map(str, Feedback)),
    )
    lies: int | None = _option(Kind.NUMBER, "E", "At most E answers are wrong.", (0, MAX_LIES))
    max_slip: int | None = _option(
        Kind.NUMBER, "N", "No lie is off by more key pegs.", (1, MAX_COUNT)
    )
    false_marks: int | None = _option(
        Kind.NUMBER, "N", "Exactly N marks a row are false.", (0, MAX_PEGS)
    )
    hard: bool | None = _option(Kind.YES_NO, None, "Guesses keep to Wordle's hard mode.")
    codes: ListSource | None = _option(Kind.FILE, "FILE", "The secret is one of these, one a line.")
    guess_list: ListSource | None = _option(Kind.FILE, "FILE", "Further codes that may be guessed.")
    words: str | None = _option(Kind.NAME, "LANG", "The secret is a word of this language: en.")
    answers: Any = _option(
        Kind.FILE, "FILE", "A game of your own, as CSV: each secret's answer to each question."
    )
    warn: Callable[[str], object] | None = field(default=None, compare=False, repr=False)
    """No option: it is told of the lines of a list that are skipped."""

    def __post_init__(self) -> None:
        if self.game is not None and self.game not in NAMED_GAMES:
            raise InputError(f"the game must be one of {', '.join(NAMED_GAMES)}, not {self.game!r}")
        if self.codes is not None and self.words is not None:
            raise InputError("codes and words both list the secrets: give one of them")

    @classmethod
    def of(cls, game: Game) -> "GameOptions":
        """Return the options that state all of a game."""
        if game.table is not None:
            return cls(answers=game.table, lies=game.lies)
        rules = {name: getattr(game, name) for name in GAME_RULES}
        rules |= {"false_marks": game.false_marks or None, "hard": game.hard or None}
        return cls(**rules, codes=game.code_list, guess_list=game.guess_list)

    def given(self) -> dict[str, Any]:
        return {name: it for name in OPTIONS if (it := getattr(self, name)) is not None}

    @property
    def lists_secrets(self) -> bool:
        return any(it is not None for it in (self.codes, self.words, self.answers))

    @property
    def is_own(self) -> bool:
        """Whether the game's answers are the user's own, and so none of the usual notations."""
        return self.answers is not None or not isinstance(self.feedback, str | None)

    @property
    def ending(self) -> Ending | None:
        """The ending that the named game is played with, if it has one of its own."""
        return NAMED_ENDINGS.get(self.game or "")

    def rules(self) -> dict[str, Any]:
        """Return the arguments of Game, but for the lists, that are stated or that a name gives."""
        fields: dict[str, Any] = {}
        if self.game is not None:
            named, usual = NAMED_GAMES[self.game], Game()
            own = [name for name in GAME_RULES if getattr(named, name) != getattr(usual, name)]
            fields = {name: getattr(named, name) for name in ("pegs", "symbols", "repeats", *own)}
        if self.colors is not None:
            fields["symbols"] = numbered_symbols(self.colors)
        return fields | {name: value for name, value in self.given().items() if name in GAME_RULES}

    def fields(
        self, known: dict[str, Any] | None = None, seen: Iterable[str] = ()
    ) -> dict[str, Any]:
        """Return the arguments of Game that are stated, over those `known`, with the lists read.

        Where a list of secrets gives the symbols, those `seen` in a board's rows are added.
        """
        rules = (known or {}) | self.rules()
        if self.answers is not None:
            lies = {"lies": rules["lies"]} if "lies" in rules else {}
            given = {key: it for key, it in self.given().items() if key not in ("game", "colors")}
            return lies | self.rules() | given
        sources = {"codes": self.codes, "guess_list": self.guess_list}
        lists = {key: read_list(it) for key, it in sources.items() if it is not None}
        if self.words is not None:
            lists["codes"] = read_words(self.words)
        if not lists:
            return rules
        warnings: list[str] = []
        fields = fit_lists(lists, rules, seen, warnings)
        for warning in warnings:
            if self.warn is not None:
                self.warn(warning)
        return fields

    def build(self, base: Game | None = None) -> Game:
        """Return the game. What is not stated is as in `base`, by default classic Mastermind."""
        if base is None:
            return Game(**self.fields())
        if self.game is not None or self.answers is not None:
            return Game(**self.fields({"lies": base.lies}))
        return replace(base, **self.fields({name: getattr(base, name) for name in GAME_RULES}))


OPTIONS: dict[str, Option] = {
    it.name: it.metadata["option"] for it in dataclasses.fields(GameOptions) if it.metadata
}
FILE_OPTIONS = tuple(name for name, it in OPTIONS.items() if it.kind is Kind.FILE)


@dataclass(frozen=True)
class ClaimOptions:
    """A claim about a game, as far as somebody states it."""

    stated: GameOptions
    ending: str | None = None
    depth: int | None = None
    static: bool = False

    def given(self) -> dict[str, Any]:
        claim = {"ending": self.ending, "depth": self.depth}
        return self.stated.given() | {key: it for key, it in claim.items() if it is not None}
