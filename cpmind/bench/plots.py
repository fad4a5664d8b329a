"""Plots of a sweep: time against size, time against lies, and a cactus plot."""

import itertools
import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cpmind.bench import summary
from cpmind.bench.instances import MEANINGS, Instance, Job
from cpmind.bench.results import PLOTS, Measurement, plot_paths
from cpmind.support import StrPath
from cpmind.support.files import atomic_path

# Okabe and Ito's colours, which the colour-blind can tell apart. The markers serve in grey.
_COLORS = ("#009e73", "#0072b2", "#d55e00", "#cc79a7", "#e69f00", "#56b4e9", "#777777")
_MARKERS = "osDvPX*p<>h"
_FIRST = ("enum", "sat", "cpsat")  # which look the same in every sweep
_COLUMNS, MAX_PANELS = 3, 60

_Axis = Callable[[Instance], float]
_Styles = dict[str, dict[str, Any]]


def write_plots(records: Sequence[Measurement], folder: StrPath) -> list[Path]:
    """Write the plots that these records have points for, and return their paths."""
    paths = []
    for name, draw in zip(PLOTS, (against_size, against_lies, cactus), strict=True):
        if (figure := draw(records)) is not None:
            for path in plot_paths(folder, name):
                with atomic_path(path) as scratch, rc_context({"pdf.fonttype": 42}):  # no Type 3
                    figure.savefig(scratch, dpi=100)
                paths.append(path)
    return paths


def against_size(records: Sequence[Measurement]) -> Figure | None:
    def size(instance: Instance) -> float:
        return math.log10(instance.size)

    def rest(it: Instance) -> Hashable:
        game = it.game
        rules = game.lies, game.max_slip, game.repeats, game.feedback, game.false_marks
        return *rules, it.min_lies, it.lists, it.notes

    series, styles = _series(records, size, rest), _styles(records)
    figure, panels = _panels(len(series), "codes")
    for axes, runs in zip(panels, series, strict=True):
        game = runs[0].instance.game
        _draw_medians(axes, runs, size, styles, game.liar, *["no repeats"] * (not game.repeats))
        axes.xaxis.set_major_formatter(lambda power, _: f"$10^{{{power:g}}}$")
        if (power := summary.crossover(runs)) is not None:
            axes.axvline(power, color="gray", linestyle=":", label="crossover")
            axes.annotate(
                f" $10^{{{power:.1f}}}$", (power, 0.03), xycoords=axes.get_xaxis_transform()
            )
    return _finished(figure) if series else None


def against_lies(records: Sequence[Measurement]) -> Figure | None:
    def lies(instance: Instance) -> float:
        return instance.game.lies

    series = _series(records, lies, lambda it: replace(it, game=it.game.with_lies(0), seed=0))
    figure, panels = _panels(len(series), "lies")
    for axes, runs in zip(panels, series, strict=True):
        _draw_medians(axes, runs, lies, _styles(records), runs[0].instance.name)
        axes.set_xticks(sorted({lies(run.instance) for run in runs}))
    return _finished(figure) if series else None


