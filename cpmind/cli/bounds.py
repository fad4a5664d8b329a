"""cpmind bounds: how many guesses does a game take, at worst or on average?"""

from typing import Any

import click

import cpmind
from cpmind.cli import deciding
from cpmind.cli.boards import BoardSource, board_options
from cpmind.cli.options import json_option, time_limit_option
from cpmind.cli.output import print_json, say_all


@click.command("bounds")
@board_options
@click.option("--certificates", metavar="DIR", help="Write each certificate here as it is found.")
@click.option("--average", is_flag=True, help="Bound the least total of guesses over all secrets.")
@click.option(
    "--depth",
    type=click.IntRange(min=0),
    metavar="Q",
    help="With --average: no game may take more than Q guesses.",
)
@click.option("--candidates-only", is_flag=True, help="With --average: guess only codes that fit.")
@deciding.engine_options
@time_limit_option
@json_option
def command(source: BoardSource, certificates: str | None, as_json: bool, **options: Any) -> int:
    """Narrow the bounds on a game's worst case, or its average, until they meet.

    With a BOARD (a file, or - for stdin) or --clue rows, they count further guesses. --lies counts
    past and future lies, and is by default the fewest that explain the board. A time limit or
    Ctrl-C gives the bounds so far.

    \b
    Examples:
      cpmind bounds --lies 1 --certificates proofs
      cpmind bounds --lies 1 --clue "1122 1A0B"
      cpmind bounds --game ab --lies 2 --time-limit 600 --checkpoint ab2.checkpoint
      cpmind bounds --average --depth 5
      cpmind bounds --static --pegs 2 --colors 5

    Exit status: 0 if the bounds meet, 3 if not, 1 if no code fits the board.
    """
    from cpmind.report.bounds import bounds_json, bounds_lines

    saving, board = certificates is not None, deciding.read_subject(source)
    folder = False if certificates is None else certificates
    best, status = deciding.answered(cpmind.bounds, board, certificates=folder, **options)
    if as_json:
        print_json(bounds_json(best, saving))
    else:
        say_all(bounds_lines(best, saving))
    return status
