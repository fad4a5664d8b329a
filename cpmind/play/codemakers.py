"""Who answers the guesses: an honest codemaker, one who lies at random, and one who adapts.

Each works from the board as it stands, so taking a row back needs no word to it.
"""

import math
import random
from contextlib import suppress
from typing import Protocol

import numpy as np

from cpmind.board import Board
from cpmind.budget import Budget
from cpmind.consistent.engine import Settings
from cpmind.errors import InputError, LimitReached
from cpmind.game import Code, CodeLike, Ending, Feedback, Game, Score
from cpmind.play.candidates import Listed, Solved
from cpmind.play.rules import CODEMAKERS
from cpmind.strategy.codes import is_win, score_of, win
from cpmind.strategy.greedy.position import Position, Spare, can_list
from cpmind.strategy.greedy.ranking import SPARE_LIE_WEIGHT, weights

LIE_CHANCE = 0.35
SAMPLE_SECONDS = 0.5
_BRANCHING = 4  # about how many times smaller a good guess makes a position


class Codemaker(Protocol):
    def answer(self, board: Board, guess: Code, budget: Budget) -> Score:
        """Return a score that leaves a candidate, and under `hit` hides or fakes no win."""

    def secret(self, board: Board) -> Code:
        """Return a code that is consistent with the answers that it gave."""


def make_codemaker(
    name: str,
    game: Game,
    *,
    ending: Ending = Ending.CERTAIN,
    secret: CodeLike | None = None,
    seed: int | None = None,
) -> Codemaker:
    """With no `secret` one is drawn, which the adaptive codemaker is free to give up."""
    if name not in CODEMAKERS:
        raise InputError(f"the codemaker must be one of {', '.join(CODEMAKERS)}, not {name!r}")
    dice = random.Random(seed)
    code = random_code(game, dice) if secret is None else game.code(secret)
    hit = ending is Ending.HIT
    if name == "honest":
        return Honest(code)
    if name == "random":
        return RandomLiar(code, hit, dice.getrandbits(64))
    return Adaptive(code, hit, dice.getrandbits(31), bound=secret is not None)


def random_code(game: Game, dice: random.Random) -> Code:
    if game.repeats:
        return tuple(dice.choices(game.symbols, k=game.pegs))
    return tuple(dice.sample(game.symbols, game.pegs))


class Honest:
    def __init__(self, secret: Code) -> None:
        self._secret = secret

    def answer(self, board: Board, guess: Code, budget: Budget) -> Score:
        return board.game.score(self._secret, guess)

    def secret(self, board: Board) -> Code:
        return self._secret


class RandomLiar(Honest):
    """While it has a lie left, gives any other well-formed score with chance LIE_CHANCE."""

    def __init__(self, secret: Code, hit: bool, seed: int) -> None:
        super().__init__(secret)
        self._hit, self._seed = hit, seed

    def answer(self, board: Board, guess: Code, budget: Budget) -> Score:
        game, true = board.game, super().answer(board, guess, budget)
        # Thrown by row and guess, so that undo and the same guess again gets the same answer.
        dice = random.Random(repr((self._seed, len(board.clues), guess)))
        if dice.random() >= LIE_CHANCE or len(board.wrong_rows(self._secret)) >= game.lies:
            return true
        lies = [
            score
            for score in _well_formed(game)
            if score != true and not (self._hit and (is_win(game, score) or is_win(game, true)))
        ]
        return dice.choice(lies or [true])


def _well_formed(game: Game) -> list[Score]:
    pegs = game.pegs
    if game.feedback is Feedback.BLACK:
        return [Score(exact) for exact in range(pegs + 1)]
    scores = (Score(a, b) for a in range(pegs + 1) for b in range(pegs + 1 - a))
    return [score for score in scores if score != (pegs - 1, 1)]


class Adaptive:
    """Gives the answer that leaves the position that looks hardest.

    In a game too large to list it judges by the codes that a solver finds in SAMPLE_SECONDS, and
    always holds one consistent code, for which it answers if the solver finds no other.
    If it is `bound` to its secret, it only chooses when to lie, and how.
    """

    def __init__(self, secret: Code, hit: bool, seed: int, *, bound: bool) -> None:
        self._held, self._hit, self._bound = secret, hit, bound
        self._listed, self._solved = Listed(hit), Solved(hit, "sat", Settings(seed=seed))
        self._dice = random.Random(seed)

    def answer(self, board: Board, guess: Code, budget: Budget) -> Score:
        position = self._position(board, budget)
        codes, spare = position.codes, position.spare
        game, true = board.game, codes.answers_to(guess)
        held = codes.answers_to(self._held) == win(game)
        positions = {}
        for answer in np.flatnonzero(np.bincount(true)).tolist():
            following = spare - (true != answer)
            if self._hit:
                following[(true == win(game)) != (answer == win(game))] = -1
            if not self._bound or following[held].max() >= 0:
                positions[answer] = following
        hardest = max(positions, key=lambda a: (*_hardness(positions[a]), a != win(game)))
        if positions[hardest][held].max() < 0:
            self._held = codes.code(self._dice.choice(np.flatnonzero(positions[hardest] >= 0)))
        return score_of(game, hardest)

    def secret(self, board: Board) -> Code:
        return self._held

    def _position(self, board: Board, budget: Budget) -> Position:
        if can_list(board.game):
            return self._listed.position(board, budget)
        with suppress(LimitReached):
            self._solved.position(board, budget.at_most(SAMPLE_SECONDS))
        held = {self._held: board.game.lies - len(board.wrong_rows(self._held))}
        return Position.among(board.game, self._solved.found(board) | held)


def _hardness(spare: Spare) -> tuple[float, float]:
    """Estimate the guesses still needed, from lemmas 2 and 3, and break ties by weight."""
    left = np.sort(spare[spare >= 0])[::-1]
    if len(left) < 2:
        return 0, 0
    # The n candidates with the most spare lies all have at least those of the last of them.
    crowds = 2 * left[1:] + np.log(np.arange(2, len(left) + 1) / 2) / math.log(_BRANCHING)
    weight = math.log(weights(left).sum(), SPARE_LIE_WEIGHT) + int(left[0])
    return 1 + max(int(left[0] + left[1]), float(crowds.max())), weight
