"""An AND-OR search that tries only the best few guesses in each position.

It serves where the compiled search cannot: with false marks, a limit on slips, very many answers,
or candidates alone as guesses. Every answer is tried. A strategy that it finds is good at any
width, but a failure proves something only if no position had a guess left untried.
"""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from cpmind.errors import LimitReached
from cpmind.space.position import Cut, Position
from cpmind.space.symmetry import distinct_guesses
from cpmind.strategy.greedy.choice import Choice
from cpmind.strategy.greedy.playout import MAX_DEPTH, slowest
from cpmind.strategy.greedy.ranking import SQUARES, best_guesses
from cpmind.strategy.limits import outgrown
from cpmind.support import Budget

WIDENING = 3  # each round tries this many times more guesses in a position than the last
_EASY = 3  # candidates for each guess that is left
_NARROW = 3  # the width up to which it does not pay to sieve the guesses
_MOST_SIEVED = 20_000_000  # answers times guesses times candidates
_GUESS_WORK = 100_000  # what trying a guess costs, counted in scores


@dataclass
class Lookahead(Choice):
    """As a plan, it plays the guesses that it has found, and elsewhere those of `otherwise`.

    `work` counts down the scores that may still be spent, so that giving up is repeatable.
    It remembers `most_positions` that are won, and as many that are not.
    """

    otherwise: Choice
    candidates_only: bool = False
    work: float = math.inf
    most_positions: int = 2_000_000
    positions: int = 0
    _won: dict[bytes, tuple[int, int]] = field(default_factory=dict)  # the depth, and the guess
    _lost: dict[tuple[bytes, int], float] = field(default_factory=dict)  # the width that failed

    def guess(self, position: Position, budget: Budget) -> int:
        if (won := self._won.get(position.key)) is None:
            return self.otherwise.guess(position, budget)
        return won[1]

    def key(self, position: Position) -> Hashable:
        return self.otherwise.key(position)

    def greedy_depth(self, position: Position, least: int, budget: Budget) -> int:
        """Return the first depth, from `least` up, at which the narrowest search wins."""
        for depth in range(least, MAX_DEPTH):
            budget.report(f"trying for {depth}, with the best guess of each position")
            if self._search(position, depth, 1, budget) is None:
                return depth
        raise LimitReached(f"a game can last over {MAX_DEPTH} guesses, too long to search")

    def wins(self, position: Position, depth: int, budget: Budget) -> bool:
        """Widen the search until it finds a strategy or has tried all. Raises LimitReached."""
        width = 1
        while True:
            budget.report(f"trying for {depth}, with the best {width:,} guesses of each position")
            if (failed := self._search(position, depth, width, budget)) in (None, math.inf):
                return failed is None
            width *= WIDENING

    def _search(self, position: Position, depth: int, width: int, budget: Budget) -> float | None:
        """Return None for a win. Or else the width that failed, infinite if every width would."""
        if position.is_endgame:
            return None if position.needed <= depth else math.inf
        if depth < position.needed:
            return math.inf
        key = position.key
        if self._won.get(key, (math.inf,))[0] <= depth:
            return None
        if (failed := self._lost.get((key, depth), 0)) >= width:
            return failed
        self.positions += 1
        budget.report(f"looking ahead: {self.positions:,} positions")
        if len(self._lost) > self.most_positions:
            self._lost.clear()
        if len(self._won) > self.most_positions:
            self._won.clear()
            raise outgrown()
        if len(position) <= _EASY * depth:  # the best candidate often wins, and is quickly found
            for guess in best_guesses(SQUARES, position, 1, budget, candidates_only=True).tolist():
                if self._try(position, guess, depth, width, budget) is None:
                    return None
        self._spend(position.pairs, budget)
        own = self.candidates_only
        hopeful = _hopeful(position, depth, budget) if width > _NARROW else None
        count = width + 1 if hopeful is None else len(position.space.guesses)
        guesses = best_guesses(SQUARES, position, count, budget, candidates_only=own)
        if position.hit and len(guesses) < count:  # a candidate that parts no others still goes
            guesses = np.append(guesses, np.setdiff1d(position.candidates, guesses))
        guesses = guesses if hopeful is None else guesses[hopeful[guesses]]
        failed = width if len(guesses) > width else math.inf
        for guess in guesses[:width].tolist():
            if (refuted := self._try(position, guess, depth, width, budget)) is None:
                return None
            failed = min(failed, refuted)
        self._lost[key, depth] = failed
        return failed

    def _try(
        self, position: Position, guess: int, depth: int, width: int, budget: Budget
    ) -> float | None:
        """Search the heaviest answer first, and none that any plan wins in time. Note a win."""
        self._spend(_GUESS_WORK, budget)
        cut = position.cut(guess)
        spares = cut.spares(cut.answers(lies=bool(position.spare.any())))
        bounds = slowest(spares, position.ending)
        for index in np.argsort(-bounds, kind="stable")[: (bounds >= depth).sum()]:
            following = position.with_spare(spares[index])
            if (failed := self._search(following, depth - 1, width, budget)) is not None:
                return failed
        self._won[position.key] = depth, guess
        return None

    def _spend(self, scores: int, budget: Budget) -> None:
        budget.check()
        self.work -= scores
        if self.work < 0:
            raise LimitReached("the search is too large to finish with no time limit")


def _hopeful(position: Position, depth: int, budget: Budget) -> NDArray[np.bool_] | None:
    """Mark one guess of each class (lemma 5), if none of its parts is too large to win in time.

    Any liar may keep to the truth, so a part is too large if it is for an honest codemaker.
    """
    space, liar = position.space, position.game.liar
    if liar.plain:
        return None
    guesses, answers = distinct_guesses(position, budget), liar.every_answer()
    if len(guesses) * len(position) * len(answers) > _MOST_SIEVED:
        return None
    truths = space.guesses[guesses].answers_from(position.codes)
    repeated = position.only(np.tile(np.arange(len(position)), len(guesses)))
    cut = Cut(repeated, truths.ravel(), (guesses[:, None] == position.candidates).ravel())
    largest = (cut.spares(answers) >= 0).reshape(-1, *truths.shape).sum(axis=2).max(axis=0)
    base, room = 1 + int(np.count_nonzero(np.diff(np.sort(truths)), axis=1).max()), 1
    for _ in range(depth - 1 - position.ending.closing):
        room = min(base * room + position.hit, len(position))
    hopeful = np.zeros(len(space.guesses), bool)
    hopeful[guesses[largest <= room]] = True
    return hopeful
