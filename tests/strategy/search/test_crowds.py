"""Crowds pay only in large games, so here they are made for every position."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cpmind
from cpmind.certificate.model import Certificate
from cpmind.rules import Ending
from cpmind.space.space import space_of
from cpmind.strategy.runtime.blocked import blocked_table
from cpmind.strategy.runtime.workspace import SearchSetup
from cpmind.strategy.search import crowds
from cpmind.strategy.search.graph import as_refutation
from cpmind.strategy.search.solver import Solver
from cpmind.strategy.search.task import Outcome, Task
from cpmind.support import Budget
from tests import brute
from tests.brute import small_game
from tests.strategy.search.test_kernels import TINY, plain, positions, question_of


def run(space, position, hit, depth, *without):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(crowds, "LEAST_BYTES", 0)
        patch.setattr(crowds, "PATIENCE", 1)
        solver = Solver(SearchSetup(space.game, hit, frozenset({"symmetry", *without}), memory=8))
    return solver.run(Task(solver.setup, question_of(space, position, depth), 0, 10**9))


@settings(max_examples=100)
@given(positions([*TINY, small_game(2, 4, lies=1)], 9), st.booleans())
def test_a_position_is_decided_as_by_brute_force(drawn, hit):
    space, position = drawn
    won = brute.wins(space.game, plain(space, position), 3 + hit, "hit" if hit else "identify")
    result = run(space, position, hit, 3 + hit, "translation", "triangle", "pair")
    assert result.outcome is (Outcome.WON if won else Outcome.LOST)


@pytest.mark.parametrize("hit", [False, True])
@pytest.mark.parametrize("game", [small_game(4, 5), small_game(4, 6, False)], ids=str)
def test_the_checker_covers_every_guess_that_a_crowd_closes(game, hit):
    """MM(4,5) has two groups of guesses, and each game is only just lost."""
    space, start = space_of(game), np.zeros(game.size, np.int8)
    result = run(space, start, hit, 3 + hit)
    assert result.outcome is Outcome.LOST
    assert result.work != run(space, start, hit, 3 + hit, "crowds").work
    refutation = as_refutation(result.evidence, space, blocked_table(game, Budget(), hit=hit))
    ending = Ending.HIT if hit else Ending.IDENTIFY
    assert cpmind.verify(Certificate(game, ending, 3 + hit, refutation))
