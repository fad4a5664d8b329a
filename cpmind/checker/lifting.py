"""Lifting a refutation under `hit` to one more lie and one more guess; see docs/refutations.md.

A position that is lost in q guesses is *firm* if it is lost in q + 1 once every candidate has one
more spare lie. The codemaker meets a guess that is no candidate by telling that lie. So this second
walk, which comes once the first has shown its positions lost, follows only candidates.
"""

import numpy as np

from cpmind.certificate.model import Numbers, Reason
from cpmind.checker.places import Place
from cpmind.checker.refutation import Walk
from cpmind.checker.scorer import OUT
from cpmind.checker.triangles import DEPTH, Triangles


class Lift(Walk):
    def check(self, entry: int, place: Place, guesses: Numbers | None = None) -> None:
        """Raise a flaw unless a lost position is firm. Only `guesses`, if given, are in doubt."""
        if self.refutation.reasons[entry] == Reason.TWIN:
            entry, place, guesses = *self._twin(entry, place), None
        ample = (place.spares >= place.depth - 2).sum() >= place.depth + 2
        if ample or not self.seen.add(entry, place):
            return
        self.effort.spend(len(place.codes), positions=1)
        whole = slice(*self.refutation.starts[entry : entry + 2].tolist())
        walked = self.refutation.reasons[entry] == Reason.REPLIES and place.depth > 1
        replies = np.arange(whole.start, whole.stop if walked else 0)
        left = self._in_doubt(place, guesses)
        replies = replies[np.isin(self.refutation.reply_guesses[replies], left)]
        listed = self.refutation.reply_guesses[replies]
        if len(unlisted := np.setdiff1d(left, listed)):
            for guess in self._by_symmetry(listed, place, unlisted):
                raise self._flaw(place, f"the guess {self._text(guess)} has no firm reply")
        sieve = self._triangles(place).unbeaten if place.depth == DEPTH + 1 else None
        self._follow(replies, place, sieve)
        self._count_as_read(entry, whole)

    def _triangles(self, place: Place) -> Triangles:
        return Triangles(self.oracle, place.codes, place.spares, firm=True)

    def _in_doubt(self, place: Place, guesses: Numbers | None) -> Numbers:
        """Return the candidates that no bound deals with."""
        left = place.codes if guesses is None else np.intersect1d(guesses, place.codes)
        if guesses is None and place.depth == DEPTH:
            left = self._by_triangles(place, left)
        lifted = place._replace(spares=place.spares + 1, depth=place.depth + 1)
        steps = [self._by_counts, self._by_renewed_counts]
        if place.depth in (DEPTH - 1, DEPTH):
            steps.insert(1, self._by_own_answers)
        for step in steps:
            left = step(lifted, left) if len(left) else left
        return left

    def _by_own_answers(self, place: Place, guesses: Numbers) -> Numbers:
        """Apply the triangle bound to a lifted position, or to what its commonest answers leave."""
        unbeaten = Triangles(self.oracle, place.codes, place.spares).unbeaten
        if place.depth == DEPTH:
            return np.intersect1d(guesses, unbeaten(place.spares[None])[0])
        truths = self.oracle.truths(place.codes, guesses).T
        answers = np.array([np.bincount(row[row != self.oracle.win]).argmax() for row in truths])
        spares = place.spares - (truths != answers[:, None])
        spares[guesses[:, None] == place.codes] = OUT
        return guesses.compress([len(left) > 0 for left in unbeaten(spares)])
