"""Running CP-SAT so that it heeds a deadline and Ctrl-C, and hands over solutions as they come.

The solver runs in a thread of its own, because the main thread takes no signal while it is inside
the solver. The caller's thread waits, and stops the search whenever it leaves. Parts of
presolve do not look for that request; on a huge model the thread is then left to end by itself.
"""

import atexit
import math
import queue
import threading
from collections.abc import Generator, Sequence

from ortools.sat.python import cp_model

from cpmind.errors import InputError, LimitReached
from cpmind.support import Budget

_POLL_SECONDS = 0.02
_GRACE_SECONDS = 0.3
_BACKLOG = 256  # solutions that the solver may be ahead of its reader

Values = tuple[int, ...]


class _Search(cp_model.CpSolverSolutionCallback):
    def __init__(self, expressions: Sequence[cp_model.LinearExprT]) -> None:
        super().__init__()
        self._expressions = expressions
        self.stopped = False
        self.events: queue.Queue[Values | cp_model.CpSolverStatus | Exception]
        self.events = queue.Queue(_BACKLOG)

    def on_solution_callback(self) -> None:
        if self.stopped:
            self.stop_search()
        else:
            self.events.put(tuple(map(self.value, self._expressions)))

    def run(self, solver: cp_model.CpSolver, model: cp_model.CpModel) -> None:
        try:
            self.events.put(solver.solve(model, self))
        except Exception as error:
            self.events.put(error)


def solutions(
    solver: cp_model.CpSolver,
    model: cp_model.CpModel,
    expressions: Sequence[cp_model.LinearExprT],
    budget: Budget,
) -> Generator[Values, None, None]:
    """Yield the expressions' values in each solution. It ends only if the search was complete."""
    budget.check()
    solver.parameters.catch_sigint_signal = False  # its handler would replace Python's for good
    search = _Search(expressions)
    thread = threading.Thread(target=search.run, args=(solver, model), name="cp-sat", daemon=True)

    def stop(seconds: float = math.inf) -> None:
        search.stopped = True
        grace = Budget.of(seconds)
        while thread.is_alive() and not grace.expired:
            solver.stop_search()  # again and again, since a search that has not begun misses it
            while not search.events.empty():
                search.events.get()
            thread.join(_POLL_SECONDS)
        if not thread.is_alive():
            atexit.unregister(stop)

    atexit.register(stop)  # Python must not shut down under a running solver
    try:
        thread.start()
        while isinstance(event := _next_event(search, budget), tuple):
            yield event
    finally:
        stop(_GRACE_SECONDS)
    if isinstance(event, Exception):
        raise event
    if event == cp_model.MODEL_INVALID:
        raise InputError(f"CP-SAT refused the model: {model.validate() or solver.solution_info()}")
    if event not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise LimitReached("CP-SAT reached one of its limits")


def _next_event(search: _Search, budget: Budget) -> Values | cp_model.CpSolverStatus | Exception:
    while True:
        budget.check()
        try:
            return search.events.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            continue
