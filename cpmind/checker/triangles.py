"""The triangle bound, for the checker; see docs/refutations.md.

A position has four guesses left under `hit`. A guess is beaten if some answer leaves a triangle,
and each corner of it has an answer that leaves a plainly lost position. `_Rule` is that rule, and
is applied to many pairs of a position and a guess at once, one pair to a row of its arrays.

A position is given as its `levels`: level s is the set of its candidates with s spare lies or more.

For lifting.py, what the answer leaves must be `firm` too. It is, if it has five liars. With fewer,
each corner must fail by a margin of one: even if any one code that is no corner were missing.
"""

from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.model import Numbers
from cpmind.checker.bitsets import (
    Flags,
    Sets,
    classes_of,
    members_of,
    packed,
    sizes,
    take_least,
    words_for,
)
from cpmind.checker.killers import Killers
from cpmind.checker.scorer import Truths
from cpmind.checker.truths import Oracle

DEPTH = 4
_FEW_LIARS = 64  # to look for killers among; one more pays for each position
_BATCH = 250_000  # words to hold at once


class Triangles:
    """The positions are parts of one, whose candidates are `codes` with these `spares`."""

    def __init__(
        self, oracle: Oracle, codes: Numbers, spares: NDArray[np.int8], *, firm: bool = False
    ) -> None:
        self._codes, self._firm = codes, firm
        self._oracle, self._order = oracle, np.argsort(-spares, kind="stable")  # liars first
        codes, liars = codes[self._order], int(np.count_nonzero(spares))
        self._liars = codes[:liars]
        # What is lost with the first few candidates is lost with all, and is quicker to judge.
        counts = sorted({min(64 * words_for(liars), len(codes)), len(codes)})
        self._rules = [_Rule(oracle, codes[:count], liars, firm) for count in counts]

    def unbeaten(self, spares: NDArray[np.int8]) -> list[Numbers]:
        """Return, for each row of spare lies, the guesses that the bound does not cover."""
        wanted = np.full((len(spares), self._oracle.scorer.guesses), not self._firm)
        if self._firm:  # only the candidates matter
            wanted[:, self._codes] = spares >= 0
        left: list[Numbers] = [np.arange(wanted.shape[1])] * len(spares)
        if not len(hopeful := np.flatnonzero((spares > 0).sum(axis=1) > 2)):
            return left
        spares, self._rows = spares[hopeful].take(self._order, axis=1), len(hopeful)
        rows, guesses = members_of(self._killers.escaping(spares, packed(wanted[hopeful])))
        for rule in self._rules:
            kept = ~rule.beaten(spares, rows, guesses)
            rows, guesses = rows[kept], guesses[kept]
        ends = np.searchsorted(rows, np.arange(len(spares) + 1)).tolist()
        for row, (start, end) in zip(hopeful.tolist(), pairwise(ends), strict=True):
            left[row] = guesses[start:end]
        return left

    @cached_property
    def _killers(self) -> Killers:
        return Killers(self._oracle, self._liars[: _FEW_LIARS + self._rows], self._firm)


