"""The guess with the least worst case.

It starts from the default rule's guess, and asks again and again for a strategy that is one guess
shorter, until there is proved to be none. So a limit can stop it at any time with a good guess.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cpmind.advise.certified import Certified
from cpmind.advise.picks import Pick, least_known, limited
from cpmind.advise.rules import Rule
from cpmind.certificate.follow import Cursor
from cpmind.certificate.model import Certificate, Strategy
from cpmind.errors import InputError, InternalError
from cpmind.rules import Board
from cpmind.space.position import Position
from cpmind.status import Status
from cpmind.strategy.bounds import bounds
from cpmind.strategy.exists import exists
from cpmind.strategy.greedy.choice import Quick
from cpmind.strategy.greedy.lookahead import Lookahead
from cpmind.strategy.greedy.playout import Playout
from cpmind.strategy.limits import MAX_DEPTH, check_search, kernels_take
from cpmind.strategy.question import Start
from cpmind.support import LIMITS, Budget, limit_words

# With no time limit, a question to the lookahead may cost some seconds' worth of scores, and
# those of ranking all guesses so many times.
_LOOKAHEAD_WORK, _LOOKAHEAD_RANKINGS = 300_000_000, 500


class Optimiser:
    """The compiled search answers where it can, and the lookahead in any other game."""

    def __init__(self, quick: Quick, workers: int) -> None:
        self.quick, self.workers = quick, workers
        self._lookahead = Lookahead(quick, quick.candidates_only)

    def least(self, picks: Sequence[tuple[Board, Pick]], budget: Budget) -> list[Pick]:
        """Better the picks of some boards, until the largest of their bounds cannot be lowered."""
        best = [pick for _, pick in picks]
        while True:
            worst = max(range(len(best)), key=lambda at: (not best[at].bound, best[at].bound or 0))
            if best[worst].optimal or best[worst].reason:
                return best
            enough = max(pick.bound or 0 for pick in best)
            try:
                best[worst] = self._shorter(picks[worst][0], best[worst], enough, budget)
            except LIMITS as limit:
                best[worst] = replace(best[worst], reason=limit_words(limit))

    def _shorter(self, board: Board, pick: Pick, enough: int, budget: Budget) -> Pick:
        """Return a pick with a lower bound, or the same one marked as optimal.

        A first bound need not be less than `enough`.
        """
        position = Position.of(board)
        if pick.bound is not None and pick.bound <= least_known(position):
            return replace(pick, optimal=True)
        budget.check()
        if self.quick.candidates_only or not _compiled_search_fits(board, pick, budget):
            return self._looked_ahead(position, pick, enough, budget)
        _compile(budget)
        how: dict[str, Any] = {"engine": "search", "workers": self.workers}
        how |= {"time_limit": limited(budget).remaining, "progress": budget.progress}
        if pick.bound is None:
            found = bounds(board, **how)
            best = found.upper_certificate
            if best is not None and isinstance(best.evidence, Strategy):
                pick = self._following(best, position, budget)
                return replace(pick, optimal=found.status is Status.OK, reason=found.reason)
            if found.status is not Status.OK:
                return replace(pick, reason=found.reason)
        # If the value is that of a fixed list of guesses, a strategy to follow is still wanted.
        depth = found.upper if pick.bound is None else pick.bound - 1
        answer = exists(board, depth=depth, **how)
        if answer.status is not Status.YES:
            return replace(pick, optimal=answer.status is Status.NO, reason=answer.reason)
        assert answer.certificate is not None and answer.worst is not None
        return self._following(replace(answer.certificate, depth=answer.worst), position, budget)

    def _following(self, certificate: Certificate, position: Position, budget: Budget) -> Pick:
        """Take a strategy that the checker has replayed."""
        cursor = Cursor.start(certificate, board=certificate.board)
        plan = Certified.exactly(cursor, self.quick)
        guess = position.space.code(plan.guess(position, budget))
        return Pick(guess, Rule.OPTIMAL, plan, certificate.depth, "certificate")

    def _looked_ahead(self, position: Position, pick: Pick, enough: int, budget: Budget) -> Pick:
        plan = self._lookahead
        plan.work = _LOOKAHEAD_WORK + _LOOKAHEAD_RANKINGS * position.pairs
        if math.isfinite(budget.deadline):
            plan.work = math.inf
        if pick.bound is None:
            depth = plan.greedy_depth(position, max(enough, least_known(position)), budget)
        elif not plan.wins(position, depth := pick.bound - 1, budget):
            return replace(pick, optimal=True)
        if Playout(budget).longest(plan, position, depth) > depth:
            raise InternalError("a strategy of the lookahead is longer than it was found to be")
        guess = position.space.code(plan.guess(position, budget))
        return Pick(guess, Rule.OPTIMAL, plan, depth, "playout")


def _compile(budget: Budget) -> None:
    """Do it before the default limit starts, or a slow machine would never finish it."""
    from cpmind.strategy.runtime.jit import compiling_within
    from cpmind.strategy.search.solver import load_kernels

    with compiling_within(budget):
        load_kernels()


def _compiled_search_fits(board: Board, pick: Pick, budget: Budget) -> bool:
    try:
        check_search(board.game)
        Start.of(board).check_winnable()
    except InputError:
        return False
    return (pick.bound or 0) <= MAX_DEPTH and kernels_take(board.game, limited(budget))
