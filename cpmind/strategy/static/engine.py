"""How long must a list of guesses be? Three provers take turns, the least tired first.

A greedy list is an upper bound at once, and local search shortens it. The lower bound starts from
the refutations of adaptive strategies, and SAT raises it from there, or finds a list that meets it.
"""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from cpmind.certificate.file import read_certificate
from cpmind.certificate.graph import MAX_STATIC_GUESSES
from cpmind.certificate.model import Certificate, Claim
from cpmind.certificate.proved import shipped_facts
from cpmind.errors import InputError, LimitReached
from cpmind.rules import Ending
from cpmind.status import Status
from cpmind.strategy.decision import Decision, TooLarge
from cpmind.strategy.options import EngineName
from cpmind.strategy.question import QUICK_CODES, Question
from cpmind.strategy.static.lists import first_list
from cpmind.strategy.static.provers import (
    TURN,
    AdaptiveProver,
    Prover,
    SatProver,
    Settled,
    Shortener,
    list_found,
)
from cpmind.support import LIMITS, Budget, limit_words

MAX_COMPARISONS = 5 * 10**10  # in a step of the local search, which cannot be interrupted
PATIENCE = 20  # seconds with no gain, of a local search that has no company and no time limit


@contextmanager
def open_static(question: Question) -> Iterator["StaticEngine"]:
    engine = StaticEngine(question)
    try:
        yield engine
    finally:
        engine.close()


class StaticEngine:
    """Under `--engine sat`, SAT has the help of the first list alone, and only in `bounds`."""

    def __init__(self, question: Question) -> None:
        self._question, self._position, self._options = (
            question,
            question.position,
            question.options,
        )
        self._helped = question.options.engine == EngineName.AUTO
        self._random = np.random.default_rng(question.options.seed or 0)
        # In a tiny game SAT is done before numba has loaded.
        tiny = len(self._position) <= QUICK_CODES
        self._sat = SatProver(-TURN if tiny else TURN / 2, question)
        self._provers: list[Prover] = [self._sat]
        self.name = SatProver.name  # and then those of the others whose word stands
        self._finders: dict[Status, str] = {}
        self._obstacle: Exception | None = None
        self._lower, self._upper = 0, math.inf
        self._shortest: Certificate | None = None

    def work(self) -> dict[str, int]:
        work: Counter[str] = Counter()
        for prover in self._provers:
            work.update(prover.work())
        return dict(work)

    def close(self) -> None:
        for prover in self._provers:
            prover.close()

    def decide(self, depth: int, budget: Budget) -> Decision:
        if depth > MAX_STATIC_GUESSES:
            raise TooLarge(f"a static strategy has at most {MAX_STATIC_GUESSES:,} guesses")
        self._lower = depth
        for _, decision in self._settlements(budget, alone=True):
            if decision.status is Status.NO:
                self._name_after(Status.NO)
                return decision
        if self._shortest is not None and self._upper <= depth:
            return Decision(Status.YES, replace(self._shortest, depth=depth))
        assert self._obstacle is not None
        if self._helped:  # the others took the question, so it was no bad input
            raise LimitReached(limit_words(self._obstacle))
        raise self._obstacle

    def improvements(
        self, budget: Budget, lower: int = 0, upper: int | None = None
    ) -> Iterator[Settled]:
        """Yield ever better bounds until they meet. Raises LimitReached if they cannot."""
        self._lower, self._upper = lower, math.inf if upper is None else upper
        refuter = None
        for settled in self._settlements(budget, alone=False):
            refuter = settled.decision if settled.decision.status is Status.NO else refuter
            yield settled
        if self._lower < self._upper:
            assert self._obstacle is not None
            raise LimitReached(f"at depth {self._lower}, {limit_words(self._obstacle)}")
        if self._options.proof is not None and refuter is not None and refuter.proof is None:
            while (drat := self._sat.turn(self._lower - 1, budget)) is None:
                pass
            yield drat

    def _settlements(self, budget: Budget, *, alone: bool) -> Iterator[Settled]:
        """With `alone`, only the length `_lower` is asked about."""
        budget.check()
        if len(self._position) <= 1:
            yield from self._if_better(SatProver.name, list_found(self._position, []))
        elif len(self._provers) == 1:
            if self._helped or not alone:
                yield from self._begin_upper(budget)
            if self._helped and not (alone and self._options.proof):  # which asks for DRAT
                yield from self._begin_lower(alone=alone)
        while self._lower < self._upper and (prover := self._next_prover(budget)):
            budget.check()
            yield from self._if_better(prover.name, self._turn(prover, budget))

    def _begin_upper(self, budget: Budget) -> Iterator[Settled]:
        guesses = first_list(self._position, self._random, budget)
        if self._helped and len(self._position) ** 2 * len(guesses) // 2 <= MAX_COMPARISONS:
            self._provers.append(Shortener(0, self._position, guesses, self._random))
        if len(guesses) <= MAX_STATIC_GUESSES:
            yield from self._if_better(Shortener.name, list_found(self._position, guesses))

    def _begin_lower(self, *, alone: bool) -> Iterator[Settled]:
        """Take the shipped refutation if it serves, which nothing adaptive can better."""
        game = self._question.game
        for fact in shipped_facts(game) if self._question.start.board.blank else ():
            depth = fact.depth - Ending.CERTAIN.closing
            serves = fact.claim is Claim.MORE_THAN and fact.subject.ending is Ending.CERTAIN
            if serves and not (alone and depth > self._lower):
                shipped = read_certificate(fact.path)
                refutation = replace(shipped, game=game, ending=Ending.IDENTIFY, depth=depth)
                settled = Settled(depth, Decision(Status.NO, refutation))
                yield from self._if_better(AdaptiveProver.name, settled)
                return
        self._provers.append(AdaptiveProver(TURN / 4, self._question))

    def _next_prover(self, budget: Budget) -> Prover | None:
        able = [prover for prover in self._provers if not prover.done]
        match able:
            case [Shortener() as last] if budget.deadline == math.inf:
                return last if last.spent - last.gained_at < PATIENCE else None
        return min(able, key=lambda prover: prover.spent, default=None)

    def _turn(self, prover: Prover, budget: Budget) -> Settled | None:
        """A prover that meets a limit of its own retires, and the others go on."""
        try:
            return prover.turn(self._lower, budget)
        except (*LIMITS, InputError) as obstacle:
            budget.check()
            prover.close()
            if prover is self._sat:
                self._obstacle = obstacle
            return None

    def _if_better(self, finder: str, settled: Settled | None) -> Iterator[Settled]:
        if settled is None:
            return
        if settled.decision.status is Status.NO and settled.depth >= self._lower:
            self._lower = settled.depth + 1
        elif settled.decision.status is Status.YES and settled.depth < self._upper:
            self._upper, self._shortest = settled.depth, settled.decision.certificate
        else:
            return
        self._finders[settled.decision.status] = finder
        self._name_after(*self._finders)
        yield settled

    def _name_after(self, *answers: Status) -> None:
        finders = (self._finders[answer] for answer in answers if self._helped)
        self.name = "+".join(dict.fromkeys([SatProver.name, *finders]))
