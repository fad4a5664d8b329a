"""Is there a list of some length? A depth-first search that tries every one, up to symmetry.

A node is the first guesses of a list. Once a child has failed, its guess and that one's images
under the node's symmetries are *barred* from the lists of the later children, since the order of a
list does not matter. Each node weighs the pairs, and so bars the guesses of too little value (see
pairs.py). The tree, with those weights, is the certificate of a "no".

The weights come from *fictitious play*, which is far quicker than a linear programme and nearly as
good. In turn, the guess of most value so far is picked, and the pair that the picked guesses part
least often for its need gains one in weight.
"""

from array import array
from collections.abc import Generator
from dataclasses import replace

import numpy as np

from cpmind.certificate.file import MAX_EDGES, MAX_NODES
from cpmind.certificate.model import ListRefutation
from cpmind.rules.feedback.scoring import Array
from cpmind.space.symmetry import Renaming, classes_under, image_of, renamings
from cpmind.strategy.limits import Unrecorded
from cpmind.strategy.runtime.jit import kernel, routine
from cpmind.strategy.runtime.lanes import bit_count, first_lane
from cpmind.strategy.static.lists import confused_pairs
from cpmind.strategy.static.pairs import Pairs
from cpmind.support import Budget
from cpmind.support.effort import MAX_LINE

ROUNDS, WIDTH = 1000, 256  # of fictitious play, and the pairs that take part in it
_NEW_PAIRS = 8  # for each list that parts all the pairs so far, and not the others
_RENAMINGS = 1000  # that a tree may rely on
_BYTES = 40  # for a node or a weight, with what it takes to check it

_GUESS_BITS, _PAIR_BITS = 20, 10  # the lowest of a value or a cover, which hold its index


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
        self._pairs, self._dropped, self._room = pairs, dropped, min(room // _BYTES, MAX_EDGES)
        self._renamings: set[Renaming] = set()
        self._columns = [array("i") for _ in range(5)]  # as in a ListRefutation
        every = np.ones(len(pairs.parted), bool)
        self.steps = self._visit([], every, depth - dropped, symmetry)

    def refutation(self) -> ListRefutation | None:
        """Once `steps` has ended with no list: the tree, unless it has outgrown its room."""
        if self._room < 0 or len(self._columns[0]) > MAX_NODES:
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


@kernel
def sift(
    parts: Array, parted: Array, needs: Array, played: Array, open_: Array, left: int
) -> tuple[Array, Array, Array, Array]:
    """Return the guesses that may come next, and the open pairs: their indices, their needs once
    the guesses are `played`, and how many of those guesses part each, or all if all must.

    With two guesses `left` or fewer, the guesses are just two that part every pair, or none.
    """
    short, bits = needs.copy(), np.zeros(parts.shape[1], np.int64)
    for guess in played:
        for pair in range(len(short)):
            short[pair] -= parted[guess, pair]
    for guess in range(len(open_)):
        bits[guess >> 6] |= np.int64(open_[guess]) << (guess & 63)
    pairs, counts = np.empty(len(short), np.int64), np.empty(len(short), np.int64)
    guesses, size, found, hardest = np.empty(len(open_) + 1, np.int64), 0, 0, 0
    for pair in range(len(short)):
        pairs[size], short[size] = pair, short[pair]
        if short[size] >= max(left, 1) and (short[size] > left or not _keep(bits, parts[pair])):
            return guesses[:0], pairs[:0], short[:0], counts[:0]
        size += short[size] > 0
    for at in range(size):
        counts[at] = 0
        for word in range(len(bits)):
            counts[at] += bit_count(parts[pairs[at], word] & bits[word])
        hardest = at if counts[at] < counts[hardest] else hardest
    seconds = bits.copy()
    for word in range(len(bits)):  # of the last two, one parts the hardest pair
        rest = bits[word] & (parts[pairs[hardest], word] if left <= 2 and size else -1)
        while rest:
            guesses[found], rest = 64 * word + first_lane(rest), rest & rest - 1
            if left > 2:
                found += 1
            elif _has_second(parts, parted[guesses[0]], pairs[:size], short, bits, seconds):
                guesses[1] = 0
                while not seconds[guesses[1] >> 6] >> (guesses[1] & 63) & 1:
                    guesses[1] += 1
                return guesses[:2], pairs[:0], short[:0], counts[:0]
    return guesses[:found], pairs[:size], short[:size], counts[:size]


@routine
def _has_second(
    parts: Array, first: Array, pairs: Array, needs: Array, guesses: Array, seconds: Array
) -> bool:
    for word in range(len(guesses)):
        seconds[word] = guesses[word]
    for at, pair in enumerate(pairs):
        if needs[at] > first[pair] and not _keep(seconds, parts[pair]):
            return False
    return True


@routine
def _keep(bits: Array, others: Array) -> bool:
    union = 0
    for word in range(len(bits)):
        bits[word] &= others[word]
        union |= bits[word]
    return union != 0


@kernel
def play(
    parted: Array, guesses: Array, pairs: Array, needs: Array, left: int, rounds: int
) -> tuple[Array, Array]:
    """Return the pairs' weights that gave the best bound, and the guesses' values by them."""
    by_guess = np.empty((len(guesses), len(pairs)), np.uint8)
    by_pair = np.empty((len(pairs), len(guesses)), np.uint8)
    values, covers = np.empty(len(guesses), np.int32), np.empty(len(pairs), np.int32)
    steps, picks = covers.copy(), np.empty(rounds, np.int64)
    for at, pair in enumerate(pairs):
        covers[at], steps[at] = at, (1 + 840 // needs[at]) << _PAIR_BITS
        for index, guess in enumerate(guesses):
            values[index] = index
            by_guess[index, at] = by_pair[at, index] = parted[guess, pair]
    pick, wanted, kept, best = 0, 0, 0, 0.0
    for turn in range(rounds):
        picks[turn], wanted, row = pick, wanted + needs[pick], by_pair[pick]
        most, least = np.int32(0), np.int32(2**31 - 1)
        for at in range(len(values)):
            values[at] += np.int32(row[at]) << _GUESS_BITS
            most = max(most, values[at])
        bound = wanted / (most >> _GUESS_BITS)
        if bound > best:
            best, kept = bound, turn + 1
            if best > left:
                break
        row = by_guess[most % (1 << _GUESS_BITS)]
        for at in range(len(covers)):
            covers[at] += steps[at] * row[at]
            least = min(least, covers[at])
        pick = int(least % (1 << _PAIR_BITS))
    weights, sums = np.zeros(len(pairs), np.int64), np.zeros(len(guesses), np.int64)
    for turn in range(kept):
        weights[picks[turn]] += 1
    for at, weight in enumerate(weights):
        for guess in range(len(sums) if weight else 0):
            sums[guess] += weight * by_pair[at, guess]
    return weights, sums
