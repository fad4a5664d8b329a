"""cpmind solve: the codes that fit a board."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable
from contextlib import closing, nullcontext
from dataclasses import replace
from functools import cache, partial
from itertools import chain, repeat
from typing import TYPE_CHECKING

import click

from cpmind.cli import options
from cpmind.cli.batches import answer_each, jsonl_option
from cpmind.cli.boards import BoardSource, board_options
from cpmind.cli.options import json_option, seed_option, time_limit_option, workers_option
from cpmind.cli.output import exit_status, print_json, progress_display, say, say_all, warn
from cpmind.errors import InputError
from cpmind.report.board import board_lines
from cpmind.report.solutions import (
    code_json,
    code_line,
    conclusion,
    solutions_json,
    statistics_lines,
)
from cpmind.report.words import list_lines
from cpmind.rules import Board
from cpmind.support import LIMITS, Budget, limit_words
from cpmind.support.budget import Progress

if TYPE_CHECKING:
    from cpmind.codes.candidate import Candidate
    from cpmind.codes.listing import BoardListing
    from cpmind.codes.solve import Solutions
    from cpmind.model.settings import EngineLike, EngineSettings

_OPENING = '{"codes": ['

engine_option = options.engine_option(
    "auto, cpsat, sat, enum, or your own as module:name.  [default: auto]", "auto"
)


@click.command("solve")
@board_options
@engine_option
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help="List at most N codes.  [default: 10]",
)
@click.option("--all", "every", is_flag=True, help="List every code, as it is found.")
@click.option("--count", is_flag=True, help="Count the codes, however long that takes.")
@click.option("--likely", is_flag=True, help="Put near misses first, and give each code's slip.")
@click.option("--trace", is_flag=True, help="Count the codes that are left after each row.")
@click.option("--stats", is_flag=True, help="Give the time to build and to solve, and the size.")
@time_limit_option
@workers_option
@seed_option
@json_option
@jsonl_option
def command(
    source: BoardSource,
    engine: EngineLike,
    limit: int | None,
    every: bool,
    count: bool,
    likely: bool,
    trace: bool,
    stats: bool,
    time_limit: float | None,
    workers: int | None,
    seed: int | None,
    as_json: bool,
    jsonl: bool,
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
    settings = EngineSettings(seed=seed, workers=workers, likely=likely)
    most = None if every else DEFAULT_LIMIT if limit is None else limit
    solved = partial(solve, engine=engine, limit=most, count=count, likely=likely, trace=trace)
    solved = partial(solved, workers=workers, seed=seed)
    if jsonl:
        return answer_each(
            source, lambda it, _: solutions_json(solved(it, time_limit=time_limit), stats=stats)
        )
    board = source.read()
    if not as_json:
        say_all(board_lines(board))
        say()
    if every:
        answer = _solve_all(board, engine, settings, budget, as_json=as_json)
        if trace:
            answer = with_trace(answer, engine, settings, budget, insist=count)
        if as_json:
            _end_json(solutions_json(answer, stats=stats))
    else:
        with progress_display() as progress:
            answer = solved(board, time_limit=budget.remaining, progress=progress)
        if as_json:
            print_json(solutions_json(answer, stats=stats))
        else:
            say_all(list_lines(answer.board))
            say_all(code_line(answer.game, code) for code in answer.codes)
    if not as_json:
        say_all(conclusion(answer, budget))
        say_all(statistics_lines(answer) if stats else ())
    if answer.reason is not None:
        warn(f"unknown: {answer.reason}")
    return exit_status(answer.status)


def _solve_all(
    board: Board, engine: EngineLike, settings: EngineSettings, budget: Budget, *, as_json: bool
) -> Solutions:
    from cpmind.codes.auto import Purpose
    from cpmind.codes.listing import BoardListing

    # Progress would be drawn over codes that stream to the same terminal.
    with nullcontext() if sys.stdout.isatty() else progress_display() as show:

        def pause(progress: Progress) -> None:
            sys.stdout.flush()  # the next code may be long in coming
            if show is not None:
                show(progress)

        budget = replace(budget, progress=pause)
        with BoardListing(board, engine, settings, Purpose.LIST, budget) as listing:
            return _stream_json(listing) if as_json else _stream_text(listing)


def _stream(listing: BoardListing, write: Callable[[Candidate], object]) -> Solutions:
    """Write each code as it comes. The answer keeps only the first."""
    from cpmind.codes.solve import summary, with_spare_counts

    found, first, reason = 0, [], None
    try:
        with closing(listing.codes()) as codes:
            for found, code in enumerate(codes, 1):
                write(code)
                if found == 1:
                    first.append(code)
                if found == 1 or listing.engine.name != "enum":  # its codes come in bursts
                    sys.stdout.flush()
    except LIMITS as limit:
        reason = limit_words(limit)
    answer = summary(listing, first, found=found, listed=found, reason=reason)
    return with_spare_counts(answer, listing)


def _stream_text(listing: BoardListing) -> Solutions:
    preface = cache(lambda: say_all(list_lines(listing.board)))  # once the board is settled

    def write(code: Candidate) -> None:
        preface()
        say(code_line(listing.board.game, code))

    answer = _stream(listing, write)
    preface()
    return answer


def _stream_json(listing: BoardListing) -> Solutions:
    """The codes come first in the object, because the rest is known only at the end."""
    joints = chain([_OPENING], repeat(", "))
    return _stream(listing, lambda code: print(next(joints), _dumped(code), sep="", end=""))


def _end_json(fields: dict[str, object]) -> None:
    opening = "" if fields.pop("codes") else _OPENING
    print(f"{opening}], {json.dumps(fields).removeprefix('{')}")


def _dumped(code: Candidate) -> str:
    return json.dumps(code_json(code))
