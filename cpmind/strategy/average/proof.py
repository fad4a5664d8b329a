"""The certificate of a lower bound on the total, by a second search that is far plainer.

The compiled search has bounds that the checker has not, and forgets what it has shown. This one
knows the total to aim at, bounds a guess only as the checker does, and keeps what it shows.
"""

from array import array
from typing import NamedTuple

import numpy as np

from cpmind.certificate.graph import MAX_RENAMINGS
from cpmind.certificate.model import TotalRefutation
from cpmind.errors import InternalError
from cpmind.rules.feedback.scoring import Array
from cpmind.space.position import Position
from cpmind.space.symmetry import Renaming, classes_under, image_of, renamings
from cpmind.strategy.limits import Unrecorded
from cpmind.support import Budget

_ENTRY_BYTES, _EDGE_BYTES = 400, 40  # with what it takes to check them
_BATCH = 1 << 20  # answers times scores
_MANY = 12  # guesses to list, from which it pays to look for symmetries


class _Known(NamedTuple):
    """The best bound on a part so far. With no `entry` it is the count."""

    total: int
    entry: int | None = None
    exact: bool = False


class TotalProof:
    """It may take `room` bytes, and `work` scores, so that giving up is repeatable."""

    def __init__(self, start: Position, room: int, work: float, budget: Budget) -> None:
        self._start, self._room, self._work, self._budget = start, room, work, budget
        self._space = start.space.with_win() if start.hit else start.space
        self._closing = start.ending.closing
        self._table = np.ascontiguousarray(self._space.truths.T)  # by [secret, guess]
        self._answers = np.arange(len(self._space.answers), dtype=self._table.dtype)[:, None, None]
        self._known: dict[bytes, _Known] = {}
        self._renamings: set[Renaming] = set()
        self._totals, self._starts, self._edges = array("i"), array("q", [0]), array("i")

    def refutation(self, total: int) -> TotalRefutation:
        """Show that no strategy has less. Raises Unrecorded past either limit."""
        if self._raise(self._start.candidates.astype(np.uint16), total).total < total:
            raise InternalError(f"the search found a least total of {total}, and there is a lower")
        guesses, answers, targets = np.array(self._edges, np.int32).reshape(-1, 3).T
        reasons, totals = np.zeros(len(self._totals), np.uint8), np.array(self._totals, np.int32)
        graph = reasons, np.array(self._starts), guesses, answers.astype(np.uint16), targets
        named = tuple(sorted(self._renamings))
        return TotalRefutation(self._space.answers, *graph, named, totals=totals)

    def _raise(self, codes: Array, limit: int) -> _Known:
        """Return a bound that reaches the limit, or else the exact total."""
        known = self._known.get(key := codes.tobytes())
        if known is not None and (known.exact or known.total >= limit):
            return known
        self._budget.check()
        # Only a candidate can cost less than two guesses for each, and only if it parts the others.
        if self._closing and limit <= 2 * len(codes):
            answers = self._table[codes[:, None], codes].T.tolist()
            parting = any(len({*row}) == len(codes) for row in answers)
            return self._keep(key, 2 * len(codes) - parting, parting, [])
        truths = self._table[codes]
        self._work -= truths.size
        bounds, floors = self._counts(codes, truths)
        guesses = np.flatnonzero(bounds < limit)
        if len(guesses) >= _MANY:
            guesses = self._distinct(codes, guesses)
        edges, exact = list[int](), False
        for guess in guesses[bounds[guesses].argsort(kind="stable")].tolist():
            if bounds[guess] < limit:
                parts = _parts(codes, truths[:, guess])
                below = {at: _Known(floors[len(part)]) for at, part in parts.items()}
                total = self._share_out(parts, below, int(bounds[guess]), limit)
                for at, (bound, entry, _) in below.items():
                    if entry is not None and bound > floors[len(parts[at])]:
                        edges += guess, at, entry
                limit, exact = min(limit, total), exact or total < limit
        return self._keep(key, limit if edges or exact else int(bounds.min()), exact, edges)

    def _share_out(
        self, parts: dict[int, Array], bounds: dict[int, _Known], total: int, limit: int
    ) -> int:
        """Raise the parts' bounds: to what is known, by one, then by shares of what is missing."""
        step = 0
        while total < limit and (waiting := [at for at in parts if not bounds[at].exact]):
            among = sum(len(parts[at]) for at in waiting)
            for at in waiting:
                share = -((total - limit) * len(parts[at]) // among) if step > 1 else 1
                among -= len(parts[at])
                known = self._known.get(parts[at].tobytes(), bounds[at])
                if step and total < limit:
                    known = self._raise(parts[at], bounds[at].total + share)
                if total < limit and known.total >= bounds[at].total:
                    total, bounds[at] = total + known.total - bounds[at].total, known
            step += 1
        return total

    def _counts(self, codes: Array, truths: Array) -> tuple[Array, list[int]]:
        """Return the least that each guess can cost, and the least for a part of each size."""
        size = len(codes)
        batches = np.array_split(self._answers, 1 + len(self._answers) * truths.size // _BATCH)
        kind = np.min_scalar_type(size)
        sizes = np.vstack([(truths == it).view(np.uint8).sum(1, kind) for it in batches])
        useless = sizes.max(axis=0) == size
        if self._closing:
            own = self._table[codes, codes], codes
            sizes[own] *= sizes[own] > 1
        base = max(np.count_nonzero(sizes, axis=0).max(), 2)
        every = np.arange(size + 1, dtype=np.int32)
        floors, done = every * (every > 1 - self._closing), 1 if self._closing else base
        while done < size:
            floors, done = floors + np.maximum(every - done, 0), base * done + self._closing
        return size + floors.take(sizes).sum(axis=0) + (useless << 40), floors.tolist()

    def _distinct(self, codes: Array, guesses: Array) -> Array:
        """Keep one guess of each class (lemma 5)."""
        found = list(renamings(self._start.only(np.searchsorted(self._start.candidates, codes))))
        if not found or len(self._renamings) + len(found) > MAX_RENAMINGS:
            return guesses
        self._renamings.update(found)
        classes = classes_under(self._space, [image_of(self._space, it) for it in found])
        return guesses.compress(classes[guesses] == guesses)

    def _keep(self, key: bytes, total: int, exact: bool, edges: list[int]) -> _Known:
        self._room -= _ENTRY_BYTES + _EDGE_BYTES * len(edges) // 3
        if self._room < 0 or self._work < 0:
            raise Unrecorded("the proof is too large")
        self._edges.extend(edges)
        self._starts.append(len(self._edges) // 3)
        self._totals.append(total)
        self._budget.report(f"proving the lower bound: {len(self._totals):,} entries")
        self._known[key] = known = _Known(total, len(self._totals) - 1, exact)
        return known


def _parts(codes: Array, truths: Array) -> dict[int, Array]:
    """Map each answer that leaves two codes or more to those codes, the fewest first."""
    sizes = sorted((size, at) for at, size in enumerate(np.bincount(truths).tolist()) if size > 1)
    return {at: codes[truths == at] for _, at in sizes}
