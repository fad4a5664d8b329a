"""What a score consists of. Each kind of feedback is a `Scoring`, which `game.scoring` returns.

A new kind takes a class here, its form for arrays in space/feedback.py, and its constraints in the
models. Code that only plays, counts or prints answers asks the Scoring, and needs no change.
"""

import itertools
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from cpmind.errors import InputError
from cpmind.scores import ABSENT, ELSEWHERE, IN_PLACE, MARKS, Answer, Marks, Score, Total
from cpmind.support.ranges import check_range

MAX_COUNT = 999_999
WIN = "win"
"""The text of a win that is announced."""


class Feedback(StrEnum):
    """What an answer tells; see docs/rules.md."""

    BLACK_WHITE = "black-white"
    BLACK = "black"
    TOTAL = "total"
    MARKS = "marks"


@dataclass(frozen=True)
class Scoring(ABC):
    """The answers of one kind of feedback. Each true answer has a number, from 0 to `top`."""

    pegs: int
    false_marks: int = 0

    max_pegs: ClassVar[int] = 128
    symmetric: ClassVar[bool] = True
    """Whether guess and secret may change places, and the pegs their order (lemma 5)."""

    @abstractmethod
    def score(self, secret: Sequence[str], guess: Sequence[str]) -> Answer:
        """Return the true answer."""

    @property
    @abstractmethod
    def top(self) -> int:
        """The number of the answer that a code gives to itself, which is the largest."""

    @abstractmethod
    def score_of(self, number: int) -> Answer: ...

    @abstractmethod
    def well_formed(self) -> list[Answer]:
        """Return every answer that a scorer could plausibly give, in rising order."""

    @property
    @abstractmethod
    def never_true(self) -> Answer:
        """An answer that no code gives."""

    @property
    def announces_win(self) -> bool:
        """Whether a wrong guess can get the top answer, so that a win needs a word of its own."""
        return False

    @property
    def win(self) -> Answer:
        return Score(self.pegs, 0) if self.announces_win else self.score_of(self.top)

    def is_win(self, score: Answer) -> bool:
        return score == self.win

    def tells_win(self, score: Answer) -> bool:
        """Whether an answer says if its guess has won. One with no exact count does not."""
        return True

    def is_whole(self, score: Answer) -> bool:
        """Whether no part of an answer is left unknown."""
        return True

    def checked(self, score: object) -> Answer:
        """Return an answer in this feedback's own form, or raise InputError."""
        if self.announces_win and score in (self.win, list(self.win), WIN):
            return self.win
        return self._checked(score)

    def slip(self, given: Answer, true: Answer) -> int:
        """Return how many key pegs or marks an answer is off by. It is a lie unless that is 0."""
        return 0 if self.announces_win and self.is_win(given) else self._slip(given, true)

    def text(self, score: Answer) -> str:
        return WIN if self.announces_win and self.is_win(score) else str(score)

    @abstractmethod
    def _checked(self, score: object) -> Answer: ...

    @abstractmethod
    def _slip(self, given: Answer, true: Answer) -> int: ...


class BlackWhite(Scoring):
    """The symbols in place, and the other symbols in common."""

    def score(self, secret: Sequence[str], guess: Sequence[str]) -> Score:
        exact = _in_place(secret, guess)
        return Score(exact, _in_common(secret, guess) - exact)

    @property
    def top(self) -> int:
        return self.pegs * (self.pegs + 1)

    def score_of(self, number: int) -> Score:
        return Score(*divmod(number, self.pegs + 1))

    def well_formed(self) -> list[Answer]:
        pegs = self.pegs
        scores = (Score(a, b) for a in range(pegs + 1) for b in range(pegs + 1 - a))
        return [score for score in scores if score != (pegs - 1, 1)]

    @property
    def never_true(self) -> Score:
        return Score(self.pegs, 1)

    def is_win(self, score: Answer) -> bool:
        return score.exact == self.pegs and not score.misplaced

    def tells_win(self, score: Answer) -> bool:
        return score.exact is not None

    def is_whole(self, score: Answer) -> bool:
        return None not in score

    def _checked(self, score: object) -> Score:
        pair = isinstance(score, tuple | list) and not isinstance(score, Total | Marks)
        if not (pair and isinstance(score, Sequence) and len(score) in (1, 2)):
            raise InputError(f"a score is Score(exact, misplaced), not {score!r}")
        for half in score:
            if half is not None:
                check_range("each half of a score", half, 0, MAX_COUNT)
        return Score(*score)

    def _slip(self, given: Answer, true: Answer) -> int:
        """A key peg may be added, taken away, or swapped for one of the other colour."""
        a = 0 if given.exact is None else given.exact - (true.exact or 0)
        b = 0 if given.misplaced is None else given.misplaced - (true.misplaced or 0)
        return max(abs(a), abs(b), abs(a + b))


