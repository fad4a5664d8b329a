"""`cpmind suggest`: the next guess for a board."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from cpmind.advise.rules import RULES
from cpmind.cli import options
from cpmind.cli.batches import answer_each, answer_options
from cpmind.cli.boards import BoardSource, board_options
from cpmind.cli.output import exit_status, print_json, progress_display, say_all
from cpmind.report.suggestion import suggestion_json, suggestion_lines
from cpmind.rules import Board, Game
from cpmind.rules.options import GameOptions
from cpmind.support import Budget
from cpmind.support.plugins import load_function, names_function

if TYPE_CHECKING:
    from cpmind.certificate.model import Certificate


class RuleType(click.Choice[str]):
    """A rule's name, or `module:function`. Only the command line may name a function."""

    def __init__(self, *, several: bool = False) -> None:
        super().__init__(list(map(str, RULES)))
        self._several = several

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        names = dict.fromkeys(map(str.strip, value.split(","))) if self._several else [value]
        built_in = super().convert
        rules = [
            load_function(name) if names_function(name) else built_in(name, param, ctx)
            for name in names
        ]
        return rules if self._several else rules[0]


own_rule_option = click.option(
    "--rule",
    type=RuleType(),
    metavar="RULE",
    help="One of the rules below, or your own as module:function.  [default: auto]",
)
engine_option = options.engine_option(
    "As in solve: for the rule consistent [default: cpsat], or for a large game [default: sat]."
)
candidates_only_option = click.option(
    "--candidates-only", is_flag=True, help="Guess only codes that could be the secret."
)
certificate_option = click.option(
    "--certificate", metavar="FILE", help="Check this strategy, and follow it."
)
RULES_HELP = "\b\nRules for guessing:\n" + "\n".join(
    f"  {name:<12}{facts.summary}" for name, facts in RULES.items()
)


@click.command(epilog=RULES_HELP)
@board_options
@own_rule_option
@engine_option
@candidates_only_option
@certificate_option
@options.ending_option
@answer_options
def command(
    source: BoardSource, time_limit: float | None, as_json: bool, jsonl: bool, **how: Any
) -> int:
    """Suggest the next guess, and say what it guarantees.

    BOARD is a file, or - for stdin. With none, it suggests an opening. --lies counts past and
    future lies, and is by default the fewest that explain the board.

    \b
    Example:
      cpmind suggest --clue "1122 1A0B" --clue "1344 0A1B" --lies 1
    """
    from cpmind.advise.suggest import suggest

    def to_json(board: Board, secret: object) -> dict[str, object]:
        return suggestion_json(suggest(source.with_words(board), time_limit=time_limit, **how))

    budget = Budget.of(time_limit)
    if jsonl:
        return answer_each(source, to_json)
    board = source.with_words(source.read(required=False))
    if how["certificate"] is not None:
        how["certificate"], game = certificate_and_game(how["certificate"], source.stated)
        if not source.given:
            start = how["certificate"].board if board.blank else None
            board = replace(start or board, game=game)
    with progress_display() as progress:
        answer = suggest(board, time_limit=budget.remaining, progress=progress, **how)
    if as_json:
        print_json(suggestion_json(answer))
    else:
        say_all(suggestion_lines(answer))
    return exit_status(answer.status)


def certificate_and_game(path: str, stated: GameOptions) -> tuple["Certificate", Game]:
    """Read a certificate. What the options leave open of the game is as it says."""
    from cpmind.certificate.file import read_certificate

    certificate = read_certificate(path)
    return certificate, stated.build(certificate.game)
