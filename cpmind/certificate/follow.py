"""Playing a strategy move by move, with the moves that its graph leaves to the lemmas."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cpmind.board import Clue
from cpmind.certificate.model import Certificate, Strategy
from cpmind.certificate.replay import NO_NODE
from cpmind.certificate.rules import OUT, Position, Rules, rules_of
from cpmind.errors import InputError
from cpmind.game import Code, Ending, Score


@dataclass(frozen=True)
class Move:
    """The next guess, and the most guesses left, this one included."""

    guess: Code
    guarantee: int
    is_candidate: bool


def depth_under(ending: Ending, proved: Ending, depth: int, lies: int) -> int | None:
    """Return the depth under `ending` of a strategy that takes `depth` guesses under `proved`."""
    if proved is Ending.HIT and ending is not Ending.HIT and lies:
        return None  # it believes every winning answer
    return depth + (proved is Ending.IDENTIFY) - (ending is Ending.IDENTIFY)


def follow(
    certificate: Certificate, clues: Sequence[Clue], ending: Ending | None = None
) -> Move | None:
    """Return what a valid strategy plays after `clues`, under its own ending or another.

    Returns None if a row has some other guess or half a score, if no candidate is left, or if the
    game is over.
    """
    game, strategy = certificate.game, certificate.evidence
    ending = certificate.ending if ending is None else ending
    depth = depth_under(ending, certificate.ending, certificate.depth, game.lies)
    if not isinstance(strategy, Strategy) or depth is None:
        raise InputError(f"this certificate holds no strategy to follow under {ending}")
    walk = _Walk(rules_of(game), strategy, certificate.ending, ending)
    for clue in clues:
        guess = walk.guess()
        if guess is None or walk.rules.code(guess) != clue.guess or not walk.can_read(clue.score):
            return None
        walk.hear(guess, clue.score)
    if (guess := walk.guess()) is None:
        return None
    guarantee = walk.guesses_left(depth - len(clues))
    return Move(walk.rules.code(guess), guarantee, bool(walk.position[guess] != OUT))


class _Walk:
    """`planned` is the position that `node` was checked for. `position` is a part of it."""

    def __init__(self, rules: Rules, strategy: Strategy, proved: Ending, ending: Ending) -> None:
        self.rules, self.strategy, self.proved, self.ending = rules, strategy, proved, ending
        self.node = len(strategy.guesses) - 1
        self.position: Position = rules.start()
        self.planned: Position = rules.start()
        self.last: int | None = None

    def guess(self) -> int | None:
        candidates = np.flatnonzero(self.position != OUT).tolist()
        if len(candidates) > 1:
            return None if self.node == NO_NODE else int(self.strategy.guesses[self.node])
        if self.ending is Ending.IDENTIFY or candidates in ([], [self.last]):
            return None
        return int(candidates[0])

    def guesses_left(self, at_most: int) -> int:
        spares = np.sort(self.position[self.position != OUT]).tolist()
        if len(spares) == 1:
            return 1
        if self.strategy.repeats[self.node]:  # lemma 2
            return int(sum(spares[-2:])) + 1 + (self.ending is not Ending.IDENTIFY)
        return at_most

    def can_read(self, score: Score) -> bool:
        return [half is None for half in score] == [half is None for half in self.rules.answers[0]]

    def hear(self, guess: int, score: Score) -> None:
        answer, hit = int(self.rules.answer_numbers([score])[0]), self.ending is Ending.HIT
        self.position = self.rules.after(self.position, guess, answer, hit=hit)
        self.last = guess
        if hit and answer == self.rules.win:
            self.position[:] = OUT
        if np.count_nonzero(self.position != OUT) > 1 and not self.strategy.repeats[self.node]:
            self._descend(guess, score, answer)

    def _descend(self, guess: int, score: Score, answer: int) -> None:
        strategy, hit = self.strategy, self.proved is Ending.HIT
        branches = {
            strategy.answers[strategy.branch_answers[branch]]: int(strategy.branch_targets[branch])
            for branch in range(strategy.starts[self.node], strategy.starts[self.node + 1])
        }
        truths = self.rules.row(guess)[self.planned != OUT]
        if score not in branches and answer not in truths:
            # Lemma 1: the plan for any true answer serves, and the rarest leaves the least to do.
            if hit:
                truths = truths[truths != self.rules.win]
            given, counts = np.unique(truths, return_counts=True)
            answer = int(given[counts.argmin()])
            score = self.rules.answers[answer]
        self.planned = self.rules.after(self.planned, guess, answer, hit=hit)
        self.node = branches.get(score, NO_NODE)
