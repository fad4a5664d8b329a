"""Small games and boards of every kind, for property tests: each option alone and mixed."""

from dataclasses import replace
from itertools import product

import numpy as np
from hypothesis import strategies as st

from cpmind import Board, Clue, Game
from cpmind.rules import Ending
from cpmind.space.position import Position
from cpmind.space.space import space_of
from tests import brute


@st.composite
def any_game(draw, feedbacks=("black-white", "black", "total", "marks")):
    pegs, colors = draw(st.sampled_from([(1, 3), (2, 2), (2, 3), (2, 4), (3, 2), (3, 3), (4, 2)]))
    feedback = draw(st.sampled_from(feedbacks))
    game = Game(
        pegs=pegs,
        colors=colors,
        repeats=colors < pegs or draw(st.booleans()),
        feedback=feedback,
        lies=draw(st.integers(0, 2)),
        false_marks=draw(st.integers(0, min(pegs, 2))) if feedback == "marks" else 0,
        max_slip=draw(st.sampled_from([None, None, 1, 2])),
    )
    secrets = st.lists(st.sampled_from(list(game.codes())), min_size=1, max_size=12)
    extras = st.lists(st.sampled_from(list(product(game.symbols, repeat=pegs))), max_size=4)
    return replace(game, code_list=draw(st.none() | secrets), guess_list=draw(st.none() | extras))


@st.composite
def any_board(draw, games=any_game()):  # noqa: B008
    """Most rows are true for one secret, so that most boards have a candidate."""
    game, clues = draw(games), []
    secret, symbols = draw(st.sampled_from(list(game.codes()))), st.sampled_from(game.symbols)
    for guess in draw(st.lists(st.tuples(*[symbols] * game.pegs), max_size=4)):
        answers = [*game.scoring.well_formed(), game.scoring.never_true]
        true = [it for it in answers if not brute.slip(game, secret, Clue(guess, it))]
        clues.append(
            Clue(guess, draw(st.sampled_from(true if draw(st.integers(0, 3)) else answers)))
        )
    pegs = st.lists(st.tuples(st.integers(1, game.pegs), symbols), max_size=1)
    return Board(
        game,
        tuple(clues),
        trust=tuple(draw(st.lists(st.integers(1, len(clues)), max_size=1)) if clues else ()),
        fix=tuple(draw(pegs)),
        forbid=tuple(draw(pegs)),
        min_lies=draw(st.integers(0, game.lies)) * draw(st.booleans()),
        ending=draw(st.sampled_from([None, "hit"])),
    )


def position_of(game, spare, hit):
    """Return the position in which the codes have these spare lies, and -1 is no candidate."""
    start = Position.start(game, Ending.HIT if hit else Ending.IDENTIFY)
    return start.with_spare(np.asarray(spare, np.int32))


def spare_after(game, spare, guess, answer, hit):
    cut = position_of(game, spare, hit).cut(guess)
    return cut.after(space_of(game).answers[answer]).by_guess()
