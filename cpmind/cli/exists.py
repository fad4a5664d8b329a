"""cpmind exists: do Q guesses always suffice?"""

from typing import TYPE_CHECKING, Any

import click

from cpmind.cli import deciding
from cpmind.cli.main import EXIT_INTERRUPTED
from cpmind.cli.options import GameOptions, game_options, json_option, time_limit_option
from cpmind.cli.output import answer_json, exit_status, print_json, say
from cpmind.status import Status
from cpmind.words import count_guesses

if TYPE_CHECKING:
    from cpmind.strategy.exists import Existence


@click.command("exists", cls=deciding.TechniquesCommand)
@click.option("--depth", type=click.IntRange(min=0), metavar="Q", help="The number of guesses.")
@game_options
@click.option("--certificate", metavar="FILE", help="Write the strategy or refutation here.")
@click.option(
    "--guesses",
    multiple=True,
    metavar="LIST",
    help="With --static: check these guesses, separated by spaces.",
)
@deciding.engine_options
@time_limit_option
@json_option
def command(
    rules: GameOptions,
    certificate: str | None,
    guesses: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> int:
    """Decide whether Q guesses always suffice, with evidence.

    \b
    Examples:
      cpmind exists --depth 7 --lies 1 --certificate seven.cert
      cpmind exists --depth 4 --pegs 3 --colors 3 --lies 1 --ending hit --proof proofs
      cpmind exists --static --guesses "1221 2354 3311 4524 5656 6643"

    Exit status: 0 yes, 1 no, 3 unknown.
    """
    from cpmind.strategy.engines import Settings, ending_of
    from cpmind.strategy.exists import exists, split_guesses

    game = rules.build()
    listed = [guess for text in guesses for guess in split_guesses(game, text)] if guesses else None
    wanted = False if certificate is None else certificate
    try:
        with deciding.progress_shown() as progress:
            answer = exists(game, guesses=listed, certificate=wanted, progress=progress, **options)
    except KeyboardInterrupt:
        ending = ending_of(Settings(ending=options["ending"], static=options["static"]))
        facts = {"ending": ending, "evidence": None, "reason": "interrupted"}
        facts |= {name: options[name] for name in ("static", "depth", "engine")}
        if as_json:
            print_json(answer_json(Status.UNKNOWN, game) | facts)
        else:
            say("unknown: interrupted")
        return EXIT_INTERRUPTED
    if as_json:
        print_json(_as_json(answer, certificate))
    else:
        _show(answer, certificate)
    return exit_status(answer.status)


def _as_json(answer: "Existence", path: str | None) -> dict[str, object]:
    fields = answer_json(answer.status, answer.game) | {
        "ending": answer.ending,
        "static": answer.static,
        "depth": answer.depth,
        "evidence": answer.evidence,
        "worst": answer.worst,
        "reason": answer.reason,
        "certificate": None if answer.certificate is None else path,
        "proof_files": [str(file) for file in answer.proof_files],
    }
    lists = {"guesses": answer.guesses, "confused": answer.confused}
    fields |= {name: codes for name, codes in lists.items() if codes is not None}
    if path is not None and answer.certificate is None:
        fields["note"] = _why_no_file(answer, path)
    return fields | deciding.effort_json(answer.engine, answer.seconds, answer.work)


def _show(answer: "Existence", path: str | None) -> None:
    say(f"{answer.status}: {_verdict(answer)}", "bold")
    if answer.guesses is not None:
        say(f"Guesses: {' '.join(map(answer.game.text, answer.guesses)) or 'none'}")
    if answer.reason is not None:
        say(f"Reason: {answer.reason}.")
    if answer.evidence is not None:
        say(f"Evidence: {_evidence(answer)}.")
    if path is not None:
        say(_why_no_file(answer, path) if answer.certificate is None else f"Wrote {path}.")
    if answer.work:
        say(deciding.effort(answer.engine, answer.seconds, answer.work), "dim")


def _verdict(answer: "Existence") -> str:
    title = deciding.title(answer.game, answer.ending, answer.static)
    guesses, s = count_guesses(answer.depth), "s" if answer.depth == 1 else ""
    if answer.confused is not None:
        return f"this list does not always suffice for {title}"
    if answer.status is Status.UNKNOWN:
        return f"{guesses} may or may not suffice for {title}"
    if answer.status is Status.YES:
        return f"{guesses} always suffice{s} for {title}"
    return f"{guesses} {'does' if s else 'do'} not always suffice for {title}"


def _evidence(answer: "Existence") -> str:
    if answer.status is Status.YES:
        shorter = "" if answer.worst == answer.depth else f"; it takes {answer.worst} at worst"
        return f"a certificate: the checker accepted the strategy{shorter}"
    if answer.certificate is not None:
        return "a certificate: the checker accepted the refutation"
    if answer.evidence == "drat":
        return deciding.proof_words(answer.proof_files)
    return "unchecked, the solver's word alone; --proof DIR checks it"


def _why_no_file(answer: "Existence", path: str) -> str:
    if answer.status is Status.UNKNOWN:
        why = "there is no answer to certify"
    elif answer.confused is not None:
        why = "the list is no strategy"
    else:
        why = deciding.NO_SAT_CERTIFICATE + ("" if answer.static else "; --engine search has one")
    return f"No file was written to {path}: {why}."