class Black(BlackWhite):
    """The symbols in place alone."""

    def score(self, secret: Sequence[str], guess: Sequence[str]) -> Score:
        return Score(_in_place(secret, guess))

    @property
    def top(self) -> int:
        return self.pegs

    def score_of(self, number: int) -> Score:
        return Score(number)

    def well_formed(self) -> list[Answer]:
        return [Score(exact) for exact in range(self.pegs + 1)]

    @property
    def never_true(self) -> Score:
        return Score(self.pegs + 1)

    def is_whole(self, score: Answer) -> bool:
        return score.exact is not None

    def text(self, score: Answer) -> str:
        return str(score if score.exact is None else score.exact)

    def _checked(self, score: object) -> Score:
        return Score(super()._checked(score).exact)


class InCommon(Scoring):
    """The symbols in common, as in Jotto. No guess tells anagrams apart."""

    def score(self, secret: Sequence[str], guess: Sequence[str]) -> Total:
        return Total(_in_common(secret, guess))

    @property
    def top(self) -> int:
        return self.pegs

    def score_of(self, number: int) -> Total:
        return Total(number)

    def well_formed(self) -> list[Answer]:
        return [Total(total) for total in range(self.pegs + 1)]

    @property
    def never_true(self) -> Total:
        return Total(self.pegs + 1)

    @property
    def announces_win(self) -> bool:
        return True

    def _checked(self, score: object) -> Total:
        total = score[0] if isinstance(score, tuple | list) and len(score) == 1 else score
        if not isinstance(total, int):
            raise InputError(f"with total feedback a score is one number, not {score!r}")
        check_range("a total", total, 0, MAX_COUNT)
        return Total(total)

    def _slip(self, given: Answer, true: Answer) -> int:
        assert isinstance(given, Total) and isinstance(true, Total)
        return abs(given.total - true.total)


class PegByPeg(Scoring):
    """A mark for each peg, as in Wordle. A row is true if exactly `false_marks` are false."""

    max_pegs = 32  # so that an answer's number fits 64 bits
    symmetric = False

    def score(self, secret: Sequence[str], guess: Sequence[str]) -> Marks:
        """The copies of a symbol that are not in place go to the guess's pegs from the left."""
        pairs = list(zip(secret, guess, strict=True))
        unmatched, marks = Counter(held for held, played in pairs if held != played), ""
        for held, played in pairs:
            marks += IN_PLACE if held == played else ELSEWHERE if unmatched[played] > 0 else ABSENT
            unmatched[played] -= held != played
        return Marks(marks)

    @property
    def top(self) -> int:
        return int(3**self.pegs - 1)

    def score_of(self, number: int) -> Marks:
        return Marks("".join(MARKS[number // 3**power % 3] for power in range(self.pegs))[::-1])

    def well_formed(self) -> list[Answer]:
        return [Marks("".join(marks)) for marks in itertools.product(MARKS, repeat=self.pegs)]

    @property
    def never_true(self) -> Marks:
        return Marks(IN_PLACE * (self.pegs - 1) + ELSEWHERE)

    @property
    def announces_win(self) -> bool:
        return self.false_marks > 0

    def _checked(self, score: object) -> Marks:
        marks = score[0] if isinstance(score, tuple | list) and len(score) == 1 else score
        if not isinstance(marks, str) or len(marks) != self.pegs or set(marks) - set(MARKS):
            raise InputError(f"a score is {self.pegs} marks, each G, Y or -, not {score!r}")
        return Marks(marks)

    def _slip(self, given: Answer, true: Answer) -> int:
        assert isinstance(given, Marks) and isinstance(true, Marks)
        return abs(self.pegs - _in_place(given.marks, true.marks) - self.false_marks)


SCORINGS: dict[Feedback, type[Scoring]] = {
    Feedback.BLACK_WHITE: BlackWhite,
    Feedback.BLACK: Black,
    Feedback.TOTAL: InCommon,
    Feedback.MARKS: PegByPeg,
}


def _in_place(secret: Sequence[str], guess: Sequence[str]) -> int:
    return sum(a == b for a, b in zip(secret, guess, strict=True))


def _in_common(secret: Sequence[str], guess: Sequence[str]) -> int:
    return (Counter(secret) & Counter(guess)).total()
