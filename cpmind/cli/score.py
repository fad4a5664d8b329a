"""`cpmind score`: score one guess."""

import click

from cpmind.cli.options import GameOptions, game_options, json_option
from cpmind.cli.output import print_json, say
from cpmind.game import score


@click.command("score")
@click.argument("secret")
@click.argument("guess")
@game_options
@json_option
def command(secret: str, guess: str, rules: GameOptions, as_json: bool) -> int:
    """Score one guess against a secret."""
    true = score(secret, guess)
    if as_json:
        print_json({"status": "ok", **true._asdict()})
    else:
        say(str(true))
    return 0
