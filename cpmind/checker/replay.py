"""The checker of strategies: play one against every answer that the codemaker may give.

Many games are played at once. A `Wave` holds games that have all had the same number of guesses,
each at its own node with its own position. A wave is cut into batches, and each batch is followed
to its end before the next, so memory depends on the depth and not on the size of the tree.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.graph import spans, starts_of
from cpmind.certificate.model import NO_NODE, Numbers, Strategy
from cpmind.checker.finishers import Finishers, first_finisher
from cpmind.checker.scorer import OUT, Scorer
from cpmind.checker.start import Opening
from cpmind.rules import Ending
from cpmind.support.effort import Effort

BATCH = 1 << 20  # candidates times answers
MEMO_BYTES = 100_000_000
MEMO_ENTRY_BYTES = 160

_Index = slice | NDArray[np.bool_]


class Flaw(Enum):
    NO_PLAN = auto()
    TOO_LONG = auto()
    CONFUSED = auto()  # a repeated guess gets one answer from two candidates
    PAIR_UNDER_HIT = auto()


@dataclass
class Lost(Exception):
    """After the (guess, answer) pairs of `line`, the strategy has this flaw at `node`."""

    flaw: Flaw
    line: list[tuple[int, int]]
    node: int


@dataclass(frozen=True)
class Wave:
    """Games with two candidates or more each. Game i is at `nodes[i]`, and has the next `sizes[i]`
    of `codes` and `spares`. It came from game `parents[i]` of `before`, by `answers[i]`."""

    played: int
    nodes: Numbers
    sizes: Numbers
    codes: NDArray[np.uint16]
    spares: NDArray[np.int8]
    before: "Wave | None"
    parents: Numbers
    answers: Numbers

    def batches(self, candidates: int) -> Iterator["Wave"]:
        starts = starts_of(self.sizes)
        cuts = np.searchsorted(starts, np.arange(0, starts[-1], candidates))
        for first, last in pairwise(sorted({*cuts.tolist(), len(self.nodes)})):
            yield self._part(slice(first, last), slice(starts[first], starts[last]))

    def only(self, games: NDArray[np.bool_]) -> "Wave":
        return self._part(games, np.repeat(games, self.sizes))

    def _part(self, games: _Index, candidates: _Index) -> "Wave":
        return replace(
            self,
            nodes=self.nodes[games],
            sizes=self.sizes[games],
            codes=self.codes[candidates],
            spares=self.spares[candidates],
            parents=self.parents[games],
            answers=self.answers[games],
        )


class Replay:
    """After `run`, `total` is the sum over the candidates of the guesses that it takes to end
    each one's game. It is None if the codemaker has a choice, as that sum then depends on it."""

    def __init__(
        self,
        scorer: Scorer,
        opening: Opening,
        strategy: Strategy,
        ending: Ending,
        depth: int,
        effort: Effort,
    ) -> None:
        self.opening = opening
        self.scorer, self.strategy, self.depth, self.effort = scorer, strategy, depth, effort
        self.hit = ending is Ending.HIT
        # Of two candidates, one is not the guess; so where the secret must be played, the longest
        # game has one more guess after the one that identifies it.
        self.closing = int(ending is not Ending.IDENTIFY)
        self.worst = self.closing * opening.unplayed
        # Each candidate starts with its closing guess, and `_add_up` counts the others.
        honest = not (opening.spares.any() or scorer.game.false_marks)
        self.total = len(opening.codes) * self.worst if honest else None
        # The true answers keep their numbers, and the scores that only a liar gives follow.
        numbers = {it: n for n, it in enumerate(dict.fromkeys(scorer.offered + strategy.answers))}
        self.answers = tuple(numbers)
        self._columns = np.array([numbers[score] for score in strategy.answers], int)
        self._degrees = np.diff(strategy.starts)
        uses = np.bincount(strategy.branch_targets, minlength=len(self._degrees))
        self._shared = (uses > 1) & (self._degrees > 0)
        self._finishers = Finishers(scorer, strategy.finishers, effort)
        self._seen: dict[tuple[int, bytes], int] = {}
        self._seen_bytes = 0

    def run(self) -> int:
        """Return the most guesses that any game takes, or raise Lost."""
        root, codes, spares = (
            len(self.strategy.guesses) - 1,
            self.opening.codes,
            self.opening.spares,
        )
        if len(codes) > 1:
            none = np.zeros(1, int)
            self._follow(
                Wave(0, none + root, none + len(codes), codes, spares, None, none, none), 0
            )
        elif self.worst > self.depth:
            raise Lost(Flaw.TOO_LONG, [], root)
        return self.worst

    def _follow(self, wave: Wave, held: int) -> None:
        held += len(wave.codes) + 10 * len(wave.nodes)
        self.effort.hold(wave.played, held)
        planned, size = wave.nodes != NO_NODE, 1 + BATCH // len(self.answers)
        for batch in wave.only(~planned).batches(size):
            self._finish(batch)
        for batch in wave.only(planned).batches(size):
            self._follow(self._play(batch), held)

    def _finish(self, wave: Wave) -> None:
        """End the games that have no node, each by repeating a finisher."""
        if self.hit and not self.scorer.plain:  # or by playing its candidates in turn
            self._refuse(wave, wave.played + wave.sizes > self.depth, Flaw.NO_PLAN)
            self.worst, self.total = max(self.worst, wave.played + int(wave.sizes.max())), None
            return
        self._refuse(wave, self._finishers.unfinished(wave.sizes, wave.codes), Flaw.NO_PLAN)
        self._count(wave, np.ones(len(wave.nodes), bool))
        if self.total is not None:
            for codes in np.split(wave.codes, starts_of(wave.sizes)[1:-1]):
                self._add_up(codes == first_finisher(self.scorer, self.strategy.finishers, codes))

    def _add_up(self, ended: NDArray[np.bool_]) -> None:
        """Count a guess for each candidate, but for one that it singles out and so closes for."""
        if self.total is not None:
            self.total += len(ended) - self.closing * int(ended.sum())

    def _count(self, wave: Wave, repeats: NDArray[np.bool_]) -> None:
        """Hold to the depth the next guess of each game, and all that repeating it takes."""
        self._refuse(wave, repeats & self.hit, Flaw.PAIR_UNDER_HIT)
        lengths = wave.played + 1 + repeats * _two_largest(wave) + self.closing  # lemma 2
        self._refuse(wave, lengths > self.depth, Flaw.TOO_LONG)
        self.worst = max(self.worst, int(lengths.max()))

    def _play(self, wave: Wave) -> Wave:
        """Make one guess in every game, and return the games that some answer leaves open."""
        games = np.repeat(np.arange(len(wave.nodes)), wave.sizes)
        guesses = self.strategy.guesses[wave.nodes][games]
        truths = self.scorer.scores(guesses, wave.codes)
        if self.total is not None:
            guessed, own = guesses == wave.codes, np.full(len(wave.nodes), -1)
            own[games[guessed]] = truths[guessed]
            alone = np.bincount(games, truths == own[games]) == 1
            self._add_up(guessed & alone[games])
        given = np.zeros((len(wave.nodes), len(self.answers)), bool)
        given[games, truths] = True

        repeats = self.strategy.repeats[wave.nodes]
        self._refuse(wave, repeats & (given.sum(axis=1) < wave.sizes), Flaw.CONFUSED)
        self._count(wave, repeats)

        going = np.flatnonzero(~repeats)
        going = going[~self._seen_before(wave, going)]
        targets = self._targets(wave.nodes[going])
        # Lemma 1: an answer with no branch, that no candidate gives truly, leaves a part of what
        # any true answer leaves.
        asked = given[going] | (targets != NO_NODE)
        if not self.scorer.plain:
            asked[:] = np.arange(len(self.answers)) < len(self.scorer.offered)
        asked[:, self.scorer.win] &= not self.hit
        rows, answers = np.nonzero(asked)
        return self._after(wave, truths, going[rows], answers, targets[rows, answers])

    def _after(
        self, wave: Wave, truths: Numbers, parents: Numbers, answers: Numbers, nodes: Numbers
    ) -> Wave:
        """Give `answers[i]` in game `parents[i]`, and keep the games with two candidates left."""
        lengths = wave.sizes[parents]
        old = spans(starts_of(wave.sizes)[parents], lengths)
        spares = wave.spares
        if self.hit:
            spares = np.where(truths == self.scorer.win, np.int8(OUT), spares)
        past = len(self.scorer.offered)  # from there on, all are lies
        told = np.repeat(np.minimum(answers, past).astype(np.min_scalar_type(past)), lengths)
        spares = spares.take(old) - self.scorer.costs(told, truths.take(old))
        alive = spares >= 0
        sizes = np.add.reduceat(alive, starts_of(lengths)[:-1], dtype=np.int32)
        still = sizes > 1
        kept = np.flatnonzero(alive & np.repeat(still, lengths))
        self.effort.spend(len(wave.codes) + len(old), len(wave.nodes))
        left = spares.take(kept).astype(np.int8, copy=False)
        games = (nodes[still], sizes[still], wave.codes.take(old.take(kept)), left)
        return Wave(wave.played + 1, *games, wave, parents[still], answers[still])

    def _targets(self, nodes: Numbers) -> NDArray[np.int32]:
        """Return, for each node and each answer, the node that follows."""
        branches = spans(self.strategy.starts[nodes], self._degrees[nodes])
        rows = np.repeat(np.arange(len(nodes)), self._degrees[nodes])
        columns = self._columns[self.strategy.branch_answers[branches]]
        targets = np.full((len(nodes), len(self.answers)), NO_NODE, np.int32)
        targets[rows, columns] = self.strategy.branch_targets[branches]
        return targets

    def _seen_before(self, wave: Wave, games: Numbers) -> NDArray[np.bool_]:
        """Has a game with the same shared node and position, and no fewer guesses, gone on?"""
        if self._seen_bytes > MEMO_BYTES:
            self._seen, self._seen_bytes = {}, 0
        positions = (wave.codes.astype(np.int32) << 8 | wave.spares).tobytes()
        starts = 4 * starts_of(wave.sizes)
        seen = self._shared[wave.nodes[games]]
        shared = games[seen]
        columns = (np.flatnonzero(seen), wave.nodes[shared], starts[shared], starts[shared + 1])
        for index, node, first, last in zip(*(column.tolist() for column in columns), strict=True):
            key = node, positions[first:last]
            if self._seen.get(key, -1) < wave.played:
                self._seen[key] = wave.played
                self._seen_bytes += MEMO_ENTRY_BYTES + last - first
                seen[index] = False
        return seen

    def _refuse(self, wave: Wave, failed: NDArray[np.bool_], flaw: Flaw) -> None:
        if not failed.any():
            return
        game = int(failed.argmax())
        lost = Lost(flaw, [], int(wave.nodes[game]))
        while wave.before is not None:
            wave, game, answer = wave.before, int(wave.parents[game]), int(wave.answers[game])
            lost.line.insert(0, (int(self.strategy.guesses[wave.nodes[game]]), answer))
        raise lost


def _two_largest(wave: Wave) -> NDArray[np.intp]:
    """Return s + t for each game, where s and t are the most spare lies of two candidates."""
    firsts = starts_of(wave.sizes)[:-1]
    total = np.zeros(len(firsts), np.intp)
    for spare in range(int(wave.spares.max())):
        total += np.minimum(np.add.reduceat(wave.spares > spare, firsts, dtype=np.int32), 2)
    return total
