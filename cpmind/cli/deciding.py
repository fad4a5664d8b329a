"""What `exists` and `bounds` share: their board, the options of the engines, and their progress."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from cpmind.cli.boards import BoardSource
from cpmind.cli.options import (
    Command,
    ending_option,
    force_option,
    scheduler_option,
    seed_option,
    with_options,
    workers_option,
)
from cpmind.cli.output import EXIT_INTERRUPTED, exit_status, progress_display
from cpmind.errors import Interrupted
from cpmind.rules import Board
from cpmind.support.destinations import protect_inputs

_Answer = TypeVar("_Answer")

_ENGINE_OPTIONS = (
    ending_option,
    click.option("--static", is_flag=True, help="Fix every guess in advance; counts as identify."),
    click.option(
        "--engine",
        metavar="auto|search|sat[:solver=NAME]",
        default="auto",
        help="auto takes the search, unless SAT is needed or the game is tiny.",
    ),
    click.option("--proof", metavar="DIR", help='SAT: check a "no", and write its DRAT proofs.'),
    click.option(
        "--k",
        type=click.IntRange(min=1),
        metavar="K",
        help="Search: try only K guesses at each position.",
    ),
    click.option(
        "--no-evidence",
        "evidence",
        is_flag=True,
        flag_value=False,
        default=True,
        help='Search: keep no refutation; a "no" is unchecked.',
    ),
    click.option("--checkpoint", metavar="FILE", help="Search: save the work here, and resume it."),
    scheduler_option,
    workers_option,
    click.option(
        "--memory", type=click.IntRange(min=1), metavar="MB", help="Limit the memo or the formulas."
    ),
    click.option(
        "--without",
        multiple=True,
        metavar="NAMES",
        help="Turn off techniques of the manual, or all.",
    ),
    seed_option,
    force_option,
)


def engine_options(command: Command) -> Command:
    """Add the options that become `Options`, under the names of its fields."""
    return with_options(_ENGINE_OPTIONS, command)


def read_subject(source: BoardSource) -> Board:
    """Return the board that is asked about. With no rows given, it is the whole game."""
    if source != BoardSource(source.stated):
        return source.read(required=False)
    return Board(source.stated.build(), ending=source.stated.ending)


def protect_board(source: BoardSource, output: str | None) -> None:
    """Refuse to write over the board, even if it comes by stdin, or over a list that it names."""
    protect_inputs([source.path, *source.files()], [output])


def answered(ask: Callable[..., _Answer], *subject: object, **options: Any) -> tuple[_Answer, int]:
    """Return the answer of a long call, with its exit status. Ctrl-C gives what it has so far."""
    try:
        with progress_display() as progress:
            answer = ask(*subject, progress=progress, **options)
    except Interrupted as interrupt:
        return interrupt.answer, EXIT_INTERRUPTED
    return answer, exit_status(vars(answer)["status"])
