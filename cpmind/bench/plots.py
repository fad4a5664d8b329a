"""Plots of a sweep: time against size, time against lies, and a cactus plot."""

import math
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, MaxNLocator

from cpmind.bench.instances import MEANINGS, Instance
from cpmind.bench.report import (
    SHORTEST,
    attempted,
    by_engine,
    capped_median,
    crossover,
    grouped,
    median_seconds,
)
from cpmind.bench.results import PLOTS, Measurement, plot_path
from cpmind.support import StrPath
from cpmind.support.files import atomic_path

_COLORS = {"enum": "#009e73", "sat": "#0072b2", "cpsat": "#d55e00", "search": "#cc79a7"}
_COLUMNS = 3
_TIME = "CPU seconds"

_Axis = Callable[[Instance], float]


def write_plots(records: Sequence[Measurement], folder: StrPath) -> list[Path]:
    """Write the plots that these records have points for, and return their paths."""
    figures = zip(
        PLOTS, (against_size(records), against_lies(records), cactus(records)), strict=True
    )
    paths = []
    for name, figure in figures:
        if figure is not None:
            paths.append(plot_path(folder, name))
            with atomic_path(paths[-1]) as scratch:
                figure.savefig(scratch, format="png", dpi=100)
    return paths


def against_size(records: Sequence[Measurement]) -> Figure | None:
    def size(instance: Instance) -> float:
        return math.log10(instance.size)

    def rest(instance: Instance) -> Hashable:
        game, lies = instance.game, (instance.game.lies, instance.min_lies, instance.game.max_slip)
        return lies, game.repeats, game.feedback, game.false_marks, instance.lists, instance.rows

    series = _longest_series(records, size, rest)
    figure, panels = _panels(len(series), "codes")
    for axes, runs in zip(panels, series, strict=True):
        _draw_medians(axes, runs, size, f"lies: {runs[0].instance.game.lies}")
        axes.xaxis.set_major_formatter(lambda power, _: f"$10^{{{power:g}}}$")
        if (power := crossover(runs)) is not None:
            axes.axvline(power, color="gray", linestyle=":", label="crossover")
            axes.annotate(
                f" $10^{{{power:.1f}}}$", (power, 0.03), xycoords=axes.get_xaxis_transform()
            )
    return _with_legend(figure) if series else None


def against_lies(records: Sequence[Measurement]) -> Figure | None:
    def lies(instance: Instance) -> float:
        return instance.game.lies

    def rest(instance: Instance) -> Hashable:
        return instance.name, instance.rows, instance.min_lies, instance.game.max_slip

    series = _longest_series(records, lies, rest)
    figure, panels = _panels(len(series), "lies")
    for axes, runs in zip(panels, series, strict=True):
        _draw_medians(axes, runs, lies, runs[0].instance.name)
    return _with_legend(figure) if series else None


def cactus(records: Sequence[Measurement]) -> Figure | None:
    """For each engine, the n-th point is the time limit under which it solves n instances."""
    figure, (axes,) = _panels(1, "instances solved")
    figure.set_size_inches(6, 3.6)
    for engine, runs in by_engine(records).items():
        seconds = sorted(max(run.seconds, SHORTEST) for run in runs if run.seconds < math.inf)
        label = f"{engine}: {len(seconds)} of {len(runs)}"
        axes.plot(range(1, len(seconds) + 1), seconds, label=_plain(label), **_style(engine))
    return _with_legend(figure) if records else None


def _longest_series(
    records: Sequence[Measurement], axis: _Axis, rest: Callable[[Instance], Hashable]
) -> list[list[Measurement]]:
    """For each task, return the runs that agree in all the rest and spread most along the axis."""

    def spread(runs: list[Measurement]) -> int:
        return len({axis(run.instance) for run in runs})

    seeded = (record for record in records if record.instance.file is None)
    longest = (
        max(grouped(runs, lambda run: rest(run.instance)).values(), key=spread)
        for runs in grouped(seeded, lambda run: run.instance.task).values()
    )
    return [runs for runs in longest if spread(runs) > 1]


def _draw_medians(axes: Axes, records: Sequence[Measurement], axis: _Axis, note: str) -> None:
    axes.set_title(f"{MEANINGS[records[0].instance.task]} ({note})", fontsize=10)
    for engine, own in by_engine(attempted(records)).items():
        points = sorted(grouped(own, lambda run: axis(run.instance)).items())
        medians = [capped_median(runs) for _, runs in points]
        (line,) = axes.plot([x for x, _ in points], medians, label=_plain(engine), **_style(engine))
        for (x, runs), y in zip(points, medians, strict=True):
            if median_seconds(runs) == math.inf:
                axes.plot(x, y, "^", color=line.get_color(), markerfacecolor="white")
                axes.plot([], [], "^", color="gray", markerfacecolor="white", label="no answer")


def _panels(count: int, label: str) -> tuple[Figure, list[Axes]]:
    rows, columns = math.ceil(count / _COLUMNS), min(count, _COLUMNS)
    figure = Figure(figsize=(1.4 + 3.2 * columns, 0.4 + 2.6 * rows), layout="constrained")
    panels = [figure.add_subplot(rows, columns, index + 1) for index in range(count)]
    for axes in panels:
        axes.set(xlabel=label, ylabel=_TIME, yscale="log")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter(LogFormatter())
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _with_legend(figure: Figure) -> Figure:
    lines = {str(line.get_label()): line for axes in figure.axes for line in axes.lines}
    named = {label: line for label, line in lines.items() if not label.startswith("_")}
    figure.legend(named.values(), named.keys(), loc="outside right upper", frameon=False)
    return figure


def _style(engine: str) -> dict[str, Any]:
    if engine == "auto":
        return {"color": "black", "linestyle": "--", "linewidth": 1}
    return {"color": _COLORS.get(engine), "marker": "."}


def _plain(text: str) -> str:
    return text.replace("$", r"\$")  # matplotlib reads mathematics between dollar signs
