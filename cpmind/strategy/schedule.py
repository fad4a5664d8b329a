"""Which depth `bounds` tries next, and for how long.

The lower side asks about the lowest open depth, and the upper side about a deeper one. The side
that has had less time goes next, and a side's slice doubles each time that it runs out, so a hard
depth on one side never starves the other.

Until there is a strategy, the upper side has most of the time, and keeps to one depth that is so
generous that the first guess tried always wins. The engine then plays a greedy rule, whose longest
game is mostly the value or one more.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

FIRST_SLICE = 1.0  # seconds
HEAD_START = 1.0  # of the lower side, which often reaches the value with no help
_MARGINS = 4  # with no bound at all, the upper side looks this far above the lower bound
_FIRST_SHARE = 8  # of the upper side, to one of the lower, until there is a strategy


@dataclass
class Side:
    """`failed` is the deepest depth that the engine gave up on, and `slow` that ran out of time."""

    spent: float = 0.0
    slice: float = FIRST_SLICE
    failed: int = -1
    slow: int = -1

    def ran_out(self, depth: int) -> None:
        self.slice *= 2
        self.slow = max(self.slow, depth)


class Attempt(NamedTuple):
    side: Side
    depth: int
    seconds: float


@dataclass
class Schedule:
    """The value is from `lower` to `upper`, which is None until a strategy is found.

    `enough` is a depth that is known to suffice, though no strategy for it has been found.
    """

    margin: int  # how far above a hard depth a strategy is likely to be easy
    lower: int = 0
    upper: int | None = None
    enough: int | None = None
    refused: float = math.inf  # the lowest depth that is past the engine's limits of size
    below: Side = field(default_factory=Side)
    above: Side = field(default_factory=lambda: Side(spent=HEAD_START))

    def next(self) -> Attempt | None:
        """Return None once the bounds meet, or the engine has given up on both sides."""
        targets = ((self.below, self._lower_target()), (self.above, self._upper_target()))
        attempts = [
            Attempt(side, depth, side.slice) for side, depth in targets if depth is not None
        ]
        if len(attempts) == 1 and attempts[0].side is self.below:
            return attempts[0]._replace(seconds=math.inf)
        return min(attempts, key=self._turn, default=None)

    def _turn(self, attempt: Attempt) -> float:
        side = attempt.side
        if self.upper is None and side is self.below and side.slow >= 0:
            return _FIRST_SHARE * (side.spent + side.slice)
        return side.spent

    def _lower_target(self) -> int | None:
        closed = self.lower == self.upper or self.lower >= self.refused
        return None if closed or self.lower <= self.below.failed else self.lower

    def _upper_target(self) -> int | None:
        """Aim halfway between what proved too hard and what is known to suffice."""
        floor = max(self.lower, self.above.failed)
        if self.upper is None:
            aim = self.enough or self.lower + _MARGINS * self.margin
            self.above.slow = -1  # it is slow for the size of the strategy, and not for its depth
        else:
            aim = min((max(floor, self.above.slow) + self.upper + 1) // 2, self.upper - 1)
        depth = int(min(aim, self.refused - 1))
        return depth if depth > floor else None
