"""The rules as plainly as they can be written: the oracle that every engine is tested against."""

from functools import cache

from cpmind import Game, Score
from cpmind.rules import Marks
from cpmind.rules.scores import Total
from cpmind.rules.symbols import numbered_symbols


def small_game(pegs, colors, repeats=True, feedback="black-white", lies=0):
    symbols = numbered_symbols(colors)
    return Game(pegs=pegs, symbols=symbols, repeats=repeats, feedback=feedback, lies=lies)


def true_score(game, secret, guess):
    exact = sum(a == b for a, b in zip(secret, guess, strict=True))
    shared = sum(min(secret.count(symbol), guess.count(symbol)) for symbol in set(secret))
    if game.feedback == "marks":
        return true_marks(secret, guess)
    if game.feedback == "total":
        return Total(shared)
    return Score(exact, None if game.feedback == "black" else shared - exact)


def true_marks(secret, guess):
    marks = ["G" if a == b else "-" for a, b in zip(secret, guess, strict=True)]
    left = [symbol for symbol, mark in zip(secret, marks, strict=True) if mark != "G"]
    for place, symbol in enumerate(guess):
        if marks[place] == "-" and symbol in left:
            left.remove(symbol)
            marks[place] = "Y"
    return Marks("".join(marks))


def slip(game, secret, clue):
    """How far a row is off for a secret. It is a lie unless that is 0."""
    given, true = clue.score, true_score(game, secret, clue.guess)
    if type(given) is not type(true):  # a win that is announced
        return 0
    if game.feedback == "marks":
        false = sum(a != b for a, b in zip(given.marks, true.marks, strict=True))
        return abs(false - game.false_marks)
    offs = [a - b for a, b in zip(given, true, strict=True) if a is not None]
    return max(map(abs, [*offs, sum(offs)]))


def candidates(board):
    """Map each code that fits a board to its spare lies."""
    game, found = board.game, {}
    told = [clue for clue in board.clues if clue.score != (None, clue.score.misplaced)]
    for code in game.codes():
        slips = [slip(game, code, clue) for clue in board.clues]
        wrong, pegs = {row for row, off in enumerate(slips, 1) if off}, set(enumerate(code, 1))
        wins_agree = all((it.guess == code) == game.scoring.is_win(it.score) for it in told)
        if (
            len(wrong) <= game.lies
            and sum(row <= (board.min_lies_rows or row) for row in wrong) >= board.min_lies
            and (game.max_slip is None or max(slips, default=0) <= game.max_slip)
            and wrong.isdisjoint(board.trust)
            and pegs.issuperset(board.fix)
            and pegs.isdisjoint(board.forbid)
            and (board.ending != "hit" or wins_agree)
        ):
            found[code] = game.lies - len(wrong)
    return found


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
        for guess in game.guesses()
    )


def value(game, ending):
    return next(depth for depth in range(100) if wins(game, start(game), depth, ending))
