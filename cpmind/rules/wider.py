"""What stands behind a list of secrets: the words that it may lack, and which are common."""

import random
import string
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from cpmind.errors import InputError
from cpmind.rules.board import Board, Clue
from cpmind.rules.dictionary import dictionary
from cpmind.rules.feedback.kinds import Feedback
from cpmind.rules.game import MAX_SYMBOLS, Game
from cpmind.rules.lists import Words, speller
from cpmind.rules.scores import IN_PLACE, Code, CodeLike, Marks

_DEALT = 0.4  # the share of the ordinary words, from the commonest, that may be dealt


def wider_lists(game: Game) -> Iterator[Collection[Code]]:
    """Yield what else the secret may be, the likelier first: the guess list, rare words, names."""
    if game.code_list is not None and game.guess_list:
        yield game.guess_list.numbers
    if game.language:
        yield from _spelt(game.language, game.pegs, game.symbols)[1:]


def commonness(game: Game) -> dict[Code, int]:
    """Return how often each word of the game's dictionary is used. Other games have none."""
    return _spelt(game.language, game.pegs, game.symbols)[0] if game.language else {}


@lru_cache(maxsize=4)
def _spelt(language: str, pegs: int, symbols: Code) -> list[dict[Code, int]]:
    """Return all the words that are counted, the rare ones and the names, with their counts."""
    (_, rare, names, counts), spell = dictionary(language, pegs), speller(symbols)
    return [  # backwards, so that of two words that fold alike, the commoner stays
        {code: counts.get(word, 0) for word in reversed(words) if (code := spell(word))}
        for words in ([*counts], rare, names)
    ]


def relisted(game: Game, more: Iterable[Code] = (), without: Collection[Code] = ()) -> Game:
    """Return a game with `more` secrets, and with some words in neither of its lists."""
    secrets, guesses = (
        [it for it in codes if it not in without]
        for codes in ((*(game.code_list or ()), *more), game.guess_list or ())
    )
    return replace(game, code_list=Words(secrets, game.language), guess_list=guesses)  # type: ignore[arg-type]


def admitting(game: Game, word: CodeLike | None) -> Game:
    """Return a game in which a word that somebody names is a secret, if a wider list has it."""
    with suppress(InputError):
        code = game.guess(word or "")
        if not game.is_secret(code) and any(code in words for words in wider_lists(game)):
            return relisted(game, [code])
    return game


def with_alphabet(game: Game) -> Game:
    """Give a game of words the letters that its list happens to lack, which a guess may have."""
    wordy = game.feedback in (Feedback.MARKS, Feedback.TOTAL) and game.code_list is not None
    kinds = (it for it in (string.ascii_uppercase, string.digits) if {*it} & {*game.symbols})
    symbols = sorted({*game.symbols, *"".join(kinds)})
    fuller = len(game.symbols) < len(symbols) <= MAX_SYMBOLS
    return replace(game, symbols=tuple(symbols)) if wordy and fuller else game


def as_played(above: Board, row: Clue) -> Clue:
    """Return what a new row means. Fibble shows its winning row truly, so one that is all green
    has won, unless the rows above rule its word out and leave one that is a false mark away."""
    game, word = above.game, row.guess
    if not is_all_green(game, row):
        return row

    def fits(code: Code) -> bool:
        costs = (game.liar.cost(it.score, game.scoring.score(code, it.guess)) for it in above.clues)
        return sum(costs) <= game.lies

    near = ((*word[:at], it, *word[at + 1 :]) for at in range(game.pegs) for it in game.symbols)
    words = (it for it in near if game.is_secret(it) or any(it in ws for ws in wider_lists(game)))
    return row if not fits(word) and any(map(fits, words)) else Clue(word, game.scoring.win)


def is_all_green(game: Game, row: Clue) -> bool:
    """Whether a row looks like a win in a game where it may not be one."""
    return game.false_marks > 0 and row.score == Marks(IN_PLACE * game.pegs)


def deal(game: Game, dice: random.Random) -> Code:
    """Draw a secret for a person to find: from a dictionary, one of its common words."""
    if not (counts := commonness(game)):
        return game.random_code(dice)
    codes = sorted(game.codes(), key=lambda code: -counts.get(code, 0))
    return dice.choice(codes[: int(_DEALT * len(codes)) + 1])
