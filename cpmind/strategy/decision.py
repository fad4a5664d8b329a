"""What every engine says about one depth, and the check that comes before anyone hears it."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self

from cpmind.certificate.model import Certificate, Claim, StaticStrategy
from cpmind.checker.verify import verify_certificate
from cpmind.errors import InputError, InternalError
from cpmind.rules import Board, Code, Ending, Game
from cpmind.status import Status
from cpmind.strategy.question import Question
from cpmind.support import Budget
from cpmind.support.reported import WithStatus

# With no time limit the checker limits its steps, which is meant for strangers' files.
LONGEST_CHECK = 1e9


class Seconds(NamedTuple):
    solve: float = 0.0
    check: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Conclusion(WithStatus):
    """What the answers of `exists` and `bounds` share. UNKNOWN comes with a `reason`.

    `board` is the one asked about, with its lies settled, and it leaves so many `candidates`; if
    there is none, the status is NONE. `work` counts the positions of the search, or the formulas,
    clauses and conflicts of SAT.
    """

    status: Status = Status.UNKNOWN
    game: Game
    ending: Ending
    static: bool
    engine: str
    reason: str | None = None
    proof_files: tuple[Path, ...] = ()
    seconds: Seconds = field(default_factory=Seconds)
    work: Mapping[str, int] = field(default_factory=dict)
    board: Board | None = None
    candidates: int | None = None

    @classmethod
    def about(cls, question: Question, **own: Any) -> Self:
        """Return what is known before any work."""
        candidates = len(question.position)
        return cls(
            status=Status.UNKNOWN if candidates else Status.NONE,
            game=question.game,
            ending=question.ending,
            static=question.options.static,
            engine=question.engine.value,
            board=question.start.board,
            candidates=candidates,
            **own,
        )


class Evidence(StrEnum):
    """What stands behind a yes or a no."""

    CERTIFICATE = "certificate"  # the checker accepted one
    DRAT = "drat"  # the refutation of the formula was checked
    UNCHECKED = "unchecked"


class TooLarge(InputError):
    """The question is past an engine's limit of size; one with a lower depth may not be."""


class Proof(Protocol):
    def check(self, budget: Budget) -> tuple[Path, ...]:
        """Check the refutation, and return the files that it was written to, if any."""


@dataclass(frozen=True)
class Decision:
    """An engine's word. UNKNOWN means that it has given up on this depth, for a `reason`.

    A `tentative` refutation is one that only the checker can judge. If that rejects it, the engine
    is asked again, and tries another way.
    """

    status: Status
    certificate: Certificate | None = None
    proof: Proof | None = None
    reason: str | None = None
    tentative: bool = False

    def on(self, board: Board) -> "Decision":
        """An engine knows only a position, and its certificate must name the board."""
        named = self.certificate and replace(self.certificate, board=board)
        return replace(self, certificate=named)


class Decider(Protocol):
    @property
    def name(self) -> str: ...

    def decide(self, depth: int, budget: Budget) -> Decision:
        """Raises LimitReached. What was learnt is kept, so another call loses little."""

    def work(self) -> dict[str, int]:
        """Return counts of what has been done so far, by name."""


class Finding(NamedTuple):
    """What stands behind a yes or no. `worst` and `total` are as in a Verdict."""

    evidence: Evidence
    worst: int | None = None
    total: int | None = None
    proof_files: tuple[Path, ...] = ()


def checked(decision: Decision, depth: int, budget: Budget) -> Finding | None:
    """Check whatever evidence a yes or no came with. None means that a tentative no has failed."""
    certificate, won = decision.certificate, decision.status is Status.YES
    if certificate is None:
        if won:
            raise InternalError("an engine said yes, and gave no strategy")
        if decision.proof is None:
            return Finding(Evidence.UNCHECKED)
        return Finding(Evidence.DRAT, proof_files=decision.proof.check(budget))
    if (certificate.claim is Claim.AT_MOST, certificate.depth) != (won, depth):
        raise InternalError(f"an engine was asked about depth {depth}, and proved another")
    verdict = verify_certificate(certificate, budget.at_most(LONGEST_CHECK))
    if not (verdict.valid or decision.tentative):
        raise InternalError(f"the checker rejected an engine's certificate: {verdict.reason}")
    return Finding(Evidence.CERTIFICATE, verdict.worst, verdict.total) if verdict.valid else None


class Clock:
    """Divides the time since it was made into checking and solving."""

    def __init__(self) -> None:
        self._started, self._check = time.perf_counter(), 0.0

    @property
    def seconds(self) -> Seconds:
        return Seconds(time.perf_counter() - self._started - self._check, self._check)

    def checked(self, decision: Decision, depth: int, budget: Budget) -> Finding | None:
        started = time.perf_counter()
        try:
            return checked(decision, depth, budget)
        finally:
            self._check += time.perf_counter() - started


def list_in(certificate: Certificate | None) -> tuple[Code, ...] | None:
    """Return the guesses of a static strategy."""
    evidence = certificate and certificate.evidence
    return evidence.guesses if isinstance(evidence, StaticStrategy) else None
