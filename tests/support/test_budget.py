import math
from types import SimpleNamespace

import pytest

from cpmind import InputError, LimitReached, Progress
from cpmind.support import Budget


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0, monotonic=lambda: clock.now)
    monkeypatch.setattr("cpmind.support.budget.time", clock)
    return clock


def test_a_budget_runs_out(clock):
    budget = Budget.of(5)
    clock.now += 3
    assert (budget.remaining, budget.expired) == (2, False)
    budget.check()
    clock.now += 3
    assert (budget.remaining, budget.expired) == (0, True)
    with pytest.raises(LimitReached):
        budget.check()


def test_a_step_ends_no_later_than_the_whole(clock):
    assert Budget.of(None).remaining == math.inf
    assert Budget.of(None).at_most(2).remaining == 2
    assert Budget.of(1).at_most(2).remaining == 1


@pytest.mark.parametrize("seconds", [-1, math.nan])
def test_a_senseless_limit_is_refused(seconds):
    with pytest.raises(InputError, match="time limit"):
        Budget.of(seconds)


def test_progress_reaches_the_callback_from_a_step():
    heard = []
    Budget.of(None, heard.append).at_most(9).report("counting", 0.5)
    assert heard == [Progress("counting", 0.5)]
