"""cpmind explain: which rows of a board are wrong."""

from collections.abc import Iterator
from dataclasses import asdict

import click

from cpmind.board import Board
from cpmind.budget import Budget
from cpmind.cli.boards import BoardSource, board_options, show_board
from cpmind.cli.options import json_option, seed_option, time_limit_option, workers_option
from cpmind.cli.output import answer_json, exit_status, print_json, progress_display, say, warn
from cpmind.cli.solve import code_json, counted, engine_option, named_rows
from cpmind.consistent.explain import Explanation, explain
from cpmind.game import Feedback, Game, Score
from cpmind.status import Status


@click.command("explain")
@board_options
@click.option("--secret", metavar="CODE", help="Mark the board again for this secret.")
@engine_option
@time_limit_option
@workers_option
@seed_option
@json_option
def command(
    source: BoardSource,
    secret: str | None,
    engine: str,
    time_limit: float | None,
    workers: int | None,
    seed: int | None,
    as_json: bool,
) -> int:
    """Tell which rows of a board are wrong, and what their scores should have been.

    BOARD is a file, or - for stdin.

    \b
    Example:
      cpmind explain --clue "1122 0A0B" --clue "1234 3A0B" --clue "3344 1A2B"
    """
    budget = Budget.of(time_limit)
    board = source.read()
    with progress_display() as progress:
        answer = explain(
            board,
            secret=secret,
            engine=engine,
            time_limit=budget.remaining,
            workers=workers,
            seed=seed,
            progress=progress,
        )
    if as_json:
        print_json(explanation_json(answer))
    else:
        _show(answer, board)
    if answer.reason is not None:
        warn(f"unknown: {answer.reason}")
    return exit_status(answer.status)


def explanation_json(answer: Explanation) -> dict[str, object]:
    """What was not established is null."""
    corrections, rules, marks = answer.corrections, answer.other_rules, answer.marks
    return {
        **answer_json(answer.status, answer.game, answer.assumed),
        "fewest_lies": answer.fewest_lies,
        "must_be_wrong": answer.must_be_wrong,
        "may_be_wrong": answer.may_be_wrong,
        "corrections": corrections
        and [{"row": row, **true._asdict()} for row, true in corrections],
        "example": answer.example and code_json(answer.example),
        "conflict": answer.conflict,
        "other_rules": rules and [asdict(rule) for rule in rules],
        "secret": answer.secret and code_json(answer.secret),
        "marks": marks and [mark._asdict() for mark in marks],
        "reason": answer.reason,
    }


def _show(answer: Explanation, board: Board) -> None:
    wrong = answer.secret.wrong_rows if answer.secret else answer.must_be_wrong
    show_board(board, wrong=wrong or ())
    for part in (_blame, _conflict, _marks, _rules):
        for index, line in enumerate(part(answer, board)):
            if index == 0:
                say()
            say(line, None if index else "bold")


def _blame(answer: Explanation, board: Board) -> Iterator[str]:
    game, lies = answer.game, answer.fewest_lies
    if answer.status is Status.NONE:
        yield "No code meets the side constraints, however many rows are wrong."
    elif lies is None:
        yield "Unknown: the search was cut short before it found the fewest lies."
    elif lies == 0:
        yield "No row need be wrong."
    else:
        allowed = f", and the game allows {game.lies or 'none'}" if lies > game.lies else ""
        yield f"At least {counted(lies, 'row')} {'is' if lies == 1 else 'are'} wrong{allowed}."
        if answer.must_be_wrong is not None:
            yield f"If no more than {lies:,} {'is' if lies == 1 else 'are'}:"
    corrections = dict(answer.corrections or ())
    for rows, verb, then in (
        (answer.must_be_wrong, "must", "it"),
        (answer.may_be_wrong, "may", "if so, it"),
    ):
        for row in rows or ():
            true = corrections.get(row)
            mended = f"; {then} should be {_text(game, true)}" if true else ""
            yield f"  {_row(board, row)} {verb} be wrong{mended}"
    if (code := answer.example) is not None:
        but = f" but {named_rows(code.wrong_rows)}" if code.wrong_rows else ""
        yield f"For example, {game.text(code)} fits every row{but}."


def _conflict(answer: Explanation, board: Board) -> Iterator[str]:
    if not (rows := answer.conflict):
        return
    beside = ", given the fixed and forbidden symbols" if board.fix or board.forbid else ""
    verdict = {1: "cannot be true for any code", 2: "cannot both be true"}
    yield f"{named_rows(rows).capitalize()} {verdict.get(len(rows), 'cannot all be true')}{beside}."


def _marks(answer: Explanation, board: Board) -> Iterator[str]:
    if answer.secret is None or answer.marks is None:
        return
    game, wrong = answer.game, answer.secret.wrong_rows
    are = "are" if len(wrong) > 1 else "is"
    yield f"If the secret is {game.text(answer.secret)}, {counted(len(wrong), 'row')} {are} wrong:"
    for row, true in enumerate(answer.marks, 1):
        verdict = f"should be {_text(game, true)}" if row in wrong else "is right"
        yield f"  {_row(board, row)} {verdict}"


def _rules(answer: Explanation, board: Board) -> Iterator[str]:
    headings = {True: "Every row would be right if:", None: "There was no time to test whether:"}
    for fits, heading in headings.items():
        if rules := [rule for rule in answer.other_rules or () if rule.fits is fits]:
            yield heading
        for rule in rules:
            yield f"  {rule.description}" + (f" ({rule.option})" if rule.option else "")


def _row(board: Board, row: int) -> str:
    clue = board.clues[row - 1]
    return f"row {row} ({board.game.text(clue.guess)} {_text(board.game, clue.score)})"


def _text(game: Game, score: Score) -> str:
    return str(score.exact if game.feedback is Feedback.BLACK else score)
