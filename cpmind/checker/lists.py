"""The checker of a static "no": a search tree over lists of guesses. See docs/static.md.

A guess *parts* a pair of candidates if they answer it differently, and a pair's *need* is how many
more guesses must part it (lemma 6). At a node, a guess is *barred* once it is known that no list
which works has it and the node's own guesses. A node passes if every guess gets barred.
"""

import numpy as np

from cpmind.certificate.graph import MAX_STATIC_GUESSES, starts_of
from cpmind.certificate.model import ListRefutation, Numbers
from cpmind.checker.bitsets import Flags, Sets, packed, sizes, words_for
from cpmind.checker.orbits import Symmetries
from cpmind.checker.refutation import Unproved
from cpmind.checker.scorer import Scorer, Spares
from cpmind.support import check_range
from cpmind.support.effort import Effort

_FEW = 8  # pairs of guesses, which are quicker to try one by one
_BATCH = 1 << 20  # scores, or pairs of guesses


class ListWalk:
    def __init__(self, scorer: Scorer, tree: ListRefutation, spares: Spares, effort: Effort):
        self._scorer, self._tree, self._effort, self._node = scorer, tree, effort, 0
        pairs, guesses = tree.pairs.reshape(-1, 2), np.arange(scorer.guesses)
        if (spares[pairs] < 0).any() or (pairs[:, 0] == pairs[:, 1]).any():
            raise Unproved("a pair is not two of the candidates")
        self._needs = spares[pairs].sum(axis=1, dtype=np.int16) + np.int16(1 - tree.dropped)
        self._parts, step = np.empty((len(pairs), len(guesses)), bool), 1 + _BATCH // len(guesses)
        for first in range(0, len(pairs), step):
            x, y = (scorer.scores(guesses, it[:, None]) for it in pairs[first : first + step].T)
            self._parts[first : first + step] = x != y
            effort.spend(x.size)
        self._parted, self._sets = self._parts.T.copy(), packed(self._parts)
        self._starts = starts_of(tree.sizes)
        renamings = tree.symmetries.reshape(-1, scorer.game.pegs + len(scorer.game.symbols))
        effort.hold(0, len(renamings) * len(guesses))
        images = map(Symmetries(scorer, ()).image, renamings.tolist())
        kept = [it for it in images if (spares[it] == spares).all()]
        self._images = np.array(kept, np.int32).reshape(-1, len(guesses))

    def check(self, depth: int) -> None:
        check_range("the length of a list", depth, 0, MAX_STATIC_GUESSES)
        if depth < self._tree.dropped:
            raise Unproved("more guesses are dropped than the list has")
        self._visit(
            [], self._needs, np.ones(self._scorer.guesses, bool), depth - self._tree.dropped
        )

    def _visit(self, played: list[int], needs: Numbers, open_: Flags, left: int) -> None:
        """`open_` marks the guesses that are not barred, of which the list has `left` more."""
        tree, node = self._tree, self._node
        self._effort.hold(len(played), 0)
        self._effort.done = node / len(tree.guesses)
        span = slice(*self._starts[node : node + 2].tolist())
        weighed, weights = tree.weighed[span], tree.weights[span].astype(np.int64)
        weights = weights * (needs[weighed] > 0)
        values = np.einsum("p,pg", weights, self._parts[weighed])
        wanted, tight = int(weights @ needs[weighed]), self._parts[needs == max(left, 1)]
        self._effort.spend((len(weighed) + len(tight)) * len(open_) // 8, positions=1)
        # A node that is settled by a need may still have children, which are read past.
        open_ = open_ & tight.all(axis=0) & (needs <= left).all()
        for _ in range(tree.degrees[node] if left > 2 else 0):
            open_ &= values + (left - 1) * values.max(initial=0, where=open_) >= wanted
            if (child := self._node + 1) == len(tree.guesses):
                raise self._flaw(played, "the tree ends too soon")
            self._node, guess = child, int(tree.guesses[child])
            self._visit([*played, guess], needs - self._parted[guess], open_, left - 1)
            open_[self._orbit(played, guess)] = False
        open_ &= values + max(left - 1, 0) * values.max(initial=0, where=open_) >= wanted
        if open_.any() and (left != 2 or self._has_two_more(needs, open_)):
            raise self._flaw(played, "a guess is left that may lead to a list")

    def _orbit(self, played: list[int], guess: int) -> Numbers:
        """Lemma 5, by the renamings that keep the position and the list so far."""
        images = self._images[(np.sort(self._images[:, played]) == sorted(played)).all(axis=1)]
        orbit = np.array([guess])
        while len(images) and len(grown := np.union1d(orbit, images[:, orbit])) > len(orbit):
            self._effort.spend(len(images) * len(orbit := grown))
        return orbit

    def _has_two_more(self, needs: Numbers, open_: Flags) -> bool:
        """Whether two open guesses leave no pair unparted. Each has parted the tight ones."""
        pairs, guesses = np.flatnonzero(needs == 1), np.flatnonzero(open_)
        if not len(pairs):
            return True
        pairs = pairs[sizes(self._sets[pairs] & packed(open_)).argsort()]  # the hardest first
        firsts = guesses[self._parts[pairs[0], guesses]]  # one of the two parts that one
        self._effort.spend((len(pairs) + len(firsts)) * len(guesses) // 4)
        # Pairs that are about as hard are much alike, so each word takes some from all over.
        words = np.resize(pairs, (64, words_for(len(pairs)))).T
        for some in np.array_split(firsts, 1 + len(firsts) * len(guesses) // _BATCH):
            missed = self._missed(words[0])
            a, b = np.divmod(
                np.flatnonzero(missed[some, None] & missed[guesses] == 0), len(guesses)
            )
            a, b = some[a], guesses[b]
            for word in words[1:]:
                if len(a) < _FEW:
                    break
                missed = self._missed(word)
                kept = np.flatnonzero(missed[a] & missed[b] == 0)
                a, b = a[kept], b[kept]
            if any(
                (self._parted[x] | self._parted[y])[pairs].all() for x, y in zip(a, b, strict=True)
            ):
                return True
        return False

    def _missed(self, pairs: Numbers) -> Sets:
        """Return, for each guess, which of 64 pairs it does not part."""
        return packed(~self._parts[pairs].T)[:, 0]

    def _flaw(self, played: list[int], flaw: str) -> Unproved:
        texts = (self._scorer.game.text(self._scorer.code(guess)) for guess in played)
        return Unproved(f"after {', '.join(texts)}: {flaw}" if played else f"at the start: {flaw}")
