"""Narrowing the bounds on the worst case: one depth after another, from both sides."""

import math
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import numpy as np

from cpmind.certificate.graph import MAX_STATIC_GUESSES
from cpmind.certificate.model import StaticStrategy
from cpmind.errors import InputError
from cpmind.rules import Ending
from cpmind.status import Status
from cpmind.strategy.decision import (
    Decider,
    Evidence,
    Finding,
    Seconds,
    TooLarge,
    checked,
)
from cpmind.strategy.engines import open_decider
from cpmind.strategy.limits import DEFAULT_MEMORY, MIN_MEMORY
from cpmind.strategy.narrowing import Bounds, Narrowing
from cpmind.strategy.options import EngineName
from cpmind.strategy.question import Question, Start
from cpmind.strategy.schedule import Attempt, Schedule
from cpmind.strategy.static.lists import greedy_lists, list_found
from cpmind.support import LIMITS, Budget, ProgressCallback, StrPath, limit_words
from cpmind.support.budget import Progress


class WorstCase(Narrowing):
    def __init__(self, question: Question, folder: StrPath | None, budget: Budget) -> None:
        super().__init__(question, folder, budget)
        self._schedule = Schedule(margin=3 + int(question.position.spare.max(initial=0)))
        self._engines: list[Decider] = []
        self._obstacles: dict[int, str] = {}  # why the engine gave up on a depth

    @property
    def _lower(self) -> int:
        return self.best.lower or 0

    def _narrow(self) -> None:
        question = self._question
        if self.best.upper is None:
            with self._clock():
                self._start_from_lists()
        if (
            question.options.static
            and question.engine is EngineName.SEARCH
            and not question.start.over
        ):
            self._shorten_lists()
        else:
            self._take_turns()

    def _start_from_lists(self) -> None:
        """Have some upper bound at once: a greedy list, which serves under every ending."""
        try:
            start = Start(self._question.start.board.with_ending(Ending.IDENTIFY))
            start.check_winnable()
        except InputError:  # only a win that is announced tells its candidates apart
            return
        lists = greedy_lists(start.position, np.random.default_rng(0), self._budget)
        for guesses in lists if len(self._question.position) > 1 else ():
            if len(guesses) <= MAX_STATIC_GUESSES:
                found = list_found(start.position, guesses).on(start.board)
                self._record(checked(found, len(guesses), self._budget))

    def _shorten_lists(self) -> None:
        """This engine works on both sides at once."""
        from cpmind.strategy.static.engine import ListSearch

        question, whole = self._question, replace(self._budget, progress=self._labelled())
        self._engines = [engine := ListSearch(question.position, question.options)]
        while self.best.status is Status.UNKNOWN:
            with self._clock():
                decision = engine.advance(self._lower, whole).on(question.start.board)
                depth = decision.certificate.depth if decision.certificate else self._lower
                if decision.status is Status.NO or depth < (self.best.upper or math.inf):
                    self._record(checked(decision, depth, whole))

    def _take_turns(self) -> None:
        with ExitStack() as stack:
            opened = (open_decider(each, self._budget) for each in self._plans())
            self._engines = [stack.enter_context(engine) for engine in opened]
            while (attempt := self._next()) is not None:
                self._budget.check()
                started = time.perf_counter()
                with self._clock():
                    self._record(self._attempt(attempt))
                attempt.side.spent += time.perf_counter() - started
        if self.best.status is Status.UNKNOWN:
            self.best = replace(self.best, reason=self._obstacles[self._lower])

    def _next(self) -> Attempt | None:
        """A list only stands in for a strategy, so the engine is still asked about its depth."""
        best, schedule = self.best, self._schedule
        stands_in = best.guesses is not None and not best.static
        schedule.lower, schedule.enough = self._lower, best.upper
        schedule.upper = None if stands_in else best.upper
        return schedule.next()

    def _plans(self) -> Iterator[Question]:
        """Yield the upper side's plan, then the lower side's if it differs: a k refutes nothing."""
        question, given = self._question, self._question.options
        if given.k is None:
            yield question
            return
        half = max((given.memory or DEFAULT_MEMORY) // 2, MIN_MEMORY)
        yield replace(question, options=replace(given, memory=half))
        yield replace(question, options=replace(given, memory=half, k=None))

    @contextmanager
    def _clock(self) -> Iterator[None]:
        """Add the block's time to the seconds of solving, but for what `_record` counts."""
        started, before = time.perf_counter(), self.best.seconds
        try:
            yield
        finally:
            check = self.best.seconds.check
            solve = before.solve + time.perf_counter() - started - (check - before.check)
            counts = [engine.work() for engine in self._engines]
            work = {name: sum(it[name] for it in counts) for name in next(iter(counts), ())}
            name = self._engines[0].name if self._engines else self.best.engine
            self.best = replace(self.best, engine=name, seconds=Seconds(solve, check), work=work)

    def _attempt(self, attempt: Attempt) -> Finding | None:
        side, depth, seconds = attempt
        engine = self._engines[-1 if side is self._schedule.below else 0]
        whole = replace(self._budget, progress=self._labelled(f"; trying {depth}"))
        share = whole.at_most(seconds)
        try:
            whole.report("starting")
            decision = engine.decide(depth, share)
            if decision.status is not Status.UNKNOWN:
                share = whole  # an answer is worth checking, however long that takes
                return checked(decision, depth, whole)
            side.failed, reason = depth, decision.reason
        except LIMITS as limit:
            if share.expired:
                side.ran_out(depth)
                return None
            side.failed, reason = depth, limit_words(limit)
        except TooLarge as refusal:
            if depth == self._lower <= 2:
                raise  # the game itself is too large
            self._schedule.refused, reason = depth, str(refusal)
        self._obstacles[depth] = f"at depth {depth}, {reason}"
        return None

    def _labelled(self, doing: str = "") -> ProgressCallback | None:
        if (show := self._budget.progress) is None:
            return None
        return lambda step: show(Progress(f"{self.best.range}{doing}: {step.message}", step.done))

    def _record(self, finding: Finding | None) -> None:
        if finding is None or finding.status is Status.UNKNOWN:
            return
        best = (_lowered if finding.status is Status.YES else _raised)(self.best, finding)
        best = replace(
            best, seconds=best.seconds._replace(check=best.seconds.check + finding.seconds)
        )
        # After an unchecked loss, the weaker bound is still the best that is proved.
        self._improve_to(best, superseding=finding.evidence is not Evidence.UNCHECKED)


def _raised(best: Bounds, refutation: Finding) -> Bounds:
    return replace(
        best,
        lower=refutation.depth + 1,
        lower_evidence=refutation.evidence,
        lower_certificate=refutation.certificate,
        proof_files=refutation.proof_files,
    )


def _lowered(best: Bounds, strategy: Finding) -> Bounds:
    """A strategy proves the length of its longest game, which the checker has measured."""
    assert strategy.certificate is not None and strategy.worst is not None
    certificate = replace(strategy.certificate, depth=strategy.worst)
    upper, guesses = strategy.worst, None
    if isinstance(certificate.evidence, StaticStrategy):
        upper, guesses = upper + best.ending.closing, certificate.evidence.guesses
    return replace(
        best,
        upper=upper,
        upper_evidence=strategy.evidence,
        upper_certificate=certificate,
        guesses=guesses,
    )
