"""A task of the search, and its result. A task is safe to repeat, on any worker."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from cpmind.rules import Ending
from cpmind.rules.feedback.scoring import Array
from cpmind.space.position import Position
from cpmind.space.space import Space
from cpmind.space.symmetry import Renaming
from cpmind.strategy.runtime.workspace import SearchSetup
from cpmind.strategy.search.graph import Graph, TopNode


@dataclass(frozen=True)
class Subgame:
    """Is this position won within `depth` guesses? It is stored as in state.py."""

    position: bytes
    depth: int

    @classmethod
    def about(cls, candidates: Array, depth: int) -> "Subgame":
        return cls(candidates.astype("<i4").tobytes(), depth)

    @classmethod
    def of(cls, position: Position, depth: int) -> "Subgame":
        return cls.about(position.candidates << 8 | position.spare + 1, depth)

    def unpacked(self, space: Space, hit: bool) -> Position:
        ending = Ending.HIT if hit else Ending.IDENTIFY
        return Position(space, ending, (self.candidates >> 8).astype(np.intp), self.spares)

    @property
    def candidates(self) -> Array:
        return np.frombuffer(self.position, "<i4")

    @property
    def spares(self) -> Array:
        return (self.candidates & 255) - 1

    def translated(self) -> "Subgame":
        """Return the subgame that lemma 3 answers this one by."""
        return self.about(self.candidates[self.spares > 0] - 1, self.depth - 2)


@dataclass(frozen=True, eq=False)
class Task:
    """`k` is 0 for PPBFB. Setting `stop[0]` halts a task that runs in this process."""

    setup: SearchSetup
    subgame: Subgame
    k: int
    quota: int
    refuting: bool = True  # whether a loss should come with its evidence
    stop: Array = field(default_factory=lambda: np.zeros(1, np.int64))


class Outcome(IntEnum):
    """Checkpoints store these numbers."""

    WON = 0
    LOST = 1
    NOT_FOUND = 2  # by KWB, with the result's k
    UNFINISHED = 3  # the quota or the heap ran out


@dataclass(frozen=True, eq=False)
class Result:
    """A loss may have no `evidence`. Any that it has relies on no symmetries but `renamings`."""

    outcome: Outcome
    k: int
    evidence: Graph | TopNode | None = None
    positions: int = 0
    work: int = 0
    renamings: frozenset[Renaming] = frozenset()

    @property
    def decided(self) -> bool:
        return self.outcome in (Outcome.WON, Outcome.LOST)

    def settles(self, k: int) -> bool:
        """Whether a search with this k has nothing to add."""
        return self.decided or (self.outcome is Outcome.NOT_FOUND and 0 < k <= self.k)
