"""What every engine says about one depth, and the check that comes before anyone hears it."""

import time
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Protocol

from cpmind.certificate.model import Certificate, Claim
from cpmind.checker.verify import verify_certificate
from cpmind.errors import InputError, InternalError
from cpmind.rules import Board
from cpmind.status import Status
from cpmind.support import Budget

# With no time limit the checker limits its steps, which is meant for strangers' files.
_LONGEST_CHECK = 1e9


class Seconds(NamedTuple):
    solve: float = 0.0
    check: float = 0.0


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
        """Name, in the certificate, the board that leads to the engine's position."""
        if self.certificate is None:
            return self
        return replace(self, certificate=replace(self.certificate, board=board))


class Decider(Protocol):
    @property
    def name(self) -> str: ...

    def decide(self, depth: int, budget: Budget) -> Decision:
        """Raises LimitReached. What was learnt is kept, so another call loses little."""

    def work(self) -> dict[str, int]:
        """Return counts of what has been done so far, by name."""


@dataclass(frozen=True)
class Finding:
    """A yes or no with what stands behind it. `worst` and `total` are as in a Verdict."""

    status: Status
    depth: int
    evidence: Evidence
    certificate: Certificate | None = None
    worst: int | None = None
    proof_files: tuple[Path, ...] = ()
    seconds: float = 0.0
    total: int | None = None


def checked(decision: Decision, depth: int, budget: Budget) -> Finding:
    """Check whatever evidence a yes or no came with. A yes must come with a certificate."""
    started = time.perf_counter()
    finding = Finding(decision.status, depth, Evidence.UNCHECKED)
    if decision.certificate is not None:
        finding = _certified(finding, decision, budget)
    elif decision.status is not Status.NO:
        raise InternalError("an engine said yes, and gave no strategy")
    elif decision.proof is not None:
        finding = replace(finding, evidence=Evidence.DRAT, proof_files=decision.proof.check(budget))
    return replace(finding, seconds=time.perf_counter() - started)


def _certified(finding: Finding, decision: Decision, budget: Budget) -> Finding:
    certificate, won = decision.certificate, finding.status is Status.YES
    assert certificate is not None
    if (certificate.claim is Claim.AT_MOST, certificate.depth) != (won, finding.depth):
        raise InternalError(f"an engine was asked about depth {finding.depth}, and proved another")
    verdict = verify_certificate(certificate, budget.at_most(_LONGEST_CHECK))
    if not verdict.valid and decision.tentative:
        return replace(finding, status=Status.UNKNOWN)
    if not verdict.valid:
        raise InternalError(f"the checker rejected an engine's certificate: {verdict.reason}")
    return replace(
        finding,
        evidence=Evidence.CERTIFICATE,
        certificate=certificate,
        worst=verdict.worst,
        total=verdict.total,
    )
