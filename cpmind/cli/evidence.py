"""What `verify` and `export` share: the options of a claim, and reading a file."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from cpmind.cli.options import Command, ending_option, game_options
from cpmind.cli.output import progress_display, read_stdin, warn
from cpmind.rules.options import ClaimOptions
from cpmind.support import Budget

if TYPE_CHECKING:
    from cpmind.checker.verify import Verdict


depth_option = click.option(
    "--depth", type=click.IntRange(min=0), metavar="Q", help="The number of guesses."
)
static_option = click.option("--static", is_flag=True, help="Every guess is fixed in advance.")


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


def source_of(path: str, what: str = "the strategy") -> str | bytes:
    """Return a file's name, or for -, what stdin holds."""
    from cpmind.certificate.file import MAX_BYTES

    return read_stdin(MAX_BYTES, what) if path == "-" else path


@contextmanager
def shown(budget: Budget) -> Iterator[Budget]:
    with progress_display() as progress:
        yield replace(budget, progress=progress)


def warn_of(verdict: "Verdict") -> None:
    for warning in verdict.warnings:
        warn(f"warning: {warning}")
