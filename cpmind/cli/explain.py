"""cpmind explain: which rows of a board are wrong."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

import click

from cpmind.board import Board
from cpmind.budget import Budget, Progress, ProgressCallback
from cpmind.cli.boards import BoardSource, board_options, show_board
from cpmind.cli.options import json_option, seed_option, time_limit_option, workers_option
from cpmind.cli.output import answer_json, exit_status, print_json, progress_display, say, warn
from cpmind.cli.solve import EVERY_ROW_IF, NO_CODE_AT_ALL, code_json, engine_option, rule_lines
from cpmind.game import Score
from cpmind.notation.plain import format_score
from cpmind.status import Status
from cpmind.words import counted, named_rows

if TYPE_CHECKING:
    from cpmind.consistent.engine import Settings
    from cpmind.consistent.explain import Explanation
    from cpmind.consistent.rescoring import Candidate

_MOST_ROWS_MARKED = 100  # of a longer board, only the wrong ones are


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
    from cpmind.consistent.engine import Settings

    budget = Budget.of(time_limit)
    board = source.read()
    inquiry = _Inquiry(board, secret, engine, Settings(seed=seed, workers=workers), budget)
    if not as_json:
        _show(inquiry, board)
    answer = inquiry.until(lambda answer: None)
    if as_json:
        print_json(explanation_json(answer))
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
        "unique": answer.unique,
        "conflict": answer.conflict,
        "other_rules": rules and [asdict(rule) for rule in rules],
        "secret": answer.secret and code_json(answer.secret),
        "marks": marks and [mark._asdict() for mark in marks],
        "reason": answer.reason,
    }


class _Inquiry:
    """Works out only as much as is asked, so that a quick part is shown before a slow one."""

    def __init__(
        self, board: Board, secret: str | None, engine: str, settings: Settings, budget: Budget
    ) -> None:
        from cpmind.consistent.explain import explanations

        self._show: ProgressCallback | None = None
        budget = replace(budget, progress=self._report)
        self._answers = explanations(board, secret, engine, settings, budget)
        self.answer = next(self._answers)

    def until(self, fact: Callable[[Explanation], object]) -> Explanation:
        """Go on until the fact is not None, or nothing is left to find out."""
        with progress_display() as self._show:
            while fact(self.answer) is None and (fuller := next(self._answers, None)):
                self.answer = fuller
        return self.answer

    def _report(self, progress: Progress) -> None:
        if self._show is not None:
            self._show(progress)


def _show(inquiry: _Inquiry, board: Board) -> None:
    if (secret := inquiry.answer.secret) is not None:
        show_board(board, wrong=secret.wrong_rows)
        _paragraph(_marks(secret, inquiry.answer.marks or (), board))
    answer = inquiry.until(lambda answer: answer.must_be_wrong)
    if secret is None:
        show_board(board, wrong=answer.must_be_wrong or ())
    _paragraph(_blame(answer, board))
    _paragraph(_conflict(inquiry.until(lambda answer: answer.conflict), board))
    _paragraph(_rules(inquiry.until(lambda answer: answer.other_rules)))
    if inquiry.answer.status is Status.UNKNOWN:
        _paragraph([f"Unknown: the search stopped before it {_unfinished(inquiry.answer)}."])


def _paragraph(lines: Iterable[str]) -> None:
    for index, line in enumerate(lines):
        if index == 0:
            say()
        say(line, None if index else "bold")
    sys.stdout.flush()


def _marks(secret: Candidate, marks: Sequence[Score], board: Board) -> Iterator[str]:
    game, wrong = board.game, set(secret.wrong_rows)
    yield f"If the secret is {game.text(secret)}, {_rows_are(len(wrong))} wrong."
    for row, (clue, true) in enumerate(zip(board.clues, marks, strict=True), 1):
        if row in wrong or len(marks) <= _MOST_ROWS_MARKED:
            given = f"  not {format_score(clue.score, game)}" if row in wrong else ""
            yield f"{row:3}  {game.text(clue.guess)}  {format_score(true, game)}{given}"


def _blame(answer: Explanation, board: Board) -> Iterator[str]:
    game, lies, code = answer.game, answer.fewest_lies, answer.example
    if lies is None:
        yield from [NO_CODE_AT_ALL] if answer.status is Status.NONE else ()
        return
    claim = f"at least {_rows_are(lies)} wrong" if lies else "no row need be wrong"
    claim += f", and the game allows {game.lies or 'none'}" if lies > game.lies else ""
    yield f"By the board alone, {claim}." if answer.secret else f"{claim.capitalize()}."
    if code is None:
        return
    if lies:
        yield f"If just {lies:,} {'are' if lies > 1 else 'is'}:"
        yield from (f"  {line}" for line in _suspects(answer, board))
        yield f"  {_example(answer, code)}"
    elif answer.secret is None:
        yield f"{game.text(code)}, for one, fits every row."
        yield "A slip can still fit some other code: --secret CODE checks the rows for that code."


def _suspects(answer: Explanation, board: Board) -> Iterator[str]:
    game, corrections = board.game, dict(answer.corrections or ())
    for rows, verdict, then in (
        (answer.must_be_wrong, "must be wrong", ""),
        (answer.may_be_wrong, "may be wrong", " then"),
    ):
        for row in rows or ():
            clue = board.clues[row - 1]
            guess, given = game.text(clue.guess), format_score(clue.score, game)
            if row in corrections:
                true = format_score(corrections[row], game)
                yield f"row {row} {verdict}: {guess} should{then} score {true}, not {given}"
            else:
                yield f"row {row} {verdict} ({guess} {given})"


def _example(answer: Explanation, code: Candidate) -> str:
    text = answer.game.text(code)
    if answer.unique:
        return f"the secret must be {text}"
    which = f", with {named_rows(code.wrong_rows)} wrong" if answer.may_be_wrong else ""
    return f"several codes fit, such as {text}{which}"


def _conflict(answer: Explanation, board: Board) -> Iterator[str]:
    if not (rows := answer.conflict):
        return
    beside = ", given the fixed and forbidden symbols" if board.fix or board.forbid else ""
    verdict = {1: "cannot be true for any code", 2: "cannot both be true"}
    yield f"{named_rows(rows).capitalize()} {verdict.get(len(rows), 'cannot all be true')}{beside}."
    if len(rows) > 2:
        yield "Without any one of them, the others can."


def _rules(answer: Explanation) -> Iterator[str]:
    for fits, heading in ((True, EVERY_ROW_IF), (None, "There was no time to test whether:")):
        if rules := [rule for rule in answer.other_rules or () if rule.fits is fits]:
            yield from (heading, *rule_lines(rules))


def _unfinished(answer: Explanation) -> str:
    if answer.conflict is not None:
        return "had tried other rules of scoring"
    if answer.must_be_wrong is not None:
        return "found a minimal conflict"
    return "found the fewest lies" if answer.fewest_lies is None else "found the rows to blame"


def _rows_are(number: int) -> str:
    return f"{counted(number, 'row')} {'are' if number > 1 else 'is'}"
