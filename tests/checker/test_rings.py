"""The ring bound (lemma 7) against brute force, and files that cite it where it does not hold."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

import cpmind
from cpmind.certificate.build import bare_refutation
from cpmind.certificate.model import Bound, Certificate
from cpmind.checker.refutation import Walk
from cpmind.checker.scorer import scorer_of
from cpmind.support import Budget
from cpmind.support.effort import Effort
from tests import brute
from tests.brute import small_game
from tests.checker.test_plain_checker import verdict_of_both
from tests.checker.test_triangles import places, plain

GAMES = [small_game(3, 3, False, it, 2) for it in ("black-white", "black")]


def by_rings_alone(game):
    return replace(bare_refutation(scorer_of(game).answers), bounds=(Bound.RING,))


@settings(max_examples=30)
@given(places(GAMES, 7))
def test_a_ring_covers_no_guess_that_wins(drawn):
    game, place = drawn
    scorer, position = scorer_of(game), plain(*drawn)
    rings = Walk(scorer, by_rings_alone(game), False, Effort(Budget(), 10**6)).rings
    for depth in range(1, 9):
        left = rings.unbeaten(place._replace(depth=depth), np.arange(game.size))
        for guess in np.setdiff1d(np.arange(game.size), left):
            parts = brute.positions_after(game, position, scorer.code(guess), "identify").values()
            assert not all(brute.wins(game, part, depth - 1, "identify") for part in parts)


@pytest.mark.parametrize("lies", range(4))
def test_rings_alone_give_the_value_of_ab_3_3(lies):
    game, value = small_game(3, 3, False, lies=lies), 3 * lies + 3
    for depth in (value - 1, value):
        certificate = Certificate(game, "identify", depth, by_rings_alone(game))
        assert verdict_of_both(certificate) is (depth < value)


@pytest.mark.parametrize(
    ("game", "ending"),
    [
        (small_game(3, 3, True, lies=2), "identify"),
        (small_game(3, 3, False, "marks", 2), "identify"),
        (small_game(3, 3, False, lies=2), "hit"),
        (cpmind.Game(codes=["123", "231", "312"], guess_list=["121"], lies=2), "identify"),
    ],
    ids=str,
)
@pytest.mark.parametrize("name", [Bound.RING, "ring"])
def test_rings_prove_nothing_with_other_guesses_or_under_hit(game, ending, name):
    evidence = replace(by_rings_alone(game), bounds=(name,))
    assert cpmind.exists(game, depth=7, ending=ending).status is cpmind.Status.YES
    assert verdict_of_both(Certificate(game, ending, 7, evidence)) is False


@pytest.mark.parametrize("colors", [4, 5])
def test_the_search_refutes_by_rings_and_the_file_must_name_them(colors):
    refutation = cpmind.exists(small_game(3, colors, False, lies=2), depth=9, workers=1).certificate
    assert verdict_of_both(refutation)
    assert not verdict_of_both(replace(refutation, depth=10))
    assert not verdict_of_both(
        replace(refutation, evidence=replace(refutation.evidence, bounds=()))
    )
