"""What `verify` and `export` share: reading evidence from a file, and showing its verdict."""

import functools
import sys
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import click

from cpmind.budget import Budget
from cpmind.cli.deciding import title
from cpmind.cli.options import Command, GameOptions, ending_option, game_options
from cpmind.cli.output import answer_json, progress_display, say, warn
from cpmind.errors import InputError
from cpmind.files import read_bytes
from cpmind.game import Game
from cpmind.notation.plain import format_score
from cpmind.status import Status
from cpmind.words import count_guesses

if TYPE_CHECKING:
    from cpmind.certificate.model import Certificate
    from cpmind.certificate.verify import Verdict
    from cpmind.notation.strategy import Written

_SHOWN_CANDIDATES = 10
_SIGNATURE = b"cpmind-certificate"


@dataclass(frozen=True)
class ClaimOptions:
    """The claim as far as the command line gives it."""

    rules: GameOptions
    ending: str | None = None
    depth: int | None = None
    static: bool = False

    def given(self) -> dict[str, Any]:
        claim = {"ending": self.ending, "depth": self.depth}
        return self.rules.given() | {key: it for key, it in claim.items() if it is not None}


def claim_options(command: Command) -> Command:
    """Add the options that name a claim, and pass them on as one `claim: ClaimOptions`."""

    @game_options
    @ending_option
    @click.option("--depth", type=click.IntRange(min=0), metavar="Q", help="The number of guesses.")
    @click.option("--static", is_flag=True, help="Every guess is fixed in advance.")
    @functools.wraps(command)
    def gathered(**options: Any) -> int:
        claim = ClaimOptions(*(options.pop(key) for key in ("rules", "ending", "depth", "static")))
        return command(claim=claim, **options)

    return gathered


@dataclass(frozen=True)
class Checked:
    """`depth` is None for a bad strategy that claimed no number of guesses."""

    certificate: "Certificate"
    verdict: "Verdict"
    depth: int | None
    assumed: tuple[str, ...]

    def json(self) -> dict[str, object]:
        verdict = self.verdict
        return answer_json(Status.OK, verdict.game, self.assumed) | {
            "ending": verdict.ending,
            "static": verdict.static,
            "valid": verdict.valid,
            "claim": verdict.claim,
            "depth": self.depth,
            "reason": verdict.reason,
            "worst": verdict.worst,
            "line": [{"guess": clue.guess, **clue.score._asdict()} for clue in verdict.line],
            "candidates": verdict.candidates,
        }

    def show(self, prefix: str = "") -> None:
        verdict, game = self.verdict, self.verdict.game
        subject = title(game, verdict.ending, verdict.static)
        word, style = ("valid", "green") if verdict.valid else ("INVALID", "red")
        say(f"{prefix}{word}: {subject}: {self._claim()}", style)
        if self.assumed:
            say(f"Assumed: {', '.join(_assumption(game, name) for name in self.assumed)}.")
        if verdict.reason:
            say(f"Reason: {verdict.reason}.")
        if verdict.line:
            say("A losing line of play:")
        for row, clue in enumerate(verdict.line, 1):
            say(f"{row:3}  {game.text(clue.guess)}  {format_score(clue.score, game)}")
        if verdict.candidates:
            shown = " ".join(map(game.text, verdict.candidates[:_SHOWN_CANDIDATES]))
            more = len(verdict.candidates) - _SHOWN_CANDIDATES
            say(f"Still possible: {shown}{f' and {more:,} more' if more > 0 else ''}")

    def _claim(self) -> str:
        verdict = self.verdict
        if self.depth is None:
            return "this strategy does not always win"
        claim = f"{verdict.claim.replace('-', ' ')} {count_guesses(self.depth)}"
        if not verdict.valid:
            return f"this does not prove {claim}"
        slack = verdict.worst not in (None, self.depth)
        return f"{claim}{f' (the longest game takes {verdict.worst})' if slack else ''}"


def check(path: str, claim: ClaimOptions, budget: Budget) -> Checked:
    """Read a file, or - for stdin, and verify it. Warnings go to stderr."""
    from cpmind.certificate.verify import verify

    with progress_display() as progress:
        written = _read(path, claim, replace(budget, progress=progress))
        for warning in written.warnings:
            warn(f"warning: {warning}")
        certificate, depth = written.certificate, written.depth
        verdict = verify(certificate, time_limit=budget.remaining, progress=progress)
    if depth is None and verdict.worst is not None:
        depth, certificate = verdict.worst, replace(certificate, depth=verdict.worst)
    return Checked(certificate, verdict, depth, written.assumed)


def _read(path: str, claim: ClaimOptions, budget: Budget) -> "Written":
    from cpmind.certificate.file import MAX_BYTES, MAX_HEADER_BYTES, from_bytes
    from cpmind.certificate.shipped import locate
    from cpmind.notation.strategy import Written, parse_strategy

    if path == "-":
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
    else:
        data = read_bytes(locate(path), MAX_BYTES)
    # A certificate whose first bytes are damaged must not be read as text.
    head = data[:MAX_HEADER_BYTES]
    if not (head.startswith(b'{"') or _SIGNATURE in head[:40] or b"\n\xfd7zXZ" in head):
        return parse_strategy(data, claim.given(), budget, static=claim.static)
    certificate = from_bytes(data, budget)
    _check_agrees(certificate, claim)
    return Written(certificate, certificate.depth)


def _check_agrees(certificate: "Certificate", claim: ClaimOptions) -> None:
    from cpmind.certificate.model import StaticStrategy

    game, given = certificate.game, claim.given()
    own: dict[str, Any] = {"pegs": game.pegs, "repeats": game.repeats, "feedback": game.feedback}
    if "game" in given:
        own = {}
    elif "colors" not in given:
        own["symbols"] = game.symbols
    own["lies"] = game.lies
    asked = GameOptions(**own | claim.rules.given()).build()
    if (
        asked != game
        or claim.ending not in (None, certificate.ending)
        or claim.depth not in (None, certificate.depth)
        or (claim.static and not isinstance(certificate.evidence, StaticStrategy))
    ):
        raise InputError(
            f"the options differ from what the certificate names: {game}, symbols "
            f"{game.text(game.symbols)}, ending {certificate.ending}, depth {certificate.depth}"
        )


def _assumption(game: Game, name: str) -> str:
    return {
        "pegs": f"{game.pegs} pegs",
        "symbols": f"symbols {game.text(game.symbols)}",
        "repeats": "repeats allowed" if game.repeats else "no repeats",
        "lies": "no lies",
    }[name]
