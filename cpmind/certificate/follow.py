"""Playing a strategy move by move, with the moves that its graph leaves to the lemmas."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cpmind.certificate.finishers import first_finisher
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


@dataclass(frozen=True, eq=False)
class Cursor:
    """A point in a game. `node` was checked for `planned`, and `position` is a part of that."""

    rules: Rules
    strategy: Strategy
    proved: Ending
    ending: Ending
    left: int
    node: int
    position: Position
    planned: Position
    last: int | None = None

    @classmethod
    def start(cls, certificate: Certificate, ending: Ending | None = None) -> "Cursor":
        game, strategy, proved = certificate.game, certificate.evidence, certificate.ending
        ending = proved if ending is None else ending
        depth = depth_under(ending, proved, certificate.depth, game.lies)
        if not isinstance(strategy, Strategy) or depth is None:
            raise InputError(f"this certificate holds no strategy to follow under {ending}")
        rules, root = rules_of(game), len(strategy.guesses) - 1
        return cls(rules, strategy, proved, ending, depth, root, rules.start(), rules.start())

    @cached_property
    def guess(self) -> int | None:
        """The number of the next guess, or None if the game is over or no candidate is left."""
        candidates = np.flatnonzero(self.position != OUT)
        if len(candidates) > 1:
            if self.node == NO_NODE:
                return first_finisher(self.rules, self.strategy.finishers, candidates)
            return int(self.strategy.guesses[self.node])
        if self.ending is Ending.IDENTIFY or candidates.tolist() in ([], [self.last]):
            return None
        return int(candidates[0])

    @cached_property
    def move(self) -> Move | None:
        if self.guess is None:
            return None
        is_candidate = bool(self.position[self.guess] != OUT)
        return Move(self.rules.code(self.guess), self._guarantee(), is_candidate)

    def after(self, score: Score) -> "Cursor":
        """Return the point after an answer to `guess`, even one that no code gives."""
        if (guess := self.guess) is None:
            raise InputError("the strategy has no guess here to answer")
        answer, hit = int(self.rules.answer_numbers([score])[0]), self.ending is Ending.HIT
        position = self.rules.after(self.position, guess, answer, hit=hit)
        if hit and answer == self.rules.win:
            position[:] = OUT
        node, planned = self.node, position
        if np.count_nonzero(position != OUT) > 1 and not self._repeats:
            node, planned = self._descend(guess, score, answer)
        left = self.left - 1
        return replace(self, left=left, node=node, position=position, planned=planned, last=guess)

    @property
    def _repeats(self) -> bool:
        return self.node == NO_NODE or bool(self.strategy.repeats[self.node])

    def _guarantee(self) -> int:
        spares = np.sort(self.position[self.position != OUT])
        if len(spares) == 1:
            return 1
        if self._repeats:  # lemma 2
            return int(spares[-2:].sum()) + 1 + (self.ending is not Ending.IDENTIFY)
        return self.left

    def _descend(self, guess: int, score: Score, answer: int) -> tuple[int, Position]:
        branches, hit = branches_of(self.strategy, self.node), self.proved is Ending.HIT
        truths = self.rules.scores(guess, np.flatnonzero(self.planned != OUT))
        if score not in branches and answer not in truths:
            # Lemma 1: the plan for any true answer serves, and the rarest leaves the least to do.
            if hit:
                truths = truths[truths != self.rules.win]
            given, counts = np.unique(truths, return_counts=True)
            answer = int(given[counts.argmin()])
            score = self.rules.answers[answer]
        return branches.get(score, NO_NODE), self.rules.after(self.planned, guess, answer, hit=hit)


def branches_of(strategy: Strategy, node: int) -> dict[Score, int]:
    span = slice(strategy.starts[node], strategy.starts[node + 1])
    scores = (strategy.answers[answer] for answer in strategy.branch_answers[span].tolist())
    return dict(zip(scores, strategy.branch_targets[span].tolist(), strict=True))