def cactus(records: Sequence[Measurement]) -> Figure | None:
    """For each engine, the n-th point is the time limit under which it solves n instances."""
    figure, (axes,) = _panels(1, "instances solved")
    figure.set_size_inches(6, 3.6)
    for engine, runs in summary.by_engine(records).items():
        seconds = sorted(max(it.seconds, summary.SHORTEST) for it in runs if it.seconds < math.inf)
        style = _styles(records)[engine]
        style["label"] += f": {len(seconds)} of {len(runs)}"
        axes.plot(range(1, len(seconds) + 1), seconds, markevery=1 + len(seconds) // 20, **style)
    return _finished(figure) if records else None


def _series(
    records: Sequence[Measurement], axis: _Axis, rest: Callable[[Instance], Hashable]
) -> list[list[Measurement]]:
    """Return each set of runs that spreads along the axis, and agrees in all the rest."""
    seeded = (record for record in records if record.instance.file is None)
    groups = summary.grouped(seeded, lambda run: (run.instance.task, rest(run.instance))).values()
    series = [runs for runs in groups if len({axis(run.instance) for run in runs}) > 1]
    series.sort(key=lambda runs: (list(Job).index((it := runs[0].instance).task), it.game.lies))
    return series[:MAX_PANELS]


def _draw_medians(
    axes: Axes, records: Sequence[Measurement], axis: _Axis, styles: _Styles, *about: object
) -> None:
    first = records[0].instance
    about += tuple(note for note in first.notes if note != "rows 100%")
    axes.set_title(_plain(f"{MEANINGS[first.task]}\n{', '.join(map(str, about))}"), fontsize=10)
    hollow: dict[str, Any] = {"marker": "^", "markerfacecolor": "white", "linestyle": ""}
    for engine, own in summary.by_engine(summary.attempted(records)).items():
        points = sorted(summary.grouped(own, lambda run: axis(run.instance)).items())
        medians = [summary.capped_median(runs) for _, runs in points]
        solved = [summary.median_seconds(runs) < math.inf for _, runs in points]
        axes.plot([x for x, _ in points], medians, markevery=solved, **styles[engine])
        for (x, _), y, answered in zip(points, medians, solved, strict=True):
            if not answered:
                axes.plot(x, y, color=styles[engine]["color"], **hollow)
                axes.plot([], [], color="gray", label="no answer", **hollow)


def _panels(count: int, label: str) -> tuple[Figure, list[Axes]]:
    columns = 2 if count == 4 else min(count, _COLUMNS)
    rows = math.ceil(count / (columns or 1))
    figure = Figure(figsize=(1.4 + 3 * columns, 0.6 + 2.6 * rows), layout="constrained")
    panels = [figure.add_subplot(rows, columns, index + 1) for index in range(count)]
    for axes in panels:
        axes.set(xlabel=label, ylabel="CPU seconds", yscale="log")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter("")
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _finished(figure: Figure) -> Figure:
    """Give all panels the same whole decades, and grow the figure by a legend below."""
    powers = [math.log10(end) for axes in figure.axes for end in axes.get_ylim()]
    for axes in figure.axes:
        axes.set_ylim(10 ** math.floor(min(powers)), 10 ** math.ceil(max(powers)))
    lines = {str(line.get_label()): line for axes in figure.axes for line in axes.lines}
    named = {label: line for label, line in lines.items() if not label.startswith("_child")}
    named = dict(sorted(named.items(), key=lambda it: it[0] in ("no answer", "crossover")))
    width, height = figure.get_size_inches()
    columns = max(1, int(width / (0.8 + 0.08 * max(map(len, named), default=0))))
    figure.set_size_inches(width, height + 0.22 * math.ceil(len(named) / columns))
    figure.legend(named.values(), named, loc="outside lower center", ncols=columns, frameon=False)
    return figure


def _styles(records: Sequence[Measurement]) -> _Styles:
    """Give each engine one look for all the plots."""
    engines = summary.by_engine(records)
    others = (engine for engine in engines if engine not in ("auto", *_FIRST))
    order = [*(it if it in engines else next(others, it) for it in _FIRST), *others]
    styles: _Styles = {"auto": {"label": "auto", "color": "black", "ls": "--", "linewidth": 1}}
    for number, (engine, marker) in enumerate(zip(order, itertools.cycle(_MARKERS))):
        lap, color = divmod(number, len(_COLORS))
        styles[engine] = {"label": _plain(engine), "color": _COLORS[color], "marker": marker}
        styles[engine] |= {"markersize": 4.5, "ls": ("-", "-.", ":")[lap % 3]}
    return styles


def _plain(text: str) -> str:
    return text.replace("$", r"\$")  # matplotlib reads mathematics between dollar signs
