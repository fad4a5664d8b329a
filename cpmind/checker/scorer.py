"""The checker's own view of a game, as numbers. It shares nothing with the solvers' view."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.graph import check_answers, check_fits
from cpmind.certificate.model import Numbers
from cpmind.errors import InputError
from cpmind.rules import Answer, Code, CodeLike, Feedback, Game, Marks, Score
from cpmind.rules.scores import MARKS, Total
from cpmind.rules.tabulated import tabulated

OUT = -1
Spares = NDArray[np.int8]
"""The spare lies of every code, or OUT for one that is no candidate."""

Truths = NDArray[np.unsignedinteger]
BARRED = 1000
"""The cost of an answer that no number of lies explains."""

_TABLE_ROWS = 16


class _Facts:
    """Some codes, as symbols' numbers and as sets of facts.

    Two codes share one fact "place i holds s" for each exact match, and one fact "s occurs more
    than k times" for each match, exact or misplaced.
    """

    def __init__(self, game: Game, digits: Numbers) -> None:
        holds = digits[:, :, None] == np.arange(len(game.symbols))
        self.columns = np.ascontiguousarray(digits.T)
        self.counts = holds.sum(axis=1, dtype=np.uint8)
        self.places = _bit_sets(holds)
        self.amounts = _bit_sets(self.counts[:, :, None] > np.arange(game.pegs))


class Scorer:
    """Secrets are numbered as `game.codes()` yields them, and guesses as `game.guesses()` does.

    Where the game is `guessable`, a secret has the same number as a guess. Answers are numbered as
    in `answers`. If the game `announces` its win, as total feedback does under `hit`, that is an
    answer of its own, which only the secret gets.
    """

    def __init__(self, game: Game, announces: bool = False) -> None:
        check_fits(game)
        self.game, self.size, self._announces = game, game.size, announces
        self._numbers = {code: number for number, code in enumerate(game.guesses())}
        self._digit = {symbol: index for index, symbol in enumerate(game.names)}
        self.guesses, kind = len(self._numbers), np.min_scalar_type(len(game.names))
        self.codes = np.array([self.digits(code) for code in self._numbers], kind)
        self.secrets = self.codes[: self.size] if game.guessable else np.arange(self.size)[:, None]
        self._cells: Truths | None = None  # of a game of one's own, by [guess, secret]
        if table := game.table:
            columns = [table.columns[name] for (name,) in self._numbers]
            self._cells, self._replies = table.array.T[columns], table.replies
        elif not game.scoring.built_in:
            self._cells, self._replies = tabulated(game).cells, tabulated(game).replies

    @cached_property
    def _facts(self) -> _Facts:
        return _Facts(self.game, self.codes)

    def digits(self, guess: Code) -> list[int]:
        """A hole in a row's guess is one past the last symbol, and so matches nothing."""
        return [self._digit.get(symbol, len(self._digit)) for symbol in guess]

    def code(self, number: int) -> Code:
        return tuple(self.game.names[digit] for digit in self.codes[number])

    def secret(self, number: int) -> Code:
        return tuple(self.game.names[digit] for digit in self.secrets[number])

    def number(self, code: CodeLike) -> int:
        return self._numbers[self.game.playable(code)]

    @cached_property
    def answers(self) -> tuple[Answer, ...]:
        """The scores that some guess truly gets, in rising order. Under `hit` the win is last."""
        true = map(self._answer, self._true_keys.tolist()) if self._cells is None else self._replies
        answers = (*true, *[self.game.scoring.win] * self._announces)
        check_answers(self.game, len(answers))
        return answers

    @property
    def win(self) -> int:
        return len(self.answers) - 1

    @cached_property
    def kind(self) -> np.dtype[np.unsignedinteger]:
        """The type of an answer's number, with room for one that no code gives."""
        return np.min_scalar_type(len(self.answers))

    def answer_numbers(self, scores: Sequence[Answer]) -> Truths:
        """Number a graph's answers. A score that no code gives is `len(answers)`: always a lie."""
        numbers = {answer: number for number, answer in enumerate(self.answers)}
        return np.array([numbers.get(score, len(numbers)) for score in scores], self.kind)

    def scores(self, guesses: Numbers | int, codes: Numbers) -> Truths:
        """Return the true answers. The two arguments are broadcast against each other."""
        if self._cells is None:
            truths = self._answer_of_key.take(self._keys(self._facts, guesses, codes))
        else:
            truths = self._cells[guesses, codes].astype(self.kind)
        if self._announces:
            return np.where(guesses == codes, self.kind.type(self.win), truths)
        return truths

    def row(self, guess: int) -> Truths:
        """Return every secret's true answer to one guess."""
        return self.scores(guess, np.arange(self.size))

    def answers_to(self, guess: Code) -> tuple[Sequence[Answer], Numbers]:
        """Return answers to any guess that a row may have, and the index of each secret's."""
        if self._cells is not None and guess in self._numbers:
            return self._replies, self._cells[self._numbers[guess]]
        if self._cells is not None:
            return [self.game.score(it, guess) for it in self.game.codes()], np.arange(self.size)
        played = _Facts(self.game, np.array([self.digits(guess)], np.uint8))
        keys, indices = np.unique(self._keys(played, 0, np.arange(self.size)), return_inverse=True)
        return list(map(self._answer, keys.tolist())), indices

    @cached_property
    def table(self) -> Truths:
        """`table[code, guess]` is the true answer."""
        codes, guesses = np.arange(self.size), np.arange(self.guesses)
        table = np.empty((self.size, self.guesses), self.kind)
        for first in range(0, self.size, _TABLE_ROWS):
            rows = slice(first, first + _TABLE_ROWS)
            table[rows] = self.scores(guesses, codes[rows, None])
        return table

    @cached_property
    def plain(self) -> bool:
        """Whether one answer is true and every other costs one lie, as the lemmas assume."""
        return not (self.game.false_marks or (self.game.lies and self.game.max_slip))

    def cost(self, given: Answer, true: Answer) -> int:
        """Return the lies that an answer costs. A half that is not known contradicts nothing."""
        if isinstance(given, Marks) and isinstance(true, Marks):
            false = sum(a != b for a, b in zip(given.marks, true.marks, strict=True))
            slip = abs(false - self.game.false_marks)
        elif isinstance(given, Score | Total) and type(true) is type(given):
            offs = [a - b for a, b in zip(given, true, strict=True) if None not in (a, b)]  # type: ignore[operator]
            slip = max(map(abs, [*offs, sum(offs)]))
        else:
            slip = int(given != true)
        return BARRED if slip > (self.game.max_slip or slip) else min(slip, 1)

    @cached_property
    def offered(self) -> tuple[Answer, ...]:
        """The true answers; and where the liar is not `plain`, all others that it might give."""
        if self.plain:
            return self.answers
        game, others = self.game, list[Answer]()
        counts = range(game.pegs + (game.max_slip or 0) + 1)
        if game.feedback is Feedback.MARKS:
            others += (Marks("".join(it)) for it in product(MARKS, repeat=game.pegs))
        elif game.feedback is Feedback.BLACK_WHITE:
            others += (Score(a, b) for a in counts for b in counts if a + b in counts)
        else:
            others += map(Total if game.feedback is Feedback.TOTAL else Score, counts)
        return tuple(dict.fromkeys([*self.answers, *others]))

    def costs(self, answers: Numbers, truths: Numbers) -> NDArray[Any]:
        """Return `cost` for the numbers of some answers, which are broadcast against the truths."""
        costs: NDArray[Any] = answers != truths if self.plain else self._costs[answers, truths]
        return costs

    @cached_property
    def _costs(self) -> NDArray[np.int16]:
        return np.array([[self.cost(a, b) for b in self.answers] for a in self.offered], np.int16)

    def after(self, position: Spares, guess: int, answer: int, *, hit: bool) -> Spares:
        """Return the position after an answer; under `hit`, after one that is not the win."""
        spent = self.costs(np.array(answer), self.row(guess))
        following: Spares = np.maximum(position - spent, OUT).astype(np.int8)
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
        return np.flatnonzero(given)

    @cached_property
    def _answer_of_key(self) -> Truths:
        numbers = np.zeros(int(self._true_keys[-1]) + 1, self.kind)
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
