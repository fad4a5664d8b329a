"""cpmind bounds: how many guesses does a game take at worst?"""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from cpmind.budget import Budget
from cpmind.cli import deciding
from cpmind.cli.main import EXIT_INTERRUPTED
from cpmind.cli.options import GameOptions, game_options, json_option, time_limit_option
from cpmind.cli.output import answer_json, exit_status, print_json, say
from cpmind.status import Status

if TYPE_CHECKING:
    from cpmind.strategy.bounds import Bounds


@click.command("bounds", cls=deciding.TechniquesCommand)
@game_options
@click.option("--certificates", metavar="DIR", help="Write each certificate here as it is found.")
@deciding.engine_options
@time_limit_option
@json_option
def command(
    rules: GameOptions,
    certificates: str | None,
    time_limit: float | None,
    as_json: bool,
    **options: Any,
) -> int:
    """Narrow the bounds on a game's worst case until they meet.

    A time limit or Ctrl-C gives the bounds so far.

    \b
    Examples:
      cpmind bounds --lies 1 --certificates proofs
      cpmind bounds --game ab --lies 2 --time-limit 600 --checkpoint ab2.checkpoint
      cpmind bounds --static --pegs 2 --colors 5

    Exit status: 0 if the bounds meet, 3 if not.
    """
    from cpmind.strategy.bounds import Narrowing
    from cpmind.strategy.engines import Settings, plan

    question = plan(rules.build(), Settings(**options, certify=certificates is not None))
    with deciding.progress_shown() as progress:
        narrowing = Narrowing(question, certificates, Budget.of(time_limit, progress))
        try:
            narrowing.run()
            best, status = narrowing.best, exit_status(narrowing.best.status)
        except KeyboardInterrupt:
            best, status = replace(narrowing.best, reason="interrupted"), EXIT_INTERRUPTED
    (_print_json if as_json else _show)(best, certificates is not None)
    return status


def _print_json(best: "Bounds", saving: bool) -> None:
    fields = answer_json(best.status, best.game) | {
        "ending": best.ending,
        "static": best.static,
        "lower": best.lower,
        "upper": best.upper,
        "lower_evidence": best.lower_evidence,
        "upper_evidence": best.upper_evidence,
        "certificates": [str(path) for path in best.certificates],
        "proof_files": [str(path) for path in best.proof_files],
        "reason": best.reason,
    }
    if best.guesses is not None:
        fields["guesses"] = best.guesses
    if saving and (note := _why_no_file(best)):
        fields["note"] = note
    print_json(fields | deciding.effort_json(best.engine, best.seconds, best.work))


def _show(best: "Bounds", saving: bool) -> None:
    title = deciding.title(best.game, best.ending, best.static)
    exactly = "exactly " if best.status is Status.OK else ""
    say(f"{title}: {exactly}{best.range} {'guess' if best.range == '1' else 'guesses'}", "bold")
    say(f"Lower bound {best.lower}: {_behind_lower(best)}.")
    if best.upper is None:
        say("No upper bound yet.")
    else:
        say(f"Upper bound {best.upper}: a certificate; the checker accepted the strategy.")
    if best.guesses is not None:
        say(f"Guesses: {' '.join(map(best.game.text, best.guesses)) or 'none'}")
    if best.status is not Status.OK:
        say(f"The bounds did not meet: {best.reason}.")
    for path in best.certificates:
        say(f"Wrote {path}")
    if saving and (note := _why_no_file(best)):
        say(note)
    say(deciding.effort(best.engine, best.seconds, best.work), "dim")


def _behind_lower(best: "Bounds") -> str:
    if best.lower_evidence is None:
        return "it needs no evidence"
    if best.lower_certificate is not None:
        return f"a certificate; the checker accepted the refutation of {best.lower - 1}"
    if best.lower_evidence == "drat":
        return f"{best.lower - 1} is refuted by {deciding.proof_words(best.proof_files)}"
    return f"unchecked; the solver refuted {best.lower - 1}, and --proof DIR checks that"


def _why_no_file(best: "Bounds") -> str | None:
    if best.lower_evidence is None or best.lower_certificate is not None:
        return None
    return f"No certificate was written for the lower bound: {deciding.NO_SAT_CERTIFICATE}."
