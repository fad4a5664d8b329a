"""cpmind exists: do Q guesses always suffice?"""

from typing import Any

import click

import cpmind
from cpmind.cli import deciding
from cpmind.cli.boards import BoardSource, board_options
from cpmind.cli.options import json_option, time_limit_option
from cpmind.cli.output import print_json, say_all
from cpmind.report.existence import existence_json, existence_lines


@click.command("exists")
@deciding.depth_option
@board_options
@click.option("--certificate", metavar="FILE", help="Write the strategy or refutation here.")
@click.option("--guesses", multiple=True, metavar="LIST", help="With --static: check this list.")
@deciding.engine_options
@time_limit_option
@json_option
def command(
    source: BoardSource, certificate: str | None, guesses: list[str], as_json: bool, **options: Any
) -> int:
    """Decide whether Q guesses always suffice, with evidence.

    With a BOARD (a file, or - for stdin) or --clue rows, they are Q further guesses. --lies counts
    past and future lies, and is by default the fewest that explain the board.

    \b
    Examples:
      cpmind exists --depth 7 --lies 1 --certificate seven.cert
      cpmind exists --depth 6 --lies 1 --clue "1122 1A0B"
      cpmind exists --depth 4 --pegs 3 --colors 3 --lies 1 --ending hit --proof proofs
      cpmind exists --static --guesses "1221 2354 3311 4524 5656 6643"

    Exit status: 0 yes, 1 no (or no code fits the board), 3 unknown.
    """
    from cpmind.strategy.exists import split_guesses

    deciding.protect_board(source, certificate)
    board = deciding.read_subject(source)
    game = board.game
    listed = [guess for text in guesses for guess in split_guesses(game, text)] if guesses else None
    wanted = False if certificate is None else certificate
    answer, status = deciding.answered(
        cpmind.exists, board, guesses=listed, certificate=wanted, **options
    )
    if as_json:
        print_json(existence_json(answer, certificate))
    else:
        say_all(existence_lines(answer, certificate))
    return status
