"""Crowds pay only in large games, so here they are made for every position."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpmind import Game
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


def check(game, spares, hit):
    """Refute a position with crowds, and have the checker go through that."""
    space, codes = space_of(game), np.flatnonzero(spares == 0).astype(np.uint16)
    result = run(space, spares, hit, 3 + hit)
    assert result.outcome is Outcome.LOST
    assert result.work != run(space, spares, hit, 3 + hit, "crowds").work
    refutation = as_refutation(result.evidence, space, blocked_table(game, Budget(), hit=hit))
    walk = Walk(scorer_of(game, hit=hit), refutation, hit, Effort(Budget.of(600), 0))
    walk.check(len(refutation.reasons) - 1, Place(codes, spares[codes], 3 + hit, ()))


@pytest.mark.parametrize(("size", "hit"), [(450, False), (480, True)])
def test_the_checker_covers_every_guess_that_a_crowd_closes(size, hit):
    """In parts of MM(4,5) of these sizes, many guesses are only just closed."""
    kept = np.random.default_rng(size).permutation(625) < size
    check(small_game(4, 5), np.where(kept, 0, -1).astype(np.int8), hit)


@pytest.mark.parametrize("slot", [0, 511, 512, 639])
def test_one_second_guess_in_any_group_keeps_a_first_guess_open(slot):
    """The first 48 secrets are the largest part of most questions, and only one cuts them fine."""
    cells = np.random.default_rng(0).integers(1, 8, (640, 120)) * (np.arange(120) >= 48)

    def game_of(cells):
        secrets, questions = [f"s{it}" for it in range(120)], [f"q{it}" for it in range(640)]
        return Game.from_answers(
            secrets, questions, lambda s, q: int(cells[int(q[1:]), int(s[1:])])
        )

    cells[1:7, :48] = np.arange(48) >> np.arange(6)[:, None] & 1  # so that all can be told apart
    fine = blocked_table(game_of(cells), Budget()).guess_of_slot[slot]
    cells[fine] = np.where(np.arange(120) < 48, np.arange(120) % 7, 7)
    check(game_of(cells), np.zeros(120, np.int8), False)
