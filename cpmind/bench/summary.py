"""What the records of a sweep say: medians, faults and crossovers, in words, tables and JSON."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple, TypeVar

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
NEAR_FACTOR, NEAR_SECONDS = 2, 0.2
HARD_SECONDS = 1
SHORTEST = 0.001  # seconds; a logarithm needs more than none

TableOfRuns = tuple[list[str], list[list[object]]]
_Key = TypeVar("_Key", bound=Hashable)


def grouped(
    records: Iterable[Measurement], key: Callable[[Measurement], _Key]
) -> dict[_Key, list[Measurement]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record)].append(record)
    return dict(groups)


def by_engine(records: Iterable[Measurement]) -> dict[str, list[Measurement]]:
    return grouped(records, lambda record: record.engine)


def by_cell(records: Iterable[Measurement]) -> dict[Instance, list[Measurement]]:
    """A cell of the grid holds the instances that differ only in their seed."""
    return grouped(records, lambda record: replace(record.instance, seed=0))


def median_seconds(records: Iterable[Measurement]) -> float:
    """A run with no answer counts as infinite, so the median is, once half the runs have none."""
    return median(record.seconds for record in records)


def attempted(records: Iterable[Measurement]) -> list[Measurement]:
    """A refusal is no time, so it has no place on a curve."""
    return [record for record in records if record.outcome is not Completion.REFUSED]


def misses(records: Iterable[Measurement]) -> Counter[Completion]:
    return Counter(record.outcome for record in records if record.outcome is not Completion.SOLVED)


def faults(records: Sequence[Measurement]) -> list[str]:
    """Describe each run that failed, and each instance whose answers differ."""
    failed = (record for record in records if record.outcome is Completion.FAILED)
    found = [f"{run.engine} failed at {run.instance}: {run.reason}" for run in failed]
    answered = (record for record in records if record.answer is not None)
    for instance, runs in grouped(answered, lambda record: record.instance).items():
        if len({run.answer for run in runs}) > 1:
            answers = "; ".join(f"{run.engine} says {run.answer}" for run in runs)
            found.append(f"the engines disagree at {instance}: {answers}")
    return found


class AutoScore(NamedTuple):
    """Over the instances that `auto` and another engine tried."""

    decided: int
    """Some run has an answer."""
    near: int
    """`auto` took at most NEAR_FACTOR times the best other engine's time, or NEAR_SECONDS more."""
    hard: int
    """Decided, and the best other engine took more than HARD_SECONDS."""
    undecided: int


def auto_score(records: Iterable[Measurement]) -> AutoScore:
    pairs = []
    for runs in grouped(records, lambda record: record.instance).values():
        seconds = {run.engine: run.seconds for run in runs}
        if "auto" in seconds and len(seconds) > 1:
            pairs.append((seconds.pop("auto"), min(seconds.values())))
    decided = [pair for pair in pairs if min(pair) < math.inf]
    return AutoScore(
        decided=len(decided),
        near=sum(auto <= max(NEAR_FACTOR * best, best + NEAR_SECONDS) for auto, best in decided),
        hard=sum(best > HARD_SECONDS for _, best in decided),
        undecided=len(pairs) - len(decided),
    )


def crossover(records: Iterable[Measurement]) -> float | None:
    """Return log10 of the number of codes past which a solver beats enumeration for good.

    It is interpolated between two sizes, with a median that has no answer put at the time limit.
    """
    leads = []
    for size, runs in sorted(grouped(records, lambda record: record.instance.size).items()):
        medians = {engine: capped_median(own) for engine, own in by_engine(attempted(runs)).items()}
        medians.pop("auto", None)
        if (enum := medians.pop("enum", None)) is not None and medians:
            leads.append((math.log10(size), math.log(min(medians.values()) / enum)))
    for (larger, behind), (smaller, ahead) in itertools.pairwise(reversed(leads)):
        if behind < 0 < ahead:
            return smaller + (larger - smaller) * ahead / (ahead - behind)
        if behind > 0:
            break
    return None


