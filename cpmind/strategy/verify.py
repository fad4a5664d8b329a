"""Verifying any evidence: a certificate, a written strategy, or the DRAT proof of a static "no"."""

import os
import re
from contextlib import suppress
from pathlib import Path

from cpmind.certificate.header import MAGIC
from cpmind.certificate.model import Certificate, Claim
from cpmind.checker.verify import Verdict, verify_certificate
from cpmind.errors import InputError, WrongType
from cpmind.rules import Ending, Game
from cpmind.rules.feedback.own import own_feedback
from cpmind.rules.feedback.table import AnswerTable
from cpmind.rules.options import ClaimOptions, GameOptions
from cpmind.support import Budget, ProgressCallback, StrPath, check_type
from cpmind.support.ranges import choose
from cpmind.text.strategies.evidence import check_agrees, check_file


def verify(
    certificate: Certificate | StrPath,
    *,
    game: Game | None = None,
    ending: str | None = None,
    depth: int | None = None,
    static: bool = False,
    time_limit: float | None = None,
    progress: ProgressCallback | None = None,
) -> Verdict:
    """Check a certificate, or a file that holds one, a written strategy or a static proof.

    `game`, `ending`, `depth` and `static` name the claim of a text; a certificate must agree.
    Raises InputError if it is damaged or too large, and LimitReached if a limit comes first.
    """
    budget = Budget.of(time_limit, progress)
    check_type("game", game, Game | None)
    check_type("depth", depth, int | None)
    check_type("static", static, bool)
    stated = GameOptions() if game is None else GameOptions.of(game)
    claim = ClaimOptions(stated, ending and choose(Ending, ending), depth, static)
    if isinstance(certificate, Certificate):
        check_agrees(certificate, claim)
        return verify_certificate(certificate, budget)
    if not isinstance(certificate, str | os.PathLike):
        raise WrongType(f"there is no certificate to verify: got {type(certificate).__name__}")
    return verdict_on(certificate, claim, budget)


def verdict_on(source: StrPath | bytes, claim: ClaimOptions, budget: Budget) -> Verdict:
    if isinstance(source, bytes) or not is_list_proof(Path(source)):
        return check_file(source, claim, budget).verdict
    from cpmind.strategy.static.sat import check_list_proof

    given = claim.stated.feedback
    own = None if isinstance(given, str | AnswerTable | None) else own_feedback(given)
    verdict = check_list_proof(source, budget, own)
    check_agrees(verdict, claim)
    return verdict


def evidence_in(folder: StrPath) -> list[Path]:
    """Return a folder's certificates, whatever their names, and its static proofs.

    The small ones come first, so that a time limit or Ctrl-C leaves as many bounds as it can.
    """
    try:
        files = [path for path in Path(folder).iterdir() if path.is_file() and _is_evidence(path)]
        files.sort(key=lambda path: (path.stat().st_size, path))
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}") from error
    if not files:
        raise InputError(f"there is no certificate in {folder}")
    return files


def _is_evidence(path: Path) -> bool:
    if path.name.startswith("."):  # a file that is still being written
        return False
    with suppress(OSError), path.open("rb") as file:
        if file.read(len(MAGIC)) == MAGIC:
            return True
    return path.suffix == ".cert" or is_list_proof(path)


def is_list_proof(path: Path) -> bool:
    return re.fullmatch(rf".*-static-{Claim.MORE_THAN}-\d+\.cnf", path.name) is not None
