"""The liar: what an answer costs, as a number and as a constraint, and which lemmas hold.

An answer's *slip* is how far it is from the true one, by the feedback's own measure. An answer
with a slip costs one lie, unless the slip is past the game's limit, which no lies excuse.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum

from cpmind.rules.endings import Ending
from cpmind.rules.equations import Equation
from cpmind.rules.feedback.scoring import Array, Counts, Scoring
from cpmind.rules.scores import Answer
from cpmind.support.lazy import np

MAX_LIES = 100_000
BARRED = 2 * MAX_LIES + 1
"""The cost of an answer that no number of lies explains."""


class Lemma(Enum):
    """The lemmas of docs/proofs.md that depend on the kind of lie, by their numbers."""

    SUBPOSITION = 1
    PAIR = 2
    TRANSLATION = 3
    PIGEONHOLE = 4


@dataclass(frozen=True)
class Liar:
    """A codemaker who may tell so many `lies`, each with a slip of at most `max_slip`."""

    scoring: Scoring
    lies: int
    max_slip: int | None

    def cost(self, given: Answer, true: Answer) -> int:
        slip = self.scoring.slip(given, true)
        return BARRED if slip > (self.max_slip or slip) else min(slip, 1)

    def costs(self, slips: Counts) -> Array:
        """Return `cost` for an array of slips."""
        costs = (slips > 0).astype(np.int32)
        if self.max_slip is not None:
            costs[slips > self.max_slip] = BARRED
        return costs

    @property
    def slip_limit(self) -> int | None:
        """The limit on slips, where there is a lie for it to limit."""
        return self.max_slip if self.lies else None

    def limits(self, equations: list[Equation]) -> list[tuple[Equation, int]]:
        """From a row's equations, return those that even a lie keeps, each to within so much."""
        if (most := self.slip_limit) is None:
            return []
        return [(equation, most) for equation in self.scoring.misses(equations)]

    @property
    def plain(self) -> bool:
        """Whether one answer is true, and every other costs exactly one lie."""
        return self.scoring.ways == 1 and self.slip_limit is None

    @property
    def has_choices(self) -> bool:
        """Whether a secret can get more than one answer to a guess."""
        return self.lies > 0 or self.scoring.ways > 1

    def obeys(self, lemma: Lemma, ending: Ending) -> bool:
        """Under `hit` a guess drops out whatever its spare lies, which only lemma 1 survives."""
        return self.plain and (ending is not Ending.HIT or lemma is Lemma.SUBPOSITION)

    def every_answer(self) -> Sequence[Answer]:
        """List at least every answer that may be given. Raises LimitReached if too many."""
        return self.scoring.within_reach(self.max_slip or 0)

    def lies_about(
        self, true: Answer, dice: random.Random, other: Callable[[], Answer]
    ) -> list[Answer]:
        """Return lies to draw one from. `other` draws the answer of another secret."""
        answers = self.scoring.lies_to_draw(true, dice, other)
        return [it for it in answers if self.cost(it, true) == 1]

    def __str__(self) -> str:
        slip = f" off by at most {self.slip_limit}" if self.slip_limit else ""
        return f"{self.lies or 'no'} {'lie' if self.lies == 1 else 'lies'}{slip}"
