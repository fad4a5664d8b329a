"""What the commands about strategies share: their options, their inputs, and their progress."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import click

from cpmind.cli.boards import BoardSource
from cpmind.cli.options import (
    Command,
    ending_option,
    force_option,
    game_options,
    scheduler_option,
    seed_option,
    with_options,
    workers_option,
)
from cpmind.cli.output import EXIT_INTERRUPTED, exit_status, progress_display, read_stdin, warn
from cpmind.errors import Interrupted
from cpmind.rules import Board
from cpmind.rules.options import ClaimOptions
from cpmind.support import Budget
from cpmind.support.destinations import protect_inputs

_Answer = TypeVar("_Answer")

depth_option = click.option(
    "--depth", type=click.IntRange(min=0), metavar="Q", help="The number of guesses."
)
static_option = click.option(
    "--static", is_flag=True, help="Fix every guess in advance; counts as identify."
)
_ENGINE_OPTIONS = (
    ending_option,
    static_option,
    click.option(
        "--engine",
        metavar="auto|search|sat[:solver=NAME]",
        default="auto",
        help="auto takes the search, unless SAT is needed or the game is tiny.",
    ),
    click.option("--proof", metavar="DIR", help='SAT: check a "no", and write its DRAT proofs.'),
    click.option(
        "--k", type=click.IntRange(min=1), metavar="K", help="Search: try K guesses a position."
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
        "--memory",
        type=click.IntRange(min=1),
        metavar="MB",
        help="Limit the memo, the evidence and the strategy, or SAT's formulas.",
    ),
    click.option(
        "--without", multiple=True, metavar="NAMES", help="Techniques to turn off, or all."
    ),
    seed_option,
    force_option,
)

if TYPE_CHECKING:
    from cpmind.checker.verify import Verdict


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


def claim_options(command: Command) -> Command:
    """Add the options that name a claim, and pass them on as one `claim: ClaimOptions`."""

    @game_options
    @ending_option
    @depth_option
    @static_option
    @functools.wraps(command)
    def gathered(**options: Any) -> int:
        claim = ClaimOptions(*(options.pop(key) for key in ("stated", "ending", "depth", "static")))
        return command(claim=claim, **options)

    return gathered


def source_of(path: str) -> str | bytes:
    """Return a file's name, or for -, what stdin holds."""
    from cpmind.certificate.file import MAX_BYTES

    return read_stdin(MAX_BYTES, "the strategy") if path == "-" else path


@contextmanager
def shown(budget: Budget) -> Iterator[Budget]:
    with progress_display() as progress:
        yield replace(budget, progress=progress)


def warn_of(verdict: "Verdict") -> None:
    for warning in verdict.warnings:
        warn(f"warning: {warning}")
