"""The workers' side: sets up the kernels' record for a task, and runs them.

A task is safe to repeat, on any worker.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import NamedTuple, cast

import numpy as np

from cpmind.rules import Ending, Game
from cpmind.rules.feedback.scoring import Array
from cpmind.space.position import Position
from cpmind.space.space import space_of
from cpmind.space.symmetry import peg_orders
from cpmind.strategy.average import tree
from cpmind.strategy.average.memo import new_memo
from cpmind.strategy.average.scan import set_bits
from cpmind.strategy.average.state import NO_GUESS, Scratch
from cpmind.strategy.limits import NEVER
from cpmind.strategy.runtime import jit
from cpmind.strategy.runtime.blocked import BlockedTable, blocked_table
from cpmind.strategy.runtime.lanes import WIDTH
from cpmind.strategy.runtime.workspace import SearchSetup, new_record
from cpmind.support import Budget

SWITCHES = ("memo", "stages", "sharing", "lanes")


@dataclass(frozen=True, eq=False)
class AverageTask:
    """Raise a position's lower bound to `limit`, or else find its total.

    With a `guess`, it is the total after that guess. With a `width` there is no limit, and a narrow
    search lowers the upper bound. Setting `stop[0]` halts a task that runs in this process.
    """

    setup: SearchSetup
    candidates: Array
    depth: int
    guess: int | None = None
    limit: int = NEVER
    width: int = 0
    to_beat: int = NEVER
    quota: int = 1 << 60
    stop: Array = field(default_factory=lambda: np.zeros(1, np.int64))


class Totals(NamedTuple):
    """What a task found, even if it was not `finished`.

    `plan` has the guesses of a strategy whose total is `upper`, for the positions that are not
    `settled`. A position comes before its parts, which go by size and then by answer.
    """

    lower: int
    upper: int
    plan: Array | None
    finished: bool
    positions: int = 0


def setup_for(position: Position, without: frozenset[str], memory: int, own: bool) -> SearchSetup:
    """With `own`, only candidates are played."""
    certain = position.ending is Ending.CERTAIN and not position.candidates_tell
    return SearchSetup(position.game, bool(position.ending.closing), without, memory, own, certain)


def _settled(setup: SearchSetup) -> int:
    return 2 if setup.hit and not setup.certain else 1


class AverageSolvers:
    """The solvers of one setup in this process. Each one's memo serves its later tasks too."""

    def __init__(self, setup: SearchSetup) -> None:
        self.setup, self.space, self.settled = setup, space_of(setup.game), _settled(setup)
        self._idle: list[AverageSolver] = []
        self._table: BlockedTable | None = None

    def prepare(self, budget: Budget) -> BlockedTable:
        """Compile the kernels and build the table, if that has not been done."""
        if self._table is None:
            with jit.compiling_within(budget):
                _load_kernel()
            self._table = blocked_table(self.setup.game, budget, hit=self.setup.hit)
        return self._table

    def run(self, task: AverageTask) -> Totals:
        idle = self._idle  # a task that ends after `release` keeps nothing alive
        try:
            solver = idle.pop()
        except IndexError:
            solver = AverageSolver(self.setup, self.prepare(Budget()))
        totals = solver.run(task)
        idle.append(solver)
        return totals

    def release(self) -> None:
        """Free the memos now: goals refer to each other, so they outlive a search for a while."""
        self._idle, self._table = [], None
        vars(self).pop("planner", None)

    @cached_property
    def planner(self) -> "AverageSolver":
        """A solver for the thread that hands out the tasks."""
        return AverageSolver(replace(self.setup, memory=1), self.prepare(Budget()))


@lru_cache(maxsize=1)
def lasting_solvers(setup: SearchSetup) -> AverageSolvers:
    return AverageSolvers(setup)


def run_on_cluster(task: AverageTask) -> Totals:
    return lasting_solvers(task.setup).run(task)


@cache
def _load_kernel() -> None:
    """Run an empty task, so that nothing is compiled in a worker, where it cannot be stopped."""
    setup = SearchSetup(Game(pegs=1, symbols="123"), True, frozenset(), memory=1)
    table = BlockedTable(np.resize(np.arange(3), WIDTH), np.zeros(3 * WIDTH, np.uint8), 2)
    AverageSolver(setup, table).run(AverageTask(setup, np.arange(3), depth=0))


