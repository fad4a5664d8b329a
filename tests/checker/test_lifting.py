"""Lifting under `hit`: its lemmas against brute force, and both checkers on files that cite it."""

import lzma
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

import cpmind
from cpmind import Game, Status
from cpmind.certificate.model import Bound, Reason
from cpmind.checker.lifting import Lift
from cpmind.checker.scorer import scorer_of
from cpmind.checker.triangles import Triangles
from cpmind.strategy.search import driver
from cpmind.support import Budget
from cpmind.support.effort import Effort
from tests import brute
from tests.brute import small_game
from tests.checker.test_mutations import changed_refutations
from tests.checker.test_plain_checker import PLAIN, verdict_of_both
from tests.checker.test_refutation import made_of
from tests.checker.test_triangles import WIDE, oracle_of, parts, places, plain

NOTHING = lzma.compress(b"")
GAMES = [small_game(2, 3, lies=3), small_game(3, 2, lies=3), small_game(2, 4, False, lies=3)]


def with_a_lie_more(position):
    return frozenset((code, spare + 1) for code, spare in position)


def lifted(certificate):
    evidence = replace(certificate.evidence, bounds=(*certificate.evidence.bounds, Bound.LIFTING))
    game = certificate.game.with_lies(certificate.game.lies + 1)
    return replace(certificate, game=game, depth=certificate.depth + 1, evidence=evidence)


def decided(game, depth):
    return cpmind.exists(game, depth=depth, ending="hit", without="lifting", workers=1)


@settings(max_examples=60)
@given(places(GAMES, 8))
def test_a_lost_position_with_enough_candidates_is_firm(drawn):
    game, position = drawn[0], plain(*drawn)
    for q in range(1, 4):
        ample = sum(spare >= q - 2 for _, spare in position) >= q + 2
        if ample and not brute.wins(game, position, q, "hit"):
            assert not brute.wins(game, with_a_lie_more(position), q + 1, "hit")


@settings(max_examples=40)
@given(places(GAMES, 8))
def test_no_bound_deals_with_a_guess_that_wins(drawn):
    game, place = drawn
    scorer, position = scorer_of(game, hit=True), with_a_lie_more(plain(*drawn))
    lift = Lift(scorer, made_of(game, (Reason.REPLIES,)), True, Effort(Budget(), 10**6))
    for q in range(1, 5):
        doubtful = lift._in_doubt(place._replace(depth=q), None)
        for guess in np.setdiff1d(place.codes, doubtful):
            left = parts(game, position, scorer.code(guess))
            assert not all(brute.wins(game, part, q, "hit") for part in left)


@settings(max_examples=25)
@given(places([it for it in WIDE if it.feedback == "black-white"], 70))
def test_the_quick_firm_triangles_are_firm_by_their_definition(drawn):
    game, place = drawn
    fields = {"pegs": game.pegs, "symbols": game.symbols, "repeats": game.repeats, "lies": 2}
    rules = PLAIN["Rules"](fields | {"feedback": "black-white"}, True, PLAIN["Columns"](NOTHING))
    levels = tuple(sum(1 << int(it) for it in place.codes[place.spares >= s]) for s in range(3))
    triangles = Triangles(oracle_of(game), place.codes, place.spares, firm=True)
    for guess in np.setdiff1d(place.codes, triangles.unbeaten(place.spares[None])[0]).tolist():
        assert any(PLAIN["firm_by_triangle"](rules, it) for it in rules.outcomes(levels, guess))


def test_a_lifted_file_is_accepted_only_if_its_claim_is_true():
    rng, verdicts = random.Random(3), Counter()
    for shape in [(1, 3), (1, 5), (2, 2), (2, 3), (3, 2), (2, 4), (2, 3, False), (3, 3, False)]:
        for lies in range(3):
            game = small_game(*shape, lies=lies)
            value, more = (cpmind.bounds(game.with_lies(lies + it), ending="hit") for it in (0, 1))
            good = decided(game, value.lower - 1).certificate
            mutants = list(changed_refutations(good.evidence, game.size, rng))
            for evidence in mutants[:1] + rng.sample(mutants, 3):
                accepted = verdict_of_both(lifted(replace(good, evidence=evidence)))
                assert not accepted or more.lower > value.lower
                verdicts[accepted, more.lower > value.lower] += 1
    assert min(verdicts[True, True], verdicts[False, False]) >= 10


@pytest.mark.parametrize("ending", ["identify", "certain"])
def test_lifting_is_refused_under_another_ending(ending):
    certificate = lifted(decided(small_game(2, 4), 3).certificate)
    assert verdict_of_both(certificate)
    assert verdict_of_both(replace(certificate, ending=ending)) is False


def test_the_search_lifts_where_it_can_and_goes_on_where_it_cannot(monkeypatch):
    answer = cpmind.exists(Game(lies=2), depth=7, ending="hit", workers=1)
    assert (answer.status, answer.certificate.evidence.bounds[-1]) == (Status.NO, Bound.LIFTING)
    monkeypatch.setattr(driver, "LIFTED_DEPTH", 1)
    game = small_game(1, 5, lies=1)  # lost in 4 with no lies, and won in 5 with any number
    assert cpmind.exists(game, depth=5, ending="hit", engine="search").status is Status.YES
    assert cpmind.bounds(game, ending="hit", engine="search").range == "5"
