"""cpmind explain: which rows of a board are wrong."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

import click

import cpmind
from cpmind.cli.batches import answer_each, jsonl_option
from cpmind.cli.boards import BoardSource, board_options
from cpmind.cli.options import json_option, seed_option, time_limit_option, workers_option
from cpmind.cli.output import exit_status, print_json, progress_display, say, say_all, warn
from cpmind.cli.solve import engine_option
from cpmind.report.board import board_lines
from cpmind.report.explanation import (
    blame_lines,
    conflict_lines,
    explanation_json,
    false_mark_lines,
    marks_lines,
    other_rule_lines,
    unfinished_lines,
)
from cpmind.support import Budget, ProgressCallback
from cpmind.support.budget import Progress

if TYPE_CHECKING:
    from cpmind.codes.explain import Explanation
    from cpmind.model.settings import EngineLike


@click.command("explain")
@board_options
@click.option("--secret", metavar="CODE", help="Mark the board again for this secret.")
@engine_option
@time_limit_option
@workers_option
@seed_option
@json_option
@jsonl_option
def command(
    source: BoardSource,
    secret: str | None,
    engine: EngineLike,
    time_limit: float | None,
    workers: int | None,
    seed: int | None,
    as_json: bool,
    jsonl: bool,
) -> int:
    """Tell which rows or marks of a board are wrong, and what they should have been.

    BOARD is a file, or - for stdin.

    \b
    Example:
      cpmind explain --clue "1122 0A0B" --clue "1234 3A0B" --clue "3344 1A2B"
    """
    explain = partial(cpmind.explain, engine=engine, workers=workers, seed=seed)
    if jsonl:
        timed = partial(explain, time_limit=time_limit)
        return answer_each(
            source, lambda it, own: explanation_json(timed(it, secret=own or secret))
        )
    budget, board = Budget.of(time_limit), source.read()
    with ExitStack() as display:
        shown = _Paragraphs(display)
        answer = explain(
            board,
            secret=secret,
            time_limit=budget.remaining,
            progress=shown.report,
            so_far=None if as_json else shown.add,
        )
    if not as_json:
        shown.add(answer, last=True)
    if as_json:
        print_json(explanation_json(answer))
    if answer.reason is not None:
        warn(f"unknown: {answer.reason}")
    return exit_status(answer.status)


class _Paragraphs:
    """Prints each part of an answer once it is known, so that a quick one precedes a slow one."""

    def __init__(self, display: ExitStack) -> None:
        self._display = display
        self._show: ProgressCallback | None = None
        self._waiting: list[tuple[str, Callable[[Explanation], None]]] = [
            ("board", self._marks),
            ("likeliest_corrections", self._blame),
            ("conflict", lambda answer: _paragraph(conflict_lines(answer))),
            ("other_rules", lambda answer: _paragraph(other_rule_lines(answer))),
            ("reason", lambda answer: _paragraph(unfinished_lines(answer))),
        ]

    def report(self, progress: Progress) -> None:
        self._show = self._show or self._display.enter_context(progress_display())
        self._show(progress)

    def add(self, answer: Explanation, *, last: bool = False) -> None:
        while self._waiting and (last or getattr(answer, self._waiting[0][0]) is not None):
            self._display.close()
            self._show = None
            self._waiting.pop(0)[1](answer)

    def _marks(self, answer: Explanation) -> None:
        if answer.secret is not None:
            say_all(board_lines(answer.board, wrong=answer.secret.wrong_rows))
            _paragraph(marks_lines(answer))

    def _blame(self, answer: Explanation) -> None:
        if answer.secret is None:
            wrong = () if answer.board.unlisted else answer.must_be_wrong
            say_all(board_lines(answer.board, wrong=wrong or ()))
        _paragraph(blame_lines(answer))
        _paragraph(false_mark_lines(answer))


def _paragraph(lines: Iterable[str]) -> None:
    for index, line in enumerate(lines):
        if index == 0:
            say()
        say(line, None if index else "bold")
    sys.stdout.flush()
