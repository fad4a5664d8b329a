"""The kinds of `cpmind export` that are about strategies."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from cpmind.cli import deciding
from cpmind.cli.boards import BoardSource, board_options
from cpmind.cli.deciding import claim_options, depth_option, static_option
from cpmind.cli.exporting import announce, deliver, output_options, protect, written
from cpmind.cli.options import ending_option
from cpmind.cli.output import EXIT_NO, print_json, read_stdin, warn
from cpmind.errors import InputError
from cpmind.report.subject import subject_json
from cpmind.report.verdict import verdict_json
from cpmind.rules.options import ClaimOptions
from cpmind.status import Status
from cpmind.strategy.options import ALL
from cpmind.support import Budget
from cpmind.support.files import read_bytes

if TYPE_CHECKING:
    from cpmind.certificate.model import Certificate

kinds = click.Group()


_without_option = click.option(
    "--without", multiple=True, metavar="NAMES", help="Leave out techniques of docs/sat.md, or all."
)


@kinds.command()
@board_options
@ending_option
@depth_option
@static_option
@click.option("--strengthened", is_flag=True, help="Add the techniques, as --engine sat does.")
@_without_option
@output_options
def cnf(strengthened: bool, without: tuple[str, ...], **options: Any) -> int:
    """That Q guesses always suffice, as a DIMACS formula.

    With a BOARD or --clue rows, they are Q further guesses. export certificate --model turns
    a solver's model of the formula into a certificate. --without implies --strengthened.

    \b
    Example:
      cpmind export cnf --pegs 2 --colors 3 --lies 1 --depth 6 --strengthened -o strategy.cnf
    """
    return _formula(without=without if strengthened or without else (ALL,), **options)


@kinds.command()
@board_options
@ending_option
@depth_option
@_without_option
@output_options
def qdimacs(**options: Any) -> int:
    """The same as a quantified formula, for a QBF solver.

    \b
    Example:
      cpmind export qdimacs --pegs 3 --colors 3 --lies 1 --depth 6 | depqbf
    """
    return _formula(quantified=True, **options)


def _formula(
    source: BoardSource,
    ending: str | None,
    depth: int | None,
    without: tuple[str, ...],
    output: str | None,
    time_limit: float | None,
    as_json: bool,
    static: bool = False,
    quantified: bool = False,
) -> int:
    from cpmind.strategy.export import Exported, formula_start

    if depth is None:
        raise InputError("give the number of guesses, as in --depth 4")
    deciding.protect_board(source, output)
    budget = Budget.of(time_limit)
    start = formula_start(deciding.read_subject(source), ending, static, budget)
    facts = subject_json(Status.OK, start.board.game, start.board, len(start.position))
    announce(facts := facts | {"ending": start.board.ending, "static": static})
    formula = Exported(start, depth, static, without)
    streamed = not as_json or output not in (None, "-")
    lines = formula.qdimacs(budget) if quantified else formula.dimacs(budget, streamed=streamed)
    return deliver(lines, facts, output, as_json)


@kinds.command()
@click.argument("path", metavar="FILE")
@claim_options
@output_options
def expression(**options: Any) -> int:
    """A strategy in Knuth's notation, or a static one as a list.

    \b
    Example:
      cpmind export expression strategy.cert -o strategy.txt
    """
    from cpmind.text.strategies.document import format_strategy

    return _convert(format_strategy, **options)


@kinds.command()
@click.argument("path", metavar="FILE")
@click.option("--levels", type=click.IntRange(min=1), metavar="N", help="Only the first N guesses.")
@claim_options
@output_options
def graphviz(levels: int | None, **options: Any) -> int:
    """A strategy as a drawing for Graphviz.

    \b
    Example:
      cpmind export graphviz strategy.cert --levels 2 | dot -Tsvg > strategy.svg
    """
    from cpmind.text.strategies.graphviz import format_graphviz

    return _convert(partial(format_graphviz, levels=levels), **options)


@kinds.command("certificate")
@click.argument("path", metavar="FILE")
@click.option("--model", metavar="FILE", help="A SAT solver's model of FILE, from export cnf.")
@claim_options
@output_options
def packed(output: str | None, **options: Any) -> int:
    """A written strategy, or another solver's model, as a certificate.

    \b
    Examples:
      cpmind export certificate knuth.txt -o knuth.cert
      cadical strategy.cnf | cpmind export certificate strategy.cnf --model - -o strategy.cert
    """
    if output is None or output == "-":
        raise InputError("a certificate is not text: name its file, as in -o strategy.cert")
    return _convert(None, output=output, **options)


def _convert(
    as_text: Callable[["Certificate", Budget], str] | None,
    path: str,
    claim: ClaimOptions,
    output: str | None,
    time_limit: float | None,
    as_json: bool,
    model: str | None = None,
) -> int:
    """Write a text, or else a certificate, but only of what the checker accepts."""
    from cpmind.certificate.file import write_certificate
    from cpmind.text.strategies.evidence import check_file

    budget = Budget.of(time_limit)
    protect(path, output)
    protect(model, output)
    source = deciding.source_of(path) if model is None else _decoded(path, model, claim, budget)
    with deciding.shown(budget) as watched:
        checked = check_file(source, claim, watched)
    deciding.warn_of(verdict := checked.verdict)
    if not verdict.valid:
        warn(f"nothing was written, because {model or path} is invalid: {verdict.reason}")
        if as_json:
            print_json(verdict_json(verdict))
        return EXIT_NO
    if as_text is not None:
        text = as_text(checked.certificate, budget)
        return deliver([text], verdict_json(verdict), output, as_json)
    write_certificate(checked.certificate, output or "")
    return written(verdict_json(verdict), output, as_json)


def _decoded(formula: str, model: str, claim: ClaimOptions, budget: Budget) -> bytes:
    from cpmind.certificate.file import to_bytes
    from cpmind.strategy.export import MAX_BYTES, certificate_of_model

    if formula == model == "-":
        raise InputError("the formula and the model cannot both come from stdin")
    texts = (
        read_stdin(MAX_BYTES, what) if path == "-" else read_bytes(path, MAX_BYTES)
        for path, what in ((formula, "the formula"), (model, "the model"))
    )
    return to_bytes(certificate_of_model(next(texts), next(texts), budget, claim.stated.feedback))
