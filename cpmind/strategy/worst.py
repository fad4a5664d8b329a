"""Narrowing the bounds on the worst case: one depth after another, from both sides.

The lower side asks about the lowest open depth, and the upper side about a deeper one. The side
that has had less time goes next, and a side's slice doubles each time that it runs out, so a hard
depth on one side never starves the other.

Until there is a strategy, the upper side has most of the time, and keeps to one depth that is so
generous that the first guess tried always wins. The engine then plays a greedy rule, whose longest
game is mostly the value or one more.
"""

import math
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from cpmind.certificate.graph import MAX_STATIC_GUESSES
from cpmind.errors import InputError
from cpmind.rules import Ending
from cpmind.space.position import Position
from cpmind.status import Status
from cpmind.strategy.decision import Decider, Decision, Evidence, TooLarge
from cpmind.strategy.engines import open_decider
from cpmind.strategy.limits import DEFAULT_MEMORY, MIN_MEMORY
from cpmind.strategy.narrowing import Narrowing
from cpmind.strategy.options import EngineName
from cpmind.strategy.question import Question
from cpmind.strategy.static.lists import greedy_lists, list_found
from cpmind.support import LIMITS, Budget, ProgressCallback, StrPath, limit_words
from cpmind.support.budget import Progress

FIRST_SLICE = 1.0  # seconds
HEAD_START = 1.0  # of the lower side, which often reaches the value with no help
_LONG_HEAD_START = 4.0  # with no time limit, when a bound on the way matters less
_MARGINS = 4  # with no bound at all, the upper side looks this far above the lower bound
_FIRST_SHARE = 8  # of the upper side, to one of the lower, until there is a strategy


@dataclass
class Side:
    """`failed` is the deepest depth that the engine gave up on, and `slow` that ran out of time."""

    spent: float = 0.0
    slice: float = FIRST_SLICE
    failed: int = -1
    slow: int = -1

    def ran_out(self, depth: int) -> None:
        self.slice *= 2
        self.slow = max(self.slow, depth)


class Attempt(NamedTuple):
    side: Side
    depth: int
    seconds: float


