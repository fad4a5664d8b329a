"""The formula for "q fixed guesses tell all candidates apart" (lemma 6); see models/strategy.md.

    uses[g, k]    the list has the guess g, k times or more

No guess is needed more than 2e + 1 times, since it then parts all that it can.
"""

from collections.abc import Collection
from functools import cache
from itertools import combinations, pairwise

import numpy as np

from cpmind.model.cnf import Cnf
from cpmind.space.position import Position
from cpmind.space.symmetry import Permutation, symmetries
from cpmind.strategy.sat.formula import code_names
from cpmind.strategy.sat.lemmas import Pigeonhole, capacity
from cpmind.strategy.static.lists import truths_of
from cpmind.support import Budget

LIST_TECHNIQUES = ("symmetry", "pigeonhole", "lazy")
_LEADING = 200  # a symmetry is broken on this many guesses; the rest would prune little


class ListFormula:
    """Starts with no pair to tell apart. A candidate is named by its index in the position."""

    def __init__(self, position: Position, depth: int) -> None:
        self._position, self._depth, self._distance = position, depth, position.pair_rounds
        self.cnf = Cnf("kmtotalizer")
        uses = self.cnf.group("uses", "[guess, k] the list has this guess k times or more")
        times = range(1, self._distance + 1)
        self.uses = [[uses[name, k] for k in times] for name in code_names(position.space)]
        self.cnf.extend((-more, fewer) for row in self.uses for fewer, more in pairwise(row))
        self.cnf.at_most(uses.values(), depth)
        self.pairs: list[tuple[int, int]] = []
        self._total = cache(self._new_total)

    @classmethod
    def using(cls, techniques: Collection[str], position: Position, depth: int) -> "ListFormula":
        formula = cls(position, depth)
        if "symmetry" in techniques:
            formula._break_symmetries()
        if "pigeonhole" in techniques:
            formula._limit_parts()
        return formula

    def separate_all(self, budget: Budget) -> None:
        for a, b in combinations(range(len(self._position)), 2):
            budget.check()
            self.separate(a, b)

    def separate(self, a: int, b: int) -> None:
        """With s and t spare lies, the two get different answers from s + t + 1 of the guesses."""
        self.pairs.append((a, b))
        position = self._position
        truths = position.codes[np.array([a, b])].answers_to(position.space.guesses)
        parting = truths[0] != truths[1]
        if not parting.any():
            self._contradict()
        elif needed := int(position.spare[a] + position.spare[b]):
            self.cnf.add(self._total(0, parting.tobytes())[needed])
        else:
            self.cnf.add(*(self.uses[guess][0] for guess in np.flatnonzero(parting).tolist()))

    def _contradict(self) -> None:
        """Not by the empty clause, which some checkers of proofs refuse in a formula."""
        false = self.cnf.variable()
        self.cnf.extend([(false,), (-false,)])

    def _new_total(self, first: int, counted: bytes) -> list[int]:
        """Count, in unary, the uses of the guesses from `first` on that `counted` marks.

        Pairs are often parted by the same guesses of a stretch, and then share its counter.
        """
        if not any(counted):
            return []
        if len(counted) == 1:
            return self.uses[first]
        half = len(counted) // 2
        left, right = self._total(first, counted[:half]), self._total(first + half, counted[half:])
        return self.cnf.total(left, right, self._distance)

    def _limit_parts(self) -> None:
        """Lemma 4. Any guess may go first, so the others must tell its largest part apart.

        It holds for each number of spare lies, of the candidates that have at least that many.
        """
        position, too_coarse = self._position, np.zeros(len(self.uses), bool)
        for spare in np.unique(position.spare).tolist():
            level = position.only(np.flatnonzero(position.spare >= spare))
            parts = [np.bincount(truths_of(level, [guess])[0]) for guess in range(len(self.uses))]
            answers = int(max(map(np.count_nonzero, parts)))  # numpy's powers would overflow
            rule = Pigeonhole(answers, hit=False, translation=False)
            if len(level) > capacity(rule, self._depth, spare):
                self._contradict()
            most = capacity(rule, max(self._depth - 1, 0), spare)
            too_coarse |= [int(sizes.max()) > most for sizes in parts]
        self.cnf.extend((-self.uses[guess][0],) for guess in np.flatnonzero(too_coarse).tolist())

    def _break_symmetries(self) -> None:
        """Lemma 5: keep a list only if no symmetry makes it lexicographically larger.

        These are the lex-leader constraints of Crawford, Ginsberg, Luks and Roy (KR 1996).
        """
        for image in symmetries(self._position):
            self._add_leader(image)

    def _add_leader(self, image: Permutation) -> None:
        differed: list[int] = []
        for guess in np.flatnonzero(image != np.arange(len(image)))[:_LEADING].tolist():
            for ours, theirs in zip(self.uses[guess], self.uses[image[guess]], strict=True):
                equal = self.cnf.variable()
                self.cnf.add(*differed, ours, -theirs)
                self.cnf.add(*differed, ours, equal)
                self.cnf.add(*differed, -theirs, equal)
                differed = [-equal]
