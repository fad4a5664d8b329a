import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpmind import Board, Game, InputError, LimitReached, Score, verify
from cpmind.certificate.build import StrategyBuilder
from cpmind.certificate.model import Certificate, StaticStrategy
from cpmind.checker import replay
from cpmind.checker.scorer import Scorer
from cpmind.rules import Ending
from cpmind.support import effort
from tests.brute import small_game, true_score
from tests.certificate.plans import best_certificate, best_plan, certificate_of

GAME = small_game(2, 3, lies=1)


def static(game, guesses):
    evidence = StaticStrategy(tuple(map(game.code, guesses)))
    return Certificate(game, Ending.IDENTIFY, len(guesses), evidence)


@pytest.mark.parametrize(
    "game",
    [
        small_game(1, 1),
        small_game(3, 4),
        small_game(4, 4, repeats=False),
        small_game(3, 3, feedback="black"),
        Game(pegs=1, symbols=[f"s{n}" for n in range(70)]),
    ],
    ids=str,
)
def test_scores_are_those_of_the_definition(game):
    rules, codes = Scorer(game), list(game.codes())
    expected = [[true_score(game, secret, guess) for secret in codes] for guess in codes]
    assert [[rules.answers[answer] for answer in row] for row in rules.table.T] == expected
    assert list(rules.answers) == sorted(set(itertools.chain(*expected)))


def test_greenwells_six_guesses():
    guesses = ["1221", "2354", "3311", "4524", "5656", "6643"]
    assert verify(static(Game(), guesses)).worst == 6
    assert not verify(static(Game(), guesses[:5]))
    assert not verify(replace(static(Game(), guesses), depth=5))
    assert not verify(replace(static(Game(), guesses), ending=Ending.HIT))
    assert verify(static(Game(lies=1), guesses * 3))


@given(st.integers(0, 2), st.sampled_from(["black", "black-white"]), st.integers(0, 18), st.data())
def test_a_static_list_is_judged_as_every_pair_would_be(lies, feedback, length, data):
    game = small_game(2, 3, feedback=feedback, lies=lies)
    codes = list(game.codes())
    guesses = [data.draw(st.sampled_from(codes)) for _ in range(length)]
    verdict = verify(static(game, guesses))
    assert verdict.valid == all(
        sum(true_score(game, a, guess) != true_score(game, b, guess) for guess in guesses)
        > 2 * lies
        for a, b in itertools.combinations(codes, 2)
    )
    if not verdict.valid:
        assert [clue.guess for clue in verdict.line] == guesses
        assert sum(map(Board(game, verdict.line).is_consistent, set(verdict.candidates))) == 2


def test_small_batches_and_a_forgetful_memo_change_nothing(monkeypatch):
    certificate = best_certificate(GAME, "certain", lemmas=False)
    monkeypatch.setattr(replay, "BATCH", 30)
    monkeypatch.setattr(replay, "MEMO_BYTES", 500)
    assert verify(certificate).worst == 6
    assert not verify(replace(certificate, depth=5))


def test_shared_subtrees_are_not_replayed_for_every_line():
    game = small_game(1, 2, lies=40)
    builder = StrategyBuilder(Scorer(game).answers)
    node = builder.add_repeat(0)
    for _ in range(60):  # 2^60 lines, and few positions
        node = builder.add(0, {0: node, 1: node})
    assert verify(Certificate(game, Ending.IDENTIFY, 81, builder.build())).worst == 81


def test_a_position_that_is_reached_again_after_more_guesses_is_checked_again():
    game, ones, one = small_game(2, 2, lies=1), ("1", "1"), Score(1, 0)
    (first, branches), depth = best_plan(game, "identify")
    # Either of the two scores that no code gives leaves all four codes, and 11 then leaves two.
    shared = ones, {one: (ones, {one: (("1", "2"), {})})}
    soon = ones, {one: shared}
    late = ones, {one: soon}
    plan = first, branches | {Score(0, 1): soon, Score(1, 1): late}
    assert depth == 4
    assert verify(certificate_of(game, "identify", 9, plan)).worst == 6


def test_limits_give_no_verdict(monkeypatch):
    certificate = best_certificate(GAME, "certain")
    with pytest.raises(LimitReached, match="time limit"):
        verify(certificate, time_limit=0)
    builder = StrategyBuilder(Scorer(small_game(1, 3)).answers)
    node = builder.add(0)
    for _ in range(5000):
        node = builder.add(0, {0: node})
    endless = builder.build()
    with pytest.raises(LimitReached, match="400 guesses"):
        verify(Certificate(small_game(1, 3), Ending.IDENTIFY, 9999, endless))
    monkeypatch.setattr(effort, "FREE_STEPS", -(10**6))
    with pytest.raises(LimitReached, match="give a time limit"):
        verify(certificate)
    assert verify(certificate, time_limit=600)


@pytest.mark.parametrize(
    ("column", "change", "cause"),
    [
        ("branch_targets", lambda old: old + 1000, "cycle"),
        ("branch_targets", lambda old: old - 1000, "out of the graph"),
        ("guesses", lambda old: old + 9, "not a code"),
        ("repeats", np.ones_like, "has branches"),
        ("branch_answers", np.zeros_like, "rising order"),
        ("starts", lambda old: old[1:], "differ in length"),
    ],
)
def test_a_misshapen_graph_is_refused(column, change, cause):
    good = best_certificate(GAME, "certain")
    bad = replace(good.evidence, **{column: change(getattr(good.evidence, column))})
    with pytest.raises(InputError, match=cause):
        verify(replace(good, evidence=bad))
