"""Options that several commands share."""

import functools
import re
from collections.abc import Callable, Sequence
from typing import Any

import click

from cpmind.cli.output import warn
from cpmind.errors import InputError
from cpmind.rules import Ending
from cpmind.rules.feedback.own import own_feedback
from cpmind.rules.options import OPTIONS, GameOptions, Kind
from cpmind.support.kinds import forcing
from cpmind.support.plugins import ENGINES, load_named, names_function
from cpmind.support.ranges import MAX_SEED

Command = Callable[..., int]
_OWN = "cpmind.feedback"


class FeedbackType(click.Choice[str]):
    """A feedback's name, or `module:name`. Only the command line may name one's own."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if isinstance(value, str) and names_function(value):
            click.get_current_context().meta[_OWN] = value
            return own_feedback(load_named(value))
        return super().convert(value, param, ctx)


def engine_option(text: str, default: str | None = None) -> Callable[[Command], Command]:
    """Add --engine for a board. Only here is a formulation loaded by its name."""

    def read(context: click.Context, option: click.Parameter, given: str | None) -> object:
        from cpmind.model.settings import engine_choice

        return given if given in (None, *ENGINES) else engine_choice(given, load=True)

    metavar = "NAME[:SETTING=VALUE]"
    return click.option("--engine", default=default, callback=read, metavar=metavar, help=text)


def own_feedback_label() -> str | None:
    """Return the `module:name` that this command line gave as its feedback."""
    return click.get_current_context().meta.get(_OWN)


def game_option(name: str) -> Callable[[Command], Command]:
    """Return the flag of one option in the table of a game's options."""
    option, flag = OPTIONS[name], f"--{name.replace('_', '-')}"
    if option.kind is Kind.YES_NO:
        return click.option(f"{flag}/--no-{flag[2:]}", default=None, help=option.help)
    kind: Any = int if option.kind is Kind.NUMBER else str
    if option.choices:
        kind = (FeedbackType if name == "feedback" else click.Choice)(option.choices)
    return click.option(flag, type=kind, metavar=option.metavar, help=option.help)


def with_options(options: Sequence[Callable[[Command], Command]], command: Command) -> Command:
    """Add the options so that --help lists them in this order."""
    for add in reversed(options):
        command = add(command)
    return command


def game_options(command: Command) -> Command:
    """Add the options that name a game, and pass them on as one `stated: GameOptions`."""

    @functools.wraps(command)
    def gathered(**options: Any) -> int:
        stated = GameOptions(
            **{name: options.pop(name) for name in OPTIONS},
            warn=functools.cache(lambda text: warn(f"warning: {text}")),
        )
        if stated.colors is not None and stated.symbols is not None:
            raise InputError("--colors and --symbols both name the symbols: give one of them")
        return command(stated=stated, **options)

    return with_options(list(map(game_option, OPTIONS)), gathered)


def force_option(command: Command) -> Command:
    @click.option("--force", is_flag=True, help="Replace an output file that holds something else.")
    @functools.wraps(command)
    def forced(force: bool, **options: Any) -> int:
        with forcing(force):
            return command(**options)

    return forced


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
    help="When a game is over.  [default: certain, in most games]",
)


def listed_words(
    context: click.Context, option: click.Parameter, given: Sequence[str]
) -> list[str]:
    return re.findall(r"[^\s,]+", ",".join(given))


def _numbers(context: click.Context, option: click.Parameter, given: Sequence[str]) -> list[int]:
    numbers: list[int] = []
    for word in listed_words(context, option, given):
        ends = re.fullmatch(r"([0-9]{1,4})(?:(?:-|\u2013|\.\.)([0-9]{1,4}))?", word)
        if not (ends and (span := range(int(ends[1]), int(ends[2] or ends[1]) + 1))):
            raise click.BadParameter(f"write numbers as in 4,6,8 or 4-8, not {word!r}")
        numbers += span
    return numbers


def list_option(*names: str, text: str, read: Any = _numbers) -> Callable[[Command], Command]:
    return click.option(*names, multiple=True, callback=read, metavar="LIST", help=text)
