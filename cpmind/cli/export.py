"""`cpmind export`"""

import os
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import click

from cpmind.board import Board
from cpmind.budget import Budget
from cpmind.cli.boards import BoardSource, board_options
from cpmind.cli.evidence import Checked, ClaimOptions, check, claim_options
from cpmind.cli.options import Command, json_option, time_limit_option
from cpmind.cli.output import EXIT_NO, answer_json, print_json, warn
from cpmind.errors import InputError
from cpmind.files import write_atomically
from cpmind.status import Status

if TYPE_CHECKING:
    from cpmind.certificate.model import Certificate


@click.group()
def command() -> None:
    """Write a model or a strategy for other tools.

    \b
    Examples:
      cpmind export dimacs --clue "1122 1A0B" --lies 1 -o board.cnf
      cpmind export cnf --pegs 2 --colors 3 --lies 1 --depth 6 -o strategy.cnf
      cpmind export expression mm-4-6-lies-0-certain-at-most-5
      cpmind export graphviz strategy.cert --levels 2 | dot -Tsvg > strategy.svg
    """


def _output_options(kind: Command) -> Command:
    output = click.option("-o", "--output", metavar="FILE", help="Write here, not to stdout.")
    return output(time_limit_option(json_option(kind)))


@command.command("board")
@board_options
@_output_options
def plain(source: BoardSource, output: str | None, time_limit: float | None, as_json: bool) -> int:
    """A board in the plain form, however it was written.

    \b
    Example:
      cpmind export board --clue "1122 (1, 0)" -o board.txt
    """
    from cpmind.notation.plain import format_board

    _protect(source.path, output)
    board = source.read()
    facts = answer_json(Status.OK, board.game, board.assumed)
    return _deliver([format_board(board)], facts, output, as_json)


@command.command()
@board_options
@_output_options
def dimacs(source: BoardSource, output: str | None, time_limit: float | None, as_json: bool) -> int:
    """A board as a DIMACS formula for a SAT solver.

    \b
    Example:
      cpmind export dimacs --clue "1122 1A0B" --lies 1 -o board.cnf
    """
    from cpmind.consistent.export import dimacs_text

    budget = Budget.of(time_limit)
    board, facts = _board(source, output, budget)
    return _deliver([dimacs_text(board, budget)], facts, output, as_json)


@command.command()
@board_options
@_output_options
def cpsat(source: BoardSource, output: str | None, time_limit: float | None, as_json: bool) -> int:
    """A board as a CP-SAT model: text, or binary in a file named *.pb.

    \b
    Example:
      cpmind export cpsat --clue "1122 1A0B" --lies 1 -o board.pbtxt
    """
    from cpmind.consistent.export import cpsat_text, write_cpsat

    budget = Budget.of(time_limit)
    board, facts = _board(source, output, budget)
    if output in (None, "-"):
        return _deliver([cpsat_text(board, budget)], facts, output, as_json)
    write_cpsat(board, str(output), budget)
    return _written(facts, output, as_json)


@command.command()
@claim_options
@_output_options
def cnf(claim: ClaimOptions, output: str | None, time_limit: float | None, as_json: bool) -> int:
    """That Q guesses always suffice, as a DIMACS formula.

    \b
    Example:
      cpmind export cnf --pegs 2 --colors 3 --lies 1 --depth 6 -o strategy.cnf
    """
    from cpmind.strategy.engines import Settings, ending_of
    from cpmind.strategy.sat.export import strategy_cnf

    if claim.depth is None:
        raise InputError("give the number of guesses, as in --depth 4")
    game, static = claim.rules.build(), claim.static
    ending = ending_of(Settings(ending=claim.ending, static=static))
    facts = answer_json(Status.OK, game) | {"ending": ending, "static": static}
    _announce(facts)
    formula, comments = strategy_cnf(
        game, depth=claim.depth, ending=claim.ending, static=static, time_limit=time_limit
    )
    return _deliver(formula.dimacs(comments), facts, output, as_json)


