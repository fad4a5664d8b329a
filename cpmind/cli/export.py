"""`cpmind export`, and those of its kinds that take a board."""

from collections.abc import Callable
from typing import Any

import click

from cpmind.cli import export_strategies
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

_sat_option = engine_option("As in sat:cardinality=totalizer, or your own as module:name.", "sat")


@click.group(commands=dict(export_strategies.kinds.commands))
def command() -> None:
    """Write a model or a strategy for other tools.

    \b
    Examples:
      cpmind export dimacs --clue "1122 1A0B" --lies 1 -o board.cnf
      cpmind export minizinc --game fibble --clue "CRANE -YGG-" -o board.dzn
      cpmind export cnf --pegs 2 --colors 3 --lies 1 --depth 6 -o strategy.cnf
      cpmind export expression mm-4-6-lies-0-certain-at-most-5
      cpmind export graphviz strategy.cert --levels 2 | dot -Tsvg > strategy.svg
    """


@command.command("board")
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


@command.command()
@board_options
@_sat_option
@output_options
def dimacs(**options: Any) -> int:
    """A board as a DIMACS formula for a SAT solver.

    \b
    Example:
      cpmind export dimacs --clue "1122 1A0B" --lies 1 -o board.cnf
    """
    from cpmind.codes.export import dimacs_text

    return _model(dimacs_text, **options)


@command.command()
@board_options
@_sat_option
@output_options
def wcnf(**options: Any) -> int:
    """A board as a MaxSAT formula, whose least cost is its fewest lies.

    \b
    Example:
      cpmind export wcnf --clue "1122 0A0B" --clue "1234 3A0B" -o board.wcnf
    """
    from cpmind.codes.export import wcnf_text

    return _model(wcnf_text, **options, settled=False)


@command.command()
@board_options
@engine_option("As in cpsat:counts=min, or your own as module:name.", "cpsat")
@output_options
def cpsat(output: str | None, **options: Any) -> int:
    """A board as a CP-SAT model: text, or binary in a file named *.pb.

    \b
    Example:
      cpmind export cpsat --clue "1122 1A0B" --lies 1 -o board.pbtxt
    """
    from cpmind.codes.export import cpsat_text, write_cpsat

    if output is None or not output.endswith(".pb"):
        return _model(cpsat_text, output=output, **options)
    board, facts = _board(options["source"], output, budget := Budget.of(options["time_limit"]))
    write_cpsat(board, output, budget, options["engine"])
    return written(facts, output, options["as_json"])


@command.command()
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
        model = model or str(output).endswith(".mzn") or needs_whole_model(board)
        text = minizinc_text(board, budget, whole=model)
    if model and str(output).endswith(".dzn"):
        raise InputError("this needs a whole model, and not data: name the file *.mzn")
    return deliver([text], facts, output, as_json)


def _model(
    write: Callable[[Board, Budget, Any], str],
    source: BoardSource,
    engine: object,
    output: str | None,
    time_limit: float | None,
    as_json: bool,
    settled: bool = True,
) -> int:
    board, facts = _board(source, output, budget := Budget.of(time_limit), settled=settled)
    return deliver([write(board, budget, engine)], facts, output, as_json)


def _board(
    source: BoardSource, output: str | None, budget: Budget, *, settled: bool = True
) -> tuple[Board, dict[str, object]]:
    """If it is to be `settled`, lies that are assumed are set to the fewest."""
    from cpmind.codes.assumed import settle

    protect_board(source, output)
    board = read = source.read()
    announce(answer_json(Status.OK, read.game, read.assumed))
    if settled:
        board = settle(read, budget)
        board = board.with_lies(board.game.lies)
    warn_all(assumptions(board.game, [name for name in read.assumed if settled or name != "lies"]))
    return board, answer_json(Status.OK, board.game, read.assumed)
