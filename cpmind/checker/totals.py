"""The checker of a lower bound on the least total; see docs/average.md.

An entry claims a total for its position. Each guess costs the size of the position, and then the
totals of its parts, each of which is bounded by another entry or by counting.
"""

import numpy as np

from cpmind.certificate.model import Numbers, TotalRefutation
from cpmind.checker.places import Place
from cpmind.checker.refutation import Walk
from cpmind.checker.scorer import Scorer
from cpmind.rules import Ending
from cpmind.support.effort import Effort


class TotalWalk(Walk):
    def __init__(self, scorer: Scorer, graph: TotalRefutation, ending: Ending, effort: Effort):
        super().__init__(scorer, graph, ending is Ending.HIT, effort)
        self.totals, self.closing = graph.totals, ending.closing

    def check_claim(self, start: Place) -> None:
        """The total that is claimed to be too low stands as the depth."""
        if start.spares.any():
            raise self._flaw(start, "a total is defined only where no answer can be false")
        if len(start.codes) < 2 or self.totals[-1] <= start.depth:
            raise self._flaw(start, "the total is not shown to be so high")
        self.check(len(self.totals) - 1, start._replace(depth=0))

    def check(self, entry: int, place: Place, guesses: Numbers | None = None) -> None:
        if not self.seen.add(entry, place):
            return
        codes, total, graph = place.codes, int(self.totals[entry]), self.refutation
        self.effort.hold(len(place.line), 0)
        replies = slice(*graph.starts[entry : entry + 2].tolist())
        listed, stored = graph.reply_guesses[replies], graph.reply_answers[replies]
        # A guess that is no candidate costs twice the size or more.
        few = self.closing and total <= 2 * len(codes) and not len(listed)
        totals, base = self._counted(codes, few)
        if len(listed):
            if len({*zip(listed.tolist(), stored.tolist(), strict=True)}) < len(listed):
                raise self._flaw(place, "a part is listed twice")
            parts = self.answer_numbers[stored, None] == self.oracle.answers(codes, listed).T
            if (sizes := parts.sum(axis=1)).min() < 2:
                raise self._flaw(place, "a listed part has fewer than two candidates")
            targets = graph.reply_targets[replies]
            np.add.at(totals, listed, self.totals[targets] - self._floors(sizes[None], base))
            moves = zip(listed.tolist(), stored.tolist(), strict=True)
            for part, target, move in zip(parts, targets.tolist(), moves, strict=True):
                self.check(target, Place(codes[part], place.spares[part], 0, (*place.line, move)))
            self._count_as_read(entry, replies)
        left: Numbers = np.flatnonzero(totals < total)
        if len(left) and not few:
            left = self._by_symmetry(np.flatnonzero(totals >= total), place, left)
        if len(left):
            guess = self._text(codes[left[0]] if few else left[0])
            raise self._flaw(place, f"the guess {guess} is not shown to cost {total}")

    def _counted(self, codes: Numbers, few: int) -> tuple[Numbers, int]:
        """Return the least that each guess, or each candidate, can cost; and the most parts."""
        truths, size = self.oracle.truths(codes, codes if few else None), len(codes)
        self.effort.spend(truths.size * self.oracle.win // 16, positions=1)
        kind, answers = np.min_scalar_type(size), range(self.oracle.win + 1)
        sizes = np.array([(truths == it).view(np.uint8).sum(axis=0, dtype=kind) for it in answers])
        useless = sizes.max(axis=0) == size
        if self.closing:  # a guess that singles itself out has ended that game
            columns = np.arange(size) if few else codes
            own = truths[np.arange(size), columns], columns
            sizes[own] *= sizes[own] > 1
        base = size if few else max(int((sizes > 0).sum(axis=0, dtype=kind).max()), 2)
        return np.where(useless, 1 << 40, size + self._floors(sizes, base)), base

    def _floors(self, sizes: Numbers, base: int) -> Numbers:
        """Add up each column's parts: for each k, the games that k guesses cannot have ended."""
        floors: Numbers = (sizes if self.closing else sizes * (sizes > 1)).sum(
            axis=0, dtype=np.int32
        )
        ended, largest = 1 if self.closing else base, int(sizes.max())
        while ended < largest:
            floors += (np.maximum(sizes, ended) - ended).sum(axis=0, dtype=np.int32)
            ended = base * ended + self.closing
        return floors.astype(np.int64)
