"""A whole search: gives the tasks to the workers, and takes turns between KWB and PPBFB."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial

from cpmind.certificate.model import Bound, Certificate
from cpmind.rules import Ending
from cpmind.space.position import Position
from cpmind.status import Status
from cpmind.strategy.decision import Decision, TooLarge
from cpmind.strategy.limits import DEFAULT_MEMORY, MAX_DEPTH
from cpmind.strategy.options import EngineName, Options
from cpmind.strategy.runtime import jit
from cpmind.strategy.runtime.blocked import blocked_table
from cpmind.strategy.runtime.workspace import SearchSetup
from cpmind.strategy.search.checkpoint import open_checkpoint
from cpmind.strategy.search.graph import as_refutation, as_strategy
from cpmind.strategy.search.knowledge import Knowledge
from cpmind.strategy.search.rings import rings_of
from cpmind.strategy.search.solver import Solver, load_kernels, run_task
from cpmind.strategy.search.task import Outcome, Result, Subgame, Task
from cpmind.strategy.search.top import Goal, Top
from cpmind.strategy.search.triangles import DEPTH as TRIANGLE_DEPTH
from cpmind.support import Budget
from cpmind.support.workers import Pool, Tasks, open_pool

FIRST_K = 4
K_GROWTH = 4
# In units of work, of a few nanoseconds each. The first plies are split soon, so that there are
# tasks for every worker, and symmetry is used where there is most of it.
QUOTAS = (1_000_000, 1_000_000, 1_000_000_000)
# With two pegs, positions stay symmetric far down. Small tasks make a refutation far smaller there.
TWO_PEG_QUOTA = 50_000
# Under `hit` with lies, the parts of a position this shallow take less time than a task's overhead.
SMALL_DEPTH = TRIANGLE_DEPTH + 1
LIFTED_DEPTH = 7  # below it, a refutation of its own is soon found
EVIDENCE_SHARE = 8  # of the memory, one part in so many: to assemble evidence takes it thrice
UNSTATED_PLAN_ROOM = 512  # MB, if no memory is given: the largest shipped strategy takes 220
MIN_HEAP = 4  # MB
CLOCK_TICK = 0.001  # at least: some clocks stand still for longer than a task takes


class Search:
    """What it has learnt is kept from call to call."""

    name = EngineName.SEARCH.value

    def __init__(
        self, setup: SearchSetup, start: Position, options: Options, pool: Pool, known: Knowledge
    ) -> None:
        self._setup, self._start, self._options = setup, start, options
        self._pool, self._known = pool, known
        self._space, self._planner = start.space, Solver(setup)
        self._table = blocked_table(setup.game, Budget(), hit=setup.hit)
        self._claim = partial(Certificate, start.game, start.ending)
        self._work: Counter[tuple[Subgame, bool]] = Counter()  # by root, and by "is it KWB?"
        self._not_lifted: set[int] = set()
        self.positions = 0

    def work(self) -> dict[str, int]:
        return {"positions": self.positions}

    def decide(self, depth: int, budget: Budget) -> Decision:
        """The start has two candidates or more. `certain` is searched as `identify`."""
        if (lifted := self._lifted(depth, budget)) is not None:
            return Decision(Status.NO, lifted, tentative=True)
        searched = max(min(depth, MAX_DEPTH) - (self._start.ending is Ending.CERTAIN), 0)
        result = self._take_turns(Subgame.of(self._start, searched), budget)
        if result.outcome is Outcome.WON:
            assert result.evidence is not None
            strategy = as_strategy(result.evidence, self._space, self._table)
            return Decision(Status.YES, self._claim(depth, strategy))
        if result.outcome is not Outcome.LOST:
            found = f"k = {self._options.k} found no strategy"
            reason = f"{found}, which does not show that there is none"
            return Decision(Status.UNKNOWN, reason=reason)
        if depth > MAX_DEPTH:  # a no for fewer says nothing
            raise TooLarge(f"the search goes {MAX_DEPTH} guesses deep, which are too few")
        return Decision(Status.NO, self._refutation(result, depth))

    def _lifted(self, depth: int, budget: Budget) -> Certificate | None:
        """Offer, once, a refutation with a lie and a guess fewer, which takes far less to find."""
        lesser, options = self._start.with_spare(self._start.spare - 1), self._options
        wanted = options.uses("lifting") and options.evidence and not options.k
        useful = lesser.hit and len(lesser) > 1 and LIFTED_DEPTH <= depth <= MAX_DEPTH
        if not (wanted and useful) or depth in self._not_lifted:
            return None
        result = self._take_turns(Subgame.of(lesser, depth - 1), budget)
        self._not_lifted.add(depth)
        return self._refutation(result, depth, Bound.LIFTING)

    def _refutation(self, result: Result, depth: int, *bounds: Bound) -> Certificate | None:
        """Return None unless the result is a loss whose evidence was kept."""
        start = self._start
        if result.outcome is not Outcome.LOST or not (result.evidence and self._options.evidence):
            self._known.make_room()
            return None
        if start.hit and start.game.lies and depth >= TRIANGLE_DEPTH:
            bounds = Bound.TRIANGLE, *bounds
        if not start.hit and len(rings_of(self._space)):
            bounds = Bound.RING, *bounds
        renamings = tuple(sorted(self._known.renamings | self._planner.renamings))
        graph = as_refutation(result.evidence, self._space, self._table)
        return self._claim(depth, replace(graph, symmetries=renamings, bounds=bounds))

    def _take_turns(self, root: Subgame, budget: Budget) -> Result:
        """After each k that fails, PPBFB may do as much work as KWB has done so far."""
        if self._options.k:
            return self._run(root, self._options.k, math.inf, budget)
        k = FIRST_K
        while self._setup.uses("kwb") and k < K_GROWTH * len(self._space.guesses):
            if (result := self._run(root, k, math.inf, budget)).decided:
                return result
            allowed = max(self._work[root, True], QUOTAS[0])
            if (result := self._run(root, 0, allowed, budget)).decided:
                return result
            k *= K_GROWTH
        return self._run(root, 0, math.inf, budget)

    def _run(self, root: Subgame, k: int, allowed: float, budget: Budget) -> Result:
        """Search with one k, until it ends or all its work on this root passes `allowed`."""
        top = Top(self._planner, self._known, k)
        goal, account = Goal(root, 0), (root, k > 0)
        tasks = Tasks[Goal, Task, Result](self._pool)
        started, positions = time.monotonic(), self.positions
        try:
            while True:
                step = top.advance(goal, {task.subgame for _, task in tasks}, tasks.room)
                if isinstance(step, Result):
                    return step
                budget.check()
                if self._known.has_too_many_plans:
                    self._known.keep_plans_for({*goal.subgames()})
                if (left := allowed - self._work[account]) <= 0:
                    return Result(Outcome.UNFINISHED, k)
                for wanted in step:
                    quota = int(min(self._quota(wanted, k), left))
                    task = Task(self._setup, wanted.subgame, k, quota, self._known.refuting)
                    tasks.start(run_task, wanted, task)
                for wanted, task in tasks:
                    task.stop[0] = wanted.abandoned
                for wanted, task, result in tasks.ended():
                    self._work[account] += result.work
                    self._learn(wanted, task, result)
                rate = (self.positions - positions) / max(time.monotonic() - started, CLOCK_TICK)
                method = f"KWB, k = {k}" if k else "PPBFB"
                budget.report(f"{method}: {rate:,.0f} positions a second", goal.done)
        finally:
            for _, task in tasks:
                task.stop[0] = 1
            for wanted, task, result in tasks.cancel():
                self._learn(wanted, task, result)

    def _learn(self, goal: Goal, task: Task, result: Result) -> None:
        self.positions += result.positions
        cut_short = task.stop[0] or task.quota < min(self._quota(goal, task.k), result.work)
        if not (result.outcome is Outcome.UNFINISHED and cut_short):
            self._known.add(task.subgame, result)

    def _quota(self, goal: Goal, k: int) -> int:
        game = self._setup.game
        if self._setup.hit and game.lies and goal.subgame.depth <= SMALL_DEPTH:
            return QUOTAS[-1]
        quota = QUOTAS[min(goal.ply, len(QUOTAS) - 1)]
        symmetric = not k and game.symmetric and self._setup.uses("symmetry")
        return min(quota, TWO_PEG_QUOTA) if symmetric and game.pegs == 2 else quota


@contextmanager
def open_search(start: Position, options: Options, budget: Budget) -> Iterator[Search]:
    """`budget` is for making ready: compiling the kernels once, and the score table."""
    with ExitStack() as stack:
        pool = stack.enter_context(open_pool(options.workers, options.scheduler, budget))
        memory = options.memory or DEFAULT_MEMORY
        room = memory // EVIDENCE_SHARE
        heap = max((memory - 3 * room) // pool.size, MIN_HEAP)
        setup = SearchSetup(start.game, start.hit, frozenset(options.without), heap)
        checkpoint = None
        if options.checkpoint is not None:
            checkpoint = stack.enter_context(open_checkpoint(options.checkpoint, setup))
        with jit.compiling_within(budget):
            load_kernels()
        blocked_table(start.game, budget, hit=start.hit)
        plan_room = room if options.memory else UNSTATED_PLAN_ROOM
        known = Knowledge(setup, room << 20, plan_room << 20, options.evidence, checkpoint)
        yield Search(setup, start, options, pool, known)
