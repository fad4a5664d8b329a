"""The pairs of candidates that are hardest to part, and a bound from weights on them.

Give each pair a weight, and call the weight of the pairs that a guess parts its *value*. A pair's
*need* is how many guesses must part it, so the values of a list add up to the weights times needs.
The best value thus bounds the length, as in Plotkin's bound. A linear programme finds the weights.
"""

from functools import cached_property
from itertools import chain

import numpy as np

from cpmind.certificate.graph import MAX_PARTINGS, MAX_WEIGHT
from cpmind.certificate.model import ListRefutation
from cpmind.rules.feedback.scoring import Array
from cpmind.space.codes import Indices
from cpmind.space.position import Position
from cpmind.space.symmetry import Permutation, classes_under, symmetries
from cpmind.strategy.static.lists import truths_of
from cpmind.support import Budget

_ENOUGH = 3000  # pairs to begin with
_SAMPLE = 512  # guesses
_SCORES = 10**7  # to work out at once
_ORBITS = 200  # that may get a weight


class Pairs:
    """Pair p is the candidates at the indices `both[p]`, for p below `count`.

    `parted[guess, p]` says whether a guess parts it, and `parts[p]` has the same as a set of bits.
    The first pairs have `weights`. Whatever is too short for these pairs is too short for all.
    """

    def __init__(self, position: Position, random: np.random.Generator, budget: Budget) -> None:
        guesses, size = len(position.space.guesses), len(position)
        room = min(MAX_PARTINGS // guesses, size**2 // 2)
        self.position, self.count = position, 0
        self.both, self.needs = np.zeros((room, 2), np.intp), np.zeros(room, np.int16)
        self.parted = np.zeros((guesses, room), np.uint8)
        self.parts = np.zeros((room, -(-guesses // 64)), np.int64)

        # An orbit is a pair with its images under the symmetries, and its pairs share one weight.
        images = list(symmetries(position, budget))
        classes = classes_under(position.space, images, budget)
        images = [np.searchsorted(position.candidates, it[position.candidates]) for it in images]
        hardest = _hardest(position, classes, random)
        shares = self._best_shares(hardest[: _SCORES // guesses], classes, budget)
        weights, taken = [np.zeros(0)], set[int]()
        for at in chain(np.flatnonzero(shares).tolist(), range(len(hardest))):
            share, (a, b) = shares[at : at + 1].sum(), sorted(hardest[at].tolist())
            if not share and len(taken) >= min(_ENOUGH, max(room // 2, room - size)):
                break
            if a * size + b not in taken and len(taken) < room:
                orbit = _orbit(a * size + b, images, size, room - len(taken))
                taken.update(orbit.tolist())
                self.add(np.column_stack(np.divmod(orbit, size)), budget)
                weights += [np.full(len(orbit), share / len(orbit))] * bool(share)
        each = np.concatenate(weights)
        self.weights = np.rint(each / each.max(initial=1e-9) * MAX_WEIGHT).astype(np.int64)

    def add(self, pairs: Indices, budget: Budget) -> bool:
        """Return whether there was room for any."""
        pairs, guesses = pairs[: len(self.both) - self.count], self.position.space.guesses
        for some in np.array_split(pairs, 1 + len(pairs) * len(guesses) // _SCORES):
            budget.check()
            x, y = (self.position.codes[it].answers_to(guesses) for it in some.T)
            rows = slice(self.count, self.count + len(some))
            self.both[rows], self.needs[rows] = some, self.position.spare[some].sum(axis=1) + 1
            self.parted[:, rows], bits = (x != y).T, np.packbits(x != y, 1, bitorder="little")
            self.parts.view(np.uint8)[rows, : bits.shape[1]], self.count = bits, rows.stop
        return len(pairs) > 0

    @cached_property
    def too_short(self) -> int:
        """The greatest length that the weights refute."""
        best = np.einsum("gp,p", self.parted[:, : len(self.weights)], self.weights).max()
        return (int(self.weights @ self.needs[: len(self.weights)]) - 1) // max(int(best), 1)

    def refutation(self) -> ListRefutation:
        """Return the weights as a certificate: a tree of one node."""
        size, zero = len(self.weights), np.zeros(1, int)
        node = zero, zero, zero + size, np.arange(size), self.weights
        pairs = self.position.candidates[self.both[:size]].ravel()
        return ListRefutation(0, pairs, zero[:0], *node)

    def _best_shares(self, pairs: Indices, classes: Indices, budget: Budget) -> Array:
        """Return the weight of each pair's orbit. A guess is a constraint once it is the best."""
        from ortools.linear_solver.pywraplp import Solver

        # A guess parts as much of an orbit as its own class parts one pair of it.
        order, position = classes.argsort(), self.position
        x, y = (position.codes[it].answers_to(position.space.guesses[order]) for it in pairs.T)
        _, starts, sizes = np.unique(classes[order], return_index=True, return_counts=True)
        parted = np.add.reduceat(x != y, starts, axis=1, dtype=np.int32) / sizes
        parted /= position.spare[pairs].sum(axis=1, keepdims=True) + 1  # for each of its need
        kinds = list({row.tobytes(): at for at, row in enumerate(parted)}.values())[:_ORBITS]
        solver, found = Solver.CreateSolver("GLOP"), np.full(len(kinds), 1e6)
        weights = [solver.NumVar(0, 1e6, "") for _ in kinds]
        solver.Maximize(solver.Sum(weights))
        columns = parted[kinds].T
        while (values := columns @ found).max() > 1 + 1e-6:
            budget.check()
            row = solver.Constraint(0, 1)
            for weight, share in zip(weights, columns[values.argmax()].tolist(), strict=True):
                row.SetCoefficient(weight, share)
            if solver.Solve() != Solver.OPTIMAL:  # any weights are sound
                break
            found = np.array([weight.solution_value() for weight in weights])
        shares = np.zeros(len(pairs))
        shares[kinds] = found.clip(0) / (position.spare[pairs[kinds]].sum(axis=1) + 1)
        return shares


def _hardest(position: Position, classes: Indices, random: np.random.Generator) -> Indices:
    """Return pairs from every orbit, or from many, by how seldom a sample of guesses parts them."""
    size, space = len(position), position.space
    firsts = np.arange(size)
    if space.symmetric:
        firsts = firsts[classes[position.candidates] == position.candidates]
    firsts = random.permutation(firsts)[: 100 * _SCORES // _SAMPLE // size]
    truths = truths_of(position, random.permutation(len(space.guesses))[:_SAMPLE])
    ease = np.array([(truths != truths[:, [it]]).sum(axis=0, dtype=np.uint16) for it in firsts])
    order = (ease / (position.spare[firsts, None] + position.spare + 1)).argsort(axis=None)
    pairs = np.column_stack([firsts[order // size], order % size])
    return pairs.compress(pairs[:, 0] != pairs[:, 1], axis=0)


def _orbit(pair: int, images: list[Permutation], size: int, most: int) -> Indices:
    """A pair a < b is the number a * size + b."""
    orbit = new = np.array([pair])
    while images and len(new) and len(orbit) < most:
        a, b = (np.array([image[it] for image in images]) for it in np.divmod(new, size))
        new = np.setdiff1d(np.minimum(a, b) * size + np.maximum(a, b), orbit)
        orbit = np.append(orbit, new)
    return orbit[:most]
