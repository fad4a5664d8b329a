"""`cpmind score`: score one guess."""

from dataclasses import replace

import click

from cpmind.cli.options import GameOptions, game_options, json_option
from cpmind.cli.output import answer_json, print_json, say
from cpmind.errors import InputError
from cpmind.game import BLANK, Game
from cpmind.notation.assume import assume_symbols
from cpmind.status import Status
from cpmind.symbols import split_symbols


@click.command("score")
@click.argument("secret")
@click.argument("guess")
@game_options
@json_option
def command(secret: str, guess: str, rules: GameOptions, as_json: bool) -> int:
    """Score one guess against a secret.

    The codes may be of any length and any symbols; the options check them against a game.

    \b
    Examples:
      cpmind score 3632 1122
      cpmind score red,white,black,black black,black,red,black
    """
    if rules.lies:
        raise InputError("score gives the true answer, so it takes no --lies")
    game, assumed = _game(rules, secret, guess)
    true = game.score(game.code(secret), guess)
    if as_json:
        print_json(answer_json(Status.OK, game, assumed) | true._asdict())
    elif true.misplaced is None:
        say(f"{true.exact} exact")
    else:
        say(f"{true}: {true.exact} exact, {true.misplaced} misplaced")
    return 0


def _game(rules: GameOptions, secret: str, guess: str) -> tuple[Game, list[str]]:
    """Return the game, with what the options leave open taken from the codes, as a board's is."""
    if rules.game is not None:
        return rules.build(), []
    code = split_symbols(secret)
    if not code:
        raise InputError("the secret is empty")
    assumed = []
    if rules.pegs is None:
        rules = replace(rules, pegs=len(code))
        assumed.append("pegs")
    if rules.colors is None and rules.symbols is None:
        seen = [*code, *(symbol for symbol in split_symbols(guess) if symbol != BLANK)]
        symbols = assume_symbols(seen, fewest=len(code) if rules.repeats is False else 1).symbols
        return Game(**rules.given(), symbols=symbols), [*assumed, "symbols", *_repeats(rules)]
    return rules.build(), assumed + _repeats(rules)


def _repeats(rules: GameOptions) -> list[str]:
    return ["repeats"] if rules.repeats is None else []
