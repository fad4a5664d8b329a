"""The checker of refutations: every guess must have an answer that leaves a lost position.

It never chooses a guess or looks ahead. See docs/refutations.md for the rules that it applies.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cpmind.budget import Budget
from cpmind.certificate import counting
from cpmind.certificate.effort import Effort
from cpmind.certificate.model import Certificate, Reason, Refutation
from cpmind.certificate.orbits import spread
from cpmind.certificate.rules import OUT, Numbers, Rules, rules_of
from cpmind.game import Ending, check_range

MAX_DEPTH = 200
MAX_LIES = 15
MAX_TABLE_CODES = 8192
MEMO_BYTES = 200_000_000


class _Flaw(Exception):
    pass


@dataclass(frozen=True)
class _Place:
    """A position, most spare lies first, with the guesses left and the play that led to it."""

    codes: Numbers
    spares: NDArray[np.int8]
    depth: int
    line: tuple[tuple[int, int], ...]

    def less(self, spent: Numbers | int, guesses: int, *moves: tuple[int, int]) -> "_Place":
        spares = np.maximum(self.spares - spent, OUT).astype(np.int8)
        order = np.lexsort((self.codes, -spares))[: np.count_nonzero(spares != OUT)]
        depth = max(self.depth - guesses, 0)
        return _Place(self.codes[order], spares[order], depth, self.line + moves)


def check_refutation(certificate: Certificate, budget: Budget) -> str | None:
    """Return the first flaw, or None if `depth` guesses are proved too few."""
    refutation, ending = certificate.evidence, certificate.ending
    assert isinstance(refutation, Refutation)
    check_range("the depth of a refutation", certificate.depth, 0, MAX_DEPTH)
    check_range("the lies of a refutation", certificate.game.lies, 0, MAX_LIES)
    if certificate.depth == 0 and ending is not Ending.IDENTIFY:
        return None  # the secret has yet to be played
    rules = rules_of(certificate.game)
    replies = len(refutation.reply_targets)
    effort = Effort(budget, replies * (20 + rules.size // 8) + rules.size**2 // 1000)
    depth = certificate.depth - (ending is Ending.CERTAIN)  # certain takes one more than identify
    start = _Place(np.arange(rules.size, dtype=np.uint16), rules.start(), depth, ())
    try:
        _Checker(rules, refutation, ending is Ending.HIT, effort).check(-1, start)
    except _Flaw as flaw:
        return str(flaw)
    return None


class _Checker:
    def __init__(self, rules: Rules, refutation: Refutation, hit: bool, effort: Effort) -> None:
        self.rules, self.refutation, self.hit, self.effort = rules, refutation, hit, effort
        self.answer_numbers = rules.answer_numbers(refutation.answers)
        self.levels = rules.game.lies + 1
        # The answers that the codemaker may choose from, commonest first. The win is numbered last.
        usual = np.bincount(rules.row(rules.size // 3), minlength=len(rules.answers))
        self.choices = np.argsort(-usual[: len(rules.answers) - hit], kind="stable").tolist()
        self.seen: set[tuple[int, int, bytes]] = set()
        self.seen_bytes = 0

    def check(self, entry: int, place: _Place) -> None:
        """Raise a flaw unless the entry shows that the position is lost."""
        entry %= len(self.refutation.reasons)
        reason = Reason(self.refutation.reasons[entry])
        if reason is not Reason.REPLIES and (reason is Reason.VOLUME) != self.hit:
            raise self._flaw(place, f"the {reason.name.lower()} lemma does not suit this ending")
        if len(place.codes) < 2:
            raise self._flaw(place, "at most one candidate is left, so the game is won")
        if place.depth <= self.hit or self._is_seen(entry, place):
            return
        self.effort.spend(len(place.codes), positions=1)
        replies = range(*self.refutation.starts[entry : entry + 2])
        if reason is Reason.REPLIES:
            self._check_replies(replies, place)
        elif reason is Reason.TRANSLATION and len(replies) == 1:
            self.check(int(self.refutation.reply_targets[replies[0]]), place.less(1, 2))
        elif not counting.is_overweight(self._lemma(reason, place), place.spares):
            raise self._flaw(place, f"the {reason.name.lower()} lemma does not show a loss")

    def _lemma(self, reason: Reason, place: _Place) -> counting.Scales:
        if reason is Reason.TRANSLATION:
            raise self._flaw(place, "a translation must lead to exactly one entry")
        if reason is Reason.PAIR:
            return counting.pair(place.depth, self.levels)
        lemma = counting.volume if self.hit else counting.pigeonhole
        return lemma(place.depth, self.levels, self._renewed_base(place))

    def _check_replies(self, replies: range, place: _Place) -> None:
        covered = np.zeros(self.rules.size, bool)
        covered[self.refutation.reply_guesses[replies.start : replies.stop]] = True
        left = self._unbeaten(place, np.flatnonzero(~covered), len(self.choices))
        if len(left):
            spread(self.rules, place.codes, place.spares, covered)
            self.effort.spend(100 * self.rules.size)
            left = left[~covered[left]]
        if len(left) and len(left := self._unbeaten(place, left, self._renewed_base(place))):
            raise self._flaw(place, f"the guess {self._text(left[0])} has no reply")
        for reply in replies:
            guess = int(self.refutation.reply_guesses[reply])
            answer = int(self.answer_numbers[self.refutation.reply_answers[reply]])
            if self.hit and answer == self.rules.win:
                raise self._flaw(place, f"the reply to {self._text(guess)} ends the game")
            spent = (self.rules.scores(guess, place.codes) != answer).astype(np.int8)
            if self.hit:
                spent[place.codes == guess] = self.levels
            following = place.less(spent, 1, (guess, int(self.refutation.reply_answers[reply])))
            self.check(int(self.refutation.reply_targets[reply]), following)

    def _unbeaten(self, place: _Place, guesses: Numbers, base: int) -> Numbers:
        """Return the guesses to which no answer leaves a position that the counts show lost."""
        scales = counting.all_scales(place.depth - 1, self.levels, base, self.hit)
        lied_about = scales[:, place.spares].sum(axis=1, keepdims=True)
        rooms = np.broadcast_to(counting.FULL - lied_about, (len(scales), self.rules.size))
        if self.hit:  # the guess itself leaves the position
            rooms = rooms.copy()
            rooms[:, place.codes] += scales[:, place.spares]
        ends = np.bincount(place.spares)[::-1].cumsum().tolist()
        gains = np.diff(scales)[:, len(ends) - 1 :: -1]
        count_type = np.min_scalar_type(len(place.codes))
        truths = self._truths(place.codes)
        for answer in self.choices:
            narrow = truths.shape[1] == len(guesses)
            given = (truths == answer).view(np.uint8)
            levels = zip([0, *ends], ends, strict=False)
            counts = np.array([given[a:b].sum(axis=0, dtype=count_type) for a, b in levels])
            loads = gains @ (counts if narrow else counts.take(guesses, axis=1))
            kept = (loads <= rooms.take(guesses, axis=1)).all(axis=0).nonzero()[0]
            guesses = guesses[kept]
            self.effort.spend(truths.size // 32)
            if not len(guesses):
                break
            if narrow or 8 * len(guesses) < self.rules.size:  # then it pays to drop the columns
                truths = truths.take(kept if narrow else guesses, axis=1)
        return guesses

    def _renewed_base(self, place: _Place) -> int:
        """Return the most distinct true answers that any guess gets; under `hit`, wins aside."""
        truths = self._truths(place.codes)
        self.effort.spend(truths.size // 4)
        distinct = np.sum([(truths == answer).any(axis=0) for answer in self.choices], axis=0)
        return int(distinct.max())

    def _truths(self, codes: Numbers) -> NDArray[np.uint8]:
        """Return `truths[candidate, guess]`."""
        if self.rules.size <= MAX_TABLE_CODES:
            return self.rules.table.take(codes, axis=0)
        self.effort.hold(0, len(codes) * self.rules.size // 8)
        truths = np.empty((len(codes), self.rules.size), np.uint8)
        for row, code in zip(truths, codes.tolist(), strict=True):
            self.effort.spend(self.rules.size)
            row[:] = self.rules.row(code)
        return truths

    def _is_seen(self, entry: int, place: _Place) -> bool:
        """A flaw ends the whole check, so what has been begun before counts as checked."""
        key = entry, place.depth, place.codes.tobytes() + place.spares.tobytes()
        if key in self.seen:
            return True
        self.seen_bytes += 200 + len(key[2])
        if self.seen_bytes > MEMO_BYTES:
            self.seen, self.seen_bytes = set(), 0
        self.seen.add(key)
        return False

    def _text(self, guess: int) -> str:
        return self.rules.game.text(self.rules.code(guess))

    def _flaw(self, place: _Place, flaw: str) -> _Flaw:
        moves = (f"{self._text(guess)} {self.refutation.answers[a]}" for guess, a in place.line)
        return _Flaw(f"after {', '.join(moves)}: {flaw}" if place.line else f"at the start: {flaw}")
