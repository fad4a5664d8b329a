"""A task of the search, and what it finds. A task is safe to repeat, on any worker."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cpmind.rules.feedback.scoring import Array
from cpmind.strategy.limits import NEVER
from cpmind.strategy.runtime.workspace import SearchSetup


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
    positions: int
    work: int
