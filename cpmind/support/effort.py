"""Limits on a check, so that a small file cannot ask for endless time or memory."""

import math

from cpmind.errors import LimitReached
from cpmind.support.budget import Budget
from cpmind.support.words import counted

# A step is one candidate tested against one answer: about 10 ns.
FREE_STEPS = 500_000_000
STEPS_PER_ITEM = 5_000
MAX_STEPS = 100_000_000_000
STEPS_PER_BATCH = 20_000
STEPS_PER_POSITION = 20
MAX_LINE = 400
MAX_HELD = 200_000_000


class Effort:
    """With no time limit, a check may take a number of steps that grows with the evidence.

    `items` is the size of the evidence: its nodes and edges.
    """

    def __init__(self, budget: Budget, items: int) -> None:
        self._budget = budget
        timed = math.isfinite(budget.deadline)
        self._allowed = math.inf if timed else min(FREE_STEPS + STEPS_PER_ITEM * items, MAX_STEPS)
        self._steps = 0
        self._positions = 0
        self.done: float | None = None  # the share of the evidence that is behind, if it is known

    def spend(self, steps: int, positions: int = 0) -> None:
        self._budget.check()
        self._steps += STEPS_PER_BATCH + steps + STEPS_PER_POSITION * positions
        if self._steps > self._allowed:
            raise LimitReached(
                f"the check passed its limit of {self._allowed:,} steps for evidence of this size: "
                "give a time limit to go on for that long"
            )
        if positions:
            self._positions += positions
            replayed = counted(self._positions, "position")
            self._budget.report(f"checking: {replayed} replayed", self.done)

    def hold(self, guesses: int, candidates: int) -> None:
        """Say how long the line of play is now, and how many candidates are kept along it."""
        if guesses > MAX_LINE:
            raise LimitReached(f"a game went past the checker's limit of {MAX_LINE} guesses")
        if candidates > MAX_HELD:
            raise LimitReached(f"the check passed its limit of {MAX_HELD:,} candidates in memory")
