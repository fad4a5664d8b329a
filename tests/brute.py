"""The rules as plainly as they can be written: the oracle that every engine is tested against."""

from functools import cache

from cpmind import Game, Score
from cpmind.symbols import numbered_symbols


def small_game(pegs, colors, repeats=True, feedback="black-white", lies=0):
    symbols = numbered_symbols(colors)
    return Game(pegs=pegs, symbols=symbols, repeats=repeats, feedback=feedback, lies=lies)


def true_score(game, secret, guess):
    exact = sum(a == b for a, b in zip(secret, guess, strict=True))
    shared = sum(min(secret.count(symbol), guess.count(symbol)) for symbol in set(secret))
    return Score(exact, None if game.feedback == "black" else shared - exact)


def start(game):
    """A position is a frozenset of (code, spare lies)."""
    return frozenset((code, game.lies) for code in game.codes())


def positions_after(game, position, guess, ending):
    """Map each answer that does not end the game to its position. None is a score of no code."""
    scored = [
        (code, spare, true_score(game, code, guess))
        for code, spare in position
        if ending != "hit" or code != guess
    ]
    return {
        answer: frozenset(
            (code, spare - (true != answer))
            for code, spare, true in scored
            if spare or true == answer
        )
        for answer in {true for _, _, true in scored} | {None}
    }


@cache
def wins(game, position, depth, ending):
    """Whether `depth` guesses suffice from a position, by trying everything, with no lemma."""
    if len(position) <= 1:
        return not position or depth >= (ending != "identify")
    return depth > 0 and any(
        all(
            wins(game, following, depth - 1, ending)
            or (ending == "certain" and [code for code, _ in following] == [guess])
            for following in positions_after(game, position, guess, ending).values()
        )
        for guess in game.codes()
    )


def value(game, ending):
    return next(depth for depth in range(100) if wins(game, start(game), depth, ending))
