"""A refutation is accepted only if what it claims is true, by brute force."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cpmind
from cpmind import InputError, Score
from cpmind.certificate.graph import starts_of
from cpmind.certificate.model import Certificate, Reason, Refutation
from cpmind.checker import counting
from cpmind.checker.orbits import Symmetries
from cpmind.checker.places import Place
from cpmind.checker.refutation import Walk
from cpmind.checker.scorer import scorer_of
from cpmind.checker.weighing import not_outweighed, renewed_base
from cpmind.rules import Ending
from cpmind.support import Budget
from cpmind.support.effort import Effort
from tests import brute
from tests.brute import small_game

GAMES = [
    small_game(1, 3, lies=1),
    small_game(2, 2, lies=2),
    small_game(2, 3, lies=1),
    small_game(2, 4),
    small_game(2, 3, False, "black", 1),
    small_game(3, 3, False, lies=2),
    small_game(3, 2, True, "black", 1),
]
games, endings = st.sampled_from(GAMES), st.sampled_from(list(Ending))


@cache
def tight_refutation(game, ending, without=()):
    depth = brute.value(game, ending) - 1
    answer = cpmind.exists(game, depth=depth, ending=ending, engine="search", without=without)
    assert answer.certificate.claim == "more-than"
    return answer.certificate


def made_of(game, *entries):
    """An entry is a reason, then replies of (guess, answer, target)."""
    replies = np.array([reply for _, *some in entries for reply in some], np.int32).reshape(-1, 3)
    return Refutation(
        (*scorer_of(game).answers, Score(0, 9)),
        np.array([reason for reason, *_ in entries], np.uint8),
        starts_of(np.array([len(entry) - 1 for entry in entries])),
        replies[:, 0],
        replies[:, 1].astype(np.uint8),
        replies[:, 2],
    )


def accepted(certificate):
    try:
        return cpmind.verify(certificate).valid
    except InputError:
        return False


def is_true(claim):
    return claim.depth < brute.value(claim.game, claim.ending)


@settings(max_examples=150)
@given(games, endings, endings, st.integers(0, 2), st.integers(0, 1), st.booleans())
def test_a_changed_claim_is_accepted_only_if_true(game, ending, other, deeper, fewer, bare):
    original = tight_refutation(game, ending, ("pigeonhole", "pair") if bare else ())
    assert accepted(original)
    easier = game.with_lies(max(game.lies - fewer, 0))
    mutant = replace(original, game=easier, ending=other, depth=original.depth + deeper)
    assert is_true(mutant) or not accepted(mutant)


@settings(max_examples=200)
@given(games, endings, st.integers(0, 2**32))
def test_no_change_to_the_evidence_makes_a_false_claim_pass(game, ending, seed):
    original = tight_refutation(game, ending, ("pigeonhole", "pair"))
    random = np.random.default_rng(seed)
    name = random.choice(["reasons", "reply_guesses", "reply_answers", "reply_targets"])
    column = getattr(original.evidence, name).copy()
    changed = random.random(len(column)) < 0.3
    column[changed] = random.integers(0, max(column.max(initial=0) + 1, 4), changed.sum())
    evidence = replace(original.evidence, **{name: column})
    assert not accepted(replace(original, depth=original.depth + 1, evidence=evidence))


@settings(max_examples=200)
@given(games, endings, st.integers(0, 2**32))
def test_an_invented_refutation_never_proves_a_false_claim(game, ending, seed):
    random, rules = np.random.default_rng(seed), scorer_of(game)
    entries = [(random.choice(list(Reason)),)]
    for target in range(random.integers(4)):
        answers = random.integers(0, len(rules.answers) + 1, rules.size)
        replies = [(guess, answer, target) for guess, answer in enumerate(answers)]
        translation = random.random() < 0.3
        entries.append(
            (Reason.TRANSLATION, replies[0]) if translation else (Reason.REPLIES, *replies)
        )
    depth = brute.value(game, ending)
    assert not accepted(Certificate(game, ending, depth, made_of(game, *entries)))


@pytest.mark.parametrize(
    "entries",
    [[(Reason.PAIR,)], [(Reason.PIGEONHOLE,)], [(Reason.PAIR,), (Reason.TRANSLATION, (0, 0, 0))]],
)
def test_a_lemma_of_identify_proves_nothing_under_hit(entries):
    game = small_game(1, 3, lies=2)  # three guesses hit it, however many lies
    certificate = Certificate(game, Ending.IDENTIFY, 3, made_of(game, *entries))
    assert cpmind.verify(certificate).valid
    verdict = cpmind.verify(replace(certificate, ending=Ending.HIT))
    assert not verdict.valid
    assert "does not suit this ending" in verdict.reason


def test_an_ending_given_as_text_is_that_ending():
    refutation = tight_refutation(small_game(1, 3, lies=1), Ending.IDENTIFY)
    assert not is_true(replace(refutation, ending=Ending.HIT))
    assert not cpmind.verify(replace(refutation, ending="hit")).valid
    assert cpmind.verify(replace(refutation, ending="identify")).valid
    with pytest.raises(InputError, match="ending must be one of"):
        replace(refutation, ending="win")


@settings(max_examples=200)
@given(games, st.booleans(), st.integers(2, 6), st.integers(0, 2**32))
def test_neither_counts_nor_symmetry_cover_a_guess_that_wins(game, hit, size, seed):
    """At the least depth that wins, list every losing guess: no winning one may then pass."""
    random, rules = np.random.default_rng(seed), scorer_of(game)
    codes = np.sort(random.permutation(rules.size)[:size]).astype(np.uint16)
    spares = random.integers(0, game.lies + 1, len(codes)).astype(np.int8)
    position = frozenset(zip(map(rules.code, codes), spares.tolist(), strict=True))
    ending = "hit" if hit else "identify"
    depth = next(q for q in range(99) if brute.wins(game, position, q, ending))

    def wins(guess):
        parts = brute.positions_after(game, position, guess, ending).values()
        return all(brute.wins(game, part, depth - 1, ending) for part in parts)

    winning = np.array([wins(guess) for guess in game.codes()])
    checker = Walk(rules, made_of(game, (Reason.REPLIES,)), hit, Effort(Budget(), 0))
    place = Place(codes, spares, depth, ())
    guesses = np.flatnonzero(winning)
    assert list(
        not_outweighed(checker.oracle, place, guesses, renewed_base(checker.oracle, place))
    ) == list(guesses)
    assert len(checker._by_symmetry(np.flatnonzero(~winning), place, guesses)) > 0
    classes = Symmetries(rules, None).classes(codes, spares, checker.effort)
    assert (winning[classes] == winning).all()


def test_a_missing_reply_is_named():
    game = small_game(2, 4)
    verdict = cpmind.verify(Certificate(game, Ending.IDENTIFY, 3, made_of(game, (Reason.REPLIES,))))
    assert verdict.reason == "at the start: the guess 11 has no reply"


@settings(max_examples=300)
@given(games, st.booleans(), st.integers(1, 6), st.integers(0, 2**32))
def test_an_overweight_position_is_lost(game, hit, depth, seed):
    random, rules = np.random.default_rng(seed), scorer_of(game)
    codes = random.permutation(rules.size)[: random.integers(2, 7)]
    spares = random.integers(0, game.lies + 1, len(codes)).astype(np.int8)
    answers = [set(row[codes]) - ({rules.win} if hit else set()) for row in rules.table]
    scales = counting.all_scales(depth, game.lies + 1, max(map(len, answers)), hit)
    position = frozenset(zip(map(rules.code, codes), spares.tolist(), strict=True))
    won = brute.wins(game, position, depth, "hit" if hit else "identify")
    assert not (won and counting.is_overweight(scales, spares))


@pytest.mark.parametrize("named", [None, [(0, 1, 1, 0, 2), (0, 1, 2, 1, 0)]])
def test_symmetry_covers_a_guess_only_where_it_fixes_the_spare_lies_too(named):
    rules = scorer_of(small_game(2, 3, lies=1))

    def covered_by_11(spares):
        codes = np.array([rules.number("11"), rules.number("22")])
        classes = Symmetries(rules, named).classes(codes, np.array(spares), Effort(Budget(), 0))
        covered = classes == rules.number("11")
        return ["".join(rules.code(guess)) for guess in np.flatnonzero(covered)]

    assert covered_by_11([1, 1]) == ["11", "22"]
    assert covered_by_11([1, 0]) == ["11"]


def test_an_entry_that_is_met_again_with_more_guesses_left_is_checked_again():
    game = small_game(1, 2)
    checker = Walk(scorer_of(game), made_of(game, (Reason.REPLIES,)), False, Effort(Budget(), 0))
    both = np.arange(2, dtype=np.uint16), np.zeros(2, np.int8)
    checker.check(0, Place(*both, 0, ()))
    with pytest.raises(Exception, match="has no reply"):
        checker.check(0, Place(*both, 1, ()))
