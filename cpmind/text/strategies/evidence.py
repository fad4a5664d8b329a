"""Verifying a file, whether it holds a certificate or a strategy as text."""

from dataclasses import replace
from typing import NamedTuple

from cpmind.certificate.file import MAX_BYTES, from_bytes
from cpmind.certificate.model import Certificate
from cpmind.certificate.shipped import locate
from cpmind.checker.verify import Verdict, verify_certificate
from cpmind.errors import InputError
from cpmind.rules.options import ClaimOptions
from cpmind.rules.tabulated import same_game
from cpmind.support import Budget, StrPath
from cpmind.support.files import read_bytes
from cpmind.text.strategies.document import Written, parse_strategy

_SIGNATURE = b"cpmind-certificate"


class Checked(NamedTuple):
    certificate: Certificate
    verdict: Verdict


def check_file(source: StrPath | bytes, claim: ClaimOptions, budget: Budget) -> Checked:
    """A valid strategy that claims no depth is given that of its longest game."""
    data = source if isinstance(source, bytes) else read_bytes(locate(source), MAX_BYTES)
    written = _read(data, claim, budget)
    certificate, verdict = written.certificate, verify_certificate(written.certificate, budget)
    depth = verdict.worst if written.depth is None else written.depth
    verdict = replace(verdict, depth=depth, assumed=written.assumed, warnings=written.warnings)
    return Checked(certificate if depth is None else replace(certificate, depth=depth), verdict)


def _read(data: bytes, claim: ClaimOptions, budget: Budget) -> Written:
    # A certificate whose first bytes are damaged must not be read as text.
    if not (data.startswith(b'{"') or _SIGNATURE in data[:40] or b"\n\xfd7zXZ" in data):
        return parse_strategy(data, claim.given(), budget, static=claim.static)
    certificate = from_bytes(data, budget)
    check_agrees(certificate, claim)
    return Written(certificate, certificate.depth)


def check_agrees(named: Certificate | Verdict, claim: ClaimOptions) -> None:
    """Refuse options that differ from what a file itself names."""
    game, static = named.game, named.static
    rows = [clue.guess for clue in named.board.clues] if named.board else []
    ending = claim.ending or (None if static else claim.stated.ending)
    if (
        not same_game(game, claim.stated.build(game), rows)
        or ending not in (None, named.ending)
        or claim.depth not in (None, named.depth)
        or (claim.static and not static)
    ):
        own = "the answers that it holds"
        rules = f"symbols {game.text(game.symbols)}" if game.scoring.built_in else own
        raise InputError(
            f"the options differ from what the certificate names: {game}, {rules}, "
            f"ending {named.ending}, depth {named.depth}"
        )
