"""The position that a certificate's claim starts from, worked out from its board's rows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpmind.checker.scorer import OUT, Scorer, Spares
from cpmind.rules import Board, Ending
from cpmind.support import Budget


class Opening(NamedTuple):
    """`played` says that the rows have already ended the game on the only candidate."""

    position: Spares
    played: bool

    @property
    def codes(self) -> NDArray[np.uint16]:
        return np.flatnonzero(self.position != OUT).astype(np.uint16)

    @property
    def spares(self) -> Spares:
        return self.position.take(self.codes)

    @property
    def unplayed(self) -> bool:
        """Whether there is a secret that has yet to be played."""
        return len(self.codes) > 0 and not self.played


def opening_of(scorer: Scorer, board: Board, budget: Budget) -> Opening:
    game, hit, trusted = board.game, board.ending is Ending.HIT, set(board.trust)
    secrets = scorer.secrets
    alive, wrong = np.ones(scorer.size, bool), np.zeros(scorer.size, int)
    for pegs, held in ((board.fix, True), (board.forbid, False)):
        for place, symbol in pegs:
            alive &= (secrets[:, place - 1] == game.symbols.index(symbol)) == held
    counted = wrong.copy()  # the wrong rows among those that hold the fewest lies
    guessed, won = np.zeros(scorer.size, bool), False
    for row, clue in enumerate(board.clues, 1):
        budget.check()
        guessed = (secrets == scorer.digits(clue.guess)).all(axis=1)
        wins = game.scoring.is_win(clue.score)
        if hit and game.scoring.tells_win(clue.score):  # a win is never hidden or faked
            alive &= guessed == wins
            won |= wins
        if not (hit and wins):
            answers, truths = scorer.answers_to(clue.guess)
            cost = np.array([scorer.cost(clue.score, answer) for answer in answers])[truths]
            wrong, lie = wrong + cost, cost > 0  # a barred answer costs more than any game allows
            counted += lie & (board.min_lies_rows is None or row <= board.min_lies_rows)
            alive &= ~(lie & (row in trusted))
    alive &= (board.min_lies <= counted) & (wrong <= game.lies)
    played = alive.sum() == 1 and (won if hit else guessed[alive].all())
    return Opening(np.where(alive, game.lies - wrong, OUT).astype(np.int8), bool(played))
