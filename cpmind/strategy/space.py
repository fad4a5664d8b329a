"""A game small enough to list: its codes, answers and positions, as numbers."""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from cpmind.game import Code, CodeLike, Game, Score
from cpmind.strategy.codes import Answers, Codes, score_of

Position = NDArray[np.int8]
"""The spare lies of every code, or OUT for one that is no candidate."""
OUT = -1

_TABLE_CHUNK = 256


class Space:
    """Codes are numbered in lexicographic order, and answers in the order of `answers`."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.size = game.size
        self.codes = _all_codes(game)

    @cached_property
    def every(self) -> Codes:
        return Codes.numbered(self.game, self.codes)

    def code(self, index: int) -> Code:
        return tuple(self.game.symbols[symbol] for symbol in self.codes[index])

    def index(self, code: CodeLike) -> int:
        symbols = [self.game.symbols.index(symbol) for symbol in self.game.code(code)]
        return int(self.indices(np.array([symbols]))[0])

    def indices(self, codes: NDArray[np.integer]) -> NDArray[np.intp]:
        """Return the numbers of codes that are given as rows of symbol numbers."""
        values: NDArray[np.intp] = codes @ self._place_values
        return values if self.game.repeats else np.searchsorted(self._values, values)

    @cached_property
    def answers(self) -> tuple[Score, ...]:
        """The scores that some guess truly gets, in rising order, so the win is last."""
        return tuple(score_of(self.game, answer) for answer in self._true_answers)

    @property
    def win(self) -> int:
        return len(self.answers) - 1

    @cached_property
    def table(self) -> NDArray[np.uint8]:
        """`table[guess, code]` is the true answer. It is symmetric, and takes size² bytes."""
        table = np.empty((self.size, self.size), np.uint8)
        for start in range(0, self.size, _TABLE_CHUNK):
            chunk = slice(start, start + _TABLE_CHUNK)
            table[chunk] = self.rows(chunk)
        return table

    def rows(self, guesses: slice | NDArray[np.intp]) -> NDArray[np.uint8]:
        """Return some rows of the table, with no need of the rest."""
        number = np.zeros(int(self._true_answers[-1]) + 1, np.uint8)
        number[self._true_answers] = np.arange(len(self._true_answers))
        return number.take(self.every[guesses].answers(self.every))

    def start(self) -> Position:
        return np.full(self.size, self.game.lies, np.int8)

    def after(self, position: Position, guess: int, answer: int, *, hit: bool) -> Position:
        """Return the position after an answer; under `hit`, after one that is not the win."""
        following: Position = np.maximum(position - (self.table[guess] != answer), OUT)
        if hit:
            following[guess] = OUT
        return following

    @cached_property
    def _place_values(self) -> NDArray[np.int64]:
        return len(self.game.symbols) ** np.arange(self.game.pegs - 1, -1, -1, dtype=np.int64)

    @cached_property
    def _values(self) -> NDArray[np.int64]:
        return self.codes @ self._place_values

    @cached_property
    def _true_answers(self) -> Answers:
        # Guesses with the same pattern of repeats get the same answers.
        _, firsts = np.unique(np.sort(self.every.counts, axis=0), axis=1, return_index=True)
        return np.unique(self.every[firsts].answers(self.every))


def _all_codes(game: Game) -> NDArray[np.uint8]:
    codes = np.zeros((1, 0), np.uint8)
    for _ in range(game.pegs):
        allowed = np.ones((len(codes), len(game.symbols)), bool)
        allowed[np.arange(len(codes))[:, None], codes] = game.repeats
        prefixes, symbols = np.nonzero(allowed)
        codes = np.column_stack([codes[prefixes], symbols.astype(np.uint8)])
    return codes


@lru_cache(maxsize=4)
def space_of(game: Game) -> Space:
    """Callers bound `game.size` first, each by its own limit, and `game.lies` by 127."""
    return Space(game)
