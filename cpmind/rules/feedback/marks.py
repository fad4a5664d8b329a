"""A mark for each peg, as in Wordle; and as in Fibble, with so many false marks in every row.

The number of an answer has the marks as its digits in base 3.
"""

from __future__ import annotations

import itertools
import math
import random
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from cpmind.errors import InputError
from cpmind.rules.equations import AtLeast, Equation, Peg, Secret, Sum
from cpmind.rules.feedback.scoring import (
    UNKNOWN,
    AnswerNumbers,
    Array,
    Counts,
    Planes,
    Scoring,
    Tally,
)
from cpmind.rules.scores import ABSENT, ELSEWHERE, IN_PLACE, MARKS, Answer, Code, Marks
from cpmind.support.lazy import np

_NO_SYMBOL = 255


@dataclass(frozen=True)
class PegByPeg(Scoring):
    """A row is no lie if exactly `false_marks` of its marks are false."""

    false_marks: int = 0

    legend = "A score marks each symbol: G is in place, Y is elsewhere and - is absent."
    max_pegs = 32  # so that an answer's number fits 64 bits
    slip_unit = "mark"
    enumerate_up_to = 2 * 10**7  # five letters, or any list; a solver finds marks easy at any size

    def score(self, secret: Code, guess: Code) -> Marks:
        """The copies of a symbol that are not in place go to the guess's pegs from the left."""
        pairs = list(zip(secret, guess, strict=True))
        unmatched, marks = Counter(held for held, played in pairs if held != played), ""
        for held, played in pairs:
            marks += IN_PLACE if held == played else ELSEWHERE if unmatched[played] > 0 else ABSENT
            unmatched[played] -= held != played
        return Marks(marks)

    def _within(self, max_slip: int) -> Iterable[Answer]:
        return (Marks("".join(marks)) for marks in itertools.product(MARKS, repeat=self.pegs))

    @property
    def never_true(self) -> Marks:
        return Marks(IN_PLACE * (self.pegs - 1) + ELSEWHERE)

    @property
    def announces_win(self) -> bool:
        return self.false_marks > 0

    def _slip(self, given: Answer, true: Answer) -> int:
        false = sum(a != b for a, b in zip(str(given), str(true), strict=True))
        return abs(false - self.false_marks)

    @property
    def faithful(self) -> Scoring:
        return replace(self, false_marks=0)

    def shown_as(self, true: Answer, dice: random.Random) -> Answer:
        return _falsified(true, self.false_marks, dice)

    def lies_to_draw(
        self, true: Answer, dice: random.Random, other: Callable[[], Answer]
    ) -> list[Answer]:
        """There are 3 ** pegs answers, so take one with each number of false marks."""
        return [_falsified(true, count, dice) for count in range(self.pegs + 1)]

    def _checked(self, score: object) -> Marks:
        marks = score[0] if isinstance(score, tuple | list) and len(score) == 1 else score
        if not isinstance(marks, str) or len(marks) != self.pegs or set(marks) - set(MARKS):
            raise InputError(f"a score is {self.pegs} marks, each G, Y or -, not {score!r}")
        return Marks(marks)

    def described(self, score: Answer) -> str:
        return f"{score}: {score.exact} exact, {score.misplaced} misplaced"

    @property
    def top(self) -> int:
        return int(3**self.pegs - 1)

    def score_of(self, number: int) -> Marks:
        return Marks("".join(MARKS[number // 3**power % 3] for power in range(self.pegs))[::-1])

    def answers(self, guesses: Planes, secrets: Planes) -> AnswerNumbers:
        """A peg is elsewhere if the secret has more loose copies than the pegs before it took."""
        answers = self._zeros(guesses, secrets)
        played, held = (
            places.reshape(self.pegs, *[1] * (answers.ndim + 1 - places.ndim), *places.shape[1:])
            for places in (guesses.places, secrets.places)
        )
        hits = (played == held).view(np.uint8)
        taken = hits * np.uint8(_NO_SYMBOL)
        copies = np.zeros(hits.shape, np.int8)
        for place, (has, wants) in enumerate(zip(held | taken, played | taken, strict=True), 1):
            copies += (has == played).view(np.int8)
            copies[place:] -= (wants == played[place:]).view(np.int8)
        for marks in np.maximum(hits + hits, (copies > 0).view(np.uint8)):
            answers *= 3
            answers += marks
        return answers

    def _parts(self, score: Answer) -> list[int]:
        return list(map(MARKS.index, str(score)))

    def slips(self, given: Counts, true: AnswerNumbers) -> Counts:
        false = sum(mark != true // 3**power % 3 for power, mark in enumerate(given[::-1]))
        slips: Counts = abs(false - self.false_marks) * (given[0] != UNKNOWN)
        return slips

    @property
    def ways(self) -> int:
        return math.comb(self.pegs, self.false_marks) << self.false_marks

    def shown(self, true: AnswerNumbers) -> AnswerNumbers:
        """A false mark is a digit that is turned by 1 or 2."""
        if not self.false_marks:
            return true[None]
        numbers = true.astype(np.int64)
        changes = [
            [((numbers // unit + turn) % 3 - numbers // unit % 3) * unit for turn in (1, 2)]
            for unit in (3**place for place in range(self.pegs))
        ]
        places = itertools.combinations(changes, self.false_marks)
        ways = (way for chosen in places for way in itertools.product(*chosen))
        return np.array([sum(way, numbers) for way in ways]).astype(true.dtype)

    def tally(self, guesses: Planes, given: Counts, *, slipping: bool) -> Tally:
        return _MarkTally(guesses.places.T, given.T, self.false_marks)

    def _equations(self, secret: Secret, guess: Code, score: Marks) -> list[Equation]:
        false = (_false_mark(secret, guess, *mark) for mark in enumerate(score.marks, 1))
        return [Sum.of(false) == self.false_marks]


def _false_mark(secret: Secret, guess: Code, place: int, mark: str) -> AtLeast:
    """The n-th peg of a symbol is elsewhere if the secret has n copies that no later peg hits."""
    symbol = guess[place - 1]
    faults = 1 - (here := secret.has(place, symbol))
    if mark != IN_PLACE:
        others = (at for at in range(1, secret.pegs + 1) if at < place or guess[at - 1] != symbol)
        enough = Sum.of(Peg(at, symbol) for at in others) >= guess[:place].count(symbol)
        faults = here + (1 - enough if mark == ELSEWHERE else enough)
    return AtLeast(faults, 1, "false_mark", place)


def _falsified(true: Answer, count: int, dice: random.Random) -> Marks:
    marks = list(str(true))
    for place in dice.sample(range(len(marks)), count):
        marks[place] = dice.choice(MARKS.replace(marks[place], ""))
    return Marks("".join(marks))


class _MarkTally(Tally):
    """One figure for each mark, which only grows, and decides the mark by its range.

    A copy of the peg's symbol adds 1, unless a later peg of the guess hits it, and the peg's own
    hit adds `pegs`. So the n-th peg of a symbol is absent below n, and in place from `pegs` on.
    """

    decides = True

    def __init__(self, guesses: Array, marks: Counts, false_marks: int) -> None:
        self.cells = pegs = guesses.shape[1]
        self._guesses = guesses[:, :, None, None]
        alike = guesses[:, :, None] == guesses[:, None, :]
        nth = np.tril(alike).sum(axis=2)
        worth = ~np.triu(alike) + pegs * np.eye(pegs, dtype=int)
        self._worth = worth.astype(np.int8).transpose(2, 0, 1)[..., None, None]
        kinds = marks == UNKNOWN, marks == MARKS.index(IN_PLACE), marks == MARKS.index(ELSEWHERE)
        self._low, self._high = (
            np.select(kinds, ends, absent).astype(np.int8)[..., None, None]
            for *ends, absent in ((0, pegs, nth, 0), (2 * pegs, 2 * pegs, pegs - 1, nth - 1))
        )
        self._false = (false_marks * ~kinds[0][:, :1, None]).astype(np.int8)
        self.start = (np.zeros_like(self._low),)

    def after(
        self, tallies: tuple[Array, ...], place: int, symbols: Array, used: Array
    ) -> tuple[Array, ...]:
        return (tallies[0] + (self._guesses == symbols) * self._worth[place],)

    def off_by_more(self, tallies: tuple[Array, ...], left: int, slip: int) -> Array:
        to_come = self._worth[len(self._worth) - left :].sum(axis=0, dtype=np.int8)
        false = (tallies[0] > self._high) | (tallies[0] < self._low - to_come)
        more = false.view(np.int8).sum(axis=1, dtype=np.int8) - self._false
        return np.asarray((more if left else abs(more)) > slip)
