"""A lower and an upper bound, and what every way to bring them together shares."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from cpmind.certificate.file import write_certificate
from cpmind.certificate.model import Certificate, Claim
from cpmind.certificate.shipped import board_stem, file_name
from cpmind.rules import Code
from cpmind.status import Status
from cpmind.strategy.decision import Clock, Conclusion, Evidence, list_in
from cpmind.strategy.question import Question
from cpmind.support import LIMITS, Budget, StrPath, limit_words
from cpmind.support.destinations import prepare_folder
from cpmind.support.words import range_words


@dataclass(frozen=True, kw_only=True)
class Bounds(Conclusion):
    """The worst case is from `lower` to `upper` guesses; `upper` is None until one is found.

    The status is OK if they meet. A lower bound of 0 needs no evidence, and has none.
    `certificates` and `proof_files` are the files of these two bounds.
    """

    lower: int | None = 0
    upper: int | None = None
    lower_evidence: Evidence | None = None
    lower_certificate: Certificate | None = None
    upper_certificate: Certificate | None = None
    certificates: tuple[Path, ...] = ()

    average: ClassVar[bool] = False

    @property
    def upper_evidence(self) -> Evidence | None:
        return None if self.upper_certificate is None else Evidence.CERTIFICATE

    @property
    def guesses(self) -> tuple[Code, ...] | None:
        """The list, if the upper bound is a static strategy's."""
        return list_in(self.upper_certificate)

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


@dataclass(frozen=True, kw_only=True)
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
        stem = board_stem(certificate.start)
        return f"{stem}-{self.ending}{only}{within}-total-{self.upper}.cert"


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
        self._clock, self.best = Clock(), Bounds.about(question)
        if options.average:
            kept_to = {"depth": options.depth, "candidates_only": options.candidates_only}
            self.best = AverageBounds.about(question, lower=None, **kept_to)

    def run(self) -> None:
        try:
            if self.best.candidates:
                self._narrow()
        except LIMITS as limit:
            if self.best.status is Status.UNKNOWN:
                self.best = replace(self.best, reason=limit_words(limit))
        finally:
            self.best = replace(self.best, seconds=self._clock.seconds)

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
