"""The formula of any position, and not only of the start, against brute force."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpmind import Status
from cpmind.model.sat_solver import SatSolver
from cpmind.rules import OUT
from cpmind.space.position import Position
from cpmind.space.space import space_of
from cpmind.strategy.export import strategy_cnf
from cpmind.strategy.options import SAT_TECHNIQUES, Options
from cpmind.strategy.sat.encoding import Encoding, Loss
from cpmind.strategy.sat.size import Shape
from cpmind.support import Budget
from tests import brute
from tests.brute import small_game
from tests.variants import position_of, spare_after

GAMES = [
    small_game(1, 4, lies=2),
    small_game(2, 2, lies=2),
    small_game(2, 3, lies=2),
    small_game(2, 3, repeats=False, lies=2),
    small_game(3, 2, feedback="black", lies=2),
]
CLAUSE_LEMMAS = ["symmetry", "pair", "translation", "pigeonhole"]


@st.composite
def positions(draw, game):
    codes = draw(st.lists(st.integers(0, game.size - 1), min_size=2, max_size=5, unique=True))
    position = np.full(game.size, OUT, np.int8)
    position[codes] = [draw(st.sampled_from([0, 0, 0, 1, 1, 2])) for _ in codes]
    return position


def wins(game, position, rounds, hit):
    held = frozenset(
        (code, spare)
        for code, spare in zip(game.codes(), position.tolist(), strict=True)
        if spare != OUT
    )
    return brute.wins(game, held, rounds + hit, "hit" if hit else "identify")


def has_model(cnf):
    with SatSolver(cnf) as solver:
        return solver.solve(Budget()) is Status.YES


def whole(game, position, rounds, hit, without=()):
    options = Options(without=frozenset(without))
    encoding = Encoding(position_of(game, position, hit), rounds, options)
    encoding.expand_all(Budget())
    return encoding


@settings(max_examples=300)
@given(st.data(), st.sampled_from(GAMES), st.integers(0, 3), st.booleans())
def test_a_formula_has_a_model_exactly_when_its_position_is_won(data, game, rounds, hit):
    position = data.draw(positions(game))
    without = data.draw(st.sets(st.sampled_from(CLAUSE_LEMMAS)))
    encoding = whole(game, position, rounds, hit, without)
    assert has_model(encoding.cnf) == wins(game, position, rounds, hit)


@settings(max_examples=100)
@given(st.data(), st.sampled_from(GAMES), st.integers(1, 3), st.booleans())
def test_forbidding_lost_positions_keeps_a_strategy(data, game, rounds, hit):
    position = data.draw(positions(game))
    encoding = whole(game, position, rounds, hit)
    for guess in range(game.size):
        answer = data.draw(st.integers(0, space_of(game).win - 1))
        part = spare_after(game, position, guess, answer, hit)
        for smaller in (part, np.maximum(part - 1, OUT)):
            lost = [left for left in range(rounds) if not wins(game, smaller, left, hit)]
            if lost:
                encoding.forbid(Loss(position_of(game, smaller, hit), max(lost)))
    assert has_model(encoding.cnf) == wins(game, position, rounds, hit)


@pytest.mark.parametrize(
    ("without", "hit", "excluded"),
    [((), False, True), ((), True, False), (SAT_TECHNIQUES, False, False)],
)
def test_a_loss_is_lifted_by_a_lie_only_where_lemma_3_is_used(without, hit, excluded):
    game = small_game(1, 3, lies=1)
    options = Options(without=frozenset({*without, "pair", "pigeonhole"}))
    encoding = Encoding(position_of(game, [1] * 3, hit), 3, options)
    encoding.forbid(Loss(position_of(game, [0] * 3, hit), 1))
    assert has_model(encoding.cnf) != excluded


@pytest.mark.parametrize(
    ("game", "depth"),
    [(small_game(2, 4, lies=1), 4), (small_game(3, 3), 3), (small_game(3, 2, feedback="black"), 5)],
    ids=str,
)
def test_the_estimate_of_size_is_a_little_above_the_truth(game, depth):
    cnf, _ = strategy_cnf(game, depth=depth)
    estimate = Shape.of(Position.start(game)).tree(depth - 1)
    assert len(cnf.clauses) <= estimate <= 2 * len(cnf.clauses)
