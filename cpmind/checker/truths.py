"""True answers in bulk, at a cost that counts towards the limit of a check."""

import numpy as np

from cpmind.certificate.model import Numbers
from cpmind.checker.scorer import Scorer, Truths
from cpmind.support.effort import Effort

MAX_TABLE_CODES = 8192
_FEW_ANSWERS = 243  # five marks
_BATCH = 30_000  # scores to work out at once, where there is no table


class Oracle:
    """What the bounds need to know of a game. Under `hit` the answer numbered `win` is the win.

    They ask only which candidates share an answer. So in a game with many answers, or of one's own,
    each guess has a numbering of its own.
    """

    def __init__(self, scorer: Scorer, hit: bool, effort: Effort) -> None:
        self.scorer, self.hit, self.effort = scorer, hit, effort
        self.levels, self.win = scorer.game.lies + 1, scorer.win
        self._table = scorer.table if scorer.size * scorer.guesses <= MAX_TABLE_CODES**2 else None
        self._renumbered = len(scorer.answers) > _FEW_ANSWERS or not scorer.game.scoring.built_in
        if self._renumbered:
            self._table, self.win = _renumbered(scorer, hit)
        # The answers that the codemaker may choose from, commonest first.
        sample = self.truths(np.arange(scorer.size), np.array([scorer.guesses // 3]))
        allowed = np.bincount(sample.ravel(), minlength=self.win + 1)[: self.win + 1 - hit]
        self.choices = np.argsort(-allowed, kind="stable").astype(sample.dtype)

    def answers(self, codes: Numbers, guesses: Numbers) -> Truths:
        """Return `truths` in the numbers of the scorer."""
        if self._renumbered:
            return self.scorer.table[codes[:, None], guesses]
        return self.truths(codes, guesses)

    def truths(self, codes: Numbers, guesses: Numbers | None = None) -> Truths:
        """Return `result[code, guess]` for some codes and guesses, by default every guess."""
        scorer = self.scorer
        width = scorer.guesses if guesses is None else len(guesses)
        self.effort.hold(0, len(codes) * width // 8)
        if self._table is not None:
            if guesses is not None and 32 * width < scorer.guesses:
                return self._table[codes[:, None], guesses]
            whole = self._table.take(codes, axis=0)
            return whole if guesses is None else whole.take(guesses, axis=1)
        truths = np.empty((len(codes), width), scorer.kind)
        guesses = np.arange(width) if guesses is None else guesses
        step = 1 + _BATCH // max(width, 1)
        for first in range(0, len(codes), step):
            rows = slice(first, first + step)
            self.effort.spend(truths[rows].size)
            truths[rows] = scorer.scores(guesses, codes[rows, None])
        return truths


def _renumbered(scorer: Scorer, hit: bool) -> tuple[Truths, int]:
    """Return the table with each guess's answers numbered from 0, and the last number in use."""
    table, step = np.empty_like(scorer.table), 1 + _BATCH // scorer.size
    for first in range(0, scorer.guesses, step):
        truths = scorer.table[:, first : first + step]
        order = truths.argsort(axis=0)
        rising = np.take_along_axis(truths, order, axis=0)
        ranks = (np.diff(rising, axis=0, prepend=rising[:1]) != 0).cumsum(axis=0)
        np.put_along_axis(table[:, first : first + step], order, ranks, axis=0)
    if hit:
        table[scorer.table == scorer.win] = 0
        np.fill_diagonal(table[:, : scorer.size], table.max() + 1)
    return table.astype(np.min_scalar_type(int(table.max()) + 1)), int(table.max())
