"""Narrowing the bounds on the least total. Importing this loads no numba."""

import math
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from cpmind.certificate.build import StrategyBuilder
from cpmind.certificate.graph import MAX_PAIRS
from cpmind.certificate.model import Certificate, Strategy
from cpmind.errors import InternalError
from cpmind.rules.tabulated import tabulate
from cpmind.status import Status
from cpmind.strategy.average.proof import TotalProof
from cpmind.strategy.decision import Decision, Evidence
from cpmind.strategy.limits import DEFAULT_MEMORY, NEVER, UNLIMITED, Unrecorded
from cpmind.strategy.narrowing import Narrowing, closed
from cpmind.support import Budget
from cpmind.support.words import range_words
from cpmind.support.workers import open_pool

if TYPE_CHECKING:
    from cpmind.strategy.average.driver import AverageSearch

SAVE_SECONDS = 5.0  # between the certificates that a long run writes
# For a proof that nobody asked for: its bytes, the size of its table, and the scores that it reads.
_QUICK = 8 << 20, 1 << 22, 1 << 28
_POSITION_BYTES = 200  # that a proof takes, at least, for each position of the search


class AverageCase(Narrowing):
    def _narrow(self) -> None:
        self._saved = time.perf_counter()
        start = self._question.start
        tabulate(self.best.game, self._budget)
        if start.over:
            self.best = replace(self.best, lower=0)
            self._certify(StrategyBuilder(start.position.space.answers).build(), total=0, depth=0)
            return
        least = max(self.best.lower or 0, len(start.position) * (1 + self.best.ending.closing) - 1)
        self.best = replace(
            self.best, lower=least, lower_evidence=Evidence.UNCHECKED, lower_certificate=None
        )
        with ExitStack() as stack:
            self._search(stack)
        with suppress(Unrecorded, RecursionError):  # the bound then stays unchecked
            self._prove()

    def _prove(self) -> None:
        """Give the lower bound a certificate, if one is asked for or takes about a second."""
        best, options, start = self.best, self._question.options, self._question.position
        restricted = options.depth is not None or options.candidates_only
        if best.status is not Status.OK or restricted or len(start) < 2 or not options.evidence:
            return
        whole = (options.memory or DEFAULT_MEMORY) << 20, MAX_PAIRS, math.inf
        room, pairs, work = whole if options.check else _QUICK
        size = start.space.size * len(start.space.guesses)
        if size > pairs or best.work["positions"] * _POSITION_BYTES > room:
            return
        assert best.upper is not None
        evidence = TotalProof(start, room, work, self._budget).refutation(best.upper)
        certificate = Certificate(best.game, best.ending, best.upper - 1, evidence, best.board)
        self._clock.checked(Decision(Status.NO, certificate), certificate.depth, self._budget)
        best = replace(best, lower_evidence=Evidence.CERTIFICATE, lower_certificate=certificate)
        self._improve_to(best)

    def _search(self, stack: ExitStack) -> None:
        from cpmind.strategy.average.checkpoint import open_checkpoint
        from cpmind.strategy.average.driver import AverageSearch
        from cpmind.strategy.average.solver import AverageSolvers, setup_for

        question, options, budget = self._question, self._question.options, self._budget
        pool = stack.enter_context(open_pool(options.workers, options.scheduler, budget))
        memory = max((options.memory or DEFAULT_MEMORY) // pool.size, 1)
        without = frozenset(options.without)
        setup = setup_for(question.position, without, memory, options.candidates_only)
        solvers, checkpoint = AverageSolvers(setup), None
        stack.callback(solvers.release)
        depth = UNLIMITED if options.depth is None else options.depth
        search = AverageSearch(solvers, question.start.position.candidates, depth)
        if options.checkpoint is not None:
            opened = open_checkpoint(options.checkpoint, setup, search.root)
            checkpoint = stack.enter_context(opened)
        if search.root.lower < search.root.upper:
            solvers.prepare(budget)
        if checkpoint is not None:
            checkpoint.restore(search.root)
        try:
            search.run(pool, budget, checkpoint, lambda: self._watch(search))
        finally:
            self._record(search)

    def _watch(self, search: "AverageSearch") -> None:
        root, now = search.root, time.perf_counter()
        if self._folder is not None and now - self._saved > SAVE_SECONDS:
            self._saved = now
            self._record(search)
        upper = None if root.upper == NEVER else root.upper - search.unplayed
        totals = range_words(root.lower - search.unplayed, upper)
        self._budget.report(f"a total of {totals}, after {search.positions:,} positions")

    def _record(self, search: "AverageSearch") -> None:
        root = search.root
        lower, upper = root.lower - search.unplayed, root.upper - search.unplayed
        if root.upper < NEVER and upper < (self.best.upper or NEVER):
            self._certify(search.strategy(), upper, root.depth - bool(search.unplayed))
        best = replace(self.best, work={"positions": search.positions})
        if root.lower == NEVER:
            self.best = replace(best, status=Status.NO, lower=None)
        else:
            self.best = closed(replace(best, lower=max(lower, best.lower or 0)))

    def _certify(self, strategy: Strategy, total: int, depth: int) -> None:
        """Have the checker add up the strategy."""
        best, depth = self.best, min(depth, len(self._question.position))
        certificate = Certificate(best.game, best.ending, depth, strategy, best.board)
        found = self._clock.checked(Decision(Status.YES, certificate), depth, Budget())
        if found is None or found.total != total or found.worst is None:
            raise InternalError(f"the search found a total of {total}, and the checker another")
        certificate = replace(certificate, depth=found.worst)
        self._improve_to(replace(best, upper=total, upper_certificate=certificate))
