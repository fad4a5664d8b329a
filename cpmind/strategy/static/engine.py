"""How long must a list of guesses be? Local search shortens a greedy list, and weights on pairs and
then an exhaustive search raise the lower bound. Importing this loads numba.

The two searches alternate in turns of about a tenth of a second. A turn is an amount of work, and
not of time, so one seed gives one result.
"""

from dataclasses import replace

import numpy as np

from cpmind.certificate.build import bare_refutation
from cpmind.certificate.graph import MAX_STATIC_GUESSES
from cpmind.certificate.model import Argument, Certificate
from cpmind.errors import LimitReached
from cpmind.space.position import Position
from cpmind.status import Status
from cpmind.strategy.decision import Decision
from cpmind.strategy.limits import DEFAULT_MEMORY, Unrecorded
from cpmind.strategy.options import EngineName, Options
from cpmind.strategy.runtime.jit import compiling_within
from cpmind.strategy.static.exhaustive import Exhaustive, load_kernels
from cpmind.strategy.static.lists import greedy_lists, list_found
from cpmind.strategy.static.local import LocalSearch
from cpmind.strategy.static.pairs import Pairs
from cpmind.support import Budget

MAX_COMPARISONS = 5 * 10**10  # in a step of the local search, which cannot be interrupted
MAX_COUNTED = 1 << 28  # pairs of a guess and a candidate, for the bound by counting
PATIENCE = 100  # turns with no gain, from which the local search takes only every fourth
_TURN = 10**9  # comparisons
_NODE = 10**3  # comparisons that a node takes for each guess


class ListSearch:
    """What it has learnt is kept from call to call."""

    name = EngineName.SEARCH.value

    def __init__(self, position: Position, options: Options) -> None:
        self._position, self._options = position, options
        self._random = np.random.default_rng(options.seed or 0)
        self._best: list[int] = []
        self._local: LocalSearch | None = None
        self._pairs: Pairs | None = None
        self._searches: dict[tuple[int, int], Exhaustive] = {}
        self._won: set[tuple[int, int]] = set()  # both by depth and dropped guesses
        self._obstacle: Unrecorded | None = None
        self._nodes = self._idle = self._turns = 0
        self._counted = -1 if position.pairs <= MAX_COUNTED else MAX_STATIC_GUESSES

    def work(self) -> dict[str, int]:
        return {"positions": self._nodes, "swaps": self._local.steps if self._local else 0}

    def decide(self, depth: int, budget: Budget) -> Decision:
        while not self._best or len(self._best) > min(depth, MAX_STATIC_GUESSES):
            if (decision := self.advance(depth, budget)).status is Status.NO:
                refutation = decision.certificate and replace(decision.certificate, depth=depth)
                return replace(decision, certificate=refutation)
        return list_found(self._position, self._best, depth)

    def advance(self, depth: int, budget: Budget) -> Decision:
        """Return a list that is shorter than any before, or a refutation of `depth` or more."""
        position = self._position
        if not self._best:
            *_, self._best = greedy_lists(position, self._random, budget)
            if len(position) ** 2 * len(self._best) // 2 <= MAX_COMPARISONS:
                self._local = LocalSearch(position, self._best, self._random, budget)
            if len(self._best) <= MAX_STATIC_GUESSES:
                return list_found(position, self._best)
        if self._pairs is None:
            with compiling_within(budget):
                load_kernels()
            self._pairs = Pairs(position, self._random, budget)
        if depth <= self._pairs.too_short:
            return self._refuted(self._pairs.too_short, self._pairs.refutation())
        if depth > MAX_STATIC_GUESSES:
            raise LimitReached(f"a static strategy has at most {MAX_STATIC_GUESSES:,} guesses")
        while True:
            if decision := self._shorten(budget) or self._exhaust(depth, budget):
                return decision
            if self._counted < depth:  # where guesses have few answers, lemma 4 is the stronger
                self._counted = depth
                return self._refuted(depth, bare_refutation(position.space.answers), True)
            budget.report(f"{self._nodes:,} lists begun, and {self.work()['swaps']:,} swaps")

    def _shorten(self, budget: Budget) -> Decision | None:
        self._idle += 1
        if (local := self._local) is None or (self._idle > PATIENCE and self._idle % 4):
            return None
        until = local.work + _TURN
        while local.work < until:
            budget.check()
            if (found := local.step()) and MAX_STATIC_GUESSES >= len(found) < len(self._best):
                return self._found(found)
        return None

    def _exhaust(self, depth: int, budget: Budget) -> Decision | None:
        """Every third turn goes to the easiest open question with fewer lies and guesses."""
        assert self._pairs is not None
        if self._obstacle is not None:  # the local search goes on for as long as it gains
            if self._idle > PATIENCE:
                raise self._obstacle
            return None
        options = self._options
        most = min(self._position.pair_rounds - 1, depth) // 2 * 2 * options.uses("translation")
        easier = (it for it in range(most, 0, -2) if (depth, it) not in self._won)
        key = depth, next(easier, 0) if self._turns % 3 == 0 else 0
        self._turns += 1
        room = ((options.memory or DEFAULT_MEMORY) << 19) * options.evidence
        # One that is stopped by an error cannot go on, so it is put back only after its turn.
        search = self._searches.pop(key, None) or Exhaustive(
            self._pairs, *key, room, options.uses("symmetry")
        )
        try:
            for _ in range(_TURN // _NODE // (len(self._position.space.guesses) + 500) + 1):
                budget.check()
                next(search.steps)
                self._nodes += 1
        except StopIteration as end:
            if end.value is None:
                self._searches.clear()
                return self._refuted(depth, search.refutation())
            self._won.add(key)
            return None if key[1] else self._found(end.value)
        except Unrecorded as obstacle:
            self._obstacle = obstacle
        self._searches[key] = search
        return None

    def _found(self, guesses: list[int]) -> Decision:
        self._best, self._idle = guesses, 0
        return list_found(self._position, guesses)

    def _refuted(self, depth: int, evidence: Argument | None, tentative: bool = False) -> Decision:
        game, ending = self._position.game, self._position.ending
        certificate = None if evidence is None else Certificate(game, ending, depth, evidence)
        return Decision(Status.NO, certificate, tentative=tentative)
