"""Made-up records, for the tests of all that reads them."""

from cpmind.bench.instances import Instance, Limits, Task
from cpmind.bench.results import Outcome, Record
from tests.brute import small_game


def record(engine, seconds, *, pegs=4, lies=0, seed=0, answer="1 codes", **more):
    """`seconds` is a time, or the outcome of a run with no answer."""
    instance = Instance(Task.COUNT, small_game(pegs, 10, lies=lies), seed, "100%")
    fields = {"instance": instance, "engine": engine, "limits": Limits(10)}
    if isinstance(seconds, str):
        return Record(**fields | more, outcome=Outcome(seconds), solve_seconds=0.5)
    times = {"build_seconds": seconds / 4, "solve_seconds": 3 * seconds / 4}
    return Record(**fields | times | more, outcome=Outcome.SOLVED, answer=answer)
