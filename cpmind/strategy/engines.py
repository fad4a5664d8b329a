"""Opening the engine that a question names. Its solver or its kernels are loaded only then."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from cpmind.certificate.build import StrategyBuilder, bare_refutation
from cpmind.certificate.model import Certificate, StaticStrategy
from cpmind.rules.tabulated import tabulate
from cpmind.status import Status
from cpmind.strategy.decision import Decider, Decision
from cpmind.strategy.limits import kernels_take
from cpmind.strategy.options import EngineName
from cpmind.strategy.question import Question, Start
from cpmind.support import Budget


@contextmanager
def open_decider(question: Question, budget: Budget) -> Iterator[Decider]:
    """Raises LimitReached if the time is up while the search is still being compiled."""
    start, options = question.start, question.options
    searching = question.engine is EngineName.SEARCH
    tabulate(question.game, budget)
    if start.over or (searching and len(start.position) == 1):
        yield _KnownSecret(start, question.engine.value, options.static)
    elif searching and options.static:
        from cpmind.strategy.static.engine import ListSearch

        yield ListSearch(start.position, options)
    elif searching and not kernels_take(question.game, budget):
        from cpmind.strategy.search.general import GeneralSearch

        yield GeneralSearch(start.position, options)
    elif searching:
        from cpmind.strategy.search.driver import open_search

        with open_search(start.position, options, budget) as search:
            yield search
    elif options.static:
        from cpmind.strategy.static.sat import ListSolver

        with closing(ListSolver(question)) as solver:
            yield solver
    else:
        from cpmind.strategy.sat.engine import TreeEngine

        yield TreeEngine(start.position, options, start.board)


@dataclass(frozen=True)
class _KnownSecret:
    """Answers in the `name` of an engine. All that may be left to do is to play the secret."""

    start: Start
    name: str
    static: bool

    def decide(self, depth: int, budget: Budget) -> Decision:
        position = self.start.position
        answers, won = position.space.answers, self.start.over or depth > 0
        strategy = StaticStrategy(()) if self.static else StrategyBuilder(answers).build()
        evidence = strategy if won else bare_refutation(answers)
        certificate = Certificate(position.game, position.ending, depth, evidence)
        return Decision(Status.YES if won else Status.NO, certificate)

    def work(self) -> dict[str, int]:
        """The keys are those that the engine would give."""
        counted = ["positions"] if self.name == "search" else ["formulas", "clauses", "conflicts"]
        return dict.fromkeys(counted, 0)
