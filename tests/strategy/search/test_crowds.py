"""Crowds pay only in large games, so here they are made for every position."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpmind.checker.places import Place
from cpmind.checker.refutation import Walk
from cpmind.checker.scorer import scorer_of
from cpmind.space.space import space_of
from cpmind.strategy.runtime.blocked import blocked_table
from cpmind.strategy.runtime.workspace import SearchSetup
from cpmind.strategy.search import crowds
from cpmind.strategy.search.graph import as_refutation
from cpmind.strategy.search.solver import Solver
from cpmind.strategy.search.task import Outcome, Task
from cpmind.support import Budget
from cpmind.support.effort import Effort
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


@pytest.mark.parametrize(("size", "hit"), [(450, False), (480, True), (520, False)])
def test_the_checker_covers_every_guess_that_a_crowd_closes(size, hit):
    """MM(4,5) has two groups of guesses. In parts of these sizes, many are only just closed."""
    game, random = small_game(4, 5), np.random.default_rng(size)
    space, spares = space_of(game), np.where(random.permutation(625) < size, 0, -1).astype(np.int8)
    result = run(space, spares, hit, 3 + hit)
    assert result.outcome is Outcome.LOST
    assert result.work != run(space, spares, hit, 3 + hit, "crowds").work
    refutation = as_refutation(result.evidence, space, blocked_table(game, Budget(), hit=hit))
    codes = np.flatnonzero(spares == 0).astype(np.uint16)
    walk = Walk(scorer_of(game, hit=hit), refutation, hit, Effort(Budget.of(600), 0))
    walk.check(len(refutation.reasons) - 1, Place(codes, spares[codes], 3 + hit, ()))
