"""Any list of codes of any game, laid out so that numpy scores all pairs of two lists at once."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cpmind.game import Code, Feedback, Game, Score

Indices = NDArray[np.intp]
Answers = NDArray[np.unsignedinteger]
"""Scores as numbers: exact * (pegs + 1) + misplaced, or with black feedback just exact."""


@dataclass(frozen=True, eq=False)
class Codes:
    """A column for each code: its symbols' numbers, and then how often it has each symbol."""

    game: Game
    planes: NDArray[np.uint8]

    @classmethod
    def numbered(cls, game: Game, rows: NDArray[np.uint8]) -> "Codes":
        counts = np.zeros((len(game.symbols), len(rows)), np.uint8)
        for place in rows.T:
            counts += place == np.arange(len(game.symbols), dtype=np.uint8)[:, None]
        return cls(game, np.ascontiguousarray(np.concatenate([rows.T, counts])))

    @classmethod
    def of(cls, game: Game, codes: Iterable[Code]) -> "Codes":
        """Take the guesses of rows too, in which a hole matches nothing."""
        number = {symbol: index for index, symbol in enumerate(game.symbols)}
        rows = [[number.get(symbol, len(number)) for symbol in code] for code in codes]
        return cls.numbered(game, np.array(rows, np.uint8).reshape(-1, game.pegs))

    def __len__(self) -> int:
        return int(self.planes.shape[1])

    def __getitem__(self, which: Indices | slice) -> "Codes":
        if isinstance(which, slice):
            return Codes(self.game, self.planes[:, which])
        return Codes(self.game, self.planes.take(which, axis=1))

    def code(self, index: int) -> Code:
        return tuple(self.game.symbols[symbol] for symbol in self.places[:, index])

    @property
    def places(self) -> NDArray[np.uint8]:
        return self.planes[: self.game.pegs]

    @property
    def counts(self) -> NDArray[np.uint8]:
        return self.planes[self.game.pegs :]

    def answers(self, others: "Codes") -> Answers:
        """Return a row for each of these codes, with its score against each of the others."""
        answers = np.zeros((len(self), len(others)), np.min_scalar_type(win(self.game)))
        for mine, theirs in zip(self.places, others.places, strict=True):
            answers += (mine[:, None] == theirs).view(np.uint8)
        if self.game.feedback is Feedback.BLACK_WHITE:
            answers *= self.game.pegs
            for symbol in np.flatnonzero(self.counts.any(axis=1)):
                answers += np.minimum(self.counts[symbol, :, None], others.counts[symbol])
        return answers

    def paired_answers(self, others: "Codes") -> Answers:
        """Return the score of each of these codes against the other one at the same index."""
        answers: Answers = (self.places == others.places).sum(axis=0, dtype=np.uint16)
        if self.game.feedback is Feedback.BLACK_WHITE:
            answers *= self.game.pegs
            answers += np.minimum(self.counts, others.counts).sum(axis=0, dtype=np.uint16)
        return answers

    def answers_to(self, guess: Code) -> Answers:
        answers: Answers = Codes.of(self.game, [guess]).answers(self)[0]
        return answers


def win(game: Game) -> int:
    """Return the winning answer, which is the largest."""
    return game.pegs if game.feedback is Feedback.BLACK else game.pegs * (game.pegs + 1)


def score_of(game: Game, answer: int) -> Score:
    if game.feedback is Feedback.BLACK:
        return Score(int(answer))
    return Score(*divmod(int(answer), game.pegs + 1))


def answer_of(game: Game, score: Score) -> int:
    """Number a score, in which a missing half counts as 0."""
    exact, misplaced = score.exact or 0, score.misplaced or 0
    return exact if game.feedback is Feedback.BLACK else exact * (game.pegs + 1) + misplaced


def is_win(game: Game, score: Score) -> bool:
    return score.exact == game.pegs and not score.misplaced
