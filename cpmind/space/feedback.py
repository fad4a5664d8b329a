"""The feedbacks of cpmind/feedback.py once more, for arrays of codes and of answers' numbers."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpmind.errors import LimitReached
from cpmind.feedback import Black, BlackWhite, InCommon, PegByPeg, Scoring
from cpmind.scores import MARKS, Answer, Score, Total

UNKNOWN = -1
"""A part of a score that was not given."""
MAX_ANSWERS = 3**8  # that a codemaker may give to one guess, if each is to be tried
_NO_SYMBOL = np.uint8(255)

AnswerNumbers = NDArray[np.unsignedinteger]
"""True answers, numbered as `Scoring.score_of` reads them."""
Counts = NDArray[np.signedinteger]


class Planes(NamedTuple):
    """Codes of any shape: for each place their symbols, and for each symbol their counts."""

    places: NDArray[np.uint8]
    counts: NDArray[np.uint8]


class ArrayScoring(ABC):
    """A score is a few parts: two counts, one, or a mark for each peg. Arguments broadcast."""

    def __init__(self, scoring: Scoring) -> None:
        self.scoring, self._pegs = scoring, scoring.pegs
        self._type = np.min_scalar_type(scoring.top)

    def answers(self, guesses: Planes, secrets: Planes) -> AnswerNumbers:
        shape = np.broadcast_shapes(guesses.places.shape[1:], secrets.places.shape[1:])
        answers = np.zeros(shape, self._type)
        self._add_answers(answers, guesses, secrets)
        return answers

    def parts(self, scores: Sequence[Answer]) -> Counts:
        """Return scores that were given as `result[part, score]`."""
        width = len(self._parts(self.scoring.never_true))
        parts = [[UNKNOWN] * width if self._announced(it) else self._parts(it) for it in scores]
        return np.array(parts, np.int32).reshape(-1, width).T

    @property
    def ways(self) -> int:
        """How many different answers a scorer may show for one true answer, with no lie."""
        return 1

    def shown(self, true: AnswerNumbers) -> AnswerNumbers:
        """Return those answers, by their numbers, along a new first axis."""
        return true[None]

    def within_reach(self, max_slip: int) -> list[Answer]:
        """Return a list that has every answer at most `max_slip` from a true one."""
        answers = list(itertools.islice(self._up_to(self._pegs + max_slip), MAX_ANSWERS + 1))
        if len(answers) > MAX_ANSWERS:
            raise LimitReached(f"a guess has over {MAX_ANSWERS:,} answers, too many to try")
        return answers

    @abstractmethod
    def _up_to(self, key_pegs: int) -> Iterable[Answer]:
        """Yield the answers with at most so many key pegs, those that no code gives too."""

    @abstractmethod
    def slips(self, given: Counts, true: AnswerNumbers) -> Counts:
        """Return `Scoring.slip` of each score in `given`, which is as `parts` returns it."""

    @abstractmethod
    def _add_answers(self, answers: AnswerNumbers, guesses: Planes, secrets: Planes) -> None: ...

    def _parts(self, score: Answer) -> list[Any]:
        return [UNKNOWN if part is None else part for part in score]

    def _announced(self, score: Answer) -> bool:
        return self.scoring.announces_win and self.scoring.is_win(score)


class _BlackWhite(ArrayScoring):
    def _add_answers(self, answers: AnswerNumbers, guesses: Planes, secrets: Planes) -> None:
        _add_in_place(answers, guesses, secrets)
        answers *= self._pegs
        _add_in_common(answers, guesses, secrets)

    def slips(self, given: Counts, true: AnswerNumbers) -> Counts:
        exact, misplaced = np.divmod(true.astype(np.int32), self._pegs + 1)
        a, b = _excess(given[0], exact), _excess(given[1], misplaced)
        return np.maximum(np.maximum(abs(a), abs(b)), abs(a + b))

    def _up_to(self, key_pegs: int) -> Iterable[Answer]:
        return (Score(a, b) for a in range(key_pegs + 1) for b in range(key_pegs + 1 - a))


class _Black(ArrayScoring):
    def _add_answers(self, answers: AnswerNumbers, guesses: Planes, secrets: Planes) -> None:
        _add_in_place(answers, guesses, secrets)

    def slips(self, given: Counts, true: AnswerNumbers) -> Counts:
        return abs(_excess(given[0], true))

    def _up_to(self, key_pegs: int) -> Iterable[Answer]:
        return map(Score, range(key_pegs + 1))


class _InCommon(_Black):
    def _add_answers(self, answers: AnswerNumbers, guesses: Planes, secrets: Planes) -> None:
        _add_in_common(answers, guesses, secrets)

    def _up_to(self, key_pegs: int) -> Iterable[Answer]:
        return map(Total, range(key_pegs + 1))


class _PegByPeg(ArrayScoring):
    @property
    def ways(self) -> int:
        return math.comb(self._pegs, self.scoring.false_marks) << self.scoring.false_marks

    def shown(self, true: AnswerNumbers) -> AnswerNumbers:
        """The marks are the digits of the number in base 3. A false one is turned by 1 or 2."""
        numbers, false_marks = true.astype(np.int64), self.scoring.false_marks
        changes = [
            [((numbers // unit + turn) % 3 - numbers // unit % 3) * unit for turn in (1, 2)]
            for unit in (3**place for place in range(self._pegs if false_marks else 0))
        ]
        places = itertools.combinations(changes, false_marks)
        ways = (way for chosen in places for way in itertools.product(*chosen))
        return np.array([sum(way, numbers) for way in ways]).astype(true.dtype)

    def _up_to(self, key_pegs: int) -> Iterable[Answer]:
        return map(self.scoring.score_of, range(self.scoring.top + 1))

    def _add_answers(self, answers: AnswerNumbers, guesses: Planes, secrets: Planes) -> None:
        """A peg is elsewhere if the secret has more loose copies than the pegs before it took."""
        played, held = (
            places.reshape(self._pegs, *[1] * (answers.ndim + 1 - places.ndim), *places.shape[1:])
            for places in (guesses.places, secrets.places)
        )
        in_place = (played == held).view(np.uint8)
        taken = in_place * _NO_SYMBOL
        copies = np.zeros(in_place.shape, np.int8)
        for place, (has, wants) in enumerate(zip(held | taken, played | taken, strict=True), 1):
            copies += (has == played).view(np.int8)
            copies[place:] -= (wants == played[place:]).view(np.int8)
        for marks in np.maximum(in_place + in_place, (copies > 0).view(np.uint8)):
            answers *= 3
            answers += marks

    def slips(self, given: Counts, true: AnswerNumbers) -> Counts:
        false = sum(mark != true // 3**power % 3 for power, mark in enumerate(given[::-1]))
        slips: Counts = abs(false - self.scoring.false_marks) * (given[0] != UNKNOWN)
        return slips

    def _parts(self, score: Answer) -> list[Any]:
        return list(map(MARKS.index, str(score)))


_FOR_ARRAYS: dict[type[Scoring], type[ArrayScoring]] = {
    BlackWhite: _BlackWhite,
    Black: _Black,
    InCommon: _InCommon,
    PegByPeg: _PegByPeg,
}


@lru_cache(maxsize=16)
def for_arrays(scoring: Scoring) -> ArrayScoring:
    return _FOR_ARRAYS[type(scoring)](scoring)


@lru_cache(maxsize=4)
def shown_table(scoring: Scoring) -> AnswerNumbers:
    """Return `shown` for every true answer, by [way, true answer]."""
    every = np.arange(scoring.top + 1, dtype=np.min_scalar_type(scoring.top))
    return for_arrays(scoring).shown(every)


def _add_in_place(answers: AnswerNumbers, guesses: Planes, secrets: Planes) -> None:
    for played, held in zip(guesses.places, secrets.places, strict=True):
        answers += (played == held).view(np.uint8)


def _add_in_common(answers: AnswerNumbers, guesses: Planes, secrets: Planes) -> None:
    for symbol in _symbols_held(min(guesses.counts, secrets.counts, key=np.size)):
        answers += np.minimum(guesses.counts[symbol], secrets.counts[symbol])


def _symbols_held(counts: NDArray[np.uint8]) -> Iterable[int]:
    return map(int, np.flatnonzero(counts.any(axis=tuple(range(1, counts.ndim)))))


def _excess(given: Counts, true: NDArray[np.integer]) -> Counts:
    excess: Counts = (given - true) * (given != UNKNOWN)
    return excess
