"""The top of the game tree, which is kept in Python so that its work can be shared out and saved.

A goal is a position, or a position with a guess. At first it is one task. If that runs out of its
quota, the goal is split: a position into its guesses, and a guess into its parts. What a task finds
is passed up to the root, so the root's bounds are sound at every moment.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cpmind.rules.feedback.scoring import Array
from cpmind.strategy.average.solver import AverageSolvers, Totals
from cpmind.strategy.limits import NEVER

PART_WIDTH = 4  # of the narrow search that estimates the parts of a guess


class Request(NamedTuple):
    """A task that is wanted; see AverageTask."""

    goal: "TotalGoal"
    limit: int
    width: int


class TotalGoal(ABC):
    """`path` has the guesses and answers that lead here, and `plan` is as in Totals."""

    guess: int | None = None

    def __init__(
        self,
        solvers: AverageSolvers,
        candidates: Array,
        depth: int,
        parent: "TotalGoal | None",
        step: int,
    ) -> None:
        self._solvers, self._parent = solvers, parent
        self.candidates, self.depth = candidates, depth
        self.path: tuple[int, ...] = () if parent is None else (*parent.path, step)
        self.lower, self.upper, self.plan = 2 * len(candidates) - 1, NEVER, np.zeros(0, np.intp)
        self.split, self._tried = False, 0

    def requests(self, limit: int, width: int = 0) -> Iterator[Request]:
        """Yield the tasks that bring this goal nearer, the most urgent first."""
        limit = min(limit, self.upper)
        if self.lower < limit and not 0 < width <= self._tried:
            if self.split or (width and self.guess is not None):
                yield from self._requests_below(limit, width)
            else:
                yield Request(self, limit, width)

    def learn(self, totals: Totals, width: int) -> None:
        self.lower = max(self.lower, totals.lower)
        if totals.plan is not None and totals.upper < self.upper:
            self.upper, self.plan = totals.upper, totals.plan
        if totals.finished:
            self._tried = max(self._tried, width)
        else:
            self.split = True
        self._pass_up()

    def _pass_up(self) -> None:
        goal = self
        while goal._parent is not None:
            goal._parent._learn_from(goal)
            goal = goal._parent

    def find(self, path: Sequence[int]) -> "TotalGoal | None":
        """Return the goal at the end of a path, or None if the search would not go that way."""
        if not path:
            return self
        child = self._child(path[0])
        return child and child.find(path[1:])

    @abstractmethod
    def _child(self, step: int) -> "TotalGoal | None": ...

    @abstractmethod
    def _requests_below(self, limit: int, width: int) -> Iterator[Request]: ...

    @abstractmethod
    def _learn_from(self, child: "TotalGoal") -> None: ...


class PositionGoal(TotalGoal):
    def __init__(
        self,
        solvers: AverageSolvers,
        candidates: Array,
        depth: int,
        parent: TotalGoal | None = None,
        answer: int = 0,
    ) -> None:
        super().__init__(solvers, candidates, depth, parent, answer)
        self._children: dict[int, GuessGoal] = {}
        if depth < min(len(candidates), 2):
            self.lower = NEVER
        elif len(candidates) <= solvers.settled:
            self.upper = self.lower

    @cached_property
    def _ranked(self) -> tuple[Array, Array]:
        return self._solvers.planner.ranked_guesses(self.candidates, self.depth)

    def _child(self, step: int) -> "GuessGoal | None":
        guesses, bounds = self._ranked
        if step not in self._children and step in guesses:
            child = GuessGoal(self._solvers, self.candidates, self.depth, self, step)
            child.guess, child.lower = step, int(bounds[guesses == step][0])
            self._children[step] = child
        return self._children.get(step)

    def _requests_below(self, limit: int, width: int) -> Iterator[Request]:
        guesses, bounds = (column[: width or None] for column in self._ranked)
        if self._raise_lower():
            self._pass_up()
        for guess in guesses[bounds < limit]:
            if child := self._child(int(guess)):
                yield from child.requests(limit, width)

    def _learn_from(self, child: TotalGoal) -> None:
        guesses, bounds = self._ranked
        bounds[guesses == child.guess] = child.lower
        if child.upper < self.upper:
            self.upper, self.plan = child.upper, child.plan
        self._raise_lower()

    def _raise_lower(self) -> bool:
        before, self.lower = self.lower, max(self.lower, int(self._ranked[1].min(initial=NEVER)))
        return self.lower > before


class GuessGoal(TotalGoal):
    @cached_property
    def _parts(self) -> dict[int, PositionGoal]:
        assert self.guess is not None
        return {
            answer: PositionGoal(self._solvers, part, self.depth - 1, self, answer)
            for answer, part in self._solvers.planner.parts(self.candidates, self.guess)
        }

    def _child(self, step: int) -> PositionGoal | None:
        return self._parts.get(step)

    def _requests_below(self, limit: int, width: int) -> Iterator[Request]:
        parts = self._parts.values()
        if all(len(it.candidates) <= self._solvers.settled for it in parts):  # no task reports them
            self._learn_from(self)
            self._pass_up()
        if width or self._solvers.setup.uses("narrow"):
            narrow = (each for it in parts for each in it.requests(NEVER, width or PART_WIDTH))
            first = next(narrow, None)
            yield from [first] if first else ()
            yield from narrow
            if first or width:
                return
        for part, wanted in zip(parts, self._limits(limit), strict=True):
            yield from part.requests(wanted)

    def _limits(self, limit: int) -> list[int]:
        """Return lower bounds for the parts that add up to the limit, or else to the exact total.

        What the upper bounds leave to spare goes mostly to the large parts, where it saves most.
        """
        parts, size = self._parts.values(), len(self.candidates)
        missing = limit - size - sum(part.lower for part in parts)
        uppers = [min(part.upper, part.lower + missing) for part in parts]
        if not self._solvers.setup.uses("sharing"):
            return uppers
        spare = max(size + sum(uppers) - limit, 0)
        weights = [len(part.candidates) ** 2 for part in parts]
        shares = (spare * weight // sum(weights) for weight in weights)
        return [upper - share for upper, share in zip(uppers, shares, strict=True)]

    def _learn_from(self, child: TotalGoal) -> None:
        parts, size = self._parts.values(), len(self.candidates)
        self.lower = max(self.lower, min(size + sum(part.lower for part in parts), NEVER))
        if (upper := size + sum(part.upper for part in parts)) < self.upper:
            self.upper = upper
            self.plan = np.concatenate([np.array([self.guess]), *(part.plan for part in parts)])
