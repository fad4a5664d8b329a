"""The search for the games that the kernels do not take, by the lookahead of greedy/.

Those have false marks, a largest slip, or a guess with hundreds of answers. It runs on one thread.
Its "no" has a refutation only where every false answer costs one lie, as the checker asks.
"""

from contextlib import suppress
from functools import partial

import numpy as np

from cpmind.certificate.build import StrategyBuilder
from cpmind.certificate.graph import starts_of
from cpmind.certificate.model import Certificate, Reason, Refutation, Strategy
from cpmind.errors import InputError
from cpmind.rules import Answer
from cpmind.space.position import Position
from cpmind.status import Status
from cpmind.strategy.decision import Decision, TooLarge
from cpmind.strategy.greedy.choice import Quick
from cpmind.strategy.greedy.lookahead import Lookahead
from cpmind.strategy.limits import DEFAULT_MEMORY, Unrecorded, outgrown
from cpmind.strategy.options import EngineName, Options
from cpmind.support import Budget

MAX_DEPTH = 200
_POSITION_BYTES, _EDGE_BYTES = 400, 60  # with what it takes to check them


class GeneralSearch:
    """What it has learnt is kept from call to call."""

    name = EngineName.SEARCH.value

    def __init__(self, start: Position, options: Options) -> None:
        for option in options.of_the_tree:
            raise InputError(f"the slower search that {start.game} needs takes no {option}")
        self._start, self._evidence = start, options.evidence and start.game.liar.plain
        self._room = (options.memory or DEFAULT_MEMORY) << 19  # half is for the evidence
        self._plan = Lookahead(Quick(), most_positions=self._room // _POSITION_BYTES)
        liar = start.game.liar
        answers = start.space.answers if liar.plain else liar.every_answer()
        self._numbers = {answer: number for number, answer in enumerate(answers)}

    def work(self) -> dict[str, int]:
        return {"positions": self._plan.positions}

    def decide(self, depth: int, budget: Budget) -> Decision:
        start, searched = self._start, min(depth, MAX_DEPTH)
        claim = partial(Certificate, start.game, start.ending, depth)
        if self._plan.wins(start, searched, budget):
            return Decision(Status.YES, claim(self._strategy(searched, budget)))
        if depth > MAX_DEPTH:
            raise TooLarge(f"the search goes {MAX_DEPTH} guesses deep, which are too few")
        with suppress(Unrecorded):
            if self._evidence:
                return Decision(Status.NO, claim(self._refutation(depth, budget)))
        return Decision(Status.NO)

    def _parts(self, position: Position, guess: int) -> dict[Answer, Position]:
        """Return what each answer leaves, where that needs a plan."""
        cut = position.cut(guess)
        answers = cut.answers(lies=not position.game.liar.plain and bool(position.spare.any()))
        spares = cut.spares(answers)
        open_ = np.flatnonzero((spares >= 0).sum(axis=1) > 1).tolist()
        return {answers[it]: position.with_spare(spares[it]) for it in open_}

    def _strategy(self, depth: int, budget: Budget) -> Strategy:
        builder, quiet = StrategyBuilder(list(self._numbers)), Budget(budget.deadline)
        nodes: dict[tuple[bytes, int], int] = {}
        in_turn, held = self._start.hit and not self._start.game.liar.plain, 0

        def node(position: Position, left: int) -> int:
            nonlocal held
            if (key := (position.key, left)) not in nodes:
                self._plan.wins(position, left, quiet)  # it may have passed over an easy one
                guess = self._plan.guess(position, quiet)
                branches = {
                    self._numbers[answer]: node(part, left - 1)
                    for answer, part in self._parts(position, guess).items()
                    if not (in_turn and len(part) < left)
                }
                if (held := held + _POSITION_BYTES + _EDGE_BYTES * len(branches)) > self._room:
                    raise outgrown()
                nodes[key] = builder.add(guess, branches)
                budget.check()
                budget.report(f"writing out the strategy: {len(nodes):,} positions")
            return nodes[key]

        return builder.build(node(self._start, depth))

    def _refutation(self, depth: int, budget: Budget) -> Refutation:
        reasons, degrees, replies = list[int](), list[int](), list[tuple[int, int, int]]()
        entries: dict[tuple[bytes, int], int] = {}
        quiet, closing = Budget(budget.deadline), self._start.ending.closing

        def entry(position: Position, left: int) -> int:
            if (key := (position.key, left)) in entries:
                return entries[key]
            # With one guess to tell the candidates apart, the checker's counts cover every guess.
            paired, own = not position.hit and left < position.needed, []
            listed = 0 if paired or left <= 1 + closing else len(position.space.guesses)
            for guess in range(listed):
                budget.check()
                parts = sorted(self._parts(position, guess).items(), key=lambda it: -len(it[1]))
                lost = (it for it in parts if not self._plan.wins(it[1], left - 1, quiet))
                answer, part = next(lost)
                own.append((guess, self._numbers[answer], entry(part, left - 1)))
            reasons.append(Reason.PAIR if paired else Reason.REPLIES)
            degrees.append(len(own))
            replies.extend(own)
            if _POSITION_BYTES * len(reasons) + 3 * _EDGE_BYTES * len(replies) > self._room:
                raise Unrecorded("the refutation did not fit in its share of the memory")
            return entries.setdefault(key, len(entries))

        entry(self._start, depth)
        guesses, answers, targets = np.array(replies, np.int32).reshape(-1, 3).T
        edges = starts_of(np.array(degrees)), guesses, answers.astype(np.uint16), targets
        return Refutation(tuple(self._numbers), np.array(reasons, np.uint8), *edges, symmetries=())
