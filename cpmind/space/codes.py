"""Lists of codes, and the rows of a board, laid out so that numpy scores all pairs at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cpmind.rules import Board, Clue, Code, Game
from cpmind.rules.feedback.scoring import AnswerNumbers, Counts, Planes
from cpmind.rules.feedback.table import AnswerTable

Indices = NDArray[np.intp]
CodeRows = NDArray[np.unsignedinteger]
"""One code a row. A peg is an index into the game's `names`; one past the last is a hole."""

_FEW = 64  # codes, which are counted in one step
_FEW_ROWS = 8  # for one code, as a solver gives them, these are quicker to score without numpy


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


def allowed_pegs(board: Board) -> NDArray[np.bool_]:
    """Return, for each place and symbol, whether `fix` and `forbid` allow it."""
    symbols = board.game.symbols
    allowed = np.ones((board.game.pegs, len(symbols)), bool)
    for place, symbol in board.fix:
        allowed[place - 1] &= np.arange(len(symbols)) == symbols.index(symbol)
    for place, symbol in board.forbid:
        allowed[place - 1, symbols.index(symbol)] = False
    return allowed


def listed_codes(game: Game) -> CodeRows:
    """Return a game's list of codes. One answer opens many engines, so the last list is kept."""
    if game.table is not None:
        return np.arange(game.size, dtype=peg_type(game))[:, None]
    return _numbered_list(Game(pegs=game.pegs, symbols=game.symbols), game.code_list)


@lru_cache(maxsize=1)
def _numbered_list(game: Game, codes: Sequence[Code]) -> CodeRows:
    return numbered(game, codes)


class Rows:
    """Clues as arrays. `parts[part, row]` holds the scores, with UNKNOWN for what is not given."""

    def __init__(self, game: Game, clues: Sequence[Clue]) -> None:
        self._game, self._clues, self._scoring = game, tuple(clues), game.scoring
        self.guesses = numbered(game, (clue.guess for clue in clues))
        self.played = Codes.of_rows(game, self.guesses)
        self.parts = self._scoring.parts([clue.score for clue in clues])

    def slips(self, codes: CodeRows) -> Counts:
        """Return, for each code and row, how far the row's score is off."""
        if len(codes) == 1 and 0 < len(self._clues) <= _FEW_ROWS:
            code = tuple(self._game.symbols[peg] for peg in codes[0].tolist())
            slip, score = self._scoring.slip, self._scoring.score
            return np.array([[slip(it.score, score(code, it.guess)) for it in self._clues]])
        truths = Codes.of_rows(self._game, codes).answers_to(self.played)
        return self._scoring.slips(self.parts, truths)

    def wrong(self, codes: CodeRows) -> NDArray[np.bool_]:
        """Return, for each code and row, whether the row is a lie."""
        return self.slips(codes) > 0
