"""The sweep: every run in a process of its own, on local or Dask workers, recorded as it ends."""

import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from cpmind.bench.boards import seeded_board
from cpmind.bench.instances import Run
from cpmind.bench.results import Completion, Measurement, ResultsFile
from cpmind.rules.game import game_to_json
from cpmind.support import Budget
from cpmind.support.workers import fan_out, open_pool
from cpmind.text.plain import format_board

CHILD = (sys.executable, "-m", "cpmind.bench.child")
# The child keeps its own limits. This is for one that hangs, and leaves time to compile kernels.
_WALL_FACTOR, _WALL_SPARE_SECONDS = 20, 900
_POLL_SECONDS = 0.2


def sweep(
    runs: Sequence[Run],
    results: ResultsFile,
    budget: Budget,
    workers: int = 1,
    scheduler: str | None = None,
) -> None:
    """Measure these runs, and add each to the results as it ends."""
    budget.report(f"0 of {len(runs):,} runs", 0)
    with (
        open_pool(workers, scheduler, budget) as pool,
        closing(fan_out(pool, measure, runs)) as records,
    ):
        for done, record in enumerate(records, 1):
            results.add(record)
            budget.report(f"{done:,} of {len(runs):,} runs: {record.instance}", done / len(runs))


def still_to_do(runs: Sequence[Run], results: ResultsFile) -> list[Run]:
    """Code of the user's own is always run again, since it may have been edited."""

    def done(run: Run) -> bool:
        record = results.records.get((run.instance, run.engine))
        return record is not None and record.stands_under(run.limits) and not run.loads_code

    return [run for run in runs if not done(run)]


def measure(run: Run, stop: threading.Event | None = None) -> Measurement:
    instance, engine, limits, feedback = run
    text, rows = instance.text, 0
    if text is not None:
        rows = int(instance.rows or 0)
    elif instance.task.has_board:
        board = seeded_board(instance)
        text, rows = format_board(board), len(board.clues)
    job = {
        "instance": instance.to_json(),
        "text": text,
        "listed": None if instance.listed is None else game_to_json(instance.listed),
        "engine": engine,
        "limits": limits,
        "feedback": feedback,
        "folder": str(Path.cwd()),
    }
    figures = _in_child(job, limits.seconds * _WALL_FACTOR + _WALL_SPARE_SECONDS, stop)
    figures |= {"outcome": Completion(figures["outcome"]), "board_rows": rows}
    figures["machine"] = _machine()
    return Measurement(instance=instance, engine=engine, limits=limits, **figures)


def _in_child(job: dict[str, Any], seconds: float, stop: threading.Event | None) -> dict[str, Any]:
    deadline = time.monotonic() + seconds
    with tempfile.TemporaryFile("w+") as stdin:
        json.dump(job, stdin)
        stdin.seek(0)
        child = subprocess.Popen(
            CHILD,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=Path(__file__).parents[2],  # so that the child imports this very cpmind
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # its idle threads use CPU time
            errors="replace",
        )
    with child:
        try:
            while time.monotonic() < deadline and not (stop and stop.is_set()):
                with suppress(subprocess.TimeoutExpired):
                    return _report(*child.communicate(timeout=_POLL_SECONDS), child.returncode)
        finally:
            child.kill()
    return {"outcome": Completion.TIMEOUT, "reason": "the process did not end by itself"}


def _report(out: str, errors: str, status: int) -> dict[str, Any]:
    """The report is the last line, since a solver may have been told to log."""
    with suppress(ValueError, IndexError):
        figures: dict[str, Any] = json.loads(out.splitlines()[-1])
        return figures
    last = errors.strip().rpartition("\n")[2]
    reason = f"the process ended with status {status}. {last}"
    return {"outcome": Completion.FAILED, "reason": reason}


@cache
def _machine() -> dict[str, str]:
    """Return what a figure was measured on."""
    machine = {
        "cpu": platform.processor() or "unknown",
        "cores": str(os.cpu_count()),
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
    }
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()):
            machine["cpu"] = found[1].strip()
    for package in ("cpmind", "ortools", "python-sat", "numpy", "numba"):
        with suppress(PackageNotFoundError):
            machine[package] = version(package)
    return machine
