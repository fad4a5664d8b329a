"""Codes as arrays of symbol numbers, and the check of an engine's codes that uses no solver."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cpmind.board import Board, Clue
from cpmind.game import Code, Game

Codes = NDArray[np.uint8]
"""One code a row. A peg is an index into the game's symbols; one past the last is a hole."""

UNKNOWN = -1


# As a plain tuple it would lose its wrong rows in `dataclasses.asdict` of an answer.
@dataclass(frozen=True, init=False, eq=False)
class Candidate(tuple[str, ...]):
    """A consistent code. It is a tuple of symbols like any code, and knows its wrong rows."""

    code: Code
    wrong_rows: tuple[int, ...]
    """The rows, counted from 1, that are lies if this code is the secret."""

    def __new__(cls, code: Iterable[str], wrong_rows: Iterable[int] = ()) -> Self:
        candidate = super().__new__(cls, code)
        vars(candidate).update(code=tuple(candidate), wrong_rows=tuple(wrong_rows))
        return candidate

    def __repr__(self) -> str:
        return f"Candidate({self.code}, wrong_rows={self.wrong_rows})"


def numbered(game: Game, codes: Iterable[Code]) -> Codes:
    numbers = {symbol: number for number, symbol in enumerate(game.symbols)}
    pegs = (numbers.get(symbol, len(numbers)) for code in codes for symbol in code)
    return np.fromiter(pegs, np.uint8).reshape(-1, game.pegs)


def symbol_counts(game: Game, codes: Codes) -> NDArray[np.uint8]:
    """Return how often each code holds each symbol."""
    counts = np.zeros((len(codes), len(game.symbols) + 1), np.uint8)
    for column in codes.T:
        counts[np.arange(len(codes)), column] += 1
    return counts[:, :-1]


def allowed_pegs(board: Board) -> NDArray[np.bool_]:
    """Return, for each place and symbol, whether `fix` and `forbid` allow it."""
    symbols = board.game.symbols
    allowed = np.ones((board.game.pegs, len(symbols)), bool)
    for place, symbol in board.fix:
        allowed[place - 1] &= np.arange(len(symbols)) == symbols.index(symbol)
    for place, symbol in board.forbid:
        allowed[place - 1, symbols.index(symbol)] = False
    return allowed


class Rows:
    """Clues as arrays, with UNKNOWN for a half of a score that was not given."""

    def __init__(self, game: Game, clues: Sequence[Clue]) -> None:
        self._game = game
        self.guesses = numbered(game, (clue.guess for clue in clues))
        self.counts = symbol_counts(game, self.guesses)
        halves = (UNKNOWN if half is None else half for clue in clues for half in clue.score)
        self.exact, self.misplaced = np.fromiter(halves, np.int32).reshape(-1, 2).T

    def wrong(self, codes: Codes) -> NDArray[np.bool_]:
        """Return, for each code and row, whether the row is a lie."""
        exact = (codes[:, None] == self.guesses).sum(axis=2)
        shared = np.minimum(symbol_counts(self._game, codes)[:, None], self.counts).sum(axis=2)
        wrong: NDArray[np.bool_] = (self.exact != UNKNOWN) & (self.exact != exact)
        wrong |= (self.misplaced != UNKNOWN) & (self.misplaced + exact != shared)
        return wrong
