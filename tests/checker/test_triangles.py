"""The triangle bound and its quick cases, against its words and against brute force."""

from dataclasses import replace
from functools import cache
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from cpmind.certificate.model import Bound, Certificate, Reason
from cpmind.checker import killers
from cpmind.checker.bitsets import members_of, packed
from cpmind.checker.crowding import Crowding
from cpmind.checker.places import Place
from cpmind.checker.refutation import Walk
from cpmind.checker.scorer import scorer_of
from cpmind.checker.triangles import Triangles, _Rule
from cpmind.checker.truths import Oracle
from cpmind.rules import Ending
from cpmind.strategy.runtime.workspace import SearchSetup
from cpmind.strategy.search.solver import Solver
from cpmind.strategy.search.state import LIARS
from cpmind.strategy.search.task import Subgame
from cpmind.support import Budget
from cpmind.support.effort import Effort
from tests import brute
from tests.brute import small_game
from tests.checker.test_refutation import accepted, made_of

GAMES = [
    small_game(2, 4, lies=2),
    small_game(3, 4, False, lies=2),
    small_game(3, 3, True, "black", 2),
    small_game(3, 3, True, "marks", 2),
    small_game(3, 3, True, "total", 2),
]


@st.composite
def places(draw, games=GAMES, most=11):
    game, random = draw(st.sampled_from(games)), np.random.default_rng(draw(st.integers(0, 2**32)))
    codes = np.sort(random.permutation(game.size)[: random.integers(4, most)]).astype(np.uint16)
    spares = random.choice([0, 0, 1, 1, 1, random.integers(3)], len(codes)).astype(np.int8)
    return game, Place(codes, spares, 4, ())


def plain(game, place):
    codes = map(scorer_of(game).code, place.codes)
    return frozenset(zip(codes, place.spares.tolist(), strict=True))


def parts(game, position, guess):
    return brute.positions_after(game, position, guess, "hit").values()


def confuses(game, x, others):
    return len({brute.true_score(game, code, x) for code in others}) < len(others)


def is_plainly_lost(game, position):
    codes, liars = {code for code, _ in position}, [code for code, spare in position if spare]
    crowded = len(codes) > len(scorer_of(game, hit=True).answers)
    confused = any(confuses(game, x, codes - {x}) for x in liars)
    return len(codes) > 2 and (crowded or len(liars) > 1 or confused)


def has_lost_triangle(game, position):
    """The bound, word for word."""
    return any(
        any(confuses(game, x, [y, z]) for x, y, z in permutations(corners))
        and all(any(is_plainly_lost(game, it) for it in parts(game, position, h)) for h in corners)
        for corners in combinations([code for code, spare in position if spare], 3)
    )


def left_by_the_checker(game, place):
    scorer = scorer_of(game, hit=True)
    checker = Walk(scorer, made_of(game, (Reason.REPLIES,)), True, Effort(Budget(), 10**6))
    return set(checker._by_triangles(place, np.arange(game.size)).tolist())


@settings(max_examples=40)
@given(places())
def test_the_checker_covers_just_the_guesses_that_the_bound_does(drawn):
    game, position = drawn[0], plain(*drawn)
    assert left_by_the_checker(*drawn) == {
        number
        for number, guess in enumerate(game.codes())
        if not any(has_lost_triangle(game, part) for part in parts(game, position, guess))
    }


@settings(max_examples=25)
@given(places(GAMES[:2], 8))
def test_a_position_that_the_bound_covers_is_lost_in_three(drawn):
    game, position = drawn[0], plain(*drawn)
    assert not (has_lost_triangle(game, position) and brute.wins(game, position, 3, "hit"))
    assert not (is_plainly_lost(game, position) and brute.wins(game, position, 2, "hit"))


@cache
def solver_of(game):
    without = frozenset({"symmetry", "pigeonhole", "preprocessing"})
    return Solver(SearchSetup(game, True, without, memory=1))


@settings(max_examples=150)
@given(places([*GAMES, small_game(4, 5, lies=2), small_game(4, 6, False, lies=2)], 90))
def test_the_search_drops_no_guess_that_the_checker_leaves(drawn):
    game, place = drawn
    question = Subgame.about(place.codes.astype(int) << 8 | place.spares + 1, 4)
    kept = {guess for _, guess in solver_of(game).ranked_guesses(question, 0)}
    assert kept >= (left := left_by_the_checker(game, place))
    assert kept == left or place.spares.max() > 1 or len(place.codes) > LIARS


