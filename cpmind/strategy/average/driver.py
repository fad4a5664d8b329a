"""A whole search: a good total first, then ever higher lower bounds, with tasks on the workers."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from cpmind.certificate.build import StrategyBuilder
from cpmind.certificate.model import Strategy
from cpmind.errors import InternalError
from cpmind.rules.feedback.scoring import Array
from cpmind.strategy.average.checkpoint import AverageCheckpoint
from cpmind.strategy.average.solver import AverageSolvers, AverageTask, Totals, run_on_cluster
from cpmind.strategy.average.top import PositionGoal, Request, TotalGoal
from cpmind.strategy.limits import NEVER
from cpmind.support import Budget
from cpmind.support.workers import Pool, Tasks

# In units of work, of a few nanoseconds each. With several workers the first guess is split soon,
# so that each has a task.
QUOTA, FIRST_QUOTA = 250_000_000, 20_000_000
WIDTHS = (1, 4, 12)
LAST_GAP = 0.01  # of the total, below which halving the gap costs nearly as much as closing it


class AverageSearch:
    """`root` has sound bounds at every moment, and the plan behind the upper one.

    Its totals are `unplayed` too high: under `identify` they count a last guess of each candidate.
    """

    def __init__(self, solvers: AverageSolvers, candidates: Array, depth: int) -> None:
        self._solvers = solvers
        extra = not solvers.setup.hit
        self.root = PositionGoal(solvers, candidates, depth + extra)
        self.unplayed = extra * len(candidates)
        self.positions = 0

    def run(
        self,
        pool: Pool,
        budget: Budget,
        checkpoint: AverageCheckpoint | None = None,
        watch: Callable[[], None] = lambda: None,
    ) -> None:
        """Return when the bounds meet, or raise LimitReached. `watch` is called all along."""
        run = self._solvers.run if pool.local else run_on_cluster
        tasks = Tasks[TotalGoal, AverageTask, Totals](pool)
        try:
            for limit, width in self._rounds():
                while True:
                    free, busy = tasks.room, {goal for goal, _ in tasks}
                    wanted = list(islice(self.root.requests(limit, width), len(busy) + free + 1))
                    if not wanted:
                        break
                    budget.check()
                    for request in [it for it in wanted if it.goal not in busy][:free]:
                        tasks.start(run, request.goal, self._task(request, pool))
                    for goal, task, totals in tasks.ended():
                        self.positions += totals.positions
                        goal.learn(totals, task.width)
                        if checkpoint is not None:
                            checkpoint.add(goal.path, task.width, totals)
                    watch()
        finally:
            for _, task in tasks:
                task.stop[0] = 1
            tasks.cancel()

    def _rounds(self) -> Iterator[tuple[int, int]]:
        """Yield a limit and a width for each round.

        Halving the gap first costs little, and leaves a useful lower bound if time runs out.
        """
        root = self.root
        if self._solvers.setup.uses("narrow"):
            for width in WIDTHS:
                if width < WIDTHS[-1] or root.split:
                    yield NEVER, width
                if width > 1 and root.upper < NEVER:
                    yield (root.lower + root.upper) // 2, 0
            while LAST_GAP * root.upper + 1 < root.upper - root.lower and root.upper < NEVER:
                yield (root.lower + root.upper) // 2, 0
        yield NEVER, 0
        if root.lower != root.upper:
            raise InternalError("the search ended, and its bounds did not meet")

    def _task(self, request: Request, pool: Pool) -> AverageTask:
        goal, limit, width = request
        quota = FIRST_QUOTA if pool.size > 1 and len(goal.path) < 2 else QUOTA
        question = goal.candidates, goal.depth, goal.guess, limit, width
        return AverageTask(self._solvers.setup, *question, to_beat=goal.upper, quota=quota)

    def strategy(self) -> Strategy:
        """Return the strategy behind the upper bound, not yet verified."""
        solvers, builder = self._solvers, StrategyBuilder(self._solvers.space.answers)
        guesses = iter(self.root.plan.tolist())

        def node(candidates: Array) -> int:
            if len(candidates) <= solvers.settled:
                return builder.add(int(candidates[0]))
            guess = next(guesses)
            if solvers.setup.candidates_only and guess not in candidates:
                raise InternalError("the search played a guess that is no candidate")
            parts = {at: it for at, it in solvers.planner.parts(candidates, guess) if len(it) > 1}
            answers = solvers.prepare(Budget()).in_space(np.array(guess), np.array([*parts], int))
            nodes = map(node, parts.values())
            return builder.add(guess, dict(zip(answers.tolist(), nodes, strict=True)))

        if len(self.root.candidates) > 1:
            node(self.root.candidates)
        return builder.build()
