"""The kinds of `cpmind export` that take a board."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from cpmind.cli.boards import BoardSource, board_options
from cpmind.cli.deciding import protect_board
from cpmind.cli.exporting import announce, deliver, output_options, written
from cpmind.cli.options import engine_option
from cpmind.cli.output import warn_all
from cpmind.errors import InputError
from cpmind.report.common import answer_json, assumptions
from cpmind.rules import Board
from cpmind.status import Status
from cpmind.support import Budget

if TYPE_CHECKING:
    from cpmind.model.settings import EngineLike

kinds = click.Group()
_sat_option = engine_option("As in sat:cardinality=totalizer, or your own as module:name.", "sat")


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
@_sat_option
@output_options
def dimacs(
    source: BoardSource,
    engine: EngineLike,
    output: str | None,
    time_limit: float | None,
    as_json: bool,
) -> int:
    """A board as a DIMACS formula for a SAT solver.

    \b
    Example:
      cpmind export dimacs --clue "1122 1A0B" --lies 1 -o board.cnf
    """
    from cpmind.codes.export import dimacs_text

    board, facts = _board(source, output, budget := Budget.of(time_limit))
    return deliver([dimacs_text(board, budget, engine)], facts, output, as_json)


@kinds.command()
@board_options
@engine_option("As in cpsat:counts=min, or your own as module:name.", "cpsat")
@output_options
def cpsat(
    source: BoardSource,
    engine: EngineLike,
    output: str | None,
    time_limit: float | None,
    as_json: bool,
) -> int:
    """A board as a CP-SAT model: text, or binary in a file named *.pb.

    \b
    Example:
      cpmind export cpsat --clue "1122 1A0B" --lies 1 -o board.pbtxt
    """
    from cpmind.codes.export import cpsat_text, write_cpsat

    board, facts = _board(source, output, budget := Budget.of(time_limit))
    if output in (None, "-"):
        return deliver([cpsat_text(board, budget, engine)], facts, output, as_json)
    write_cpsat(board, str(output), budget, engine)
    return written(facts, output, as_json)


@kinds.command()
@board_options
@click.option("--model", is_flag=True, help="Write the model too; with no board, it alone.")
@output_options
def minizinc(
    source: BoardSource, model: bool, output: str | None, time_limit: float | None, as_json: bool
) -> int:
    """A board as MiniZinc data, or in a file named *.mzn, with its model.

    \b
    Examples:
      cpmind export minizinc --clue "1122 1A0B" --lies 1 -o whole.mzn
      cpmind export minizinc --clue "1122 1A0B" --lies 1 -o board.dzn
      cpmind export minizinc --model -o board.mzn
    """
    from cpmind.codes.export import minizinc_model, minizinc_text
    from cpmind.codes.minizinc import needs_whole_model

    facts: dict[str, object]
    if model and not source.given:
        text, facts = minizinc_model(), {"status": Status.OK.value, "game": None, "assumed": []}
    else:
        board, facts = _board(source, output, budget := Budget.of(time_limit))
        whole = model or str(output).endswith(".mzn")
        text, model = minizinc_text(board, budget, whole=whole), whole or needs_whole_model(board)
    if model and str(output).endswith(".dzn"):
        raise InputError("this needs a whole model, and not data: name the file *.mzn")
    return deliver([text], facts, output, as_json)


@kinds.command()
@board_options
@_sat_option
@output_options
def wcnf(
    source: BoardSource,
    engine: EngineLike,
    output: str | None,
    time_limit: float | None,
    as_json: bool,
) -> int:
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
    return deliver([wcnf_text(board, budget, engine)], facts, output, as_json)


def _board(
    source: BoardSource, output: str | None, budget: Budget
) -> tuple[Board, dict[str, object]]:
    from cpmind.codes.assumed import settle

    protect_board(source, output)
    read = source.read()
    announce(answer_json(Status.OK, read.game, read.assumed))
    board = settle(read, budget)
    board = board.with_lies(board.game.lies)
    warn_all(assumptions(board.game, read.assumed))
    return board, answer_json(Status.OK, board.game, read.assumed)
