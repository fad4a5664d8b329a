"""One worker: sets up the kernels' state for a subgame, and runs them."""

import threading
from functools import cache, lru_cache, partial
from typing import cast

import numpy as np

from cpmind.rules import Game
from cpmind.rules.feedback.scoring import Array
from cpmind.space.position import Position
from cpmind.space.space import space_of
from cpmind.space.symmetry import Renaming, firsts_of_classes, image_of, renamings
from cpmind.strategy import scales
from cpmind.strategy.limits import MAX_CODES
from cpmind.strategy.runtime.blocked import blocked_table
from cpmind.strategy.runtime.lanes import WIDTH
from cpmind.strategy.runtime.workspace import SearchSetup, new_record
from cpmind.strategy.search import crowds, heap, tree
from cpmind.strategy.search.graph import as_strategy, take_graph
from cpmind.strategy.search.rings import rings_of
from cpmind.strategy.search.state import DEPTHS, LEVELS, PADDING, SYMMETRIES, Workspace
from cpmind.strategy.search.task import Outcome, Result, Subgame, Task
from cpmind.support import Budget

MAX_HEAP_WORDS = 2**31 - 1
IMAGES = 128  # of symmetries, kept for the next tasks
SWITCHES = ("subposition", "pair", "renewing", "preprocessing", "memo", "clustering", "fair-guess")

_mine = threading.local()


def run_task(task: Task) -> Result:
    """Run a task on this thread's solver, whose memo serves the later tasks too."""
    if getattr(_mine, "setup", None) != task.setup:
        _mine.solver, _mine.setup = Solver(task.setup), task.setup
    solver: Solver = _mine.solver
    return solver.run(task)


@cache
def load_kernels() -> None:
    """Run every kernel once, so that none is compiled in a worker, where nothing can stop it."""
    setup = SearchSetup(Game(pegs=1, symbols="123"), False, frozenset(), memory=1)
    solver = Solver(setup)
    subgame = Subgame.of(Position.start(setup.game), 2)
    solver.ranked_guesses(subgame, 0)
    solver.parts(subgame, 0, 0)
    plan = solver.run(Task(setup, subgame, 0, quota=1000)).evidence
    assert plan is not None
    as_strategy(plan, solver.space, blocked_table(setup.game, Budget()))


