"""cpmind explain: which rows of a board are wrong."""

from __future__ import annotations

import sys
from contextlib import ExitStack
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from cpmind.cli.batches import answer_each, answer_options
from cpmind.cli.boards import BoardSource, board_options
from cpmind.cli.output import exit_status, print_json, progress_display, say, say_all, warn
from cpmind.cli.solve import engine_option
from cpmind.report.explanation import explanation_json, paragraphs
from cpmind.rules import Board
from cpmind.support import Budget, ProgressCallback
from cpmind.support.budget import Progress

if TYPE_CHECKING:
    from cpmind.codes.explain import Explanation


@click.command("explain")
@board_options
@click.option("--secret", metavar="CODE", help="Mark the board again for this secret.")
@engine_option
@answer_options
def command(
    source: BoardSource,
    secret: str | None,
    time_limit: float | None,
    as_json: bool,
    jsonl: bool,
    **how: Any,
) -> int:
    """Tell which rows or marks of a board are wrong, and what they should have been.

    BOARD is a file, or - for stdin.

    \b
    Example:
      cpmind explain --clue "1122 0A0B" --clue "1234 3A0B" --clue "3344 1A2B"
    """
    from cpmind.codes.explain import explain

    def to_json(board: Board, own: str | None) -> dict[str, object]:
        return explanation_json(explain(board, secret=own or secret, time_limit=time_limit, **how))

    if jsonl:
        return answer_each(source, to_json)
    budget, board = Budget.of(time_limit), source.read()
    with _Printer() as printer:
        how |= {"progress": printer.report, "so_far": None if as_json else printer.add}
        answer = explain(board, secret=secret, time_limit=budget.remaining, **how)
    if as_json:
        print_json(explanation_json(answer))
    else:
        printer.add(answer, final=True)
    if answer.reason is not None:
        warn(f"unknown: {answer.reason}")
    return exit_status(answer.status)


class _Printer(ExitStack):
    """Prints each paragraph once it is known, and between them shows the progress."""

    _show: ProgressCallback | None = None
    _printed = 0

    def report(self, progress: Progress) -> None:
        self._show = self._show or self.enter_context(progress_display())
        self._show(progress)

    def add(self, answer: Explanation, *, final: bool = False) -> None:
        for paragraph in islice(paragraphs(answer, final=final), self._printed, None):
            self.close()
            lines = list(paragraph)
            if lines and self._printed:  # the board comes first, and has no heading
                say()
                say(lines.pop(0), "bold")
            say_all(lines)
            sys.stdout.flush()
            self._show, self._printed = None, self._printed + 1
