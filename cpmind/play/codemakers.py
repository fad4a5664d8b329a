"""Who answers the guesses: an honest codemaker, one who lies at random, and one who adapts.

Each works from the board as it stands, so taking a row back needs no word to it.
"""

import math
import random

import numpy as np

from cpmind.advise.candidates import Listed, Sampled, sample_position
from cpmind.advise.rules import read_codemaker
from cpmind.model.settings import EngineSettings
from cpmind.rules import Answer, Board, Code, CodeLike, Ending, Game
from cpmind.rules.wider import deal
from cpmind.space.codes import numbered
from cpmind.space.position import Position, Spare
from cpmind.space.space import can_list
from cpmind.strategy.greedy.ranking import SPARE_LIE_WEIGHT, weights
from cpmind.support import Budget

LIE_CHANCE = 0.35
_BRANCHING = 4  # about how many times smaller a good guess makes a position


def make_codemaker(
    name: str, game: Game, *, secret: CodeLike | None = None, seed: int | None = None
) -> "Codemaker":
    """With no `secret` one is drawn, which the adaptive codemaker is free to give up."""
    name, rate = read_codemaker(name)
    dice = random.Random(seed)
    code = deal(game, dice) if secret is None else game.code(secret)
    if name == "honest":
        return Codemaker(code, dice.getrandbits(64))
    if name == "random":
        return RandomLiar(code, dice.getrandbits(64), LIE_CHANCE if rate is None else rate)
    return Adaptive(code, dice.getrandbits(31), bound=secret is not None)


class Codemaker:
    """The honest one. It tells no lie, but falsifies as many marks as the game asks for.

    An answer always leaves `secret` a candidate, and under `hit` hides or fakes no win.
    """

    def __init__(self, secret: Code, seed: int) -> None:
        self.secret, self._seed = secret, seed

    def answer(self, board: Board, guess: Code, budget: Budget) -> Answer:
        game = board.game
        if guess == self.secret and board.ending is Ending.HIT:
            return game.scoring.win
        dice = self._dice(board, guess)
        dice.random()  # the first throw is for whether to lie
        return game.scoring.shown_as(game.score(self.secret, guess), dice)

    def _dice(self, board: Board, guess: Code) -> random.Random:
        """Thrown by row and guess, so that undo and the same guess again gets the same answer."""
        return random.Random(repr((self._seed, len(board.clues), guess)))


class RandomLiar(Codemaker):
    """While it has a lie left, gives a wrong score that the game allows with chance `rate`."""

    def __init__(self, secret: Code, seed: int, rate: float) -> None:
        super().__init__(secret, seed)
        self._rate = rate

    def answer(self, board: Board, guess: Code, budget: Budget) -> Answer:
        game, honest = board.game, super().answer(board, guess, budget)
        dice = self._dice(board, guess)
        if dice.random() >= self._rate or len(board.wrong_rows(self.secret)) >= game.lies:
            return honest
        true, alone = game.score(self.secret, guess), Board(game, ending=board.ending)
        scores = game.liar.lies_about(true, dice, lambda: game.score(game.random_code(dice), guess))
        lies = [
            it for it in scores if alone.with_clue(guess, it).spare_after(1, self.secret, 1) == 0
        ]
        return dice.choice(lies or [honest])


class Adaptive(Codemaker):
    """Gives the answer that leaves the position that looks hardest.

    In a game too large to list it judges by the codes that local search draws, and always
    holds one consistent code, for which it answers if no other is drawn.
    If it is `bound` to its secret, it only chooses when to lie, and how.
    """

    def __init__(self, secret: Code, seed: int, *, bound: bool) -> None:
        super().__init__(secret, seed)
        self._bound, self._swaps = bound, random.Random(seed)
        self._listed, self._sampled = Listed(), Sampled(None, EngineSettings(seed=seed))

    def answer(self, board: Board, guess: Code, budget: Budget) -> Answer:
        position, scoring = self._position(board, budget), board.game.scoring
        cut = position.cut(guess)
        held = (position.codes.places == numbered(board.game, [self.secret]).T).all(axis=0)
        spares = {answer: cut.spares([answer])[0] for answer in cut.true_answers()}
        allowed = (it for it, spare in spares.items() if not self._bound or spare[held].max() >= 0)
        hardest = max(allowed, key=lambda it: (*hardness(spares[it]), not scoring.is_win(it)))
        if spares[hardest][held].max() < 0:
            left = np.flatnonzero(spares[hardest] >= 0)
            self.secret = position.codes.code(self._swaps.choice(left))
        return hardest

    def _position(self, board: Board, budget: Budget) -> Position:
        if can_list(board.game):
            return self._listed.position(board, budget)
        held = {self.secret: board.spare_lies(self.secret)}
        return sample_position(board, self._sampled.walked(board, budget) | held)


def hardness(spare: Spare) -> tuple[float, float]:
    """Estimate the guesses still needed, from lemmas 2 and 3, and break ties by weight."""
    left = np.sort(spare[spare >= 0])[::-1]
    if len(left) < 2:
        return 0, 0
    # The n candidates with the most spare lies all have at least those of the last of them.
    crowds = 2 * left[1:] + np.log(np.arange(2, len(left) + 1) / 2) / math.log(_BRANCHING)
    weight = math.log(weights(left).sum(), SPARE_LIE_WEIGHT) + int(left[0])
    return 1 + max(int(left[0] + left[1]), float(crowds.max())), weight
