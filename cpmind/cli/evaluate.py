"""`cpmind evaluate`: a rule or a certificate against every secret."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cpmind.cli import options, suggest
from cpmind.cli.output import answer_json, exit_status, print_json, progress_display, say
from cpmind.errors import InputError
from cpmind.files import atomic_path
from cpmind.play.rules import CODEMAKERS, WORST
from cpmind.words import counted

if TYPE_CHECKING:
    from cpmind.play.evaluate import Evaluation

BAR_WIDTH = 40
PLOT_KINDS = (".png", ".svg", ".pdf")

_AGAINST = {
    "honest": "an honest codemaker",
    "random": "a codemaker who lies at random",
    "adaptive": "the adaptive codemaker",
    WORST: "the worst lies",
}


@click.command(epilog=suggest.RULES_HELP)
@options.game_options
@suggest.rule_option
@suggest.engine_option
@suggest.candidates_only_option
@suggest.certificate_option
@click.option("--first", metavar="CODE", help="Open with this guess.")
@click.option(
    "--codemaker",
    type=click.Choice([*CODEMAKERS, WORST]),
    default="honest",
    show_default=True,
    help="How lies are told; worst tries every way.",
)
@click.option("--sample", type=int, metavar="N", help="Play N random secrets, not all.")
@click.option("--plot", metavar="FILE", help="Draw the histogram: .png, .svg or .pdf.")
@options.ending_option
@options.seed_option
@options.workers_option
@options.time_limit_option
@options.json_option
def command(rules: options.GameOptions, plot: str | None, as_json: bool, **how: Any) -> int:
    """Play a rule against every secret, and count the guesses.

    \b
    Example:
      cpmind evaluate --rule minimax --first 1122
    """
    from cpmind.play.evaluate import evaluate

    if how["certificate"] is None:
        game = rules.build()
    else:
        how["certificate"], game = suggest.certificate_and_game(how["certificate"], rules)
    if plot is not None:
        _check_plot(Path(plot))
    with progress_display() as progress:
        answer = evaluate(game, progress=progress, **how)
    if not as_json:
        _show(answer)
    if plot is not None and answer.histogram:
        _plot(answer, plot)
    if as_json:
        print_json(evaluation_json(answer))
    return exit_status(answer.status)


def evaluation_json(answer: "Evaluation") -> dict[str, object]:
    names = ("rule", "codemaker", "first", "games", "total", "mean", "worst", "histogram", "reason")
    return {
        **answer_json(answer.status, answer.game),
        "ending": answer.ending.value,
        "static": False,
        **{name: getattr(answer, name) for name in names},
    }


def _title(answer: "Evaluation") -> str:
    against = f", against {_AGAINST[answer.codemaker]}" if answer.game.lies else ""
    return f"{answer.game}, ending {answer.ending}: rule {answer.rule}{against}"


def _summary(answer: "Evaluation") -> str:
    secrets = counted(answer.games, "secret")
    whom = f"all {secrets}" if answer.games == answer.game.size else f"a sample of {secrets}"
    return f"Total {answer.total}, mean {answer.mean:.4f}, worst {answer.worst}, over {whom}"


def _show(answer: "Evaluation") -> None:
    say(_title(answer))
    if answer.first is None:
        say(f"Unknown: {answer.reason}.")
        return
    say(f"First guess {answer.game.text(answer.first)}")
    say(_summary(answer), "bold")
    say("guesses  secrets")
    most = max(answer.histogram.values())
    for guesses, games in answer.histogram.items():
        say(f"{guesses:>7}{games:>9,}  {'#' * max(1, round(BAR_WIDTH * games / most))}")


def _check_plot(path: Path) -> None:
    """Refuse before the run, so that none of it is lost."""
    if path.suffix.lower() not in PLOT_KINDS:
        raise InputError(f"a plot's name ends in {', '.join(PLOT_KINDS)}, and {path} does not")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if find_spec("matplotlib") is None:
        raise InputError('a plot needs the plot extra: pip install ".[plot]"')


def _plot(answer: "Evaluation", path: str) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    bars = axes.bar(list(answer.histogram), list(answer.histogram.values()), color="#3567a8")
    axes.bar_label(bars, fmt="{:,.0f}", padding=2, fontsize=9)
    axes.set_title(f"{_title(answer)}\n{_summary(answer)}", fontsize=10)
    axes.set(xlabel="guesses", ylabel="secrets")
    axes.set_xlim(min(1, *answer.histogram) - 0.6, max(answer.histogram) + 0.6)
    axes.margins(y=0.1)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    with atomic_path(path) as scratch:
        figure.savefig(scratch, format=Path(path).suffix[1:].lower(), dpi=150)
