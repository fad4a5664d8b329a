"""The ways to move a bound on the length of a list. Each works in short turns.

`spent` is a prover's work so far in seconds, as estimated from its own counts and not from the
clock, so that the order of turns is the same from run to run. Only the search has no such count.
"""

import time
from abc import ABC, abstractmethod
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from cpmind.certificate.graph import MAX_STATIC_GUESSES
from cpmind.certificate.model import Certificate, StaticStrategy
from cpmind.errors import LimitReached
from cpmind.rules import Ending
from cpmind.space.position import Position
from cpmind.status import Status
from cpmind.strategy.decision import Decider, Decision
from cpmind.strategy.limits import check_search
from cpmind.strategy.question import Question
from cpmind.strategy.static.proof import ListProof
from cpmind.strategy.static.solver import ListSolver
from cpmind.support import Budget

if TYPE_CHECKING:
    from cpmind.strategy.static.local import LocalSearch

TURN = 0.25  # seconds
_PROPAGATIONS_A_SECOND = 2.5e6
_COMPARISONS_A_SECOND = 1e10
_SECONDS_A_STEP = 1e-4  # what Python adds to a step of the local search


class Settled(NamedTuple):
    """A yes or a no about one length of list."""

    depth: int
    decision: Decision


def list_found(position: Position, guesses: list[int]) -> Settled:
    strategy = StaticStrategy(tuple(map(position.space.code, sorted(guesses))))
    certificate = Certificate(position.game, Ending.IDENTIFY, len(guesses), strategy)
    return Settled(len(guesses), Decision(Status.YES, certificate))


class Prover(ABC):
    """`done` is set once it has nothing more to give."""

    name: ClassVar[str]

    def __init__(self, start: float) -> None:
        self.spent, self.done = start, False

    @abstractmethod
    def turn(self, depth: int, budget: Budget) -> Settled | None:
        """Work for a short while. `depth` is the length whose yes or no is wanted most."""

    @abstractmethod
    def work(self) -> Counter[str]: ...

    def close(self) -> None:
        self.done = True


class Shortener(Prover):
    """The local search. It always seeks one guess fewer than it has, which is the easiest gain."""

    name = "greedy"

    def __init__(
        self, start: float, position: Position, guesses: list[int], random: np.random.Generator
    ) -> None:
        super().__init__(start)
        self._position, self._first, self._random = position, guesses, random
        self._search: LocalSearch | None = None
        self.gained_at = start

    def turn(self, depth: int, budget: Budget) -> Settled | None:
        from cpmind.strategy.static.local import LocalSearch

        if self._search is None:
            self._search = LocalSearch(self._position, self._first, self._random, budget)
        search, until, best = self._search, self.spent + TURN, None
        while self.spent < until and not budget.expired and (best is None or len(best) > depth):
            before = search.work
            best = search.step() or best
            self.spent += _SECONDS_A_STEP + (search.work - before) / _COMPARISONS_A_SECOND
        budget.report(f"local search: {search.steps:,} swaps")
        if best is None:
            return None
        self.gained_at = self.spent
        return list_found(self._position, best) if len(best) <= MAX_STATIC_GUESSES else None

    def work(self) -> Counter[str]:
        return Counter(swaps=self._search.steps) if self._search else Counter()


class SatProver(Prover):
    name = "sat"

    def __init__(self, start: float, question: Question) -> None:
        super().__init__(start)
        self._question, self._position, self._options = (
            question,
            question.position,
            question.options,
        )
        self._solver: ListSolver | None = None
        self._closed = Counter(formulas=0, clauses=0, conflicts=0)

    def turn(self, depth: int, budget: Budget) -> Settled | None:
        if self._solver is None or self._solver.depth != depth:
            self._close_solver()
            self._solver = ListSolver(self._position, depth, self._options, budget)
        solver, before = self._solver, self._solver.spent
        solver.step(budget)
        self.spent += (solver.spent - before) / _PROPAGATIONS_A_SECOND
        if solver.status is Status.UNKNOWN:
            return None
        if solver.status is Status.YES:
            return list_found(self._position, solver.guesses)
        pairs, board = tuple(solver.formula.pairs), self._question.start.board
        proof = ListProof(board, depth, solver.techniques, pairs, self._options)
        return Settled(depth, Decision(Status.NO, proof=proof if self._options.check else None))

    def work(self) -> Counter[str]:
        work = self._closed.copy()
        work.update(self._solver.work() if self._solver else {})
        return work

    def close(self) -> None:
        self._close_solver()
        super().close()

    def _close_solver(self) -> None:
        if self._solver is not None:
            self._closed = self.work()
            self._solver.close()
            self._solver = None


class AdaptiveProver(Prover):
    """A list is a strategy that ignores the answers, so the search's refutations hold for lists."""

    name = "search"

    def __init__(self, start: float, question: Question) -> None:
        super().__init__(start)
        self._position, self._options = question.position, replace(question.options, without=())
        self._stack, self._slice = ExitStack(), TURN
        self._engine: Decider | None = None

    def turn(self, depth: int, budget: Budget) -> Settled | None:
        if self._engine is None:
            check_search(self._position.game)  # before numba is loaded
            from cpmind.strategy.search.driver import open_search

            opened = open_search(self._position, self._options, budget)
            self._engine = self._stack.enter_context(opened)
        started, share = time.monotonic(), budget.at_most(self._slice)
        try:
            decision = self._engine.decide(depth, share)
        except LimitReached:
            if not share.expired:
                raise
            self._slice *= 2  # a task that is cut short is lost
            return None
        finally:
            self.spent += time.monotonic() - started
        if decision.status is Status.NO:
            return Settled(depth, decision)
        self.close()
        return None

    def work(self) -> Counter[str]:
        return Counter(self._engine.work() if self._engine else {})

    def close(self) -> None:
        self._stack.close()
        super().close()