@settings(max_examples=30)
@given(places([small_game(4, 4, lies=2)], 150), st.integers(2, 14))
def test_crowding_drops_only_guesses_that_leave_too_many(drawn, most):
    game, place = drawn
    scorer, spares = scorer_of(game), np.where(place.codes % 16, place.spares % 2 - 1, place.spares)
    truths, choices = scorer.table[place.codes], np.arange(scorer.win, dtype=np.uint8)
    (left,) = Crowding(truths, choices, most).uncrowded(spares[None])
    after = (spares[:, None] >= (truths != choices[:, None, None])) & (truths != scorer.win)
    assert set(left) >= set(np.flatnonzero(after.sum(axis=1).max(axis=0) <= most))


@pytest.mark.parametrize(("ending", "depth"), [("identify", 4), ("certain", 5), ("hit", 5)])
def test_triangles_prove_nothing_under_another_ending_or_with_more_guesses(ending, depth):
    game = small_game(1, 5, lies=1)  # every three codes are a triangle
    evidence = replace(made_of(game, (Reason.REPLIES,)), symmetries=(), bounds=(Bound.TRIANGLE,))
    place = Place(np.arange(5, dtype=np.uint16), np.ones(5, np.int8), 4, ())
    assert not left_by_the_checker(game, place)
    assert accepted(Certificate(game, Ending.HIT, 4, evidence))
    assert not accepted(Certificate(game, ending, depth, evidence))


def test_a_triangle_whose_corner_wins_covers_nothing():
    game = small_game(1, 4, lies=1)
    evidence = replace(made_of(game, (Reason.REPLIES,)), symmetries=(), bounds=(Bound.TRIANGLE,))
    assert brute.value(game, "hit") == 4
    assert not accepted(Certificate(game, Ending.HIT, 4, evidence))


WIDE = [*GAMES, small_game(4, 5, lies=2), small_game(4, 6, False, lies=2)]


def oracle_of(game):
    return Oracle(scorer_of(game, hit=True), True, Effort(Budget(), 10**6))


def some_parts(place, count, seed):
    """Rows of spare lies, as if answers had left them. Some have too few liars for a triangle."""
    random = np.random.default_rng(seed)
    lied_about = random.random((count, len(place.codes))) < random.random((count, 1))
    return place.spares - lied_about.astype(np.int8)


@settings(max_examples=25)
@given(places(WIDE, 200), st.integers(0, 2**32))
def test_positions_that_are_judged_together_are_judged_as_each_alone(drawn, seed):
    game, place = drawn
    spares = some_parts(place, 70, seed)
    together = Triangles(oracle_of(game), place.codes, place.spares).unbeaten(spares)
    for row in (0, 31, 63, 64, 69):
        assert set(together[row]) == left_by_the_checker(game, place.left(spares[row], 0))


@settings(max_examples=60)
@given(places(WIDE, 70), st.integers(0, 2**32), st.integers(3, 32))
def test_a_killer_beats_only_guesses_that_the_liars_alone_beat(drawn, seed, few):
    game, place = drawn
    liars = place.left(place.spares - 1, 0)
    spares, oracle = some_parts(liars, 3, seed) + 1, oracle_of(game)
    assume(len(liars.codes) > 2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(killers, "_ROUNDS", ((few, 0),))
        every = packed(np.ones((3, game.size), bool))
        left = killers.Killers(oracle, liars.codes).escaping(spares, every)
        escaping = set(zip(*members_of(left), strict=True))
    rows, guesses = np.divmod(np.arange(3 * game.size), game.size)
    alone = np.where(spares > 0, spares, -1).astype(np.int8)
    left = ~_Rule(oracle, liars.codes, len(liars.codes)).beaten(alone, rows, guesses)
    assert escaping >= set(zip(rows[left], guesses[left], strict=True))


def test_killers_beat_most_guesses_where_there_are_many_liars():
    game, liars = small_game(4, 6, lies=1), np.arange(0, 1296, 40)
    spares, every = np.ones((1, len(liars)), np.int8), packed(np.ones((1, game.size), bool))
    escaping = killers.Killers(oracle_of(game), liars).escaping(spares, every)
    assert len(members_of(escaping)[1]) < game.size / 10