def capped_median(records: Sequence[Measurement]) -> float:
    seconds = median_seconds(records)
    return records[0].limits.seconds if seconds == math.inf else max(seconds, SHORTEST)


def summary_json(records: Sequence[Measurement], found: Sequence[str]) -> dict[str, object]:
    cells = []
    for cell, engine, runs in _by_cell_and_engine(records):
        seconds = median_seconds(runs)
        figures = {"runs": len(runs), "median_seconds": seconds if seconds < math.inf else None}
        cells.append({**cell.to_json(), "engine": engine, **figures, "misses": misses(runs)})
    return {
        "status": "failed" if found else "ok",
        "game": None,
        "assumed": [],
        "format": FORMATS[-1],
        "faults": found,
        "auto": auto_score(records)._asdict(),
        "cells": cells,
        "runs": [record.to_json() for record in records],
    }


def summary_lines(records: Sequence[Measurement], found: Sequence[str]) -> Iterator[str]:
    """Yield what stands under the table."""
    refused = (record for record in records if record.outcome is Completion.REFUSED)
    for engine, runs in by_engine(refused).items():
        first = min(runs, key=lambda run: run.instance.size)  # the larger have the same cause
        yield f"{engine} refused {first.instance.name}: {first.reason}"
    if (score := auto_score(records)).decided:
        yield (
            f"auto is within {NEAR_FACTOR} times or {NEAR_SECONDS} s of the best "
            f"engine on {score.near} of {score.decided} instances "
            f"({score.near / score.decided:.1%}); the best engine took over "
            f"{HARD_SECONDS} s on {score.hard}."
        )
    if score.undecided:
        yield f"Instances that no engine finished: {score.undecided}."
    for machine in dict.fromkeys(tuple(record.machine.items()) for record in records):
        yield "Measured on: " + ", ".join(f"{name} {value}" for name, value in machine)
    for fault in found:
        yield Stressed(f"FAILED: {fault}", "bold red")
    if not found:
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
    for cell, runs in by_cell(records).items():
        yield from ((cell, *group) for group in by_engine(runs).items())


def _csv_row(cell: Instance, engine: str, runs: Sequence[Measurement]) -> dict[str, object]:
    seconds = median_seconds(runs)
    row: dict[str, object] = dict(zip(_CELL, _cell(cell, runs), strict=True))
    row |= {"rows": median(run.board_rows for run in runs), "share": cell.rows, "codes": cell.size}
    row |= {"engine": engine, "runs": len(runs), "missed": misses(runs).total()}
    row["seconds"] = round(seconds, 4) if seconds < math.inf else None
    return row | {name: it for name, it in _figures(runs).items() if name not in row}


def _figures(runs: Sequence[Measurement]) -> dict[str, float]:
    names = dict.fromkeys(name for run in runs for name in run.statistics)
    return {name: median(run.statistics.get(name, 0) for run in runs) for name in names}


def medians_table(records: Sequence[Measurement]) -> TableOfRuns:
    engines = list(by_engine(records))
    rows = []
    for cell, runs in by_cell(records).items():
        own = by_engine(runs)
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
    missed, seconds = misses(runs), median_seconds(runs)
    if list(missed.values()) == [len(runs)]:
        (outcome,) = missed
        limit = min(run.limits.seconds for run in runs)
        return f"timeout (>{limit:g})" if outcome is Completion.TIMEOUT else outcome.value
    time = _seconds(seconds) if seconds < math.inf else "no median"
    shares = ", ".join(f"{count}/{len(runs)} {outcome}" for outcome, count in missed.items())
    if guesses := _figures([run for run in runs if run.seconds < math.inf]).get("guesses"):
        time += f", {guesses:g} {'guess' if guesses == 1 else 'guesses'}"
    return f"{time} ({shares})" if shares else time


def _seconds(seconds: float) -> str:
    return f"{seconds:.{3 if seconds < 0.1 else 2 if seconds < 10 else 1}f}"