class AverageSolver:
    def __init__(self, setup: SearchSetup, table: BlockedTable) -> None:
        self.setup, self._space = setup, space_of(setup.game)
        self._guess_of, self._table = table.guess_of_slot, table.answers
        self._state = new_record(Scratch)
        self._s = s = cast(Scratch, self._state[0])
        s.blocks, s.stride = len(self._guess_of) // WIDTH, self._space.size * WIDTH
        s.guesses, s.answers = len(self._space.guesses), table.width + (not setup.hit)
        s.wins, s.settled, s.own[: len(self._guess_of)] = setup.hit, _settled(setup), s.answers - 1
        s.slot_of[self._guess_of[: s.guesses]] = np.arange(s.guesses)
        self._slot_of, self._win = s.slot_of, int(s.answers) - 1
        if setup.certain:
            assert table.numbers is not None
            codes = np.arange(self._space.size)
            own = np.array([self._space.rows(slice(it, it + 1))[0, it] for it in codes])
            s.own[s.slot_of[codes]] = (own == table.numbers[codes].T).argmax(axis=0)
        self._blocks = self._table.reshape(s.blocks, -1, WIDTH)
        s.candidates_only = setup.candidates_only
        for name in SWITCHES:
            setattr(s, name, setup.uses(name))
        set_bits(s)
        self._set_estimates()
        if self._space.symmetric and setup.uses("symmetry"):
            self._set_symmetries()
        self._memo = new_memo(s, setup.memory)

    def _set_estimates(self) -> None:
        """The mean grows with the logarithm of the size. The factor is about that of MM(4,6)."""
        sizes = np.arange(1, self._space.size + 1)
        means = 1 + 1.3 * np.log(sizes) / math.log(max(self._s.answers, 2))
        self._s.estimates[sizes] = np.maximum(sizes * means, 2 * sizes - 1) + 0.01 * sizes * means

    def _set_symmetries(self) -> None:
        s, game = self._s, self.setup.game
        s.pegs, s.symbols = game.pegs, len(game.symbols)
        orders = [np.arange(game.pegs), *peg_orders(game.pegs)]
        s.order_count, s.orders[: len(orders), : game.pegs] = len(orders), orders
        digits = self._space.codes[self._guess_of[: s.guesses]]
        s.digits[: s.guesses, : game.pegs] = digits
        s.slot_of_value[digits @ s.symbols ** np.arange(game.pegs)[::-1]] = np.arange(s.guesses)

    def run(self, task: AverageTask) -> Totals:
        s = self._s
        self._run(task, task.width)
        upper, plan = NEVER, None
        if s.planned and not s.halted:
            upper, plan = int(s.upper[0]), self._guess_of[s.plan[: s.planned]]
        return Totals(int(s.lower[0]), upper, plan, not s.halted, int(s.visited))

    def ranked_guesses(self, candidates: Array, depth: int) -> tuple[Array, Array]:
        """Return one useful guess of each class, the most promising first, and their bounds."""
        s = self._s
        self._run(AverageTask(self.setup, candidates, depth), tree.RANK)
        order = np.argsort(s.listed_estimates[: s.listed], kind="stable")
        return self._guess_of[s.listed_slots[order]], s.listed_bounds[order]

    def parts(self, candidates: Array, guess: int) -> list[tuple[int, Array]]:
        """Return each answer but the win with its candidates, in the order that a plan has."""
        slot = int(self._slot_of[guess])
        answers, own = self._blocks[slot // WIDTH, candidates, slot % WIDTH], self._s.own[slot]
        if self.setup.certain and own in answers:
            answers[answers == self._win] = own
        sizes = np.bincount(answers).tolist()[: self._win]
        order = sorted((size, answer) for answer, size in enumerate(sizes) if size)
        return [(answer, candidates[answers == answer]) for _, answer in order]

    def _run(self, task: AverageTask, width: int) -> None:
        s = self._s
        s.sizes[0], s.rows[: len(task.candidates)] = len(task.candidates), task.candidates * WIDTH
        s.only = NO_GUESS if task.guess is None else s.slot_of[task.guess]
        s.depth, s.limit, s.width, s.to_beat = task.depth, task.limit, width, task.to_beat
        s.quota, s.stop = task.quota, task.stop.ctypes.data
        s.work = s.visited = s.halted = s.planned = 0
        tree.run(self._state, self._table, self._memo)
