"""True answers in bulk, at a cost that counts towards the limit of a check."""

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.model import Numbers
from cpmind.checker.scorer import Scorer
from cpmind.support.effort import Effort

MAX_TABLE_CODES = 8192
_BATCH = 30_000  # scores to work out at once, where there is no table

Truths = NDArray[np.uint8]


class Oracle:
    """What the bounds need to know of a game."""

    def __init__(self, scorer: Scorer, hit: bool, effort: Effort) -> None:
        self.scorer, self.hit, self.effort = scorer, hit, effort
        self.levels = scorer.game.lies + 1
        # The answers that the codemaker may choose from, commonest first. The win is numbered last.
        usual = np.bincount(scorer.row(scorer.size // 3), minlength=len(scorer.answers))
        allowed = usual[: len(scorer.answers) - hit]
        self.choices = np.argsort(-allowed, kind="stable").astype(np.uint8)

    def truths(self, codes: Numbers, guesses: Numbers | None = None) -> Truths:
        """Return `result[code, guess]` for some codes and guesses, by default every guess."""
        scorer = self.scorer
        width = scorer.guesses if guesses is None else len(guesses)
        self.effort.hold(0, len(codes) * width // 8)
        if scorer.size * scorer.guesses <= MAX_TABLE_CODES**2:
            if guesses is not None and 32 * width < scorer.guesses:
                return scorer.table[codes[:, None], guesses]
            whole = scorer.table.take(codes, axis=0)
            return whole if guesses is None else whole.take(guesses, axis=1)
        truths = np.empty((len(codes), width), np.uint8)
        guesses = np.arange(width) if guesses is None else guesses
        step = 1 + _BATCH // max(width, 1)
        for first in range(0, len(codes), step):
            rows = slice(first, first + step)
            self.effort.spend(truths[rows].size)
            truths[rows] = scorer.scores(guesses, codes[rows, None])
        return truths
