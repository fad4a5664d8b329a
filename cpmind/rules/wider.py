"""What stands behind a list of secrets: the words that it may lack, and which are common."""

import random
from collections.abc import Iterator
from dataclasses import replace

from cpmind.rules.dictionary import dictionary
from cpmind.rules.game import Game
from cpmind.rules.lists import Words, speller
from cpmind.rules.scores import Code

_DEALT = 0.4  # the share of the ordinary words, from the commonest, that may be dealt


def widened(game: Game) -> Iterator[Game]:
    """Yield the game with ever more secrets: its guess list, the rare words, and the names."""
    if game.code_list is None:
        return
    codes, language = Words(game.code_list), game.code_list.language
    codes.language, spell = language, speller(game.symbols)
    words = dictionary(language, game.pegs)[1:3] if language else ()
    for more in (game.guess_list or (), *words):
        spelt = filter(None, map(spell, more))
        if new := [it for it in spelt if game.repeats or len(set(it)) == game.pegs]:
            codes += new
            yield replace(game, code_list=codes)  # type: ignore[arg-type]


def commonness(game: Game) -> dict[Code, int]:
    """Return how often each word of the game's dictionary is used. Other games have none."""
    if game.code_list is None or game.code_list.language is None:
        return {}
    counts, spell = dictionary(game.code_list.language, game.pegs).counts, speller(game.symbols)
    rising = reversed(counts.items())  # so that of two words that fold alike, the commoner stays
    return {code: count for word, count in rising if (code := spell(word))}


def deal(game: Game, dice: random.Random) -> Code:
    """Draw a secret for a person to find: from a dictionary, one of its common words."""
    if not (counts := commonness(game)):
        return game.random_code(dice)
    codes = sorted(game.codes(), key=lambda code: -counts.get(code, 0))
    return dice.choice(codes[: int(_DEALT * len(codes)) + 1])
