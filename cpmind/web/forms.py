"""The bodies of the requests. Nothing else is accepted, and every field has a limit."""

from contextlib import suppress
from typing import Annotated, Any, Literal, cast

from pydantic import Base64Bytes, BaseModel, Field, create_model

from cpmind.advise.rules import RULES
from cpmind.play.loop import default_limit
from cpmind.play.record import Unfinished
from cpmind.play.session import Role, Setup
from cpmind.rules import Answer, Clue, Ending
from cpmind.rules.feedback.scoring import MAX_COUNT
from cpmind.rules.game import MAX_SYMBOL_LENGTH
from cpmind.rules.options import OPTIONS, GameOptions, Kind, Option
from cpmind.web.atlas import MOST_LIES

MAX_GUESSES = 60
MAX_ROWS = 200
MAX_PEGS = 32
MAX_LIES = 20

Name = Annotated[str, Field(max_length=20)]
Count = Annotated[int, Field(ge=0, le=MAX_GUESSES, strict=True)]
Symbol = Annotated[str, Field(max_length=MAX_SYMBOL_LENGTH)]
ScorePart = Annotated[int, Field(ge=0, le=MAX_COUNT, strict=True)] | Symbol | None
GameId = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]


class RequestBody(BaseModel, extra="forbid"):
    pass


class RowForm(RequestBody):
    """A score is two counts, a total or the marks, in a list, just as the replies give it.

    Where a row that is all green may be no win, `won` can say which it is.
    """

    guess: list[Symbol] = Field(max_length=MAX_PEGS)
    score: list[ScorePart] = Field(min_length=1, max_length=2)
    trusted: bool = False
    won: bool | None = None

    @property
    def answer(self) -> Answer:
        return cast(Answer, tuple(self.score))  # a Board gives it the type of its feedback


class NewGame(RequestBody):
    """With `rows`, it goes on with a game that the browser remembers, by its `id` and `turn`."""

    role: Literal["break", "keep"]
    pegs: int = Field(4, ge=1, le=6)
    colors: int = Field(6, ge=2, le=10)
    repeats: bool = True
    feedback: Literal["black-white", "black"] = "black-white"
    lies: int = Field(0, ge=0, le=MOST_LIES)
    ending: Ending = Ending.CERTAIN
    codemaker: Name | None = None
    rule: Name | None = None
    rows: list[RowForm] = Field([], max_length=MAX_GUESSES)
    id: GameId | None = None
    turn: int = 0

    def clues(self) -> list[Clue]:
        return [Clue(tuple(row.guess), row.answer) for row in self.rows]

    def setup(self) -> Setup:
        game = GameOptions(**self.model_dump(include={*OPTIONS})).build()
        return Setup(
            role=Role(self.role),
            game=game,
            ending=self.ending,
            codemaker=self.codemaker,
            rule=self.rule,
            limit=default_limit(game) if self.role == "break" else MAX_GUESSES,
        )


def can_start(kind: Unfinished) -> bool:
    """Whether a game of the record is of a kind that the page plays."""
    game, facts = kind.game, RULES.get(kind.opponent)
    rules = {name: getattr(game, name) for name in ("pegs", "repeats", "feedback", "lies")}
    with suppress(ValueError):
        form = NewGame.model_validate(rules | {"role": kind.role, "colors": len(game.symbols)})
        return form.setup().game == game and not (facts and facts.listed)
    return False


class KnownGames(RequestBody):
    ids: list[GameId] = []


class MoveForm(RequestBody):
    """`turn` is that of the game as the sender saw it. The move is made at that turn or never."""

    turn: int | None = None


class StepForm(MoveForm, extra="ignore"):
    """Undoing and resigning need no body, so they take any keys."""


class CodeForm(MoveForm):
    code: Annotated[str, Field(max_length=200)]


class ScoreForm(MoveForm):
    """It answers the next row or mends an earlier one, so sending it twice does no harm."""

    score: tuple[Count, Count | None]
    row: Count


class DisputeForm(MoveForm):
    """It says whether cpmind's code is the wrong one. The right one stays in the browser."""

    disputed: bool


def _field(name: str, option: Option) -> Any:
    """A request never names a file: it may only list the secrets themselves."""
    low, high = option.span[0], _MOST.get(name, MAX_GUESSES)
    by_kind: dict[Kind, Any] = {
        Kind.NUMBER: Annotated[int, Field(ge=low, le=high, strict=name not in _MOST)],
        Kind.YES_NO: bool,
        Kind.NAME: Literal[option.choices] if option.choices else Name,
        Kind.SYMBOLS: str | list[Symbol],
        Kind.FILE: list[str],
    }
    return by_kind[option.kind] | None, None


_MOST = {"pegs": MAX_PEGS, "lies": MAX_LIES, "colors": 36}
_FIELDS = {name: _field(name, it) for name, it in OPTIONS.items() if name != "answers"}
_GameForm: Any = create_model("GameForm", __base__=RequestBody, **_FIELDS)


class BoardForm(_GameForm):  # type: ignore[misc]
    """The settings win over the text's header, and `rows` over its rows.

    `words` may also be "none", or "auto" for English in any game that looks like Wordle.
    """

    text: str
    ending: Ending | None = None
    rows: list[RowForm] | None = Field(default=None, max_length=MAX_ROWS)
    likely: bool = False  # whether near misses come first among the codes
    skip_prose: bool | None = None
    refused: list[Name] = Field([], max_length=MAX_ROWS)  # words that the game does not take


class ListFile(RequestBody):
    name: Annotated[str, Field(max_length=255)]
    data: Base64Bytes


class StrategyPath(RequestBody):
    """A way down a strategy."""

    game: Literal["mastermind", "super", "ab"]
    lies: int = Field(ge=0, le=MOST_LIES)
    ending: Ending = Ending.CERTAIN
    answers: list[tuple[Count, Count]] = Field([], max_length=MAX_GUESSES)
