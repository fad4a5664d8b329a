"""Small random boards of every kind, and their codes by brute force."""

import random
from dataclasses import replace

from hypothesis import strategies as st

from cpmind import Board, Clue, Score
from tests.brute import candidates, slip, small_game, true_score
from tests.variants import any_board

ENGINES = ("enum", "sat", "cpsat")


@st.composite
def clues(draw, game, secret):
    """Mostly true; now and then with a hole, any score at all, or a half that is not known."""
    guess = tuple(draw(st.sampled_from((*game.symbols * 3, "_"))) for _ in range(game.pegs))
    score = true_score(game, secret, guess)
    if draw(st.integers(0, 3)) == 0:
        score = Score(*(draw(st.integers(0, game.pegs + 1)) for _ in score))
    return Clue(guess, Score(*(None if draw(st.integers(0, 6)) == 6 else half for half in score)))


@st.composite
def boards(draw, side_constraints=True):
    pegs, repeats = draw(st.sampled_from((3, 2, 4, 1))), draw(st.booleans())
    colors = draw(st.sampled_from([c for c in (3, 4, 2, 1) if repeats or c >= pegs]))
    feedback = draw(st.sampled_from(("black-white", "black-white", "black")))
    game = small_game(pegs, colors, repeats, feedback, lies=draw(st.integers(0, 3)))
    secret = draw(st.sampled_from(list(game.codes())))
    rows = tuple(draw(clues(game, secret)) for _ in range(draw(st.sampled_from((4, 6, 2, 1, 0)))))
    if not side_constraints or draw(st.booleans()):
        return Board(game, rows)
    some_pegs = st.lists(st.tuples(st.integers(1, pegs), st.sampled_from(game.symbols)), max_size=2)
    trust = draw(st.lists(st.integers(1, len(rows)), max_size=2)) if rows else ()
    return Board(game, rows, trust=trust, fix=draw(some_pegs), forbid=draw(some_pegs))


def is_wrong(game, code, clue):
    true = true_score(game, code, clue.guess)
    return any(half not in (None, right) for half, right in zip(clue.score, true, strict=True))


def brute_force(board):
    """Map each consistent code to its wrong rows."""
    found = {}
    for code in board.game.codes():
        wrong = [row for row, clue in enumerate(board.clues, 1) if is_wrong(board.game, code, clue)]
        if (
            len(wrong) <= board.game.lies
            and not set(wrong) & set(board.trust)
            and all(code[place - 1] == symbol for place, symbol in board.fix)
            and all(code[place - 1] != symbol for place, symbol in board.forbid)
        ):
            found[code] = tuple(wrong)
    return found


def with_rows(candidates):
    candidates = list(candidates)
    found = {candidate.code: candidate.wrong_rows for candidate in candidates}
    assert len(found) == len(candidates), "a code came twice"
    return found


def hard_board(size):
    """MM(size,size) with about as many rows as leave one code, far past a moment's work."""
    game, draw = small_game(size, size, lies=2), random.Random(size)
    secret, *guesses = (tuple(draw.choices(game.symbols, k=size)) for _ in range(2 * size))
    return Board(game, tuple(Clue(guess, game.score(secret, guess)) for guess in guesses))


def endless_board(engine):
    """A board whose codes this engine cannot count in any time that a test would wait."""
    if engine == "enum":
        return Board(small_game(12, 10, lies=2)).with_clue("012345678901", Score(1, 6))
    return hard_board(30)


@st.composite
def varied_boards(draw):
    """Any game, now and then with a win; or a classic one, with its holes and unknown halves."""
    if draw(st.integers(0, 3)) == 3:
        board = draw(boards())
        game = replace(board.game, max_slip=draw(st.sampled_from((1, 2, None))))
        sure = all(clue.score != (game.pegs, None) for clue in board.clues)
        ending = draw(st.sampled_from(("hit" if sure else None, None)))
        return replace(board, game=game, ending=ending, min_lies=draw(st.integers(0, game.lies)))
    board = draw(any_board())
    if draw(st.integers(0, 5)) == 5:
        board = board.with_clue(
            draw(st.sampled_from(list(board.game.codes()))), board.game.scoring.win
        )
    return board


def slips(board, code):
    return [slip(board.game, code, clue) for clue in board.clues]


def wrong_rows(board, code):
    return tuple(row for row, off in enumerate(slips(board, code), 1) if off)


def fewest_codes(board):
    """Return the fewest lies that explain a board, or None, and the codes that need no more."""
    lies = {code: len(wrong_rows(board, code)) for code in candidates(board.with_lies(99))}
    fewest = min(lies.values(), default=None)
    return fewest, [code for code in lies if lies[code] == fewest]