@dataclass
class Schedule:
    """The value is from `lower` to `upper`, which is None until a strategy is found.

    `enough` is a depth that is known to suffice, though no strategy for it has been found.
    """

    margin: int  # how far above a hard depth a strategy is likely to be easy
    lower: int = 0
    upper: int | None = None
    enough: int | None = None
    refused: float = math.inf  # the lowest depth that is past the engine's limits of size
    below: Side = field(default_factory=Side)
    above: Side = field(default_factory=lambda: Side(spent=HEAD_START))

    def next(self) -> Attempt | None:
        """Return None once the bounds meet, or the engine has given up on both sides."""
        targets = ((self.below, self._lower_target()), (self.above, self._upper_target()))
        attempts = [
            Attempt(side, depth, side.slice) for side, depth in targets if depth is not None
        ]
        if len(attempts) == 1 and attempts[0].side is self.below:
            return attempts[0]._replace(seconds=math.inf)
        return min(attempts, key=self._turn, default=None)

    def _turn(self, attempt: Attempt) -> float:
        side = attempt.side
        if self.upper is None and side is self.below and side.slow >= 0:
            return _FIRST_SHARE * (side.spent + side.slice)
        return side.spent

    def _lower_target(self) -> int | None:
        closed = self.lower == self.upper or self.lower >= self.refused
        return None if closed or self.lower <= self.below.failed else self.lower

    def _upper_target(self) -> int | None:
        """Aim halfway between what proved too hard and what is known to suffice."""
        floor = max(self.lower, self.above.failed)
        if self.upper is None:
            aim = self.enough or self.lower + _MARGINS * self.margin
            self.above.slow = -1  # it is slow for the size of the strategy, and not for its depth
        else:
            aim = min((max(floor, self.above.slow) + self.upper + 1) // 2, self.upper - 1)
        depth = int(min(aim, self.refused - 1))
        return depth if depth > floor else None


class WorstCase(Narrowing):
    def __init__(self, question: Question, folder: StrPath | None, budget: Budget) -> None:
        super().__init__(question, folder, budget)
        self._schedule = Schedule(margin=3 + int(question.position.spare.max(initial=0)))
        if budget.deadline == math.inf:
            self._schedule.below.slice = self._schedule.above.spent = _LONG_HEAD_START
        self._engines: list[Decider] = []
        self._obstacles: dict[int, str] = {}  # why the engine gave up on a depth

    @property
    def _lower(self) -> int:
        return self.best.lower or 0

    def _narrow(self) -> None:
        question = self._question
        if self.best.upper is None:
            self._start_from_lists()
        listing = question.options.static and question.engine is EngineName.SEARCH
        try:
            if listing and not question.start.over:
                self._shorten_lists()
            else:
                self._take_turns()
        finally:
            counts = [engine.work() for engine in self._engines]
            work = {name: sum(it[name] for it in counts) for name in next(iter(counts), ())}
            self.best = replace(self.best, work=work)

    def _start_from_lists(self) -> None:
        """Have some upper bound at once: a greedy list, which serves under every ending."""
        try:
            board = self._question.start.board.with_ending(Ending.IDENTIFY)
            (position := Position.of(board)).refuse_inseparable()
        except InputError:  # only a win that is announced tells its candidates apart
            return
        lists = greedy_lists(position, np.random.default_rng(0), self._budget)
        for guesses in lists if len(self._question.position) > 1 else ():
            if len(guesses) <= MAX_STATIC_GUESSES:
                self._record(list_found(position, guesses).on(board), len(guesses), self._budget)

    def _shorten_lists(self) -> None:
        """This engine works on both sides at once."""
        from cpmind.strategy.static.engine import ListSearch

        question, whole = self._question, replace(self._budget, progress=self._labelled())
        self._engines = [engine := ListSearch(question.position, question.options)]
        while self.best.status is Status.UNKNOWN:
            decision = engine.advance(self._lower, whole).on(question.start.board)
            depth = decision.certificate.depth if decision.certificate else self._lower
            if decision.status is Status.NO or depth < (self.best.upper or math.inf):
                self._record(decision, depth, whole)

    def _take_turns(self) -> None:
        with ExitStack() as stack:
            opened = (open_decider(each, self._budget) for each in self._plans())
            self._engines = [stack.enter_context(engine) for engine in opened]
            while (attempt := self._next()) is not None:
                self._budget.check()
                started = time.perf_counter()
                self._attempt(attempt)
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

    def _attempt(self, attempt: Attempt) -> None:
        side, depth, seconds = attempt
        engine = self._engines[-1 if side is self._schedule.below else 0]
        whole = replace(self._budget, progress=self._labelled(f"; trying {depth}"))
        share = whole.at_most(seconds)
        try:
            whole.report("starting")
            decision = engine.decide(depth, share).on(self._question.start.board)
            if decision.status is not Status.UNKNOWN:
                share = whole  # an answer is worth checking, however long that takes
                self._record(decision, depth, whole)
                return
            side.failed, reason = depth, decision.reason
        except LIMITS as limit:
            if share.expired:
                side.ran_out(depth)
                return
            side.failed, reason = depth, limit_words(limit)
        except TooLarge as refusal:
            if depth == self._lower <= 2:
                raise  # the game itself is too large
            self._schedule.refused, reason = depth, str(refusal)
        self._obstacles[depth] = f"at depth {depth}, {reason}"

    def _labelled(self, doing: str = "") -> ProgressCallback | None:
        if (show := self._budget.progress) is None:
            return None
        return lambda step: show(Progress(f"{self.best.range}{doing}: {step.message}", step.done))

    def _record(self, decision: Decision, depth: int, budget: Budget) -> None:
        if (found := self._clock.checked(decision, depth, budget)) is None:
            return
        best, certificate = self.best, decision.certificate
        if decision.status is Status.YES:
            assert certificate is not None and found.worst is not None
            # A strategy proves the length of its longest game. A list leaves the secret unplayed.
            upper = found.worst + best.ending.closing * certificate.static
            certificate = replace(certificate, depth=found.worst)
            best = replace(best, upper=upper, upper_certificate=certificate)
        else:
            best = replace(best, lower=depth + 1, lower_evidence=found.evidence)
            best = replace(best, lower_certificate=certificate, proof_files=found.proof_files)
        # After an unchecked loss, the weaker bound is still the best that is proved.
        self._improve_to(best, superseding=found.evidence is not Evidence.UNCHECKED)
