"""The checker of refutations: every guess must have an answer that leaves a lost position.

It never chooses a guess. See docs/refutations.md for the rules that it applies.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.model import Bound, Numbers, Reason, Refutation
from cpmind.checker import counting, crowding, triangles
from cpmind.checker.bitsets import words_for
from cpmind.checker.crowding import Crowding
from cpmind.checker.orbits import Symmetries
from cpmind.checker.places import Place, Seen
from cpmind.checker.rings import Rings
from cpmind.checker.scorer import OUT, Scorer
from cpmind.checker.triangles import Triangles
from cpmind.checker.truths import Oracle
from cpmind.checker.weighing import not_outweighed, renewed_base
from cpmind.support.effort import Effort

_MANY_REPLIES = 16  # from which it pays to count their parts together
_PAIRS_AT_ONCE = 2_000_000  # of a reply and a second guess
_LARGE = 400_000  # scores, from which a position is first tested for symmetry


_Sieve = Callable[[NDArray[np.int8]], list[Numbers]]
"""From rows of spare lies to the guesses that a bound leaves in each row's position."""


class Unproved(Exception):
    """The first flaw of a refutation, in words."""


class Walk:
    """A walk through the entries of a refutation, which works out the position of each."""

    def __init__(self, scorer: Scorer, refutation: Refutation, hit: bool, effort: Effort) -> None:
        self.scorer, self.refutation, self.hit, self.effort = scorer, refutation, hit, effort
        self.answer_numbers = scorer.answer_numbers(refutation.answers)
        self.oracle = Oracle(scorer, hit, effort)
        self.symmetries = Symmetries(scorer, refutation.symmetries)
        self.seen = Seen()
        self.replyless = (refutation.reasons == Reason.REPLIES) & (np.diff(refutation.starts) == 0)
        self.unread, self.replies_read = np.ones(len(refutation.reasons), bool), 0
        self.triangles = Bound.TRIANGLE in refutation.bounds
        self.rings = (
            Rings(self.oracle, self.symmetries) if Bound.RING in refutation.bounds else None
        )

    def check(self, entry: int, place: Place, guesses: Numbers | None = None) -> None:
        """Raise a flaw unless the entry shows that the position is lost.

        If `guesses` are given, the bounds are known to cover all the others.
        """
        if self.refutation.reasons[entry] == Reason.TWIN:
            entry, place, guesses = *self._twin(entry, place), None
        if not self.seen.add(entry, place):
            return
        reason = Reason(self.refutation.reasons[entry])
        if reason is not Reason.REPLIES and (reason is Reason.VOLUME) != self.hit:
            raise self._flaw(place, f"the {reason.name.lower()} lemma does not suit this ending")
        if len(place.codes) < 2:
            raise self._flaw(place, "at most one candidate is left, so the game is won")
        if place.depth <= self.hit:
            return
        self.effort.spend(len(place.codes), positions=1)
        replies = slice(*self.refutation.starts[entry : entry + 2].tolist())
        if reason is Reason.REPLIES:
            self._check_replies(replies, place, guesses)
            self._count_as_read(entry, replies)
        elif reason is Reason.TRANSLATION and replies.stop - replies.start == 1:
            target = int(self.refutation.reply_targets[replies.start])
            self.check(target, place.left(place.spares - 1, 2))
        elif not counting.is_overweight(self._lemma(reason, place), place.spares):
            raise self._flaw(place, f"the {reason.name.lower()} lemma does not show a loss")

    def _count_as_read(self, entry: int, replies: slice) -> None:
        if self.unread[entry] and replies.stop > replies.start:
            self.unread[entry] = False
            self.replies_read += replies.stop - replies.start
            self.effort.done = self.replies_read / len(self.refutation.reply_targets)

    def _twin(self, entry: int, place: Place) -> tuple[int, Place]:
        """Return the entry that a twin leads to, and the renamed position."""
        reply = self.refutation.starts[entry]
        renaming = self.refutation.twins[self.refutation.reply_guesses[reply]]
        self.effort.spend(self.scorer.size)
        codes = self.symmetries.image(renaming)[place.codes].astype(place.codes.dtype)
        order = codes.argsort()
        renamed = Place(codes[order], place.spares[order], place.depth, (*place.line, None))
        return int(self.refutation.reply_targets[reply]), renamed

    def _lemma(self, reason: Reason, place: Place) -> counting.Scales:
        if reason is Reason.TRANSLATION:
            raise self._flaw(place, "a translation must lead to exactly one entry")
        if reason is Reason.PAIR:
            return counting.pair(place.depth, self.oracle.levels)
        lemma = counting.volume if self.hit else counting.pigeonhole
        return lemma(place.depth, self.oracle.levels, renewed_base(self.oracle, place))

    def _check_replies(self, replies: slice, place: Place, guesses: Numbers | None) -> None:
        listed = self.refutation.reply_guesses[replies]
        if guesses is None or len(guesses):
            self._check_unlisted(listed, place, guesses)
        sieve = self._sieve(place) if len(listed) >= _MANY_REPLIES else None
        self._follow(np.arange(replies.start, replies.stop), place, sieve)

    def _follow(self, replies: Numbers, place: Place, sieve: _Sieve | None) -> None:
        step = 64 * words_for(1 + _PAIRS_AT_ONCE // self.scorer.guesses)
        for first in range(0, len(replies), step):
            self._follow_some(replies[first : first + step], place, sieve)

    def _sieve(self, place: Place) -> _Sieve | None:
        """Return a bound that can be applied to many parts of the position at once."""
        if self.triangles and place.depth == triangles.DEPTH + 1:
            return self._triangles(place).unbeaten
        words = len(self.oracle.choices) * self.scorer.guesses * words_for(len(place.codes))
        if place.depth == crowding.DEPTH + self.hit and words <= crowding.MOST_WORDS:
            self.effort.spend(len(place.codes) * self.scorer.guesses)
            truths = self.oracle.truths(place.codes)
            return Crowding(truths, self.oracle.choices, self.oracle.win + 1).uncrowded
        return None

    def _follow_some(self, replies: Numbers, place: Place, sieve: _Sieve | None) -> None:
        guesses = self.refutation.reply_guesses[replies]
        self.effort.spend(len(guesses) * (500 + len(place.codes)))
        stored = self.refutation.reply_answers[replies]
        answers = self.answer_numbers[stored]
        spares = place.spares - (answers[:, None] != self.oracle.answers(place.codes, guesses).T)
        if self.hit:
            if len(wins := guesses[answers == self.scorer.win]):
                raise self._flaw(place, f"the reply to {self._text(wins[0])} ends the game")
            spares[guesses[:, None] == place.codes] = OUT
        targets = self.refutation.reply_targets[replies]
        replyless = self.replyless[targets].tolist()
        for row, left in enumerate(sieve(spares) if sieve else [None] * len(targets)):
            if left is None or len(left) or not replyless[row]:  # otherwise nothing is left to show
                move = int(guesses[row]), int(stored[row])
                self.check(int(targets[row]), place.left(spares[row], 1, move), left)

    def _check_unlisted(self, listed: Numbers, place: Place, guesses: Numbers | None) -> None:
        """A guess with no reply must lose by a bound, or be symmetric to one with a reply."""
        wanted = np.ones(self.scorer.guesses, bool)
        wanted[listed] = False
        left = wanted.nonzero()[0] if guesses is None else guesses[wanted[guesses]]
        # Any order of these steps gives the same verdict. This one is the quickest.
        steps = [self._by_counts, self._by_renewed_counts]
        large = len(place.codes) * len(left) > _LARGE and self.refutation.symmetries is not None
        steps.insert(0 if large else 2, partial(self._by_symmetry, listed))
        if self.triangles and place.depth == triangles.DEPTH and guesses is None:
            steps.insert(int(large), self._by_triangles)
        if self.rings:
            steps.insert(int(large), self.rings.unbeaten)
        for step in steps:
            left = step(place, left) if len(left) else left
        if len(left):
            raise self._flaw(place, f"the guess {self._text(left[0])} has no reply")

    def _by_symmetry(self, listed: Numbers, place: Place, guesses: Numbers) -> Numbers:
        """Return one guess of each class that has no reply. No bound tells a class apart."""
        classes = self.symmetries.classes(place.codes, place.spares, self.effort)
        wanted = np.zeros(self.scorer.guesses, bool)
        wanted[classes[guesses]] = True
        wanted[classes[listed]] = False
        return wanted.nonzero()[0]

    def _by_triangles(self, place: Place, guesses: Numbers) -> Numbers:
        return np.intersect1d(guesses, self._triangles(place).unbeaten(place.spares[None])[0])

    def _triangles(self, place: Place) -> Triangles:
        return Triangles(self.oracle, place.codes, place.spares)

    def _by_counts(self, place: Place, guesses: Numbers) -> Numbers:
        return not_outweighed(self.oracle, place, guesses, len(self.oracle.choices))

    def _by_renewed_counts(self, place: Place, guesses: Numbers) -> Numbers:
        return not_outweighed(self.oracle, place, guesses, renewed_base(self.oracle, place))

    def _text(self, guess: int) -> str:
        return self.scorer.game.text(self.scorer.code(guess))

    def _flaw(self, place: Place, flaw: str) -> Unproved:
        answers = self.refutation.answers
        moves = (
            f"{self._text(it[0])} {answers[it[1]]}" if it else "a renaming" for it in place.line
        )
        where = f"after {', '.join(moves)}" if place.line else "at the start"
        return Unproved(f"{where}: {flaw}")
