"""cpmind solve: the codes that fit a board."""

from __future__ import annotations

import json
import sys
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from cpmind.cli import options
from cpmind.cli.batches import answer_each, answer_options, streaming
from cpmind.cli.boards import BoardSource, board_options
from cpmind.cli.output import exit_status, print_json, progress_display, say, say_all, warn
from cpmind.errors import InputError
from cpmind.report import solutions as report
from cpmind.report.board import board_lines
from cpmind.report.words import list_lines
from cpmind.rules import Board
from cpmind.support import LIMITS, Budget, limit_words
from cpmind.support.budget import Progress

if TYPE_CHECKING:
    from cpmind.codes.solve import Solutions
    from cpmind.model.settings import EngineLike, EngineSettings

engine_option = options.engine_option(
    "auto, cpsat, sat, enum, or your own as module:name.  [default: auto]", "auto"
)


@click.command("solve")
@board_options
@engine_option
@click.option(
    "--limit", type=click.IntRange(min=0), metavar="N", help="List at most N codes.  [default: 10]"
)
@click.option("--all", "every", is_flag=True, help="List every code, as it is found.")
@click.option("--count", is_flag=True, help="Count the codes, however long that takes.")
@click.option("--likely", is_flag=True, help="Put near misses first, and give each code's slip.")
@click.option("--trace", is_flag=True, help="Count the codes that are left after each row.")
@click.option("--stats", is_flag=True, help="Give the time to build and to solve, and the size.")
@answer_options
def command(
    source: BoardSource,
    limit: int | None,
    every: bool,
    stats: bool,
    time_limit: float | None,
    as_json: bool,
    jsonl: bool,
    **how: Any,
) -> int:
    """Find the codes that fit a board, each with the rows that would be wrong.

    BOARD is a file, or - for stdin. With no --lies, it uses the fewest that explain the board.

    \b
    Example:
      cpmind solve --clue "1122 1A0B" --clue "1344 0A1B" --clue "3526 1A2B" --lies 1
    """
    from cpmind.codes.solve import DEFAULT_LIMIT, solve, with_trace
    from cpmind.model.settings import EngineSettings

    if every and limit is not None:
        raise InputError("--all and --limit both say how many codes to list: give one of them")
    budget = Budget.of(time_limit)
    how["limit"] = None if every else DEFAULT_LIMIT if limit is None else limit
    to_json = partial(report.solutions_json, stats=stats)
    if jsonl:
        return answer_each(source, lambda it, _: to_json(solve(it, time_limit=time_limit, **how)))
    board = source.read()
    say_all(() if as_json else [*board_lines(board), ""])
    if every:
        settings = EngineSettings(seed=how["seed"], workers=how["workers"], likely=how["likely"])
        answer = _stream(board, how["engine"], settings, budget, as_json=as_json)
        if how["trace"]:
            answer = with_trace(answer, how["engine"], settings, budget, insist=how["count"])
    else:
        with progress_display() as progress:
            answer = solve(board, time_limit=budget.remaining, progress=progress, **how)
    streamed = every and answer.codes
    if as_json and streamed:  # the codes came first, because the rest is known only now
        rest = {key: it for key, it in to_json(answer).items() if key != "codes"}
        print(f"], {json.dumps(rest).removeprefix('{')}")
    elif as_json:
        print_json(to_json(answer))
    else:
        say_all((report.conclusion if streamed else report.solution_lines)(answer, budget))
        say_all(report.statistics_lines(answer) if stats else ())
    if answer.reason is not None:
        warn(f"unknown: {answer.reason}")
    return exit_status(answer.status)


def _stream(
    board: Board, engine: EngineLike, settings: EngineSettings, budget: Budget, *, as_json: bool
) -> Solutions:
    """Print each code as it comes. The answer keeps only the first."""
    from cpmind.codes.auto import Purpose
    from cpmind.codes.listing import BoardListing
    from cpmind.codes.solve import summary, with_spare_counts

    def pause(progress: Progress) -> None:
        sys.stdout.flush()  # the next code may be long in coming
        show(progress)

    found, first, reason, budget = 0, [], None, replace(budget, progress=pause)
    with (
        streaming() as show,
        BoardListing(board, engine, settings, Purpose.LIST, budget) as listing,
    ):
        try:
            with closing(listing.codes()) as codes:
                for found, code in enumerate(codes, 1):
                    if found == 1:  # only now is the board settled
                        first.append(code)
                        say_all(() if as_json else list_lines(listing.board))
                    if as_json:
                        joint = '{"codes": [' if found == 1 else ", "
                        print(joint + json.dumps(report.code_json(code)), end="")
                    else:
                        say(report.code_line(listing.board.game, code))
                    if found == 1 or listing.engine.name != "enum":  # its codes come in bursts
                        sys.stdout.flush()
        except LIMITS as limit:
            reason = limit_words(limit)
        answer = summary(listing, first, found=found, listed=found, reason=reason)
        return with_spare_counts(answer, listing)
