"""Is there a list of some length? A depth-first search that tries every one, up to symmetry.

A node is the first guesses of a list. Once a child has failed, its guess and that one's images
under the node's symmetries are *barred* from the lists of the later children, since the order of a
list does not matter. Each node weighs the pairs, and so bars the guesses of too little value (see
pairs.py). The tree, with those weights, is the certificate of a "no".
"""

from array import array
from collections.abc import Generator
from dataclasses import replace

import numpy as np

from cpmind.certificate.model import ListRefutation
from cpmind.rules.feedback.scoring import Array
from cpmind.space.symmetry import Renaming, classes_under, image_of, renamings
from cpmind.strategy.limits import Unrecorded
from cpmind.strategy.static.lists import confused_pairs
from cpmind.strategy.static.pairs import Pairs
from cpmind.strategy.static.survey import play, sift
from cpmind.support import Budget
from cpmind.support.effort import MAX_LINE

ROUNDS, WIDTH = 1000, 256  # of fictitious play, and the pairs that take part in it
_NEW_PAIRS = 8  # for each list that parts all the pairs so far, and not the others
_RENAMINGS = 1000  # that a tree may rely on
_BYTES = 40  # for a node or a weight, with what it takes to check it


def load_kernels() -> None:
    """Compile them now, since a search cannot go on once the time limit has stopped that."""
    one, parted = np.ones(1, np.int64), np.ones((2, 2), np.uint8)
    guesses, pairs, needs, _ = sift(one[None], parted, np.ones(1, np.int16), one[:0], one > 0, 3)
    play(parted, guesses, pairs, needs, 3, 1)


class Exhaustive:
    """Seeks a list that is `dropped` guesses shorter than `depth`, with needs as much less.

    Any list of that depth leaves such a one, so a "no" holds for it too.
    """

    def __init__(self, pairs: Pairs, depth: int, dropped: int, room: int, symmetry: bool) -> None:
        self._pairs, self._dropped, self._room = pairs, dropped, room // _BYTES
        self._renamings: set[Renaming] = set()
        self._columns = [array("i") for _ in range(5)]  # as in a ListRefutation
        every = np.ones(len(pairs.parted), bool)
        self.steps = self._visit([], every, depth - dropped, symmetry)

    def refutation(self) -> ListRefutation | None:
        """Once `steps` has ended with no list: the tree, unless it has outgrown its room."""
        if self._room < 0:
            return None
        pairs = self._pairs.position.candidates[self._pairs.both[: self._pairs.count]].ravel()
        named = np.array(sorted(self._renamings), int).ravel()
        return ListRefutation(self._dropped, pairs, named, *map(np.array, self._columns))

    def _visit(
        self, played: list[int], open_: Array, left: int, symmetric: bool
    ) -> Generator[None, None, list[int] | None]:
        """Yield at each node, so that other work can come between. Return a list, if any works."""
        yield
        if len(played) > MAX_LINE:
            raise Unrecorded(f"the search for a list goes {MAX_LINE} guesses deep")
        pool, dropped = self._pairs, np.int16(self._dropped)
        while True:
            state = pool.needs[: pool.count] - dropped, np.array(played, np.intp), open_, left
            guesses, pairs, needs, counts = sift(pool.parts, pool.parted, *state)
            if len(pairs) or not len(guesses):
                break
            listed: list[int] = played + guesses[: min(left, 2)].tolist()
            if self._works(listed):
                return listed
        if not len(guesses):
            self._note(played, guesses, guesses)
            return None
        hardest = (counts / needs).argsort(kind="stable")[:WIDTH]
        weights, values = play(pool.parted, guesses, pairs[hardest], needs[hardest], left, ROUNDS)
        wanted, order = int(weights @ needs[hardest]), np.argsort(-values, kind="stable")
        if np.count_nonzero(values * left >= wanted) > counts.min():
            # Fewer guesses part one pair, so it gets all the weight.
            hardest, weights = counts.argsort()[:1], np.ones(1, int)
            values, wanted = pool.parted[guesses, pairs[hardest]].astype(int), needs[hardest].item()
            order = order[np.argsort(-values[order], kind="stable")]
        node, classes = self._note(played, pairs[hardest][weights > 0], weights[weights > 0]), None
        open_ = np.zeros_like(open_)
        open_[guesses] = True
        for at in order[: np.count_nonzero(values * left >= wanted)].tolist():
            if not open_[guess := int(guesses[at])]:
                continue
            if symmetric and classes is None:
                symmetric = (classes := self._classes(played)) is not None
            open_[guesses[values + (left - 1) * values[at] < wanted]] = False
            if found := (yield from self._visit([*played, guess], open_, left - 1, symmetric)):
                return found
            open_[guess if classes is None else classes == classes[guess]] = False
            if self._room >= 0:
                self._columns[1][node] += 1
        return None

    def _note(self, played: list[int], weighed: Array, weights: Array) -> int:
        self._room -= 1 + len(weights)
        cells = played[-1:] or [0], [0], [len(weights)], weighed.tolist(), weights.tolist()
        for column, numbers in zip(self._columns, cells if self._room >= 0 else (), strict=False):
            column.extend(numbers)
        return len(self._columns[0]) - 1

    def _works(self, guesses: list[int]) -> bool:
        """Try a list on all pairs, and take in some that it confuses."""
        position, random = self._pairs.position, np.random.default_rng(0)
        confused = confused_pairs(position, guesses, _NEW_PAIRS, random, Budget(), self._dropped)
        if len(confused) and not self._pairs.add(confused, Budget()):
            raise Unrecorded("the search for a list has too many pairs of codes to keep apart")
        return not len(confused)

    def _classes(self, played: list[int]) -> Array | None:
        """Return the class of each guess, by the symmetries of the position and the list."""
        position = self._pairs.position
        if not position.space.symmetric:
            return None
        times = np.bincount(played, minlength=position.space.size)
        marks = position.by_guess() + (position.game.lies + 2) * times
        marked = replace(position, candidates=np.flatnonzero(marks >= 0), spare=marks[marks >= 0])
        found = [
            it
            for it in renamings(marked)
            if it in self._renamings or len(self._renamings) < _RENAMINGS
        ]
        self._renamings.update(found)
        images = [image_of(position.space, it) for it in found]
        return classes_under(position.space, images) if found else None
