"""The codemakers in every kind of game, against the rules of tests/brute.py."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpmind import Board, Game, InputError
from cpmind.advise.rules import CODEMAKERS
from cpmind.play.codemakers import make_codemaker
from cpmind.play.loop import BreakingMatch
from cpmind.support import Budget
from tests import brute
from tests.variants import any_game


@pytest.mark.parametrize("codemaker", CODEMAKERS)
@given(st.data(), any_game(), st.booleans(), st.integers(0, 99))
@settings(max_examples=60)
def test_a_codemaker_keeps_to_the_rules_of_any_game(codemaker, data, game, held, seed):
    secret = data.draw(st.sampled_from(list(game.codes()))) if held else None
    match = BreakingMatch(game, ending="hit", codemaker=codemaker, secret=secret, seed=seed)
    for guess in data.draw(st.lists(st.sampled_from(list(game.guesses())), max_size=6)):
        if not match.over:
            assert game.scoring.is_win(match.guess(guess)) == match.over
    if not match.over:
        match.resign()
    assert match.secret in brute.candidates(match.board)
    assert match.secret == secret or not held
    assert not match.lies() or codemaker != "honest"


def test_a_random_liar_keeps_within_the_largest_slip_and_does_lie():
    game, slips = Game(lies=1, max_slip=1), []
    for seed in range(40):
        answer = BreakingMatch(game, codemaker="random", secret="3632", seed=seed).guess("3526")
        slips.append(game.scoring.slip(answer, game.score("3632", "3526")))
    assert set(slips) == {0, 1}


@pytest.mark.parametrize("rate", [0, 0.1, 1])
def test_a_random_liar_lies_at_its_rate(rate):
    makers = (make_codemaker(f"random:{rate}", Game(), secret="3632", seed=it) for it in range(400))
    answers = [it.answer(Board(Game(lies=1)), tuple("3526"), Budget()) for it in makers]
    assert 1 - answers.count((1, 2)) / 400 == pytest.approx(rate, abs=0.04 * (0 < rate < 1))


@pytest.mark.parametrize("name", ["random:", "random:2", "random:nan", "random:10%", "honest:0.1"])
def test_a_bad_rate_is_refused(name):
    with pytest.raises(InputError, match="random:"):
        make_codemaker(name, Game())


def test_a_false_mark_may_be_in_any_place_and_of_either_other_colour():
    game = Game(pegs=2, symbols="AB", feedback="marks", false_marks=1)
    answers = {str(BreakingMatch(game, secret="AB", seed=seed).guess("AA")) for seed in range(40)}
    assert answers == {"Y-", "--", "GY", "GG"}
