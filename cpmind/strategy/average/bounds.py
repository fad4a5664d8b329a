"""What is the least total of guesses over all candidates? Importing this loads no numba."""

import time
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from cpmind.board import Board
from cpmind.certificate.build import StrategyBuilder
from cpmind.certificate.file import write_certificate
from cpmind.certificate.model import Certificate, Strategy
from cpmind.certificate.shipped import board_stem
from cpmind.errors import InternalError
from cpmind.game import Ending, Game
from cpmind.status import Status
from cpmind.strategy.average.options import NEVER, UNLIMITED
from cpmind.strategy.average.question import AverageQuestion
from cpmind.strategy.decision import Decision, checked
from cpmind.strategy.exists import Seconds
from cpmind.strategy.search.options import DEFAULT_MEMORY
from cpmind.support.budget import LIMITS, Budget, limit_words
from cpmind.support.destinations import prepare_folder
from cpmind.support.files import StrPath
from cpmind.support.reported import WithStatus
from cpmind.support.words import range_words
from cpmind.support.workers import open_pool

if TYPE_CHECKING:
    from cpmind.strategy.average.driver import AverageSearch

SAVE_SECONDS = 5.0  # between the certificates that a long run writes


@dataclass(frozen=True)
class AverageBounds(WithStatus):
    """The least total of guesses over all `candidates` is from `lower` to `upper`.

    `upper` is the total that the checker worked out for `upper_certificate`, whose depth is that
    strategy's worst case; it is None until one is found. `lower` rests on the search alone. The
    status is OK if they meet, and otherwise UNKNOWN, for a `reason`. It is NO if no strategy keeps
    within `depth`, and NONE if no code fits the board; both bounds are then None.
    """

    status: Status
    game: Game
    ending: Ending
    candidates: int
    lower: int | None = None
    upper: int | None = None
    depth: int | None = None
    candidates_only: bool = False
    upper_certificate: Certificate | None = None
    certificates: tuple[Path, ...] = ()
    reason: str | None = None
    seconds: Seconds = field(default_factory=Seconds)
    work: Mapping[str, int] = field(default_factory=dict)
    board: Board | None = None

    @property
    def mean(self) -> float | None:
        """The mean number of guesses of the best strategy that was found."""
        return None if self.upper is None else self.upper / self.candidates

    @property
    def range(self) -> str:
        return "none" if self.lower is None else range_words(self.lower, self.upper)


class AverageNarrowing:
    """However `run` ends, `best` has the bounds that it reached, checked and saved."""

    def __init__(self, question: AverageQuestion, folder: StrPath | None, budget: Budget) -> None:
        prepare_folder(folder)
        self._question, self._budget = question, budget
        self._folder = None if folder is None else Path(folder)
        self._older_files = set(self._folder.iterdir()) if self._folder else set()
        self._started = self._saved = time.perf_counter()
        board, position = question.start.board, question.start.position
        self.best = AverageBounds(
            Status.UNKNOWN,
            board.game,
            position.ending,
            len(position),
            depth=question.depth,
            candidates_only=question.candidates_only,
            board=board,
        )

    def run(self) -> None:
        if not self.best.candidates:
            self.best = replace(self.best, status=Status.NONE)
            return
        if self._question.start.over:
            answers = self._question.start.position.space.answers
            self._certify(StrategyBuilder(answers).build(), total=0, depth=0)
            self.best = replace(self.best, status=Status.OK, lower=0)
            return
        self.best = replace(self.best, lower=2 * self.best.candidates - 1)
        try:
            with ExitStack() as stack:
                self._search(stack)
        except LIMITS as limit:
            if self.best.status is Status.UNKNOWN:
                self.best = replace(self.best, reason=limit_words(limit))

    def _search(self, stack: ExitStack) -> None:
        from cpmind.strategy.average.checkpoint import open_checkpoint
        from cpmind.strategy.average.driver import AverageSearch
        from cpmind.strategy.average.solver import AverageSolvers
        from cpmind.strategy.average.task import AverageSetup

        question, options, budget = self._question, self._question.options, self._budget
        pool = stack.enter_context(open_pool(options.workers, options.scheduler, budget))
        memory = max((options.memory or DEFAULT_MEMORY) // pool.size, 1)
        setup = AverageSetup(self.best.game, question.candidates_only, question.without, memory)
        solvers, checkpoint = AverageSolvers(setup), None
        stack.callback(solvers.release)
        depth = UNLIMITED if question.depth is None else question.depth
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
        totals = range_words(root.lower, None if root.upper == NEVER else root.upper)
        self._budget.report(f"a total of {totals}, after {search.positions:,} positions")

    def _record(self, search: "AverageSearch") -> None:
        root, check = search.root, self.best.seconds.check
        if root.upper < (self.best.upper or NEVER):
            check += self._certify(search.strategy(), root.upper, root.depth)
        seconds = Seconds(time.perf_counter() - self._started - check, check)
        best = replace(self.best, seconds=seconds, work={"positions": search.positions})
        if root.lower == NEVER:
            self.best = replace(best, status=Status.NO, lower=None)
        else:
            status = Status.OK if root.lower == root.upper else Status.UNKNOWN
            self.best = replace(best, status=status, lower=root.lower)

    def _certify(self, strategy: Strategy, total: int, depth: int) -> float:
        """Have the checker add up the strategy, and return the seconds that it took."""
        best, depth = self.best, min(depth, self.best.candidates)
        certificate = Certificate(best.game, best.ending, depth, strategy, best.board)
        finding = checked(Decision(Status.YES, certificate), depth, Budget())
        if finding.total != total or finding.worst is None:
            raise InternalError(
                f"the search found a total of {total}, and the checker {finding.total}"
            )
        certificate = replace(certificate, depth=finding.worst)
        better = replace(best, upper=finding.total, upper_certificate=certificate)
        if self._folder is not None:
            better = replace(better, certificates=(self._folder / file_name(better),))
            write_certificate(certificate, better.certificates[0])
        self.best = better
        for superseded in set(best.certificates) - self._older_files:
            superseded.unlink(missing_ok=True)
        return finding.seconds


def file_name(best: AverageBounds) -> str:
    """Return a name such as `mm-4-6-lies-0-certain-total-5625.cert`."""
    only = "-candidates" * best.candidates_only
    within = "" if best.depth is None else f"-within-{best.depth}"
    stem = board_stem(best.board or Board(best.game))
    return f"{stem}-{best.ending}{only}{within}-total-{best.upper}.cert"
