"""cpmind solve: the codes that fit a board."""

import json
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext

import click

from cpmind.board import Board
from cpmind.budget import Budget
from cpmind.cli.boards import BoardSource, board_options, show_board
from cpmind.cli.options import json_option, seed_option, time_limit_option, workers_option
from cpmind.cli.output import answer_json, exit_status, print_json, progress_display, say, warn
from cpmind.consistent.auto import Task
from cpmind.consistent.engine import ENGINES, Settings
from cpmind.consistent.listing import BoardListing
from cpmind.consistent.rescoring import Candidate
from cpmind.consistent.solve import DEFAULT_LIMIT, Solutions, solve, summary, with_spare_counts
from cpmind.errors import InputError, LimitReached
from cpmind.game import Game
from cpmind.status import Status

engine_option = click.option(
    "--engine", type=click.Choice(ENGINES), default="auto", help="What solves it.  [default: auto]"
)


@click.command("solve")
@board_options
@engine_option
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"List at most N codes.  [default: {DEFAULT_LIMIT}]",
)
@click.option("--all", "every", is_flag=True, help="List every code, as it is found.")
@click.option("--count", is_flag=True, help="Count the codes, however long that takes.")
@time_limit_option
@workers_option
@seed_option
@json_option
def command(
    source: BoardSource,
    engine: str,
    limit: int | None,
    every: bool,
    count: bool,
    time_limit: float | None,
    workers: int | None,
    seed: int | None,
    as_json: bool,
) -> int:
    """Find the codes that fit a board, and the rows that each makes lies.

    BOARD is a file, or - for stdin. With no --lies, it uses the fewest that explain the board.

    \b
    Example:
      cpmind solve --clue "1122 1A0B" --clue "1344 0A1B" --clue "3526 1A2B" --lies 1
    """
    if every and limit is not None:
        raise InputError("--all and --limit both say how many codes to list: give one of them")
    budget = Budget.of(time_limit)
    board = source.read()
    if not as_json:
        show_board(board)
        say()
    # Progress would be drawn over codes that stream to the same terminal.
    with nullcontext() if every and sys.stdout.isatty() else progress_display() as progress:
        if every:
            settings, budget = (
                Settings(seed=seed, workers=workers),
                Budget(budget.deadline, progress),
            )
            with BoardListing(board, engine, settings, Task.LIST, budget) as listing:
                answer = _stream_json(listing) if as_json else _stream_text(listing)
        else:
            answer = solve(
                board,
                engine=engine,
                limit=DEFAULT_LIMIT if limit is None else limit,
                count=count,
                time_limit=budget.remaining,
                workers=workers,
                seed=seed,
                progress=progress,
            )
    if not as_json:
        _show(answer, board)
    elif not every:
        print_json(solutions_json(answer))
    if answer.reason is not None:
        warn(f"unknown: {answer.reason}")
    return exit_status(answer.status)


def code_json(code: Candidate) -> dict[str, object]:
    return {"code": list(code), "wrong_rows": list(code.wrong_rows)}


def solutions_json(answer: Solutions) -> dict[str, object]:
    return {
        **answer_json(answer.status, answer.game, answer.assumed),
        "engine": answer.engine,
        "count": answer.count,
        "more": answer.more,
        "count_with_one_more_lie": answer.count_with_one_more_lie,
        "reason": answer.reason,
        "codes": [code_json(code) for code in answer.codes],
    }


def counted(number: int, noun: str) -> str:
    """Return "no row", "1 row" or "2,000 rows"."""
    return f"{number:,} {noun}s" if number > 1 else f"{number or 'no'} {noun}"


def named_rows(rows: Sequence[int]) -> str:
    """Return "row 2", or "rows 1, 2 and 5"."""
    *others, last = rows
    return f"rows {', '.join(map(str, others))} and {last}" if others else f"row {last}"


def _stream(listing: BoardListing, write: Callable[[Candidate, int], None]) -> Solutions:
    """Write each code as it comes, and keep none."""
    found, reason = 0, None
    try:
        with closing(listing.codes()) as codes:
            for code in codes:
                write(code, found)
                found += 1
                if listing.engine.name != "enum" or found == 1:  # the next may be long in coming
                    sys.stdout.flush()
    except LimitReached as error:
        reason = str(error)
    return with_spare_counts(
        summary(listing, (), found=found, listed=found, reason=reason), listing
    )


def _stream_text(listing: BoardListing) -> Solutions:
    return _stream(listing, lambda code, _: say(_line(listing.board.game, code)))


def _stream_json(listing: BoardListing) -> Solutions:
    """The codes come first in the object, because the rest is known only at the end."""
    opening, started = '{"codes": [', False

    def write(code: Candidate, index: int) -> None:
        nonlocal started
        sys.stdout.write((", " if index else opening) + json.dumps(code_json(code)))
        started = True

    answer = _stream(listing, write)
    rest = {key: value for key, value in solutions_json(answer).items() if key != "codes"}
    print(f"{'' if started else opening}], {json.dumps(rest).removeprefix('{')}")
    return answer


def _line(game: Game, code: Candidate) -> str:
    if code.wrong_rows:
        return f"{game.text(code)}  if {named_rows(code.wrong_rows)} {_are(code.wrong_rows)} wrong"
    return game.text(code) + ("  with no wrong row" if game.lies else "")


def _are(rows: Sequence[int]) -> str:
    return "is" if len(rows) == 1 else "are"


def _show(answer: Solutions, board: Board) -> None:
    for code in answer.codes:
        say(_line(answer.game, code))
    if answer.codes or (answer.count and not answer.more):
        say()
    colour = {Status.FOUND: "green", Status.NONE: "red"}.get(answer.status, "yellow")
    say(f"{_verdict(answer)} (engine: {answer.engine})", f"bold {colour}")
    if remark := _remark(answer, board):
        say(remark)


def _verdict(answer: Solutions) -> str:
    shown, lies = len(answer.codes), answer.game.lies
    if answer.status is Status.UNKNOWN:
        return "Unknown: the search was cut short, so there may be codes that are not listed."
    if answer.status is Status.NONE and "lies" in answer.assumed:
        return "No code meets the side constraints, however many rows are wrong."
    fit = f"with {'at most ' if lies else ''}{counted(lies, 'wrong row')}"
    if answer.count is None and answer.more:
        how_many = f"At least {shown + 1:,} codes fit" if shown else "Some code fits"
        return f"{how_many} {fit}; --count counts them."
    if answer.count is None:
        return f"At least {counted(shown, 'code')} {'fits' if shown == 1 else 'fit'} {fit}."
    if answer.count <= 1:
        return f"{'Exactly one' if answer.count else 'No'} code fits {fit}."
    return f"{answer.count:,} codes fit {fit}{'; --all lists them all' if answer.more else ''}."


def _remark(answer: Solutions, board: Board) -> str | None:
    lies = answer.game.lies
    if answer.status is Status.NONE:
        return "`cpmind explain` tells which rows clash." if board.clues else None
    if "lies" not in answer.assumed or answer.status is Status.UNKNOWN:
        return None
    remark = f"Assuming {counted(lies, 'wrong row')}"
    remark += ", the fewest that explain the board" if lies else ""
    if answer.count is not None and answer.count_with_one_more_lie is not None:
        more = answer.count_with_one_more_lie - answer.count
        remark += f"; with --lies {lies + 1}, {counted(more, 'more code')}"
    else:
        remark += f"; --lies {lies + 1} allows one more"
    return remark + (". `cpmind explain` tells what went wrong." if lies else ".")
