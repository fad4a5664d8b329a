"""A board as arrays, to judge many codes against many rows with no solver."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cpmind.rules import Board, Clue, Code, Game
from cpmind.rules.feedback.scoring import Counts
from cpmind.space.codes import CodeRows, Codes, numbered, peg_type

_FEW_ROWS = 8  # for one code, as a solver gives them, these are quicker to score without numpy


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
