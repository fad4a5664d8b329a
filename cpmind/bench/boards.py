"""Seeded boards: random guesses at a random secret, with lies that look like true scores.

Boards are hardest near the number of rows that leaves about one code. With fewer there are many
codes to find, and with more a wrong start is refuted sooner. That point is estimated with no
solver, so a seed gives the same board whatever the engines do.
"""

import itertools
import math
import operator
import random
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from cpmind.bench.instances import Instance, Job
from cpmind.play.codemakers import make_codemaker
from cpmind.rules import Answer, Board, Clue, Code, Ending, Game
from cpmind.rules.board import MAX_ROWS
from cpmind.space.codes import CodeRows, Rows, numbered
from cpmind.support import Budget
from cpmind.text.board import parse_board

_SAMPLE = 1000  # codes, to estimate how many a row lets through
_TRIES = 100
_CODES_LEFT_FOR_NONE = 0.01


def secret_of(instance: Instance) -> Code:
    return instance.rules.random_code(dice_of(instance, "secret"))


def dice_of(instance: Instance, purpose: str) -> random.Random:
    """The same for any task and number of lies, so that those are compared on like boards."""
    return random.Random(f"{instance.name} {instance.seed} {purpose}")


def seeded_board(instance: Instance) -> Board:
    """Every lie that the game allows is told; for NONE, one more."""
    game, secret, dice = instance.rules, secret_of(instance), dice_of(instance, "lies")
    lies = game.lies + (instance.task is Job.NONE)
    clues = list(itertools.islice(_true_clues(instance), _row_count(instance)))
    for row in dice.sample(range(len(clues)), min(lies, len(clues))):
        clues[row] = Clue(clues[row].guess, lie(game, secret, clues[row].guess, dice))
    return Board(game, tuple(clues), min_lies=instance.min_lies)


def board_of(instance: Instance) -> Board:
    """The board of a task on a whole game has no rows."""
    game = instance.rules
    if instance.text is not None:
        own = {"feedback": game.feedback} if game.scoring.calls_user else {}
        return parse_board(instance.text, **own)
    if instance.task.has_board:
        return seeded_board(instance)
    return Board(game).with_ending(instance.ending)


def honest(board: Board, secret: Code, guess: Code, seed: int) -> Answer:
    """Return an answer that is no lie. It has the game's false marks, and may announce a win."""
    codemaker = make_codemaker("honest", board.game, secret=secret, seed=seed)
    return codemaker.answer(board, guess, Budget())


def lie(game: Game, secret: Code, guess: Code, dice: random.Random) -> Answer:
    """Return the score of another secret, which is neither the true one nor a win.

    Failing that, it is any score that is a lie; and if the game allows none, an honest one.
    """
    true, built_in = game.score(secret, guess), game.scoring.built_in
    won = game.score(guess, guess) if built_in or game.is_secret(guess) else None
    others = (game.score(game.random_code(dice), guess) for _ in range(_TRIES))
    near = (game.score(code, guess) for code in _one_peg_off(game, secret))
    untrue = [game.scoring.never_true] if built_in else game.scoring.well_formed()
    for score in itertools.chain(others, untrue, near, [true]):
        if score != won and game.liar.cost(score, true) == 1:
            return score
    return honest(Board(game), secret, guess, 0)


def _one_peg_off(game: Game, code: Code) -> Iterator[Code]:
    for place, symbol in itertools.product(range(game.pegs), game.symbols):
        yield (*code[:place], symbol, *code[place + 1 :])


def _true_clues(instance: Instance) -> Iterator[Clue]:
    game, secret, dice = instance.rules, secret_of(instance), dice_of(instance, "guesses")
    empty = Board(game)
    for row in itertools.count():
        guess = game.random_guess(dice)
        # Under hit the secret itself would end the game.
        if guess != secret or empty.ending is not Ending.HIT or game.size == 1:
            yield Clue(guess, honest(empty, secret, guess, row))


def _row_count(instance: Instance) -> int:
    rows = instance.rows or "100%"
    if not rows.endswith("%"):
        return int(rows)
    return min(round(_critical_rows(instance) * int(rows[:-1]) / 100), MAX_ROWS)


def _critical_rows(instance: Instance) -> int:
    """Return how many rows leave one stray code.

    The secret's own pegs in another order outlast other codes, so they are counted apart. If no
    score tells them from the secret, they are not waited for.
    """
    game, secret, dice = instance.rules, secret_of(instance), dice_of(instance, "sample")
    others = [game.random_code(dice) for _ in range(_SAMPLE)]
    orders, shuffled = _anagrams(game, secret, dice)
    apart = orders > 1 and len({game.score(code, secret) for code in (secret, *shuffled)}) > 1
    strays = map(
        operator.add,
        _survivors(instance, game.size - orders, numbered(game, others)),
        _survivors(instance, (orders - 1) * apart, numbered(game, shuffled)),
    )
    left = _CODES_LEFT_FOR_NONE if instance.task is Job.NONE else 1
    rows = next(rows for rows, codes in enumerate(strays) if codes <= left or rows == MAX_ROWS)
    return max(rows, game.lies + 1)


def _anagrams(game: Game, secret: Code, dice: random.Random) -> tuple[int, list[Code]]:
    """Return how many codes have the secret's pegs in some order, and a sample of them."""
    if game.code_list is not None:
        alike = [code for code in game.code_list if sorted(code) == sorted(secret)]
        return len(alike), dice.choices(alike, k=_SAMPLE)
    orders = math.factorial(game.pegs) // math.prod(map(math.factorial, Counter(secret).values()))
    return orders, [tuple(dice.sample(secret, game.pegs)) for _ in range(_SAMPLE)]


def _survivors(instance: Instance, codes: int, sample: CodeRows) -> Iterator[float]:
    """Yield how many codes like the sample fit 0, 1, 2... rows, if rows are independent."""
    game = instance.rules
    wrong = (Rows(game, [clue]).wrong(sample).sum() for clue in _true_clues(instance))
    shares = shares_left((count / (_SAMPLE + 1) for count in wrong), game.lies)
    return (codes * share for share in shares)


def shares_left(chances: Iterable[float], lies: int) -> Iterator[float]:
    """Yield the share of codes that fit 0, 1, 2... rows, each wrong with its own chance."""
    by_lies = np.zeros(lies + 1)
    by_lies[0] = 1
    yield 1
    for wrong in chances:
        by_lies = (1 - wrong) * by_lies + wrong * np.append(0, by_lies[:-1])
        yield by_lies.sum()
