"""What a search has learnt: the results of its subgames, kept within a cap.

*Twins* are positions that differ only by a renaming of the pegs and the symbols. Rows commute, so a
codemaker who keeps to one answer reaches a position by every order of the guesses. The search tries
one guess of each class, and so meets that position under other names each time. If one twin is
lost, all are.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import product
from operator import attrgetter

import numpy as np

from cpmind.certificate.graph import MAX_RENAMINGS
from cpmind.certificate.model import Reason
from cpmind.space.space import space_of
from cpmind.space.symmetry import Renaming, between, image_of, standard_forms
from cpmind.strategy.limits import outgrown
from cpmind.strategy.runtime.workspace import SearchSetup
from cpmind.strategy.search.checkpoint import Checkpoint
from cpmind.strategy.search.graph import Graph, TopNode
from cpmind.strategy.search.task import Outcome, Result, Subgame

Size = tuple[int, int, int]  # candidates, spare lies and guesses left

_RESULT_BYTES = 1000  # of the objects that hold a position, its result and its standard form
_EDGE_BYTES = 100  # of a node above the tasks


class Twins:
    """A set of subgames that is searched up to renaming."""

    def __init__(self, setup: SearchSetup) -> None:
        self._space, self._hit = space_of(setup.game), setup.hit
        # A standard form takes time, so a subgame waits for one until another has its size.
        self._waiting: defaultdict[Size, list[Subgame]] = defaultdict(list)
        self._forms: dict[tuple[Size, bytes], list[tuple[Subgame, Renaming]]] = defaultdict(list)

    def add(self, subgame: Subgame) -> None:
        self._waiting[_size(subgame)].append(subgame)

    def find(self, subgame: Subgame) -> tuple[Subgame, Renaming] | None:
        """Return a twin that was added, and the renaming that turns the subgame into it."""
        if (size := _size(subgame)) not in self._waiting:
            return None
        while self._waiting[size]:
            added = self._waiting[size].pop()
            key, renamings = standard_forms(added.unpacked(self._space, self._hit))
            self._forms[size, key].append((added, renamings[0]))
        key, renamings = standard_forms(subgame.unpacked(self._space, self._hit))
        for (twin, theirs), ours in product(self._forms.get((size, key), ()), renamings):
            renaming = between(ours, theirs, self._space.game.pegs)
            images = image_of(self._space, renaming, subgame.candidates >> 8)
            if Subgame.about(np.sort(images << 8 | subgame.spares + 1), subgame.depth) == twin:
                return twin, renaming
        return None


def _size(subgame: Subgame) -> Size:
    return len(subgame.candidates), int(subgame.spares.sum()), subgame.depth


class Knowledge:
    """Refutations may take `room` bytes. Once they have, or with no `evidence`, a loss is bare.

    Bare losses may take as much again. Past that the smallest are forgotten, which costs only time.
    The other results, which are mostly strategies, may take `plan_room`.
    """

    def __init__(
        self, setup: SearchSetup, room: int, plan_room: int, evidence: bool, file: Checkpoint | None
    ) -> None:
        self._plan_room, self._held_plans = plan_room, 0
        self.results: dict[Subgame, Result] = {}
        self.renamings: set[Renaming] = set()  # the symmetries that the tasks have relied on
        self._setup, self._room, self._evidence = setup, room, evidence
        self._held, self._held_bare, self._checkpoint = 0, 0, file
        self._latest: frozenset[Renaming] = frozenset()
        self._losses = Twins(setup)
        self._twinning = setup.game.symmetric and setup.uses("symmetry") and setup.uses("twins")
        self._to_twins: set[Renaming] = set()
        for subgame, result in file.results() if file else ():
            too_many = self.has_too_many_plans and result.outcome is not Outcome.LOST
            if not (too_many or (evidence and _is_bare_loss(result))):
                self._keep(subgame, result)

    @property
    def refuting(self) -> bool:
        """Whether there is room for more evidence."""
        return self._evidence and self._held < self._room

    @property
    def has_too_many_plans(self) -> bool:
        return self._held_plans > self._plan_room

    def keep_plans_for(self, needed: Collection[Subgame]) -> None:
        """Forget the others. If that frees too little, forget all, and raise LimitReached."""
        plans = [key for key, it in self.results.items() if it.outcome is not Outcome.LOST]
        self._forget([key for key in plans if key not in needed])
        kept = [key for key in plans if key in needed]
        self._held_plans = sum(len(key.position) + _RESULT_BYTES for key in kept)
        waiting, seen = [self.results[key].evidence for key in kept], set()
        while waiting:
            if id(plan := waiting.pop()) not in seen:
                seen.add(id(plan))
                self._held_plans += _own_bytes(plan)
                waiting += [it for _, it in plan.edges] if isinstance(plan, TopNode) else []
        if self._held_plans > 0.9 * self._plan_room:
            self._forget(kept)
            self._held_plans = 0
            raise outgrown()

    def add(self, subgame: Subgame, result: Result) -> None:
        """Take in the result of a task."""
        self._keep(subgame, result)
        if self._checkpoint is not None:
            self._checkpoint.add(subgame, result)

    def conclude(self, subgame: Subgame, result: Result) -> None:
        """Take in what follows from other results. A bare loss may outlast them, so it is saved."""
        if _is_bare_loss(result):
            self.add(subgame, result)
        else:
            self._store(subgame, result)

    def loss_of(self, subgame: Subgame) -> Result | None:
        """Return the loss of the subgame, or the one that follows from the loss of a twin."""
        if (known := self.results.get(subgame)) and known.outcome is Outcome.LOST:
            return known
        if (found := self._losses.find(subgame)) is None:
            return None
        twin, renaming = found
        if (loss := self.results[twin]).evidence is None:
            return loss
        if len(self._to_twins) >= MAX_RENAMINGS and renaming not in self._to_twins:
            return None  # no certificate could hold it
        self._to_twins.add(renaming)
        return replace(loss, evidence=TopNode(Reason.TWIN, [(0, loss.evidence)], renaming))

    def has_twin(self, subgame: Subgame, among: Iterable[Subgame]) -> bool:
        twins = Twins(self._setup)
        for other in among if self._twinning else ():
            twins.add(other)
        return twins.find(subgame) is not None

    def make_room(self) -> None:
        """Forget the losses, if they have filled the room. The next subgame may need less."""
        if self._evidence and not self.refuting:
            self._forget([key for key, it in self.results.items() if it.outcome is Outcome.LOST])
            self._held = 0

    def _keep(self, subgame: Subgame, result: Result) -> None:
        if result.renamings is not self._latest:  # a worker gives the same set until it grows
            self._latest = result.renamings
            self.renamings |= result.renamings
        if (known := self.results.get(subgame)) and known.decided:
            return  # two runs that share a checkpoint may both have tried it
        evidence = result.evidence
        if result.outcome is Outcome.LOST and isinstance(evidence, Graph):
            self._held += evidence.bytes + len(subgame.position)
            evidence = evidence if self.refuting else None
        self._store(subgame, replace(result, evidence=evidence, renamings=frozenset()))

    def _store(self, subgame: Subgame, result: Result) -> None:
        if self._held_bare > self._room:
            bare = (key for key, it in self.results.items() if _is_bare_loss(it))
            smallest = sorted(bare, key=attrgetter("depth"))
            self._forget(smallest[: len(smallest) // 2])
        if result.outcome is not Outcome.LOST:
            self._held_plans += len(subgame.position) + _RESULT_BYTES + _own_bytes(result.evidence)
        self.results[subgame] = result
        self._index(subgame, result)

    def _forget(self, subgames: list[Subgame]) -> None:
        for subgame in subgames:
            del self.results[subgame]
        self._held_bare, self._losses = 0, Twins(self._setup)
        for subgame, result in self.results.items():
            self._index(subgame, result)

    def _index(self, subgame: Subgame, result: Result) -> None:
        self._held_bare += _is_bare_loss(result) * (len(subgame.position) + _RESULT_BYTES)
        if result.outcome is Outcome.LOST and self._twinning:
            self._losses.add(subgame)


def _own_bytes(evidence: Graph | TopNode | None) -> int:
    if isinstance(evidence, TopNode):
        return _EDGE_BYTES * (1 + len(evidence.edges))
    return 0 if evidence is None else evidence.bytes


def _is_bare_loss(result: Result) -> bool:
    return result.outcome is Outcome.LOST and result.evidence is None