@command.command()
@click.argument("path", metavar="FILE")
@claim_options
@_output_options
def expression(
    path: str, claim: ClaimOptions, output: str | None, time_limit: float | None, as_json: bool
) -> int:
    """A strategy in Knuth's notation, or a static one as a list.

    \b
    Example:
      cpmind export expression strategy.cert -o strategy.txt
    """
    from cpmind.notation.strategy import format_strategy

    return _convert(format_strategy, path, claim, output, time_limit, as_json)


@command.command()
@click.argument("path", metavar="FILE")
@click.option("--levels", type=click.IntRange(min=1), metavar="N", help="Only the first N guesses.")
@claim_options
@_output_options
def graphviz(
    path: str,
    levels: int | None,
    claim: ClaimOptions,
    output: str | None,
    time_limit: float | None,
    as_json: bool,
) -> int:
    """A strategy as a drawing for Graphviz.

    \b
    Example:
      cpmind export graphviz strategy.cert --levels 2 | dot -Tsvg > strategy.svg
    """
    from cpmind.notation.graphviz import format_graphviz

    def draw(certificate: "Certificate", budget: Budget) -> str:
        return format_graphviz(certificate, budget, levels)

    return _convert(draw, path, claim, output, time_limit, as_json)


@command.command("certificate")
@click.argument("path", metavar="FILE")
@claim_options
@_output_options
def packed(
    path: str, claim: ClaimOptions, output: str | None, time_limit: float | None, as_json: bool
) -> int:
    """A written strategy as a certificate, which evaluate and suggest can follow.

    \b
    Example:
      cpmind export certificate knuth.txt -o knuth.cert
    """
    from cpmind.certificate.file import write_certificate

    if output is None or output == "-":
        raise InputError("a certificate is not text: name its file, as in -o strategy.cert")
    if (checked := _valid(path, claim, output, Budget.of(time_limit), as_json)) is None:
        return EXIT_NO
    write_certificate(checked.certificate, output)
    return _written(checked.json(), output, as_json)


def _board(
    source: BoardSource, output: str | None, budget: Budget
) -> tuple[Board, dict[str, object]]:
    from cpmind.consistent.lies import with_fewest_lies

    _protect(source.path, output)
    read = source.read()
    _announce(answer_json(Status.OK, read.game, read.assumed))
    board = read.with_lies(with_fewest_lies(read, budget).game.lies)
    if read.assumed:
        game = f"{board.game}, symbols {board.game.text(board.game.symbols)}"
        warn(f"The model is of {game}; assumed: {', '.join(read.assumed)}.")
    return board, answer_json(Status.OK, board.game, read.assumed)


def _announce(facts: dict[str, object]) -> None:
    """Keep the facts for the answer of a run that a limit stops."""
    click.get_current_context().obj.update(facts)


def _convert(
    write: Callable[["Certificate", Budget], str],
    path: str,
    claim: ClaimOptions,
    output: str | None,
    time_limit: float | None,
    as_json: bool,
) -> int:
    budget = Budget.of(time_limit)
    if (checked := _valid(path, claim, output, budget, as_json)) is None:
        return EXIT_NO
    return _deliver([write(checked.certificate, budget)], checked.json(), output, as_json)


def _valid(
    path: str, claim: ClaimOptions, output: str | None, budget: Budget, as_json: bool
) -> Checked | None:
    """Only what the checker accepts is written."""
    _protect(path, output)
    checked = check(path, claim, budget)
    if checked.verdict.valid:
        return checked
    warn(f"nothing was written, because {path} is invalid: {checked.verdict.reason}")
    if as_json:
        print_json(checked.json())
    return None


def _protect(path: str | None, output: str | None) -> None:
    if path is None or output is None or "-" in (path, output):
        return
    if os.path.realpath(path) == os.path.realpath(output):
        raise InputError(f"{output} is the input: write to another file")


def _deliver(
    parts: Iterable[str], facts: dict[str, object], output: str | None, as_json: bool
) -> int:
    if output is not None and output != "-":
        write_atomically(output, "".join(parts))
        return _written(facts, output, as_json)
    if as_json:
        print_json(facts | {"text": "".join(parts)})
    else:
        sys.stdout.writelines(parts)
    return 0


def _written(facts: dict[str, object], output: str | None, as_json: bool) -> int:
    if as_json:
        print_json(facts | {"path": output})
    return 0
