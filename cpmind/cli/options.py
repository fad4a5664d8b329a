"""Options that several commands share."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import click

from cpmind.errors import InputError
from cpmind.game import MAX_SEED, NAMED_GAMES, Ending, Feedback, Game
from cpmind.symbols import numbered_symbols

Command = Callable[..., int]


@dataclass(frozen=True)
class GameOptions:
    """The game as far as the command line gives it; None is "not given"."""

    game: str | None = None
    pegs: int | None = None
    colors: int | None = None
    symbols: str | None = None
    repeats: bool | None = None
    feedback: str | None = None
    lies: int | None = None

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def build(self) -> Game:
        """Return the game of a command that has no board."""
        changes = self.given()
        named = NAMED_GAMES[changes.pop("game", "mastermind")]
        if "colors" in changes:
            changes["symbols"] = numbered_symbols(changes.pop("colors"))
        return replace(named, **changes)


_GAME_OPTIONS = (
    click.option(
        "--game", type=click.Choice(list(NAMED_GAMES)), help="MM(4,6), MM(5,8) or AB(4,10)."
    ),
    click.option("--pegs", type=int, metavar="N", help="Length of a code."),
    click.option("--colors", type=int, metavar="N", help="Symbols 1..N, or past 9, 0-9 then A-Z."),
    click.option("--symbols", metavar="LIST", help="RGBY, or names with commas: red,green,blue."),
    click.option("--repeats/--no-repeats", default=None, help="May the secret repeat a symbol?"),
    click.option("--feedback", type=click.Choice([kind.value for kind in Feedback])),
    click.option("--lies", type=int, metavar="E", help="At most E answers are wrong."),
)


def with_options(options: Sequence[Callable[[Command], Command]], command: Command) -> Command:
    """Add the options so that --help lists them in this order."""
    for add in reversed(options):
        command = add(command)
    return command


def game_options(command: Command) -> Command:
    """Add the options that name a game, and pass them on as one `rules: GameOptions`."""

    @functools.wraps(command)
    def gathered(**options: Any) -> int:
        rules = GameOptions(
            **{field.name: options.pop(field.name) for field in fields(GameOptions)}
        )
        if rules.colors is not None and rules.symbols is not None:
            raise InputError("--colors and --symbols both name the symbols: give one of them")
        return command(rules=rules, **options)

    return with_options(_GAME_OPTIONS, gathered)


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
time_limit_option = click.option(
    "--time-limit", type=float, metavar="SECONDS", help="Stop then, and answer unknown."
)
workers_option = click.option(
    "--workers", type=click.IntRange(min=1), metavar="N", help="How many cores to use."
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, MAX_SEED),
    metavar="N",
    help="One seed with one worker gives one result.",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run the tasks on this dask.distributed cluster."
)
ending_option = click.option(
    "--ending",
    type=click.Choice([ending.value for ending in Ending]),
    help="When a game is over.  [default: certain]",
)
