"""`cpmind suggest`: the next guess for a board."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from cpmind.board import Board
from cpmind.budget import Budget
from cpmind.cli.boards import BoardSource, board_options, show_board
from cpmind.cli.options import (
    GameOptions,
    ending_option,
    json_option,
    seed_option,
    time_limit_option,
    workers_option,
)
from cpmind.cli.output import answer_json, exit_status, print_json, progress_display, say
from cpmind.consistent.names import ENGINES
from cpmind.game import Ending, Game, game_to_json
from cpmind.notation.plain import format_score
from cpmind.play.rules import RULES
from cpmind.status import Status
from cpmind.words import counted

if TYPE_CHECKING:
    from cpmind.certificate.model import Certificate
    from cpmind.play.suggest import Suggestion

MAX_PARTS_SHOWN = 24

rule_option = click.option(
    "--rule", type=click.Choice(list(RULES)), help="How to choose a guess.  [default: auto]"
)
engine_option = click.option(
    "--engine",
    type=click.Choice(ENGINES),
    help="The solver of the rule consistent [default: cpsat], or of a sample [default: sat].",
)
candidates_only_option = click.option(
    "--candidates-only", is_flag=True, help="Guess only codes that could be the secret."
)
certificate_option = click.option(
    "--certificate", metavar="FILE", help="Check this strategy, and follow it."
)
RULES_HELP = "\b\nRules:\n" + "\n".join(f"  {name:<12}{what}" for name, what in RULES.items())

_PROOFS = {
    "certificate": "proved by a certificate",
    "playout": "proved by playing the rule against every answer",
}


@click.command(epilog=RULES_HELP)
@board_options
@rule_option
@engine_option
@candidates_only_option
@certificate_option
@ending_option
@seed_option
@workers_option
@time_limit_option
@json_option
def command(source: BoardSource, time_limit: float | None, as_json: bool, **how: Any) -> int:
    """Suggest the next guess, and say what it guarantees.

    BOARD is a file, or - for stdin. With none, it suggests an opening. --lies counts past and
    future lies, and is by default the fewest that explain the board.

    \b
    Example:
      cpmind suggest --clue "1122 1A0B" --clue "1344 0A1B" --lies 1
    """
    from cpmind.play.suggest import suggest

    budget = Budget.of(time_limit)
    board = source.read(required=False)
    if how["certificate"] is not None:
        how["certificate"], game = certificate_and_game(how["certificate"], source.rules)
        board = board if source.given else replace(board, game=game)
    with progress_display() as progress:
        answer = suggest(board, time_limit=budget.remaining, progress=progress, **how)
    if as_json:
        print_json(suggestion_json(answer))
    else:
        _show(replace(board, game=answer.game, assumed=answer.assumed), answer)
    return exit_status(answer.status)


def certificate_and_game(path: str, rules: GameOptions) -> tuple["Certificate", Game]:
    """Read a certificate. What the options leave open of the game is as it says."""
    from cpmind.certificate.file import read_certificate

    certificate = read_certificate(path)
    own = {"lies": certificate.game.lies} if rules.game else game_to_json(certificate.game)
    if rules.colors is not None:
        own.pop("symbols", None)
    return certificate, GameOptions(**(own | rules.given())).build()


def suggestion_json(answer: "Suggestion") -> dict[str, object]:
    return {
        **answer_json(answer.status, answer.game, answer.assumed),
        "ending": answer.ending.value,
        "static": False,
        "rule": answer.rule,
        "guess": answer.guess,
        "is_candidate": answer.is_candidate,
        "guarantee": answer.guarantee,
        "proof": answer.proof,
        "solved": answer.solved,
        "sampled": answer.sampled,
        "candidates": answer.candidates,
        "candidates_with_one_more_lie": answer.candidates_with_one_more_lie,
        "reason": answer.reason,
        "parts": [
            {**part.score._asdict(), "candidates": part.candidates, "left": part.left}
            for part in answer.parts
        ],
    }


def _show(board: Board, answer: "Suggestion") -> None:
    show_board(board)
    if answer.status is Status.UNKNOWN:
        say(f"Unknown: {answer.reason}.")
    elif answer.guess is None:
        say(_no_code(answer))
    else:
        if "lies" in answer.assumed and board.clues:
            say(_assumed_lies(answer))
        elif answer.game.lies:
            say(f"Allowing {_allowed(answer.game)} in the whole game.")
        say()
        _show_guess(answer, answer.game.text(answer.guess))


def _no_code(answer: "Suggestion") -> str:
    if "lies" in answer.assumed:
        wins = "called a win, " if answer.ending is Ending.HIT else ""
        see = f"see what is {wins}trusted, fixed or forbidden"
        return f"No code fits, however many rows are wrong: {see}."
    return f"No code fits with {_allowed(answer.game)}. `cpmind explain` names the rows to look at."


def _allowed(game: Game) -> str:
    return f"{'at most ' if game.lies else ''}{counted(game.lies, 'wrong row')}"


def _assumed_lies(answer: "Suggestion") -> str:
    lies, more = answer.game.lies, answer.candidates_with_one_more_lie
    text = f"Assuming {_allowed(answer.game)} in the whole game"
    if more is not None and answer.candidates is not None:
        text += f"; --lies {lies + 1} would allow {counted(more - answer.candidates, 'more code')}"
    return f"{text}."


def _show_guess(answer: "Suggestion", guess: str) -> None:
    if answer.solved:
        say(f"Solved: the secret is {guess} (ending: {answer.ending}).", "bold")
        return
    say(f"Guess {guess}  (rule: {answer.rule})", "bold")
    among = "" if answer.candidates is None else f" of {counted(answer.candidates, 'candidate')}"
    if answer.candidates == 1:
        say("It is the only candidate.")
        return
    if answer.is_candidate:
        say(f"It can win: it is {'one' + among if among else 'consistent with the board'}.")
    else:
        say(f"It cannot win: it is none{among}, and is played for what it tells.")
    say(_guarantee(answer))
    if answer.parts:
        _show_parts(answer)


def _guarantee(answer: "Suggestion") -> str:
    if answer.guarantee is None:
        return "No guarantee: no bound on the guesses left was proved."
    notes = "; ".join(filter(None, [f"ending: {answer.ending}", _PROOFS.get(answer.proof or "")]))
    return f"At most {counted(answer.guarantee, 'more guess', 'es')}, this one included ({notes})."


def _show_parts(answer: "Suggestion") -> None:
    parts, total = answer.parts, sum(part.candidates for part in answer.parts)
    whom = f"a sample of {counted(total, 'candidate')}" if answer.sampled else "the candidates"
    largest = parts[0].candidates
    say(f"It cuts {whom} into {counted(len(parts), 'part')}, the largest of {largest:,}:")
    lying = any(part.left != part.candidates for part in parts)
    say(f"  {'answer':<8}{'true for':>9}{'  leaves, with lies' if lying else ''}")
    for part in parts[:MAX_PARTS_SHOWN]:
        left = f"{part.left:>8,}" if lying else ""
        say(f"  {format_score(part.score, answer.game):<8}{part.candidates:>9,}{left}")
    if len(parts) > MAX_PARTS_SHOWN:
        say(f"  and {len(parts) - MAX_PARTS_SHOWN} more")
