"""The kinds of `cpmind export` that take a board."""

from collections.abc import Callable

import click

from cpmind.cli.boards import BoardSource, board_options
from cpmind.cli.deciding import protect_board
from cpmind.cli.exporting import announce, deliver, output_options, written
from cpmind.cli.output import warn_all
from cpmind.errors import InputError
from cpmind.report.common import answer_json, assumptions
from cpmind.rules import Board
from cpmind.status import Status
from cpmind.support import Budget

kinds = click.Group()


@kinds.command("board")
@board_options
@output_options
def plain(source: BoardSource, output: str | None, time_limit: float | None, as_json: bool) -> int:
    """A board in the plain form, however it was written.

    \b
    Example:
      cpmind export board --clue "1122 (1, 0)" -o board.txt
    """
    from cpmind.text.plain import format_board

    protect_board(source, output)
    board = source.read()
    facts = answer_json(Status.OK, board.game, board.assumed)
    return deliver([format_board(board)], facts, output, as_json)


@kinds.command()
@board_options
@output_options
def dimacs(source: BoardSource, output: str | None, time_limit: float | None, as_json: bool) -> int:
    """A board as a DIMACS formula for a SAT solver.

    \b
    Example:
      cpmind export dimacs --clue "1122 1A0B" --lies 1 -o board.cnf
    """
    from cpmind.codes.export import dimacs_text

    return _export(dimacs_text, source, output, time_limit, as_json)


@kinds.command()
@board_options
@output_options
def cpsat(source: BoardSource, output: str | None, time_limit: float | None, as_json: bool) -> int:
    """A board as a CP-SAT model: text, or binary in a file named *.pb.

    \b
    Example:
      cpmind export cpsat --clue "1122 1A0B" --lies 1 -o board.pbtxt
    """
    from cpmind.codes.export import cpsat_text, write_cpsat

    if output in (None, "-"):
        return _export(cpsat_text, source, output, time_limit, as_json)
    budget = Budget.of(time_limit)
    board, facts = _board(source, output, budget)
    write_cpsat(board, str(output), budget)
    return written(facts, output, as_json)


@kinds.command()
@board_options
@output_options
def minizinc(
    source: BoardSource, output: str | None, time_limit: float | None, as_json: bool
) -> int:
    """A board as data for the MiniZinc model in models/board.mzn.

    For a game of your own it is a whole model, to be named *.mzn.

    \b
    Example:
      cpmind export minizinc --clue "1122 1A0B" --lies 1 -o board.dzn
    """
    from cpmind.codes.export import minizinc_text
    from cpmind.codes.minizinc import needs_whole_model

    def text_of(board: Board, budget: Budget) -> str:
        if needs_whole_model(board) and str(output).endswith(".dzn"):
            raise InputError("this board needs a whole model, and not data: name the file *.mzn")
        return minizinc_text(board, budget)

    return _export(text_of, source, output, time_limit, as_json)


@kinds.command()
@board_options
@output_options
def wcnf(source: BoardSource, output: str | None, time_limit: float | None, as_json: bool) -> int:
    """A board as a MaxSAT formula, whose least cost is its fewest lies.

    \b
    Example:
      cpmind export wcnf --clue "1122 0A0B" --clue "1234 3A0B" -o board.wcnf
    """
    from cpmind.codes.export import wcnf_text

    budget = Budget.of(time_limit)
    protect_board(source, output)
    board = source.read()
    announce(facts := answer_json(Status.OK, board.game, board.assumed))
    warn_all(assumptions(board.game, [name for name in board.assumed if name != "lies"]))
    return deliver([wcnf_text(board, budget)], facts, output, as_json)


def _export(
    text_of: Callable[[Board, Budget], str],
    source: BoardSource,
    output: str | None,
    time_limit: float | None,
    as_json: bool,
) -> int:
    budget = Budget.of(time_limit)
    board, facts = _board(source, output, budget)
    return deliver([text_of(board, budget)], facts, output, as_json)


def _board(
    source: BoardSource, output: str | None, budget: Budget
) -> tuple[Board, dict[str, object]]:
    from cpmind.codes.lies import with_fewest_lies

    protect_board(source, output)
    read = source.read()
    announce(answer_json(Status.OK, read.game, read.assumed))
    board = read.with_lies(with_fewest_lies(read, budget).game.lies)
    warn_all(assumptions(board.game, read.assumed))
    return board, answer_json(Status.OK, board.game, read.assumed)
