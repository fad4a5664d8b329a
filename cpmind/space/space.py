"""A game small enough to list: its secrets, its guesses and its answers, as numbers."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cpmind.rules import Answer, Code, CodeLike, Game
from cpmind.rules.feedback.own import OwnFeedback
from cpmind.rules.feedback.scoring import AnswerNumbers
from cpmind.rules.tabulated import tabulated
from cpmind.space.codes import CodeRows, Codes, Indices, numbered

MAX_LISTED = 1 << 20
_TABLE_CHUNK = 256


def can_list(game: Game) -> bool:
    return game.size <= MAX_LISTED or game.code_list is not None


class Space:
    """Secrets are numbered as `game.codes()` yields them, and guesses as `game.guesses()` does.

    Where the game is `guessable`, a secret has the same number as a guess. A space that is not
    `whole` has just a sample of the codes of a game that is too large to list.
    """

    def __init__(self, game: Game, guesses: Codes, size: int, *, whole: bool = True) -> None:
        self.game, self.size, self.whole, self.guesses = game, size, whole, guesses
        self.secrets = guesses[:size] if game.guessable else Codes.of(game, game.codes())

    @property
    def symmetric(self) -> bool:
        """Whether permutations of pegs and symbols map the space to itself (lemma 5)."""
        return self.whole and self.game.symmetric

    def with_win(self) -> "Space":
        """Return the space as it is under `hit`, where an announced win is an answer of its own."""
        return _Announcing(self) if self.game.scoring.announces_win else self

    @cached_property
    def codes(self) -> CodeRows:
        """The guesses, one a row."""
        return np.ascontiguousarray(self.guesses.places.T)

    def code(self, index: int) -> Code:
        """Return a guess."""
        return self.guesses.code(index)

    def index(self, code: CodeLike) -> int:
        """Return the number of a guess in a whole space, or raise InputError."""
        game, guess = self.game, self.game.playable(code)
        if game.table is not None:
            number = numbered(game, [guess]).item()
            return int(number) if game.guessable else game.table.columns[guess[0]]
        if game.guess_list and guess in game.guess_list.numbers:
            return self.size + game.guess_list.numbers[guess]
        if game.code_list:
            return game.code_list.numbers[guess]
        return int(self.indices(numbered(game, [guess]))[0])

    def indices(self, codes: NDArray[np.integer]) -> Indices:
        """Return the numbers of secrets given as rows, in a game with no list of codes."""
        values: Indices = codes @ self._place_values
        return values if self.game.repeats else np.searchsorted(self._values, values)

    @cached_property
    def answers(self) -> tuple[Answer, ...]:
        """The scores that some guess truly gets, in rising order. A built-in win is last."""
        return tuple(map(self.game.scoring.score_of, self._true_answers.tolist()))

    @property
    def win(self) -> int:
        return len(self.answers) - 1

    @cached_property
    def truths(self) -> AnswerNumbers:
        """`truths[guess, secret]` is the true answer, by its index in `answers`."""
        table = np.empty((len(self.guesses), self.size), self._answer_type)
        for chunk in _chunks(self.guesses):
            table[chunk] = self.rows(chunk)
        return table

    @cached_property
    def widest(self) -> int:
        """The most different answers that one guess gets."""
        chunks = _chunks(self.guesses)
        steps = (np.diff(np.sort(self.rows(chunk), kind="stable")) != 0 for chunk in chunks)
        return 1 + max(int(it.sum(axis=1).max()) for it in steps)

    def rows(self, guesses: slice | Indices) -> AnswerNumbers:
        """Return some rows of `truths`."""
        return self._index_of_answer.take(self.guesses[guesses].answers_from(self.secrets))

    @property
    def _answer_type(self) -> np.dtype[Any]:
        return np.min_scalar_type(self.win)

    @cached_property
    def _index_of_answer(self) -> AnswerNumbers:
        index = np.zeros(int(self._true_answers.max()) + 1, self._answer_type)
        index[self._true_answers] = np.arange(len(self._true_answers))
        return index

    @cached_property
    def _place_values(self) -> NDArray[np.int64]:
        return len(self.game.symbols) ** np.arange(self.game.pegs - 1, -1, -1, dtype=np.int64)

    @cached_property
    def _values(self) -> NDArray[np.int64]:
        return self.codes[: self.size] @ self._place_values

    @cached_property
    def _true_answers(self) -> AnswerNumbers:
        guesses = self.guesses
        if self.symmetric:  # guesses with the same pattern of repeats get the same answers
            _, firsts = np.unique(np.sort(guesses.counts, axis=0), axis=1, return_index=True)
            guesses = guesses[firsts]
        given = [np.unique(guesses[it].answers_from(self.secrets)) for it in _chunks(guesses)]
        return np.array(self.game.scoring.in_order(np.unique(np.concatenate(given)).tolist()))


def _chunks(guesses: Codes) -> list[slice]:
    return [slice(at, at + _TABLE_CHUNK) for at in range(0, len(guesses), _TABLE_CHUNK)]


class _Announcing(Space):
    def __init__(self, plain: Space) -> None:
        super().__init__(plain.game, plain.guesses, plain.size, whole=plain.whole)
        self._plain = plain

    @cached_property
    def answers(self) -> tuple[Answer, ...]:
        return *self._plain.answers, self.game.scoring.win

    def rows(self, guesses: slice | Indices) -> AnswerNumbers:
        guessed = np.arange(len(self.guesses))[guesses, None] == np.arange(self.size)
        return np.where(guessed, self._answer_type.type(self.win), self._plain.rows(guesses))


class _Tabulated(Space):
    """A feedback of one's own is slow, so it is asked about each pair only once."""

    @cached_property
    def answers(self) -> tuple[Answer, ...]:
        return tabulated(self.game).replies

    def rows(self, guesses: slice | Indices) -> AnswerNumbers:
        return tabulated(self.game).cells[guesses].astype(self._answer_type)


@lru_cache(maxsize=4)
def space_of(game: Game) -> Space:
    """Callers bound `game.size` first, each by its own limit."""
    game.check_built_in()
    kind = _Tabulated if isinstance(game.feedback, OwnFeedback) else Space
    return kind(game, _guesses(game.with_lies(0)), game.size)


@lru_cache(maxsize=4)
def _guesses(game: Game) -> Codes:
    if game.table is not None:
        return Codes.of(game, game.guesses())
    secrets = _all_codes(game) if game.code_list is None else numbered(game, game.code_list)
    return Codes.of_rows(game, np.concatenate([secrets, numbered(game, game.guess_list or ())]))


def _all_codes(game: Game) -> CodeRows:
    codes = np.zeros((1, 0), np.uint8)
    for _ in range(game.pegs):
        allowed = np.ones((len(codes), len(game.symbols)), bool)
        allowed[np.arange(len(codes))[:, None], codes] = game.repeats
        prefixes, symbols = np.nonzero(allowed)
        codes = np.column_stack([codes[prefixes], symbols.astype(np.uint8)])
    return codes
