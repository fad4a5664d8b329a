"""What the feedbacks share whose answers count the pegs in place and the symbols in common."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from typing import Any

from cpmind.rules.feedback.scoring import (
    UNKNOWN,
    AnswerNumbers,
    Array,
    Counts,
    Planes,
    Scoring,
    Tally,
)
from cpmind.rules.scores import Code
from cpmind.support.lazy import np


def in_place(secret: Code, guess: Code) -> int:
    return sum(a == b for a, b in zip(secret, guess, strict=True))


def in_common(secret: Code, guess: Code) -> int:
    return (Counter(secret) & Counter(guess)).total()


def excess(given: Counts, true: Array) -> Counts:
    more: Counts = (given - true) * (given != UNKNOWN)
    return more


class Counting(Scoring):
    symmetric = True
    slip_unit = "key peg"

    @property
    @abstractmethod
    def worths(self) -> tuple[int, int]:
        """A shared symbol is worth 0 or 1."""

    @property
    def top(self) -> int:
        return self.pegs * sum(self.worths)

    def answers(self, guesses: Planes, secrets: Planes) -> AnswerNumbers:
        answers, (exact, shared) = self._zeros(guesses, secrets), self.worths
        if exact:
            for played, held in zip(guesses.places, secrets.places, strict=True):
                answers += (played == held).view(np.uint8)
            answers *= exact
        if shared:
            fewer = min(guesses.counts, secrets.counts, key=np.size)
            for symbol in np.flatnonzero(fewer.any(axis=tuple(range(1, fewer.ndim)))).tolist():
                answers += np.minimum(guesses.counts[symbol], secrets.counts[symbol])
        return answers

    def _parts(self, score: Any) -> list[int]:
        return [UNKNOWN if part is None else part for part in score]


class CountTally(Tally):
    """The figures are how many more exact and shared pegs a row's score needs.

    They are unsigned, so one comparison finds both "fewer than none" and "too many". A half
    that is not known needs nothing and gains nothing. Where only `misplaced` is known, the second
    need is for shared pegs plus places that are not exact, of which one peg can bring two.
    """

    decides = True

    def __init__(
        self, guesses: Planes, exact: Counts, shared: Counts, misplaced_alone: Array, slipping: bool
    ) -> None:
        pegs, has_shared, self._guesses = len(guesses.places), shared != UNKNOWN, guesses.places.T
        self._has_exact = (exact != UNKNOWN)[:, None, None]
        self._misplaced_alone = misplaced_alone[:, None, None]
        self._counts = guesses.counts.T * has_shared[:, None]
        self._type = np.uint8 if pegs < 64 and not slipping else np.uint16
        self._most_gain: Array = (1 + self._misplaced_alone).astype(self._type)
        self.start = tuple(
            np.clip(need, 0, 2 * pegs + 1).astype(self._type)[:, None, None]
            for need in (exact, shared)
        )

    def after(
        self, tallies: tuple[Array, ...], place: int, symbols: Array, used: Array
    ) -> tuple[Array, ...]:
        same = self._guesses[:, place, None, None] == symbols
        exact = tallies[0] - (same & self._has_exact).view(np.uint8)
        shared = tallies[1] - (used < self._counts[:, symbols]).view(np.uint8)
        if self._misplaced_alone.any():
            shared -= ~same & self._misplaced_alone
        return exact, shared

    def off_by_more(self, tallies: tuple[Array, ...], left: int, slip: int) -> Array:
        exact, shared = (need + slip for need in tallies) if slip else tallies
        off: Array = exact > left + 2 * slip
        off |= shared > self._most_gain * self._type(left) + 2 * slip
        return off
