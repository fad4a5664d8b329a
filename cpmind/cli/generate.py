"""cpmind generate: puzzles with exactly one answer."""

import click

from cpmind.cli.options import game_options, json_option, seed_option, time_limit_option
from cpmind.cli.output import exit_status, print_data, print_json, progress_display, warn
from cpmind.cli.solve import engine_option
from cpmind.report.puzzles import check_lock, puzzle_lines, puzzles_json
from cpmind.rules.options import GameOptions


@click.command("generate")
@game_options
@click.option("--count", type=int, default=1, metavar="N", help="Make N puzzles.  [default: 1]")
@click.option("--lock", is_flag=True, help="Word the scores as the hints of a lock puzzle.")
@click.option("--reveal", is_flag=True, help="End each puzzle with a comment that solves it.")
@engine_option
@time_limit_option
@seed_option
@json_option
def command(
    stated: GameOptions,
    count: int,
    lock: bool,
    reveal: bool,
    engine: str,
    time_limit: float | None,
    seed: int | None,
    as_json: bool,
) -> int:
    """Make a puzzle: a board that exactly one code fits, with no row to spare.

    With --lies E, exactly E of its rows are wrong.

    \b
    Example:
      cpmind generate --pegs 3 --colors 10 --no-repeats --lies 1 --lock --seed 1
    """
    from cpmind.play.generate import generate

    game = stated.build()
    if lock:
        check_lock(game)
    with progress_display() as progress:
        answer = generate(
            game,
            count=count,
            seed=seed,
            ending=stated.ending,
            engine=engine,
            time_limit=time_limit,
            progress=progress,
        )
    if as_json:
        print_json(puzzles_json(answer, lock=lock))
    else:
        print_data([f"{line}\n" for line in puzzle_lines(answer, lock=lock, reveal=reveal)])
    if answer.reason is not None:
        warn(f"unknown: {answer.reason}")
    return exit_status(answer.status)
