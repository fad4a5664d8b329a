"""The process of one run: reads the run from stdin, and writes what it measured to stdout.

An engine stops at its budget by itself. A watchdog ends the process if it does not, or if it
takes too much memory.
"""

import json
import math
import os
import re
import signal
import sys
import threading
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

from cpmind.bench.instances import Caps, Instance
from cpmind.bench.results import Completion
from cpmind.bench.tasks import Trial
from cpmind.errors import InputError, InternalError, LimitReached
from cpmind.model.formulation import FaultyFormulation
from cpmind.rules.feedback.own import own_feedback
from cpmind.rules.game import game_from_json
from cpmind.support import Budget
from cpmind.support.plugins import load_named

_GRACE_SECONDS = 1
_WATCH_SECONDS = 0.05


@dataclass(frozen=True)
class CpuBudget(Budget):
    """Runs out with CPU time, so that other work on the machine causes no timeout."""

    cpu_deadline: float = math.inf

    @property
    def remaining(self) -> float:
        return max(0.0, min(super().remaining, self.cpu_deadline - time.process_time()))


def peak_megabytes() -> float:
    """Return the most resident memory so far, or 0 where the system does not tell."""
    if sys.platform == "linux":  # there, getrusage counts the parent's memory too
        status = Path("/proc/self/status").read_text()
        if found := re.search(r"VmHWM:\s*(\d+)", status):
            return int(found[1]) / 1024
    if sys.platform == "win32":
        return 0
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / (1 << 20)


class Stopwatch:
    """Starts its clocks when it is made."""

    def __init__(self, attempt: Trial, limits: Caps) -> None:
        self._attempt, self._limits = attempt, limits
        self._ending = threading.Lock()
        self._loaded = peak_megabytes()
        self._cpu, self._wall = time.process_time(), time.perf_counter()

    def run(self) -> NoReturn:
        threading.Thread(target=self._watch, daemon=True).start()
        budget = CpuBudget(cpu_deadline=self._cpu + self._limits.seconds)
        try:
            self._finish(Completion.SOLVED, self._attempt.answer(budget))
        except MemoryError:
            self._finish(Completion.MEMORY)
        except (InternalError, FaultyFormulation) as error:
            self._finish(Completion.FAILED, reason=str(error))
        except (LimitReached, InputError) as error:
            outcome = Completion.TIMEOUT if budget.expired else Completion.REFUSED
            self._finish(outcome, reason=str(error))

    def _watch(self) -> NoReturn:
        while peak_megabytes() <= self._limits.memory:
            if time.process_time() > self._cpu + self._limits.seconds + _GRACE_SECONDS:
                self._finish(Completion.TIMEOUT)
            time.sleep(_WATCH_SECONDS)
        self._finish(Completion.MEMORY)

    def _finish(
        self, outcome: Completion, answer: str | None = None, reason: str | None = None
    ) -> NoReturn:
        self._ending.acquire()  # for good: of the two threads, only the first reports
        cpu, wall = time.process_time() - self._cpu, time.perf_counter() - self._wall
        statistics: dict[str, float] = dict(self._attempt.statistics)
        build, check = (statistics.pop(f"{part}_seconds", 0) for part in ("build", "check"))
        statistics.pop("solve_seconds", None)
        peak = peak_megabytes()
        seconds = {"load": self._cpu, "build": build, "solve": cpu - build - check, "check": check}
        report = {
            "outcome": Completion.MEMORY if peak > self._limits.memory else outcome,
            "answer": answer,
            "reason": reason,
            "used": "+".join(self._attempt.used),
            **{f"{part}_seconds": round(value, 4) for part, value in seconds.items()},
            "wall_seconds": round(wall, 4),
            "loaded_mb": round(self._loaded, 1),
            "peak_mb": round(peak, 1),
            "statistics": statistics,
        }
        print(f"\n{json.dumps(report)}", flush=True)  # a solver may have left a line open
        os._exit(0)  # a solver's thread may still be running


def main() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    job = json.load(sys.stdin)
    instance = replace(Instance.from_json(job["instance"]), text=job["text"])
    os.chdir(job["folder"])
    if job["listed"] is not None:
        own = job["feedback"] and own_feedback(load_named(job["feedback"]))
        instance = replace(instance, listed=game_from_json(job["listed"], own))
    attempt = Trial(instance, job["engine"])
    attempt.load()
    Stopwatch(attempt, Caps(*job["limits"])).run()


if __name__ == "__main__":
    main()
