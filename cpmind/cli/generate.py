"""cpmind generate: puzzles with exactly one answer."""

import sys
from typing import Any

import click

from cpmind.cli.batches import streaming
from cpmind.cli.options import game_options, json_option, seed_option, time_limit_option
from cpmind.cli.output import exit_status, print_data, print_json, progress_display, warn
from cpmind.cli.solve import engine_option
from cpmind.errors import InputError
from cpmind.report.puzzles import check_lock, puzzle_json, puzzle_lines, puzzles_json
from cpmind.rules.options import GameOptions
from cpmind.support import Budget


@click.command("generate")
@game_options
@click.option("--count", type=int, default=1, metavar="N", help="Make N puzzles.  [default: 1]")
@click.option("--lock", is_flag=True, help="Word the scores as the hints of a lock puzzle.")
@click.option("--reveal", is_flag=True, help="End each puzzle with a comment that solves it.")
@engine_option
@time_limit_option
@seed_option
@json_option
@click.option("--jsonl", is_flag=True, help="Print each board as a line of JSON, once it is made.")
def command(
    stated: GameOptions, lock: bool, reveal: bool, as_json: bool, jsonl: bool, **how: Any
) -> int:
    """Make a puzzle: a board that exactly one code fits, with no row to spare.

    With --lies E, exactly E of its rows are wrong.

    \b
    Example:
      cpmind generate --pegs 3 --colors 10 --no-repeats --lies 1 --lock --seed 1
    """
    from cpmind.play.generate import each_puzzle, generate, settled_seed

    game, how["ending"] = stated.build(), stated.ending
    if jsonl:
        if lock:
            raise InputError("--lock gives hints in words, and --jsonl boards: give one of them")
        if how["seed"] is None:
            how["seed"] = settled_seed(None)
            warn(f"seed: {how['seed']}")
        with streaming() as progress:
            budget = Budget.of(how.pop("time_limit"), progress)
            for puzzle in each_puzzle(game, budget=budget, **how):
                print_json(puzzle_json(puzzle, reveal=reveal))
                sys.stdout.flush()
        return 0
    if lock:
        check_lock(game)
    with progress_display() as progress:
        answer = generate(game, progress=progress, **how)
    if as_json:
        print_json(puzzles_json(answer, lock=lock))
    else:
        print_data([f"{line}\n" for line in puzzle_lines(answer, lock=lock, reveal=reveal)])
    if answer.reason is not None:
        warn(f"unknown: {answer.reason}")
    return exit_status(answer.status)
