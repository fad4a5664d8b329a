"""`cpmind review`: how good each guess of a game was."""

from typing import Any

import click

from cpmind.cli import options
from cpmind.cli.batches import answer_each, answer_options
from cpmind.cli.boards import BoardSource, board_options
from cpmind.cli.output import exit_status, print_json, progress_display, say_all
from cpmind.report.review import review_json, review_lines
from cpmind.rules import Board


@click.command("review")
@board_options
@click.option("--secret", metavar="CODE", help="Mark the lies for this secret.")
@click.option("--optimal", is_flag=True, help="Add what each guess cost in the worst case.")
@options.ending_option
@answer_options
def command(source: BoardSource, secret: str | None, as_json: bool, jsonl: bool, **how: Any) -> int:
    """Grade each guess of a game, and name a better one.

    BOARD is a file, or - for stdin.

    \b
    Example:
      cpmind review --clue "1111 0A0B" --clue "2345 1A1B" --clue "3632 4A0B" --optimal
    """
    from cpmind.advise.review import review

    def to_json(board: Board, own: str | None) -> dict[str, object]:
        return review_json(review(source.with_words(board), secret=own or secret, **how))

    if jsonl:
        return answer_each(source, to_json)
    board = source.with_words(source.read())
    with progress_display() as progress:
        answer = review(board, secret=secret, progress=progress, **how)
    if as_json:
        print_json(review_json(answer))
    else:
        say_all(review_lines(answer))
    return exit_status(answer.status)
