"""A lower and an upper bound, and what every way to bring them together shares."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar

from cpmind.certificate.file import write_certificate
from cpmind.certificate.model import Certificate, Claim
from cpmind.certificate.shipped import board_stem, file_name
from cpmind.rules import Board, Code, Ending, Game
from cpmind.status import Status
from cpmind.strategy.decision import Evidence, Seconds
from cpmind.strategy.question import Question
from cpmind.support import LIMITS, Budget, StrPath, limit_words
from cpmind.support.destinations import prepare_folder
from cpmind.support.reported import WithStatus
from cpmind.support.words import range_words


@dataclass(frozen=True)
class Bounds(WithStatus):
    """The worst case is from `lower` to `upper` guesses; `upper` is None until one is found.

    The status is OK if they meet, and otherwise UNKNOWN, for a `reason`. A lower bound of 0 needs
    no evidence, and has none. `certificates` and `proof_files` are the files of these two bounds,
    and `guesses` is the list of a static upper bound. `board` is the one asked about, with its lies
    settled, and it leaves so many `candidates`; if there is none, the status is NONE.
    """

    status: Status
    game: Game
    ending: Ending
    static: bool
    engine: str
    lower: int | None = 0
    upper: int | None = None
    lower_evidence: Evidence | None = None
    upper_evidence: Evidence | None = None
    lower_certificate: Certificate | None = None
    upper_certificate: Certificate | None = None
    certificates: tuple[Path, ...] = ()
    proof_files: tuple[Path, ...] = ()
    guesses: tuple[Code, ...] | None = None
    reason: str | None = None
    seconds: Seconds = field(default_factory=Seconds)
    work: Mapping[str, int] = field(default_factory=dict)
    board: Board | None = None
    candidates: int | None = None

    average: ClassVar[bool] = False

    @property
    def range(self) -> str:
        return "none" if self.lower is None else range_words(self.lower, self.upper)

    def file_name(self, certificate: Certificate) -> str:
        return file_name(certificate)

    @property
    def held(self) -> list[Certificate]:
        """The certificates, in the order of their paths. That of a total's strategy comes first."""
        both = self.lower_certificate, self.upper_certificate
        return list(filter(None, reversed(both) if self.average else both))


@dataclass(frozen=True)
class AverageBounds(Bounds):
    """Bounds on the least total of guesses over all `candidates`, and not on the worst case.

    The strategies keep to `depth` and to `candidates_only`. The status is NO if none can. Then, and
    if it is NONE, both bounds are None. The depth of `upper_certificate` is its worst case.
    """

    depth: int | None = None
    candidates_only: bool = False

    average = True

    @property
    def mean(self) -> float | None:
        """The mean number of guesses of the best strategy that was found."""
        return None if self.upper is None else self.upper / (self.candidates or 1)

    def file_name(self, certificate: Certificate) -> str:
        """Return a name such as `mm-4-6-lies-0-certain-total-5625.cert`."""
        if certificate.claim is Claim.TOTAL_MORE_THAN:
            return file_name(certificate)
        only = "-candidates" * self.candidates_only
        within = "" if self.depth is None else f"-within-{self.depth}"
        return (
            f"{board_stem(certificate.start)}-{self.ending}{only}{within}-total-{self.upper}.cert"
        )


def closed(best: Bounds) -> Bounds:
    met = best.upper is not None and best.lower == best.upper
    return replace(best, status=Status.OK, reason=None) if met else best


class Narrowing(ABC):
    """`best` holds, at any moment, bounds whose evidence is checked and saved.

    It may be set to such bounds before `run`, which then starts from them.
    """

    def __init__(self, question: Question, folder: StrPath | None, budget: Budget) -> None:
        options, self._question, self._budget = question.options, question, budget
        folders = [path for path in (folder, options.proof) if path is not None]
        for path in folders:
            prepare_folder(path)
        self._folder = None if folder is None else Path(folder)
        self._older_files = {path for each in folders for path in Path(each).iterdir()}
        about = (
            Status.UNKNOWN,
            question.game,
            question.ending,
            options.static,
            question.engine.value,
        )
        best = Bounds(*about)
        if options.average:
            best = AverageBounds(
                *about, None, depth=options.depth, candidates_only=options.candidates_only
            )
        self.best = replace(best, board=question.start.board, candidates=len(question.position))

    def run(self) -> None:
        if not self.best.candidates:
            self.best = replace(self.best, status=Status.NONE)
            return
        try:
            self._narrow()
        except LIMITS as limit:
            if self.best.status is Status.UNKNOWN:
                self.best = replace(self.best, reason=limit_words(limit))

    @abstractmethod
    def _narrow(self) -> None: ...

    def _improve_to(self, best: Bounds, *, superseding: bool = True) -> None:
        """Save the new certificates, and drop the files of this run that they make needless."""
        before, paths = self.best, []
        for certificate in best.held:
            if self._folder is not None:
                paths.append(self._folder / best.file_name(certificate))
                if paths[-1] not in before.certificates:
                    write_certificate(certificate, paths[-1])
        self.best = closed(replace(best, certificates=tuple(paths)))
        kept = {*self._older_files, *paths, *best.proof_files}
        for superseded in {*before.certificates, *before.proof_files} - kept if superseding else ():
            superseded.unlink(missing_ok=True)
