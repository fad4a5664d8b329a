"""The records of a sweep in words, as a table and as JSON."""

import math
from collections.abc import Iterator, Sequence
from statistics import median

from cpmind.bench import report
from cpmind.bench.instances import Instance
from cpmind.bench.results import FORMATS, Completion, Measurement
from cpmind.report.common import Stressed
from cpmind.report.formats import csv_table, latex_table, markdown_table
from cpmind.support import counted
from cpmind.support.words import range_words

TITLE = "Median CPU seconds to build and solve"
_CELL = ("task", "instance", "lies", "rows")
_PARTS = ("load", "build", "solve", "wall")
_COUNTERS = ("guesses", "lies_told", "conflicts", "prefixes", "positions")
_MINOR = ("restarts", "decisions", "propagations")  # any other figure is a size

TableOfRuns = tuple[list[str], list[list[object]]]


def summary_json(records: Sequence[Measurement], faults: Sequence[str]) -> dict[str, object]:
    cells = []
    for cell, engine, runs in _by_cell_and_engine(records):
        seconds = report.median_seconds(runs)
        figures = {"runs": len(runs), "median_seconds": seconds if seconds < math.inf else None}
        cells.append({**cell.to_json(), "engine": engine, **figures, "misses": report.misses(runs)})
    return {
        "status": "failed" if faults else "ok",
        "game": None,
        "assumed": [],
        "format": FORMATS[-1],
        "faults": faults,
        "auto": report.auto_score(records)._asdict(),
        "cells": cells,
        "runs": [record.to_json() for record in records],
    }


def summary_lines(records: Sequence[Measurement], faults: Sequence[str]) -> Iterator[str]:
    """Yield what stands under the table."""
    refused = (record for record in records if record.outcome is Completion.REFUSED)
    for engine, runs in report.by_engine(refused).items():
        first = min(runs, key=lambda run: run.instance.size)  # the larger have the same cause
        yield f"{engine} refused {first.instance.name}: {first.reason}"
    if (score := report.auto_score(records)).decided:
        yield (
            f"auto is within {report.NEAR_FACTOR} times or {report.NEAR_SECONDS} s of the best "
            f"engine on {score.near} of {score.decided} instances "
            f"({score.near / score.decided:.1%}); the best engine took over "
            f"{report.HARD_SECONDS} s on {score.hard}."
        )
    if score.undecided:
        yield f"Instances that no engine finished: {score.undecided}."
    for machine in dict.fromkeys(tuple(record.machine.items()) for record in records):
        yield "Measured on: " + ", ".join(f"{name} {value}" for name, value in machine)
    for fault in faults:
        yield Stressed(f"FAILED: {fault}", "bold red")
    if not faults:
        yield f"No two answers differ, in {counted(len(records), 'run')}."


def formatted(records: Sequence[Measurement], form: str, *, details: bool) -> str:
    if form == "csv":
        return csv_table(_csv_row(*group) for group in _by_cell_and_engine(records))
    headings, rows = (details_table if details else medians_table)(records)
    if form == "markdown":
        return markdown_table(TITLE, [headings, *rows])
    return latex_table(TITLE, [headings, *rows], "llrr|" + "r" * (len(headings) - len(_CELL)))


def _by_cell_and_engine(
    records: Sequence[Measurement],
) -> Iterator[tuple[Instance, str, list[Measurement]]]:
    for cell, runs in report.by_cell(records).items():
        yield from ((cell, *group) for group in report.by_engine(runs).items())


def _csv_row(cell: Instance, engine: str, runs: Sequence[Measurement]) -> dict[str, object]:
    seconds = report.median_seconds(runs)
    row: dict[str, object] = dict(zip(_CELL, _cell(cell, runs), strict=True))
    row |= {"rows": median(run.board_rows for run in runs), "share": cell.rows, "codes": cell.size}
    row |= {"engine": engine, "runs": len(runs), "missed": report.misses(runs).total()}
    row["seconds"] = round(seconds, 4) if seconds < math.inf else None
    return row | {name: it for name, it in _figures(runs).items() if name not in row}


def _figures(runs: Sequence[Measurement]) -> dict[str, float]:
    names = dict.fromkeys(name for run in runs for name in run.statistics)
    return {name: median(run.statistics.get(name, 0) for run in runs) for name in names}


def medians_table(records: Sequence[Measurement]) -> TableOfRuns:
    engines = list(report.by_engine(records))
    rows = []
    for cell, runs in report.by_cell(records).items():
        own = report.by_engine(runs)
        times = (_time(own[engine]) if engine in own else "" for engine in engines)
        rows.append([*_cell(cell, runs), *times])
    return [*_CELL, *engines], rows


def details_table(records: Sequence[Measurement]) -> TableOfRuns:
    rows = [
        [*_cell(cell, runs), engine, _time(runs), *_details(runs)]
        for cell, engine, runs in _by_cell_and_engine(records)
    ]
    return [*_CELL, "engine", "total", *_PARTS, "peak MB", "added MB", "used", "size", "work"], rows


def _details(runs: Sequence[Measurement]) -> list[str]:
    words = {name: f"{it:,.0f} {name.replace('_', ' ')}" for name, it in _figures(runs).items()}
    return [
        *(_seconds(median(getattr(run, f"{part}_seconds") for run in runs)) for part in _PARTS),
        f"{median(run.peak_mb for run in runs):.0f}",
        f"{median(run.peak_mb - run.loaded_mb for run in runs):.1f}",
        ", ".join(dict.fromkeys(run.used for run in runs if run.used)),
        ", ".join(it for name, it in words.items() if name not in _COUNTERS + _MINOR),
        ", ".join(it for name, it in words.items() if name in _COUNTERS),
    ]


def _cell(cell: Instance, runs: Sequence[Measurement]) -> list[object]:
    share = f" ({cell.rows})" if cell.rows and cell.rows.endswith("%") else ""
    rows = f"{median(run.board_rows for run in runs):.0f}{share}" if cell.task.has_board else ""
    name = ", ".join(filter(None, (cell.name, cell.ending, cell.rule)))
    return [cell.task.value, name, _lies(cell), rows]


def _lies(cell: Instance) -> str:
    game = cell.game
    lies = range_words(cell.min_lies, game.lies) if cell.min_lies else str(game.lies)
    exact = "exactly " if cell.min_lies == game.lies > 0 else ""
    slip = f", slip {game.max_slip}" if game.max_slip else ""
    return ("fewest" if cell.lies_assumed else exact + lies) + slip


def _time(runs: Sequence[Measurement]) -> str:
    """As in "0.41", "timeout", or "2.3 (1/5 timeout)"."""
    misses, seconds = report.misses(runs), report.median_seconds(runs)
    if list(misses.values()) == [len(runs)]:
        (outcome,) = misses
        limit = min(run.limits.seconds for run in runs)
        return f"timeout (>{limit:g})" if outcome is Completion.TIMEOUT else outcome.value
    time = _seconds(seconds) if seconds < math.inf else "no median"
    shares = ", ".join(f"{count}/{len(runs)} {outcome}" for outcome, count in misses.items())
    if guesses := _figures([run for run in runs if run.seconds < math.inf]).get("guesses"):
        time += f", {guesses:g} {'guess' if guesses == 1 else 'guesses'}"
    return f"{time} ({shares})" if shares else time


def _seconds(seconds: float) -> str:
    return f"{seconds:.{3 if seconds < 0.1 else 2 if seconds < 10 else 1}f}"