class Solver:
    def __init__(self, setup: SearchSetup) -> None:
        self.setup, self.space = setup, space_of(setup.game)
        guesses, self._table, answers, numbers = blocked_table(setup.game, Budget(), hit=setup.hit)
        slots = len(guesses) + PADDING
        self._state = new_record(Workspace, beyond=3 * 4 * DEPTHS * slots)
        self._s = s = cast(Workspace, self._state[0])
        s.codes, s.blocks, s.hit = self.space.size, len(guesses) // WIDTH, setup.hit
        s.guesses, s.levels = len(self.space.guesses), setup.game.lies + 1
        s.answers, s.slots = answers, slots
        self._heap = np.empty(0, np.int32)
        self._image = lru_cache(IMAGES)(partial(image_of, self.space))
        self.renamings: frozenset[Renaming] = frozenset()  # all that the memo may rely on
        self._set_lookups(guesses)
        self._set_techniques()
        s.uses.subposition |= numbers is not None  # only a true answer has a number there

    def _set_lookups(self, guesses: Array) -> None:
        s, setup = self._s, self.setup
        s.game.guess_of[: len(guesses)] = guesses
        s.game.slot_of[guesses[: s.guesses]] = np.arange(s.guesses)
        s.game.real_lanes[: s.blocks] = self._lanes(np.arange(s.guesses))
        rarity = -np.bincount(self._table[: s.codes * WIDTH], minlength=s.answers)
        s.game.common[: s.answers] = [*np.argsort(rarity[:-1], kind="stable"), s.answers - 1]
        weights = scales.scales(s.answers, s.levels, setup.hit, setup.without)
        s.game.scales[tuple(map(slice, weights.shape))] = weights
        s.game.guide[:, : s.levels + 1] = scales.guide(s.answers, s.levels, setup.hit)

    def _set_techniques(self) -> None:
        s, setup = self._s, self.setup
        for name in SWITCHES:
            setattr(s.uses, name.replace("-", "_"), setup.uses(name))
        s.uses.translation = setup.uses("translation") and not setup.hit
        s.uses.triangle = setup.uses("triangle") and setup.hit
        s.uses.crowds = setup.uses("crowds") and setup.uses("pigeonhole") and s.guesses <= MAX_CODES
        s.crowds.least_bytes, s.crowds.patience = crowds.LEAST_BYTES, crowds.PATIENCE
        rings = rings_of(self.space)
        s.uses.rings = setup.uses("rings") and not setup.hit and len(rings) > 0
        s.rings.mates[: len(rings)] = rings[:, 1:]
        s.rings.starts[: s.codes + 1] = np.searchsorted(rings[:, 0], np.arange(s.codes + 1))

    def run(self, task: Task) -> Result:
        s = self._s
        if 2 * s.heap.used >= len(self._heap):
            self._renew_heap()
        self._pose(task.subgame, task.k)
        s.task.quota, s.task.stop = task.quota, task.stop.ctypes.data
        s.task.work = s.task.visited = s.task.halted = 0
        root = tree.decide(self._state, self._table, self._heap)
        outcome, evidence = Outcome.WON if root > 0 else Outcome.LOST, None
        if s.task.halted or root == heap.UNDECIDED:
            outcome = Outcome.UNFINISHED if s.task.halted else Outcome.NOT_FOUND
        elif root > 0 or task.refuting:
            evidence = take_graph(self._heap, abs(root))
        effort = int(s.task.visited), int(s.task.work)
        return Result(outcome, task.k, evidence, *effort, self.renamings)

    def ranked_guesses(self, subgame: Subgame, k: int) -> list[tuple[int, int]]:
        """Return the guesses worth trying, best first, each after its cost."""
        self._pose(subgame, k)
        return tree.ranked_guesses(self._state, self._table)

    def parts(self, subgame: Subgame, guess: int, taken: int) -> dict[int, Subgame] | None:
        """Map the answers to a guess, hardest first, to what they leave, less `taken` lies.

        Answers that leave one candidate are left out. None if the counts show that the guess loses.
        """
        self._place(subgame)
        parts = tree.parts_of(self._state, self._table, guess, taken)
        if parts is None:
            return None
        depth = subgame.depth - 1 - 2 * taken
        return {answer: Subgame.about(left, depth) for answer, left in parts if len(left) > 1}

    def _pose(self, subgame: Subgame, k: int) -> None:
        s = self._s
        self._place(subgame)
        s.task.k, s.symmetry.root_lanes[: s.blocks] = k, s.game.real_lanes[: s.blocks]
        if k == 0 and self.setup.uses("symmetry"):  # for KWB, clustering does the same
            position = subgame.unpacked(self.space, self.setup.hit)
            if found := list(renamings(position)):
                self._use_symmetries(found)

    def _use_symmetries(self, found: list[Renaming]) -> None:
        s, images = self._s, list(map(self._image, found))
        if not self.renamings.issuperset(found):
            self.renamings = self.renamings.union(found)
        s.symmetry.root_lanes[: s.blocks] = self._lanes(firsts_of_classes(self.space, images))
        guesses, fixing = s.game.guess_of[: s.blocks * WIDTH], s.symmetry.fixing[: s.blocks * WIDTH]
        moved = np.array([image[guesses] for image in images[-SYMMETRIES:]]) - guesses
        fixing[:] = (1 << np.arange(len(moved))) @ (moved == 0)
        not_lowered = np.packbits(moved >= 0, axis=1, bitorder="little").view("<i8")
        s.symmetry.not_lowered[: len(moved), : s.blocks] = not_lowered
        s.symmetry.kept[s.task.depth] = (1 << len(moved)) - 1

    def _place(self, subgame: Subgame) -> None:
        s, depth, candidates = self._s, subgame.depth, subgame.candidates
        s.task.depth, s.symmetry.kept[depth] = depth, 0
        s.position.sizes[depth], s.position.bases[depth] = len(candidates), s.answers - s.hit
        s.position.candidates[depth, : len(candidates)] = candidates
        s.position.counts[depth] = np.bincount(subgame.spares, minlength=LEVELS + 1)

    def _lanes(self, guesses: Array) -> Array:
        chosen = np.zeros(self._s.blocks * WIDTH, bool)
        chosen[self._s.game.slot_of[guesses]] = True
        return np.packbits(chosen, bitorder="little").view("<i8")

    def _renew_heap(self) -> None:
        if not len(self._heap):
            words = (self.setup.memory << 18) + 8 * self._s.guesses  # each guess has a leaf
            self._heap = np.empty(min(words, MAX_HEAP_WORDS), np.int32)
        self._s.heap.buckets = 1 << (len(self._heap) // 64).bit_length() - 1
        heap.clear(self._s, self._heap)
