"""The checker's own view of a game, as numbers. It shares nothing with the solvers' view."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.graph import check_answers, check_fits
from cpmind.certificate.model import Numbers
from cpmind.errors import InputError
from cpmind.rules import Answer, Code, CodeLike, Feedback, Game, Marks, Score
from cpmind.rules.scores import MARKS, Total

OUT = -1
Spares = NDArray[np.int8]
"""The spare lies of every code, or OUT for one that is no candidate."""

_TABLE_ROWS = 16


class _Facts:
    """Some codes, as symbols' numbers and as sets of facts.

    Two codes share one fact "place i holds s" for each exact match, and one fact "s occurs more
    than k times" for each match, exact or misplaced.
    """

    def __init__(self, game: Game, digits: NDArray[np.uint8]) -> None:
        holds = digits[:, :, None] == np.arange(len(game.symbols))
        self.columns = np.ascontiguousarray(digits.T)
        self.counts = holds.sum(axis=1, dtype=np.uint8)
        self.places = _bit_sets(holds)
        self.amounts = _bit_sets(self.counts[:, :, None] > np.arange(game.pegs))


class Scorer:
    """Guesses are numbered as `game.guesses()` yields them, so the first `size` are the secrets.

    Answers are numbered as in `answers`. If the game `announces` its win, as total feedback does
    under `hit`, that is an answer of its own, which only the secret gets.
    """

    def __init__(self, game: Game, announces: bool = False) -> None:
        check_fits(game)
        self.game, self.size, self._announces = game, game.size, announces
        self._numbers = {code: number for number, code in enumerate(game.guesses())}
        self._digit = {symbol: index for index, symbol in enumerate(game.symbols)}
        self.guesses = len(self._numbers)
        self.codes = np.array([self.digits(code) for code in self._numbers], np.uint8)
        self._facts = _Facts(game, self.codes)

    def digits(self, guess: Code) -> list[int]:
        """A hole in a row's guess is one past the last symbol, and so matches nothing."""
        return [self._digit.get(symbol, len(self._digit)) for symbol in guess]

    def code(self, number: int) -> Code:
        return tuple(self.game.symbols[digit] for digit in self.codes[number])

    def number(self, code: CodeLike) -> int:
        return self._numbers[self.game.playable(code)]

    @cached_property
    def answers(self) -> tuple[Answer, ...]:
        """The scores that some guess truly gets, in rising order, so the win is last."""
        announced = [self.game.scoring.win] if self._announces else []
        return (*map(self._answer, self._true_keys.tolist()), *announced)

    @property
    def win(self) -> int:
        return len(self.answers) - 1

    def answer_numbers(self, scores: Sequence[Answer]) -> NDArray[np.uint8]:
        """Number a graph's answers. A score that no code gives is `len(answers)`: always a lie."""
        numbers = {answer: number for number, answer in enumerate(self.answers)}
        return np.array([numbers.get(score, len(numbers)) for score in scores], np.uint8)

    def scores(self, guesses: Numbers | int, codes: Numbers) -> NDArray[np.uint8]:
        """Return the true answers. The two arguments are broadcast against each other."""
        truths = self._answer_of_key.take(self._keys(self._facts, guesses, codes))
        return np.where(guesses == codes, np.uint8(self.win), truths) if self._announces else truths

    def row(self, guess: int) -> NDArray[np.uint8]:
        """Return every secret's true answer to one guess."""
        return self.scores(guess, np.arange(self.size))

    def answers_to(self, guess: Code) -> tuple[list[Answer], Numbers]:
        """Return the true answers to any guess that a row may have, and each secret's index."""
        played = _Facts(self.game, np.array([self.digits(guess)], np.uint8))
        keys, indices = np.unique(self._keys(played, 0, np.arange(self.size)), return_inverse=True)
        return list(map(self._answer, keys.tolist())), indices

    @cached_property
    def table(self) -> NDArray[np.uint8]:
        """`table[code, guess]` is the true answer. It takes a byte for each pair."""
        codes, guesses = np.arange(self.size), np.arange(self.guesses)
        table = np.empty((self.size, self.guesses), np.uint8)
        for first in range(0, self.size, _TABLE_ROWS):
            rows = slice(first, first + _TABLE_ROWS)
            table[rows] = self.scores(guesses, codes[rows, None])
        return table

    def after(self, position: Spares, guess: int, answer: int, *, hit: bool) -> Spares:
        """Return the position after an answer; under `hit`, after one that is not the win."""
        following = position.copy()
        candidates = np.flatnonzero(position != OUT)
        following[candidates] -= self.scores(guess, candidates) != answer
        if hit and guess < self.size:
            following[guess] = OUT
        return following

    def _keys(self, played: _Facts, guesses: Numbers | int, codes: Numbers) -> Numbers:
        """Return a number for each true answer, which `_answer` reads. A win has the largest."""
        facts, feedback = self._facts, self.game.feedback
        if feedback is Feedback.MARKS:
            guess = [column.take(guesses) for column in played.columns]
            return _marks(guess, [column.take(codes) for column in facts.columns])
        if feedback is Feedback.TOTAL:
            return _in_common(played.amounts, guesses, facts.amounts, codes)
        if feedback not in (Feedback.BLACK_WHITE, Feedback.BLACK):
            raise InputError(f"the checker does not know the feedback {feedback}")
        exact = _in_common(played.places, guesses, facts.places, codes)
        keys = exact * np.uint16(self.game.pegs + 1)
        if feedback is Feedback.BLACK_WHITE:
            keys += _in_common(played.amounts, guesses, facts.amounts, codes)
        return keys

    def _answer(self, key: int) -> Answer:
        pegs, feedback = self.game.pegs, self.game.feedback
        if feedback is Feedback.MARKS:
            return Marks("".join(MARKS[key // 3**power % 3] for power in reversed(range(pegs))))
        if feedback is Feedback.TOTAL:
            return Total(key)
        exact, shared = divmod(key, pegs + 1)
        return Score(exact, None if feedback is Feedback.BLACK else shared - exact)

    @cached_property
    def _true_keys(self) -> Numbers:
        guesses: Iterable[int] = range(self.guesses)
        if self.game.symmetric:  # up to renaming pegs and symbols, a guess is its sorted counts
            patterns = np.sort(self._facts.counts, axis=1)
            guesses = {counts.tobytes(): n for n, counts in enumerate(patterns)}.values()
        column, codes = np.array(list(guesses))[:, None], np.arange(self.size)
        given = np.zeros(int(self._keys(self._facts, 0, codes[:1])[0]) + 1, bool)
        for first in range(0, len(column), _TABLE_ROWS):
            given[self._keys(self._facts, column[first : first + _TABLE_ROWS], codes)] = True
        check_answers(self.game, int(given.sum()))
        return np.flatnonzero(given)

    @cached_property
    def _answer_of_key(self) -> NDArray[np.uint8]:
        numbers = np.zeros(int(self._true_keys[-1]) + 1, np.uint8)
        numbers[self._true_keys] = np.arange(len(self._true_keys))
        return numbers


def _marks(guess: Sequence[Numbers], secret: Sequence[Numbers]) -> NDArray[np.uint32]:
    """Return the marks as a number in base 3. Both codes are given peg by peg.

    Of the pegs that are not in place, the k-th with some symbol is marked "elsewhere" if the
    secret has that symbol at k or more of those places.
    """
    astray = [ours != theirs for ours, theirs in zip(guess, secret, strict=True)]
    number = np.zeros(astray[0].shape, np.uint32)
    for place, symbol in enumerate(guess):
        held, used = np.zeros((2, *number.shape), np.uint8)
        for other, is_astray in enumerate(astray):
            held += is_astray & (secret[other] == symbol)
            if other <= place:
                used += is_astray & (guess[other] == symbol)
        number *= 3
        number += np.where(astray[place], used <= held, np.uint8(2))
    return number


def _bit_sets(facts: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """Pack the facts of each code into bits: `result[word, code]`."""
    packed = np.packbits(facts.reshape(len(facts), -1), axis=1)
    padded = np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8)))
    return np.ascontiguousarray(padded.view(np.uint64).T)


def _in_common(
    ours: NDArray[np.uint64], a: Numbers | int, theirs: NDArray[np.uint64], b: Numbers
) -> NDArray[np.uint8]:
    count: NDArray[np.uint8] = np.bitwise_count(ours[0].take(a) & theirs[0].take(b))
    for word in range(1, len(ours)):
        count += np.bitwise_count(ours[word].take(a) & theirs[word].take(b))
    return count


def scorer_of(game: Game, *, hit: bool = False) -> Scorer:
    return _scorer(game, hit and game.scoring.announces_win)


_scorer = lru_cache(maxsize=4)(Scorer)
