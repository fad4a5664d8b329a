"""Any list of codes of any game, laid out so that numpy scores all pairs of two lists at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cpmind.rules import Code, Game
from cpmind.rules.feedback.scoring import AnswerNumbers, Planes
from cpmind.rules.feedback.table import AnswerTable

Indices = NDArray[np.intp]
CodeRows = NDArray[np.unsignedinteger]
"""One code a row. A peg is an index into the game's `names`; one past the last is a hole."""

_FEW = 64  # codes, which are counted in one step


def numbered(game: Game, codes: Iterable[Code]) -> CodeRows:
    numbers = _numbers(game.table or game.symbols)
    pegs = (numbers.get(symbol, len(numbers)) for code in codes for symbol in code)
    return np.fromiter(pegs, peg_type(game)).reshape(-1, game.pegs)


def peg_type(game: Game) -> np.dtype[Any]:
    return np.min_scalar_type(len(game.names))


@lru_cache(maxsize=8)
def _numbers(names: AnswerTable | tuple[str, ...]) -> dict[str, int]:
    listed = names.names if isinstance(names, AnswerTable) else names
    return {name: number for number, name in enumerate(listed)}


@dataclass(frozen=True, eq=False)
class Codes:
    """A column for each code: its symbols' numbers, and then how often it has each symbol."""

    game: Game
    planes: CodeRows

    @classmethod
    def of_rows(cls, game: Game, rows: CodeRows) -> "Codes":
        if game.table is not None:  # which has no use for counts
            return cls(game, np.ascontiguousarray(rows.T))
        symbols = np.arange(len(game.symbols), dtype=np.uint8)[:, None]
        if len(rows) <= _FEW:
            counts = (rows.T[:, None] == symbols).sum(axis=0, dtype=np.uint8)
        else:
            counts = np.zeros((len(symbols), len(rows)), np.uint8)
            for place in rows.T:
                counts += place == symbols
        return cls(game, np.ascontiguousarray(np.concatenate([rows.T, counts])))

    @classmethod
    def of(cls, game: Game, codes: Iterable[Code]) -> "Codes":
        """Take the guesses of rows too, in which a hole matches nothing."""
        return cls.of_rows(game, numbered(game, codes))

    def __len__(self) -> int:
        return int(self.planes.shape[1])

    def __getitem__(self, which: Indices | slice) -> "Codes":
        if isinstance(which, slice):
            return Codes(self.game, self.planes[:, which])
        return Codes(self.game, self.planes.take(which, axis=1))

    def code(self, index: int) -> Code:
        return tuple(self.game.names[symbol] for symbol in self.places[:, index])

    @property
    def places(self) -> CodeRows:
        return self.planes[: self.game.pegs]

    @property
    def counts(self) -> CodeRows:
        return self.planes[self.game.pegs :]

    @property
    def both(self) -> Planes:
        return Planes(self.places, self.counts)

    def answers_from(self, secrets: "Codes") -> AnswerNumbers:
        """Take these codes as guesses, and return the true answers by [guess, secret]."""
        return self._scored(self.planes[:, :, None], secrets.planes)

    def answers_to(self, guesses: "Codes") -> AnswerNumbers:
        """Take these codes as secrets, and return the true answers by [secret, guess]."""
        return self._scored(guesses.planes, self.planes[:, :, None])

    def paired_answers(self, guesses: "Codes") -> AnswerNumbers:
        """Return each secret's answer to the guess at the same index, or to the only one."""
        return self._scored(guesses.planes, self.planes)

    def _scored(self, guesses: NDArray[Any], secrets: NDArray[Any]) -> AnswerNumbers:
        pegs = self.game.pegs
        both = Planes(guesses[:pegs], guesses[pegs:]), Planes(secrets[:pegs], secrets[pegs:])
        return self.game.scoring.answers(*both)
