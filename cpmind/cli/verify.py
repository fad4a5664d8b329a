"""`cpmind verify`"""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cpmind.cli import output
from cpmind.cli.deciding import claim_options, shown, source_of, warn_of
from cpmind.cli.options import json_option, time_limit_option
from cpmind.cli.output import EXIT_BAD_INPUT, EXIT_INTERRUPTED, EXIT_NO, EXIT_UNKNOWN, warn
from cpmind.errors import InputError, LimitReached
from cpmind.report.verdict import proved_json, proved_table, verdict_json, verdict_lines
from cpmind.rules.options import ClaimOptions
from cpmind.support import Budget

if TYPE_CHECKING:
    from cpmind.certificate.proved import Fact
    from cpmind.checker.verify import Verdict

_WORDS = {EXIT_BAD_INPUT: "error", EXIT_UNKNOWN: "unknown", EXIT_INTERRUPTED: "unknown"}


@click.command()
@click.argument("paths", metavar="[FILE|DIR]...", nargs=-1)
@click.option("--shipped", is_flag=True, help="Check all that come with cpmind.")
@claim_options
@time_limit_option
@json_option
def command(
    paths: list[str], shipped: bool, claim: ClaimOptions, time_limit: float | None, as_json: bool
) -> int:
    """Check a certificate or a written strategy.

    FILE is a certificate, a strategy in Knuth's notation, or a static list of guesses; - is stdin.
    A shipped certificate is found by its name. A certificate names its own game, ending and depth.
    For a text, options may name them. DIR stands for every certificate in it. For several files,
    a table of what they prove follows.

    \b
    Examples:
      cpmind verify --shipped
      cpmind verify mm-4-6-lies-1-certain-at-most-7
      cpmind verify proofs
      cpmind verify knuth.txt --depth 5
      echo 1221 2354 3311 4524 5656 6643 | cpmind verify -

    Exit status: 0 valid; 1 the claim is not proved; 2 a damaged file; 3 a limit came first.
    """
    if shipped:
        paths = _shipped(paths, claim)
    elif not paths:
        raise InputError("give a file to check, - for stdin, or --shipped")
    budget = Budget.of(time_limit)
    if len(paths) > 1 or shipped or _is_folder(paths[0]):
        survey = _Survey(as_json)
        for path in [file for each in paths for file in _files(each)]:
            if survey.status != EXIT_INTERRUPTED:
                survey.check(path, Path(path).stem if shipped else path, claim, budget)
        survey.show()
        return survey.status
    try:
        verdict = _verdict(paths[0], claim, budget)
    except KeyboardInterrupt:
        warn("unknown: interrupted")
        if as_json:
            output.print_json({"status": "unknown", "error": "interrupted", "line": None})
        return EXIT_INTERRUPTED
    if as_json:
        output.print_json(verdict_json(verdict))
    else:
        output.say_all(verdict_lines(verdict))
    return 0 if verdict.valid else EXIT_NO


def _verdict(path: str, claim: ClaimOptions, budget: Budget) -> "Verdict":
    from cpmind.strategy.verify import verdict_on

    source = source_of(path)
    with shown(budget) as watched:
        verdict = verdict_on(source, claim, watched)
    warn_of(verdict)
    return verdict


def _is_folder(path: str) -> bool:
    return path != "-" and os.path.isdir(path)  # noqa: PTH112 (never raises)


def _files(path: str) -> list[str]:
    from cpmind.strategy.verify import evidence_in

    return list(map(str, evidence_in(path))) if _is_folder(path) else [path]


def _shipped(paths: Sequence[str], claim: ClaimOptions) -> list[str]:
    from cpmind.certificate.shipped import FOLDER, shipped_paths

    if paths or claim.given() or claim.static:
        raise InputError("--shipped takes no file, and no option that names a game or a claim")
    if not shipped_paths():
        raise InputError(f"there is no certificate in {FOLDER}: install cpmind again")
    return _files(str(FOLDER))


@dataclass
class _Survey:
    """Several files, and the bounds that they prove. One bad file does not stop the others."""

    as_json: bool
    files: list[dict[str, object]] = field(default_factory=list)
    statuses: set[int] = field(default_factory=set)
    facts: list["Fact"] = field(default_factory=list)

    def check(self, path: str, name: str, claim: ClaimOptions, budget: Budget) -> None:
        try:
            verdict = _verdict(path, claim, budget)
        except InputError as error:
            self._fail(path, name, EXIT_BAD_INPUT, str(error), error.line)
        except (LimitReached, MemoryError) as error:
            self._fail(path, name, EXIT_UNKNOWN, str(error) or "memory ran out")
        except KeyboardInterrupt:
            self._fail(path, name, EXIT_INTERRUPTED, "interrupted")
        else:
            self.files.append({"path": path, **verdict_json(verdict)})
            self.statuses.add(0 if verdict.valid else EXIT_NO)
            self.facts += verdict.facts(path)
            if not self.as_json:
                output.say_all(verdict_lines(verdict, f"{name}: "))

    @property
    def status(self) -> int:
        order = (EXIT_INTERRUPTED, EXIT_BAD_INPUT, EXIT_NO, EXIT_UNKNOWN)
        return next((status for status in order if status in self.statuses), 0)

    def _json(self) -> dict[str, object]:
        facts = {"files": self.files, "bounds": proved_json(self.facts)}
        if self.status not in _WORDS:
            return {"status": "ok", "valid": self.status == 0, **facts}
        first = next(file for file in self.files if file["status"] == _WORDS[self.status])
        error = f"{first['path']}: {first['error']}"
        return {"status": first["status"], "error": error, "line": first["line"], **facts}

    def _fail(self, path: str, name: str, status: int, error: str, line: int | None = None) -> None:
        self.statuses.add(status)
        self.files.append({"path": path, "status": _WORDS[status], "error": error, "line": line})
        warn(f"{name}: {_WORDS[status]}: {error}")

    def show(self) -> None:
        if self.as_json:
            output.print_json(self._json())
        elif self.facts:
            output.say()
            output.print_table(*proved_table(self.facts))
