"""cpmind solve: the codes that fit a board."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from itertools import chain, repeat
from typing import TYPE_CHECKING

import click

from cpmind.board import Board
from cpmind.budget import Budget, Progress
from cpmind.cli.boards import BoardSource, board_options, show_board
from cpmind.cli.options import json_option, seed_option, time_limit_option, workers_option
from cpmind.cli.output import answer_json, exit_status, print_json, progress_display, say, warn
from cpmind.consistent.names import DEFAULT_LIMIT, ENGINES
from cpmind.errors import InputError, LimitReached
from cpmind.game import Game
from cpmind.status import Status
from cpmind.words import counted, named_rows

if TYPE_CHECKING:
    from cpmind.consistent.engine import Settings
    from cpmind.consistent.listing import BoardListing
    from cpmind.consistent.other_rules import OtherRule
    from cpmind.consistent.rescoring import Candidate
    from cpmind.consistent.solve import Solutions

NO_CODE_AT_ALL = "No code meets the side constraints, however many rows are wrong."
EVERY_ROW_IF = "Every row would be right if:"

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
    """Find the codes that fit a board, each with the rows that would be wrong.

    BOARD is a file, or - for stdin. With no --lies, it uses the fewest that explain the board.

    \b
    Example:
      cpmind solve --clue "1122 1A0B" --clue "1344 0A1B" --clue "3526 1A2B" --lies 1
    """
    from cpmind.consistent.engine import Settings
    from cpmind.consistent.solve import solve

    if every and limit is not None:
        raise InputError("--all and --limit both say how many codes to list: give one of them")
    budget, settings = Budget.of(time_limit), Settings(seed=seed, workers=workers)
    board = source.read()
    if not as_json:
        show_board(board)
        say()
    if every:
        answer = _solve_all(board, engine, settings, budget, as_json=as_json)
    else:
        with progress_display() as progress:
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
        _list(answer, as_json=as_json)
    if not as_json:
        _conclude(answer, board, budget)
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


def rule_lines(rules: Iterable[OtherRule]) -> list[str]:
    return [
        f"  {rule.description}" + (f" ({rule.option})" if rule.option else "") for rule in rules
    ]


def _list(answer: Solutions, *, as_json: bool) -> None:
    if as_json:
        print_json(solutions_json(answer))
    else:
        for code in answer.codes:
            say(_line(answer.game, code))


def _solve_all(
    board: Board, engine: str, settings: Settings, budget: Budget, *, as_json: bool
) -> Solutions:
    from cpmind.consistent.auto import Task
    from cpmind.consistent.listing import BoardListing

    # Progress would be drawn over codes that stream to the same terminal.
    with nullcontext() if sys.stdout.isatty() else progress_display() as show:

        def pause(progress: Progress) -> None:
            sys.stdout.flush()  # the next code may be long in coming
            if show is not None:
                show(progress)

        budget = replace(budget, progress=pause)
        with BoardListing(board, engine, settings, Task.LIST, budget) as listing:
            return _stream_json(listing) if as_json else _stream_text(listing)


def _stream(listing: BoardListing, write: Callable[[Candidate], object]) -> Solutions:
    """Write each code as it comes. The answer keeps only the first."""
    from cpmind.consistent.solve import summary, with_spare_counts

    found, first, reason = 0, [], None
    try:
        with closing(listing.codes()) as codes:
            for found, code in enumerate(codes, 1):
                write(code)
                if found == 1:
                    first.append(code)
                if found == 1 or listing.engine.name != "enum":  # its codes come in bursts
                    sys.stdout.flush()
    except LimitReached as error:
        reason = str(error)
    answer = summary(listing, first, found=found, listed=found, reason=reason)
    return with_spare_counts(answer, listing)


def _stream_text(listing: BoardListing) -> Solutions:
    return _stream(listing, lambda code: say(_line(listing.board.game, code)))


def _stream_json(listing: BoardListing) -> Solutions:
    """The codes come first in the object, because the rest is known only at the end."""
    opening = '{"codes": ['
    joints = chain([opening], repeat(", "))
    answer = _stream(listing, lambda code: print(next(joints), _dumped(code), sep="", end=""))
    rest = {key: value for key, value in solutions_json(answer).items() if key != "codes"}
    print(f"{'' if answer.codes else opening}], {json.dumps(rest).removeprefix('{')}")
    return answer


def _dumped(code: Candidate) -> str:
    return json.dumps(code_json(code))


def _line(game: Game, code: Candidate) -> str:
    if rows := code.wrong_rows:
        return f"{game.text(code)}  if {named_rows(rows)} {'are' if rows[1:] else 'is'} wrong"
    return game.text(code) + ("  if no row is wrong" if game.lies else "")


def _conclude(answer: Solutions, board: Board, budget: Budget) -> None:
    if answer.codes:
        say()
    colour = {Status.FOUND: "green", Status.NONE: "red"}.get(answer.status, "yellow")
    say(f"{_verdict(answer)} (engine: {answer.engine})", f"bold {colour}")
    assumed = "lies" in answer.assumed
    if answer.status is Status.FOUND and assumed:
        say(_assumption(answer, board))
    needs_lies = assumed and answer.status is Status.FOUND and answer.game.lies
    if board.clues and (answer.status is Status.NONE or needs_lies):
        with suppress(LimitReached):
            for line in _advice(answer, board, budget):
                say(line)
        say("`cpmind explain` tells which rows clash, and what their scores should be.")


def _verdict(answer: Solutions) -> str:
    shown, lies = len(answer.codes), answer.game.lies
    if answer.status is Status.UNKNOWN:
        return f"Unknown: the search stopped before it {_unfinished(answer)}."
    if answer.status is Status.NONE and "lies" in answer.assumed:
        return NO_CODE_AT_ALL
    fit = f"with at most {counted(lies, 'wrong row')}" if lies else "every row"
    if answer.count is None and answer.more:
        how_many = f"More than {counted(shown, 'code')}" if shown else "Some code"
        return f"{how_many} {'fit' if shown > 1 else 'fits'} {fit}; --count counts them."
    if answer.count is None:
        return f"At least {counted(shown, 'code')} {'fit' if shown > 1 else 'fits'} {fit}."
    if answer.count <= 1:
        return f"{'Exactly one' if answer.count else 'No'} code fits {fit}."
    return f"{answer.count:,} codes fit {fit}{'; --all lists them' if answer.more else ''}."


def _unfinished(answer: Solutions) -> str:
    if answer.more:
        return "had counted the codes"
    return "knew whether more codes fit" if answer.codes else "knew whether any code fits"


def _assumption(answer: Solutions, board: Board) -> str:
    lies = answer.game.lies
    assumed = f"Assuming {counted(lies, 'wrong row')}"
    assumed += ", the fewest that explain the board" if lies else ""
    if lies >= len(board.clues) - len(board.trust):
        return f"{assumed}."
    if answer.count is None or answer.count_with_one_more_lie is None:
        return f"{assumed}; --lies {lies + 1} may allow more codes."
    more = answer.count_with_one_more_lie - answer.count
    allowed = counted(more, "more code") if more else "no other code"
    return f"{assumed}; --lies {lies + 1} would allow {allowed}."


def _advice(answer: Solutions, board: Board, budget: Budget) -> Iterator[str]:
    """Yield what would make a board fit, if no code fits all of its rows."""
    from cpmind.consistent.lies import fewest_lies
    from cpmind.consistent.other_rules import other_rules
    from cpmind.consistent.solve import SPARE_SECONDS

    budget = budget.at_most(SPARE_SECONDS)
    if answer.status is Status.NONE and "lies" not in answer.assumed:
        lies = fewest_lies(board, budget, at_least=board.game.lies + 1)
        yield NO_CODE_AT_ALL if lies is None else f"It takes --lies {lies} to explain the board."
    if rules := [rule for rule in other_rules(board, budget) if rule.fits]:
        yield from (EVERY_ROW_IF, *rule_lines(rules))
