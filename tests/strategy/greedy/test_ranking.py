from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from cpmind import Board, Game, Score
from cpmind.advise.candidates import Listed
from cpmind.advise.codebreakers import RANKINGS
from cpmind.rules import Ending
from cpmind.space.codes import Codes
from cpmind.space.position import Position
from cpmind.strategy.greedy import ranking
from cpmind.strategy.greedy.choice import Drawn, First, Quick, Ranked
from cpmind.strategy.greedy.ranking import best_guess, best_guesses
from cpmind.support import Budget
from tests import brute
from tests.play import oracle
from tests.variants import any_board

CHOICES = [First(), Drawn(), Quick(), *map(Ranked, RANKINGS.values())]


@given(st.data(), st.integers(1, 20), st.sampled_from(["black", "black-white"]))
@settings(max_examples=40)
def test_scores_are_the_true_ones_at_any_size(data, pegs, feedback):
    game = Game(pegs=pegs, symbols="abcd", feedback=feedback)
    code = st.tuples(*[st.sampled_from(game.symbols)] * pegs)
    codes = data.draw(st.lists(code, min_size=1, max_size=4))
    listed = Codes.of(game, codes)
    table = [
        [game.scoring.score_of(answer) for answer in row]
        for row in listed.answers_from(listed).tolist()
    ]
    assert table == [[brute.true_score(game, a, b) for a in codes] for b in codes]
    paired = listed.paired_answers(Codes.of(game, codes[::-1]))
    assert [game.scoring.score_of(a) for a in paired.tolist()] == [
        row[-1 - i] for i, row in enumerate(table)
    ]


@pytest.mark.parametrize("rule", RANKINGS)
@given(oracle.boards(oracle.games(64)), st.booleans(), st.sampled_from([0, 1 << 30]))
@settings(max_examples=40)
def test_a_ranking_plays_what_its_definition_says(rule, board, own, pairs_worth_symmetry):
    assume(spare := oracle.spare_lies(board, "certain"))
    position = Listed().position(board, Budget())
    with mock.patch.object(ranking, "_PAIRS_WORTH_SYMMETRY", pairs_worth_symmetry):
        guess = best_guess(RANKINGS[rule], position, Budget(), candidates_only=own)
    expected = oracle.ranked_guess(rule, board.game, spare, candidates_only=own)
    assert position.space.code(guess) == expected


@pytest.mark.parametrize("choice", CHOICES)
@given(st.data(), oracle.games(64), st.sampled_from([1, 3, 30, 2000]))
@settings(max_examples=30)
def test_every_answer_costs_some_candidate_a_lie_so_no_rule_loops(choice, data, game, most_spare):
    start = Position.start(game)
    lies = st.lists(st.integers(-1, most_spare), min_size=game.size, max_size=game.size)
    position = start.with_spare(start.spare * 0 + data.draw(lies))
    assume(len(position) > 1)
    with mock.patch("cpmind.strategy.greedy.choice.MAX_QUICK_PAIRS", 4 * game.size):
        guess = position.space.code(choice.guess(position, Budget()))
    assert len(set(position.cut(guess).truths)) > 1


@pytest.mark.parametrize("rule", RANKINGS)
@pytest.mark.parametrize("way", [{}, {"_MOST_COUNTED": 0}, {"_GUESSES_WORTH_SCANNING": 0}])
@given(any_board(), st.booleans())
@settings(max_examples=25)
def test_in_any_game_a_ranking_goes_by_what_each_answer_leaves(rule, way, board, own):
    assume(len(spare := brute.candidates(board := board.with_ending("hit"))) > 2)
    position = Position.of(board)
    with mock.patch.multiple(ranking, TIE=ranking.TIE, **way):
        guess = best_guess(RANKINGS[rule], position, Budget(), candidates_only=own)
    expected = oracle.ranked_guess(rule, board.game, spare, candidates_only=own)
    assert position.space.code(guess) == expected


@pytest.mark.parametrize("rule", RANKINGS)
@pytest.mark.parametrize("false_marks", [0, 1, 2])
def test_the_compiled_scan_keeps_the_cheapest_guesses(rule, false_marks):
    game = Game(pegs=4, colors=5, feedback="marks", false_marks=false_marks)
    start, dice = Position.start(game, Ending.HIT), np.random.default_rng(false_marks)
    for size in (3, 5, 9, 30, 70):
        position = start.only(np.sort(dice.choice(game.size, size, replace=False)))
        cost = ranking.costs(RANKINGS[rule], np.arange(game.size), position, Budget())
        with mock.patch.object(ranking, "_GUESSES_WORTH_SCANNING", 0):
            best = best_guesses(RANKINGS[rule], position, 9, Budget(), candidates_only=False)
        assert cost[best] == pytest.approx(np.sort(cost)[:9])


def test_random_depends_on_its_seed_and_on_nothing_else():
    position = Listed().position(Board(Game()).with_clue("1122", Score(1, 0)), Budget())
    guesses = [Drawn(seed).guess(position, Budget()) for seed in [*range(9), 0]]
    assert guesses[0] == guesses[-1]
    assert len(set(guesses)) > 5
    assert set(guesses) <= set(position.candidates)
