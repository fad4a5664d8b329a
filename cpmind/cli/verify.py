"""`cpmind verify`"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click

from cpmind.budget import Budget
from cpmind.cli.evidence import Checked, ClaimOptions, check, claim_options
from cpmind.cli.options import json_option, time_limit_option
from cpmind.cli.output import (
    EXIT_BAD_INPUT,
    EXIT_NO,
    EXIT_UNKNOWN,
    print_json,
    print_table,
    progress_display,
    say,
    warn,
)
from cpmind.errors import InputError, LimitReached
from cpmind.game import Ending, Game, game_to_json


@click.command()
@click.argument("paths", metavar="[FILE]...", nargs=-1)
@click.option("--shipped", is_flag=True, help="Check all that come with cpmind, and list them.")
@claim_options
@time_limit_option
@json_option
def command(
    paths: Sequence[str],
    shipped: bool,
    claim: ClaimOptions,
    time_limit: float | None,
    as_json: bool,
) -> int:
    """Check a certificate or a written strategy.

    FILE is a certificate, a strategy in Knuth's notation, or a static list of guesses; - is stdin.
    A certificate names its own game, ending and depth. For a text, options may name them.

    \b
    Examples:
      cpmind verify --shipped
      cpmind verify knuth.txt --depth 5
      echo 1221 2354 3311 4524 5656 6643 | cpmind verify -

    Exit status: 0 valid; 1 the claim is not proved; 2 a damaged file; 3 a limit came first.
    """
    if shipped:
        paths = _shipped(paths, claim)
    elif not paths:
        raise InputError("give a file to check, - for stdin, or --shipped")
    budget = Budget.of(time_limit)
    if len(paths) > 1 or shipped:
        return _check_all(paths, claim, budget, shipped, as_json)
    checked = _check(paths[0], claim, budget)
    if as_json:
        print_json(checked.json())
    else:
        checked.show()
    return 0 if checked.verdict.valid else EXIT_NO


def _shipped(paths: Sequence[str], claim: ClaimOptions) -> list[str]:
    from cpmind.certificate.shipped import FOLDER, shipped_paths

    if paths or claim.given() or claim.static:
        raise InputError("--shipped takes no file, and no option that names a game or a claim")
    if not shipped_paths():
        raise InputError(f"there is no certificate in {FOLDER}: install cpmind again")
    return list(map(str, shipped_paths()))


def _check(path: str, claim: ClaimOptions, budget: Budget) -> Checked:
    with progress_display() as progress:
        return check(path, claim, replace(budget, progress=progress))


@dataclass
class _Bounds:
    lower: int | None = None
    upper: int | None = None

    def add(self, claim: str, depth: int) -> None:
        if claim == "at-most":
            self.upper = depth if self.upper is None else min(self.upper, depth)
        else:
            self.lower = max(self.lower or 0, depth + 1)

    def __str__(self) -> str:
        if self.lower is None or self.upper is None:
            return f"{self.lower} or more" if self.upper is None else f"at most {self.upper}"
        return str(self.upper) if self.lower == self.upper else f"{self.lower} to {self.upper}"


def _check_all(
    paths: Sequence[str], claim: ClaimOptions, budget: Budget, shipped: bool, as_json: bool
) -> int:
    """One bad file does not stop the others from being checked."""
    files: list[dict[str, object]] = []
    statuses, proved = set(), dict[tuple[Game, Ending], _Bounds]()
    for path in paths:
        name = Path(path).name if shipped else path
        try:
            checked = _check(path, claim, budget)
        except (InputError, LimitReached) as error:
            bad = isinstance(error, InputError)
            status, line = "error" if bad else "unknown", getattr(error, "line", None)
            statuses.add(EXIT_BAD_INPUT if bad else EXIT_UNKNOWN)
            files.append({"path": path, "status": status, "error": str(error), "line": line})
            warn(f"{name}: {status}: {error}")
            continue
        verdict = checked.verdict
        files.append({"path": path, **checked.json()})
        if not as_json:
            checked.show(f"{name}: ")
        if verdict.valid:
            bounds = proved.setdefault((verdict.game, verdict.ending), _Bounds())
            bounds.add(verdict.claim, verdict.depth)
        else:
            statuses.add(EXIT_NO)
    worst = next((s for s in (EXIT_BAD_INPUT, EXIT_NO, EXIT_UNKNOWN) if s in statuses), 0)
    rows = sorted(proved.items(), key=lambda row: (row[0][0].size, row[0][1], row[0][0].lies))
    if as_json:
        table = [{"game": game_to_json(g), "ending": e, **vars(bounds)} for (g, e), bounds in rows]
        print_json(_summary(worst, files) | ({"bounds": table} if shipped else {}))
    elif shipped:
        say()
        print_table(("Game", "Ending", "Guesses"), [(*key, bounds) for key, bounds in rows])
    return worst


def _summary(status: int, files: list[dict[str, object]]) -> dict[str, object]:
    word = {EXIT_BAD_INPUT: "error", EXIT_UNKNOWN: "unknown"}.get(status, "ok")
    if word == "ok":
        return {"status": word, "valid": status == 0, "files": files}
    first = next(file for file in files if file["status"] == word)
    error = f"{first['path']}: {first['error']}"
    return {"status": word, "error": error, "line": first["line"], "files": files}
