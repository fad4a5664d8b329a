"""`cpmind score`: score one guess."""

from dataclasses import replace

import click

from cpmind.cli.options import game_options, json_option
from cpmind.cli.output import print_json, say
from cpmind.errors import InputError
from cpmind.report.common import answer_json
from cpmind.rules import Game
from cpmind.rules.options import GameOptions
from cpmind.rules.symbols import BLANK, split_symbols
from cpmind.status import Status
from cpmind.text.assume import assume_symbols


@click.command("score")
@click.argument("secret")
@click.argument("guess")
@game_options
@json_option
def command(secret: str, guess: str, stated: GameOptions, as_json: bool) -> int:
    """Score one guess against a secret.

    The codes may be of any length and any symbols; the options check them against a game.

    \b
    Examples:
      cpmind score 3632 1122
      cpmind score ABIDE SPEED --feedback marks
      cpmind score red,white,black,black black,black,red,black
    """
    if stated.lies:
        raise InputError("score gives the true answer, so it takes no --lies")
    game, assumed = _game(stated, secret, guess)
    true = game.score(game.code(secret), guess)
    if as_json:
        print_json(answer_json(Status.OK, game, assumed) | true._asdict())
    else:
        say(game.scoring.described(true))
    return 0


def _game(stated: GameOptions, secret: str, guess: str) -> tuple[Game, list[str]]:
    """Return the game, with what the options leave open taken from the codes, as a board's is."""
    if stated.game is not None or stated.answers is not None:
        return stated.build(), []
    code = split_symbols(secret)
    if not code:
        raise InputError("the secret is empty")
    assumed = [name for name in ("pegs", "repeats") if getattr(stated, name) is None]
    if stated.pegs is None:
        stated = replace(stated, pegs=len(code))
    if stated.colors is None and stated.symbols is None and not stated.lists_secrets:
        seen = [*code, *(symbol for symbol in split_symbols(guess) if symbol != BLANK)]
        symbols, _ = assume_symbols(seen, fewest=len(code) if stated.repeats is False else 1)
        stated = replace(stated, symbols=symbols)
        assumed.insert(assumed.count("pegs"), "symbols")
    return stated.build(), assumed
