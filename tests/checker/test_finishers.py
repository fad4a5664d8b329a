from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpmind import verify
from cpmind.certificate import build as compact
from cpmind.checker.finishers import Finishers, first_finisher
from cpmind.checker.scorer import scorer_of
from cpmind.support import Budget
from cpmind.support.effort import Effort
from tests.brute import small_game
from tests.certificate.plans import best_certificate, compacted, separates

GAMES = [small_game(1, 5), small_game(4, 4), small_game(5, 3, feedback="black")]


@given(st.sampled_from(GAMES), st.integers(0, 200), st.integers(0, 2**32))
def test_finishers_are_judged_as_the_definition_would(game, length, seed):
    rng, rules, codes = np.random.default_rng(seed), scorer_of(game), list(game.codes())
    # Most of the list is one guess, so that the first that serves is often far down.
    finishers = rng.integers(0, game.size, length) * (rng.random(length) < 0.1)
    sizes = rng.integers(2, min(game.size, 8) + 1, 5)
    positions = [rng.choice(game.size, size, replace=False) for size in sizes]

    def plainly(position):
        candidates = {(codes[code], 0) for code in position}
        distinct = dict.fromkeys(finishers.tolist())
        return next((g for g in distinct if separates(game, candidates, codes[g])), None)

    expected = list(map(plainly, positions))
    assert [first_finisher(rules, finishers, position) for position in positions] == expected
    at_once = Finishers(rules, finishers, Effort(Budget(), 0))
    unfinished = at_once.unfinished(sizes, np.concatenate(positions))
    assert unfinished.tolist() == [guess is None for guess in expected]


@pytest.mark.parametrize("most", [1, 4096])
@pytest.mark.parametrize("game", [small_game(2, 4), small_game(2, 3, lies=1)], ids=str)
def test_a_compact_strategy_is_smaller_and_as_long(game, most, monkeypatch):
    monkeypatch.setattr(compact, "MAX_FINISHERS", most)
    whole = best_certificate(game, "identify")
    small = compacted(whole)
    assert 0 < len(small.evidence.finishers) <= most
    assert len(small.evidence.branch_targets) < len(whole.evidence.branch_targets)
    assert verify(small).worst == whole.depth
    assert not verify(replace(small, depth=whole.depth - 1))
    assert compacted(small).evidence is small.evidence
