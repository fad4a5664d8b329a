"""A guess that a rule has picked, and what is proved about the rest of the game."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

from cpmind.advise.certified import Certified
from cpmind.advise.rules import Rule
from cpmind.certificate.proved import Subject, proved_by, shipped_facts
from cpmind.errors import LimitReached
from cpmind.rules import Code
from cpmind.space.position import Position
from cpmind.strategy.greedy.choice import Choice, Drawn, GivenFirst
from cpmind.strategy.greedy.playout import Playout
from cpmind.support import Budget

PROOF_WORK = 30_000_000
"""In scores: a few tenths of a second. It is no time limit, so that one board gives one answer."""
SEARCH_SECONDS = 120
"""For one question to a compiled search, if the caller has set no time limit."""


@dataclass(frozen=True)
class Pick:
    """A guess, the rule that chose it, and the plan that goes on from it, if there is one.

    `bound` is the most guesses left, this one included, by its `proof`. It is `optimal` if no
    strategy has a lower one. `reason` names the limit that ended the search for a better guess.
    The rule `average` gives the `total` over all candidates, and `optimal` is then about that.
    """

    guess: Code
    rule: str
    plan: Choice | Certified | None = None
    bound: int | None = None
    proof: str | None = None
    optimal: bool = False
    reason: str | None = None
    total: int | None = None


def limited(budget: Budget) -> Budget:
    return budget if math.isfinite(budget.deadline) else budget.at_most(SEARCH_SECONDS)


def with_bound(pick: Pick, position: Position, budget: Budget) -> Pick:
    """Add the most guesses that the plan takes, if PROOF_WORK scores suffice to play it out."""
    plan = pick.plan
    on_certificate = isinstance(plan, Certified) and not plan.endgame and len(position) > 1
    if position.is_endgame and not on_certificate:
        return replace(pick, bound=position.needed, proof="count")
    if plan is None or isinstance(plan, Drawn):  # its later guesses are not fixed
        return pick
    playout = Playout(replace(budget, progress=None), work=PROOF_WORK)
    with suppress(LimitReached):
        if isinstance(plan, Certified):
            return replace(pick, bound=int(playout.lengths(plan, position).max()))
        if position.space.whole:
            plan = GivenFirst(position.space.index(pick.guess), plan)
        return replace(pick, bound=playout.longest(plan, position), proof="playout")
    return pick


def least_known(position: Position) -> int:
    """Return a number of guesses that every strategy needs, as far as that takes no search."""
    game, ending = position.game, position.ending
    if position.is_endgame:
        return position.needed
    least = 1 + ending.closing
    if len(position) == game.size and position.spare.min() == game.lies:
        subject, proved = Subject(game, ending), proved_by(shipped_facts(game))
        return max([least, *(it.lower or 0 for it in proved if it.subject == subject)])
    return least


@dataclass(frozen=True)
class LeastTotal(Choice):
    candidates_only: bool = False

    def pick(self, position: Position, budget: Budget) -> Pick:
        """If time runs out, the guess is the best so far, and no plan goes on from it."""
        from cpmind.strategy.average.rule import best_guess

        best = best_guess(position, limited(budget), candidates_only=self.candidates_only)
        guess, rule = position.space.code(best.guess), Rule.AVERAGE.value
        if best.optimal:
            return Pick(guess, rule, self, optimal=True, total=best.total)
        return Pick(guess, rule, reason="the time limit was reached", total=best.total)

    def guess(self, position: Position, budget: Budget) -> int:
        from cpmind.strategy.average.rule import best_guess

        if position.is_endgame:
            return position.likeliest
        best = best_guess(position, budget, candidates_only=self.candidates_only)
        budget.check()  # a guess that is not proved best is not this rule's
        return best.guess
