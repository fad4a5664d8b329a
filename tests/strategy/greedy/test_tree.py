import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpmind import LimitReached
from cpmind.advise.codebreakers import RANKINGS
from cpmind.rules import Ending
from cpmind.space.position import Position
from cpmind.strategy.greedy.choice import Ranked
from cpmind.strategy.greedy.playout import Playout
from cpmind.strategy.greedy.tree import Tree
from cpmind.support import Budget
from cpmind.support.workers import open_pool
from tests.brute import small_game
from tests.play import oracle


def tree_lengths(game, rule, ending, *, own=False, workers=1, time_limit=None):
    every, budget = Position.start(game).space.guesses, Budget.of(time_limit)
    with open_pool(workers) as pool:
        return Tree(every, RANKINGS[rule], pool, budget, candidates_only=own).lengths(ending)


def played_lengths(game, rule, ending, *, own=False):
    return Playout(Budget()).lengths(Ranked(RANKINGS[rule], own), Position.start(game, ending))


@pytest.mark.parametrize("rule", RANKINGS)
@given(oracle.games(256, most_lies=0), oracle.endings, st.booleans())
@settings(max_examples=25)
def test_the_compiled_tree_is_the_plain_one(rule, game, ending, own):
    compiled = tree_lengths(game, rule, ending, own=own)
    assert compiled.tolist() == played_lengths(game, rule, ending, own=own).tolist()


@pytest.mark.parametrize("size", [(3, 9), (3, 9, False), (6, 3), (9, 2), (4, 5, True, "black")])
@pytest.mark.parametrize("rule", ["minimax", "entropy"])
def test_two_workers_agree_on_games_of_several_blocks(size, rule):
    game = small_game(*size)
    compiled = tree_lengths(game, rule, Ending.CERTAIN, workers=2)
    assert compiled.tolist() == played_lengths(game, rule, Ending.CERTAIN).tolist()


def test_the_deadline_stops_it():
    with pytest.raises(LimitReached):
        tree_lengths(small_game(4, 6), "minimax", Ending.CERTAIN, time_limit=0)
