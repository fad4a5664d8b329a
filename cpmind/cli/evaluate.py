"""`cpmind evaluate`: a rule or a certificate against every secret."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cpmind.advise.rules import CODEMAKERS, WORST, OwnRule
from cpmind.cli import options, suggest
from cpmind.cli.output import exit_status, print_json, progress_display, say_all
from cpmind.errors import InputError
from cpmind.report import evaluation as report
from cpmind.rules.options import GameOptions
from cpmind.support.destinations import prepare_file
from cpmind.support.files import atomic_path
from cpmind.support.kinds import PLOT

if TYPE_CHECKING:
    from cpmind.play.evaluate import Evaluation

PLOT_KINDS = (".png", ".svg", ".pdf")


@click.command(epilog=suggest.RULES_HELP)
@options.game_options
@click.option(
    "--rule",
    type=suggest.RuleType(several=True),
    metavar="RULES",
    help="Rules from below, or your own as module:function, with commas.  [default: auto]",
)
@suggest.engine_option
@suggest.candidates_only_option
@suggest.certificate_option
@click.option("--first", metavar="CODE", help="Open with this guess.")
@click.option(
    "--codemaker",
    metavar=f"[{'|'.join((*CODEMAKERS, WORST))}]",
    default="honest",
    show_default=True,
    help="How lies are told; random:0.1 gives their chance, and worst tries every way.",
)
@click.option("--sample", type=int, metavar="N", help="Play N random secrets, not all.")
@click.option("--plot", metavar="FILE", help="Draw the histogram: .png, .svg or .pdf.")
@options.ending_option
@options.seed_option
@options.workers_option
@options.time_limit_option
@options.force_option
@options.json_option
def command(
    stated: GameOptions,
    rule: list[str | OwnRule] | None,
    plot: str | None,
    as_json: bool,
    **how: Any,
) -> int:
    """Play a rule against every secret, and count the guesses.

    \b
    Examples:
      cpmind evaluate --rule minimax --first 1122
      cpmind evaluate --rule minimax,squares,parts
    """
    from cpmind.play.evaluate import evaluate, evaluate_each

    if how["certificate"] is None:
        game = stated.build()
    else:
        how["certificate"], game = suggest.certificate_and_game(how["certificate"], stated)
    how["ending"] = how["ending"] or stated.ending
    if plot is not None:
        _check_plot(Path(plot))
    with progress_display() as progress:
        if rule is None:
            answers = [evaluate(game, progress=progress, **how)]
        else:
            answers = evaluate_each(game, rule, progress=progress, **how)
    first, several = answers[0], len(answers) > 1
    if not as_json:
        say_all(report.comparison_lines(answers) if several else report.evaluation_lines(first))
    if plot is not None and (done := [answer for answer in answers if answer.histogram]):
        _plot(done, plot)
    if as_json:
        print_json(report.comparison_json(answers) if several else report.evaluation_json(first))
    return exit_status(report.comparison_status(answers))


def _check_plot(path: Path) -> None:
    """Refuse before the run, so that none of it is lost."""
    if path.suffix.lower() not in PLOT_KINDS:
        raise InputError(f"a plot's name ends in {', '.join(PLOT_KINDS)}, and {path} does not")
    prepare_file(path, PLOT)
    if find_spec("matplotlib") is None:
        raise InputError('a plot needs the plot extra: pip install ".[plot]"')


def _plot(answers: "list[Evaluation]", path: str) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    width, title = 0.8 / len(answers), report.evaluation_title(answers)
    for number, answer in enumerate(answers):
        places = [guesses - 0.4 + (number + 0.5) * width for guesses in answer.histogram]
        label = f"{answer.rule}: mean {answer.mean:.4f}, worst {answer.worst}"
        bars = axes.bar(places, list(answer.histogram.values()), width, label=label)
    if len(answers) == 1:
        axes.bar_label(bars, fmt="{:,.0f}", padding=2, fontsize=9)
        title += f"\n{report.evaluation_summary(answers[0])}"
    else:
        axes.legend(frameon=False, fontsize=9)
    axes.set_title(title, fontsize=10)
    axes.set(xlabel="guesses", ylabel="secrets")
    lengths = [guesses for answer in answers for guesses in answer.histogram]
    axes.set_xlim(min(1, *lengths) - 0.6, max(lengths) + 0.6)
    axes.margins(y=0.1)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    with atomic_path(path) as scratch:
        figure.savefig(scratch, format=Path(path).suffix[1:].lower(), dpi=150)
