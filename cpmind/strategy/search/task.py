"""A task of the search, and its result. A task is safe to repeat, on any worker."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from cpmind.game import Game
from cpmind.strategy.search.graph import Graph, Joint
from cpmind.strategy.search.state import Array
from cpmind.strategy.space import OUT, Position


@dataclass(frozen=True)
class Setup:
    """What all the tasks of a search share. The ending is `hit`, or else `identify`."""

    game: Game
    hit: bool
    without: frozenset[str]
    memory: int  # MB for each worker's heap

    def uses(self, technique: str) -> bool:
        return technique not in self.without


@dataclass(frozen=True)
class Question:
    """Is this position won within `depth` guesses? It is stored as in state.py."""

    position: bytes
    depth: int

    @classmethod
    def about(cls, candidates: Array, depth: int) -> "Question":
        return cls(candidates.astype("<i4").tobytes(), depth)

    @classmethod
    def of(cls, position: Position, depth: int) -> "Question":
        codes = np.flatnonzero(position != OUT)
        return cls.about(codes << 8 | position[codes] + 1, depth)

    @property
    def candidates(self) -> Array:
        return np.frombuffer(self.position, "<i4")

    @property
    def spares(self) -> Array:
        return (self.candidates & 255) - 1

    def translated(self) -> "Question":
        """Return the question that lemma 3 answers this one by."""
        return self.about(self.candidates[self.spares > 0] - 1, self.depth - 2)


@dataclass(frozen=True, eq=False)
class Task:
    """`k` is 0 for PPBFB. Setting `stop[0]` halts a task that runs in this process."""

    setup: Setup
    question: Question
    k: int
    quota: int
    stop: Array = field(default_factory=lambda: np.zeros(1, np.int64))


class Outcome(IntEnum):
    """Checkpoints store these numbers."""

    WON = 0
    LOST = 1
    NOT_FOUND = 2  # by KWB, with the result's k
    UNFINISHED = 3  # the quota or the heap ran out


@dataclass(frozen=True, eq=False)
class Result:
    outcome: Outcome
    k: int
    evidence: Graph | Joint | None = None
    positions: int = 0
    work: int = 0

    def settles(self, k: int) -> bool:
        """Whether a search with this k has nothing to add."""
        return self.evidence is not None or (self.outcome is Outcome.NOT_FOUND and 0 < k <= self.k)