class _Rule:
    """It sees only `codes`, of which the first so many are the `liars`."""

    def __init__(self, oracle: Oracle, codes: Numbers, liars: int, firm: bool = False) -> None:
        self._oracle, self._effort, self._win = oracle, oracle.effort, oracle.win
        self._codes, self._liars, self._firm = codes.astype(np.intp), liars, firm

    def beaten(self, spares: NDArray[np.int8], rows: Numbers, guesses: Numbers) -> Flags:
        """Whether the bound covers each guess, in the position of its row of `spares`."""
        levels = np.array([packed(spares[:, : len(self._codes)] >= least) for least in range(4)])
        beaten, step = np.zeros(len(rows), bool), 1 + _BATCH // (self._win * levels.shape[2])
        for first in range(0, len(rows), step):
            batch = slice(first, first + step)
            beaten[batch] = self._beaten(levels.take(rows[batch], axis=1), guesses[batch])
        return beaten

    def _beaten(self, levels: Sets, guesses: Numbers) -> Flags:
        """The answer that leaves most liars is mostly enough, and so is tried first."""
        classes = self._classes(guesses)
        levels = levels & ~classes[-1]
        counts, beaten = sizes(classes[:-1] & levels[1] | levels[2]), np.zeros(len(guesses), bool)
        rows = np.arange(len(guesses))
        while len(rows := rows[~beaten[rows] & (counts[:, rows].max(axis=0) > 2)]):
            self._effort.spend(len(rows) * (100 + 4 * levels.shape[2]))
            answers = counts[:, rows].argmax(axis=0)
            counts[answers, rows] = 0
            before = levels.take(rows, axis=1)
            after = before[:-1] & self._class(guesses[rows], answers) | before[1:]
            found, corners = self._triangles(after[1].copy())
            beaten[rows[found]] = self._all_fail(corners, after.take(found, axis=1))
        return beaten

    def _triangles(self, liars: Sets) -> tuple[Numbers, Numbers]:
        """Return the rows whose liars hold a triangle, and `corners[3, row]` of one."""
        corners, rows = np.full((3, len(liars)), -1), np.arange(len(liars))
        members = np.array([take_least(liars), take_least(liars)])
        while len(rows):  # each time, add one more liar, and try it with every two of the others
            last = take_least(liars)
            self._effort.hold(0, len(rows) * len(members) ** 2)
            self._effort.spend(len(rows) * len(members) ** 2)
            x, y = (members[each] for each in np.triu_indices(len(members), 1))
            confusing = self._confuses(last, x, y) | self._confuses(x, y, last)
            confusing |= self._confuses(y, x, last)
            found = np.flatnonzero(confusing.any(axis=0))
            pair = confusing[:, found].argmax(axis=0), found
            corners[:, rows[found]] = x[pair], y[pair], last[found]
            going = np.flatnonzero((corners[0, rows] < 0) & (sizes(liars) > 0))
            rows, liars = rows[going], liars.take(going, axis=0)
            members = np.vstack([members, last]).take(going, axis=1)
        rows = np.flatnonzero(corners[0] >= 0)
        return rows, corners.take(rows, axis=1)

    def _all_fail(self, corners: Numbers, levels: Sets) -> Flags:
        """All three corners of every row are tried together."""
        corner, x, y = (np.roll(corners, turn, axis=0).ravel() for turn in range(3))
        rows = np.arange(len(corner))
        for _ in range(2):
            left = levels[:2].take(rows, axis=1, mode="wrap")
            kept = ~self._exposes(corner[rows], x, y, left)
            rows, x, y = rows[kept], y[kept], x[kept]
        fails = np.ones(len(corner), bool)
        fails[rows] = self._fails(corner[rows], x, y, levels.take(rows, axis=1, mode="wrap"))
        return np.asarray(fails.reshape(3, -1).all(axis=0))

    def _exposes(self, corner: Numbers, x: Numbers, y: Numbers, levels: Sets) -> Flags:
        """A quick case of `_fails`: x's true answer leaves y a liar, or one that x confuses."""
        guesses, answers = self._codes[corner], self._own(corner, x)
        part = self._class(guesses, answers) & levels[0] | levels[1]
        part &= ~self._class(guesses, self._win)
        margin = self._margin(levels)
        confused = sizes(part & self._class(self._codes[x], self._own(x, y))) > 1 + margin
        exposed: Flags = confused | (self._own(corner, y) == answers) & (sizes(part) > 2 + margin)
        return exposed

    def _fails(self, corner: Numbers, x: Numbers, y: Numbers, levels: Sets) -> Flags:
        """Whether some answer to a corner leaves a plainly lost position. x and y are corners."""
        self._effort.spend(levels.size * self._win)
        classes, margin = self._classes(self._codes[corner]), self._margin(levels)
        levels = levels & ~classes[-1]
        parts, liars = (classes[:-1] & levels[s] | levels[s + 1] for s in range(2))
        corners = self._class(self._codes[x], self._win) | self._class(self._codes[y], self._win)
        liars[:, margin] &= corners[margin]
        size, lying = sizes(parts) - margin, sizes(liars)
        fails = np.asarray(((size > self._win + 1) | (size > 2) & (lying > 1)).any(axis=0))
        answers, rows = np.nonzero((size > 2) & (lying == 1) & ~fails)
        groups = self._classes(self._codes[take_least(liars[answers, rows])])[:-1]
        surplus = np.maximum(sizes(groups & parts[answers, rows]) - 1, 0).sum(axis=0)
        fails[rows[surplus > margin[rows]]] = True
        return fails

    def _margin(self, levels: Sets) -> Flags:
        return sizes(levels[1]) < 5 if self._firm else np.zeros(levels.shape[1], bool)

    def _confuses(self, x: Numbers, y: Numbers, z: Numbers) -> Flags:
        confuses: Flags = self._own(x, y) == self._own(x, z)
        return confuses

    def _own(self, guess: Numbers, secret: Numbers) -> Truths:
        """Return the answer of one liar to another."""
        return self._among_liars.take(secret * self._liars + guess)

    def _classes(self, guesses: Numbers) -> Sets:
        """Return `result[a, row]`: the candidates that answer a. The guess alone gives the win."""
        return self._all_classes.take(guesses, axis=1)

    def _class(self, guesses: Numbers, answers: Numbers | int) -> Sets:
        _, count, words = self._all_classes.shape
        return self._all_classes.reshape(-1, words).take(answers * np.intp(count) + guesses, axis=0)

    @cached_property
    def _among_liars(self) -> Truths:
        return self._oracle.truths(self._codes[: self._liars], self._codes[: self._liars])

    @cached_property
    def _all_classes(self) -> Sets:
        guesses, width = self._oracle.scorer.guesses, 64 * words_for(len(self._codes))
        self._effort.hold(0, guesses * width * (self._win + 25) // 64)
        self._effort.spend(guesses * width * self._win // 32)
        return classes_of(self._oracle.truths(self._codes), np.arange(self._win + 1))
