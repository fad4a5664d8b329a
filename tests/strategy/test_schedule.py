"""The schedule of `bounds`, against a pretended engine and clock."""

import math

from hypothesis import given
from hypothesis import strategies as st

from cpmind.strategy.worst import Schedule


def run(value, cost, seconds=math.inf):
    """Play out a game that takes `value` guesses, where a depth takes `cost(depth)` seconds."""
    schedule, clock = Schedule(margin=4), 0.0
    while clock < seconds and (attempt := schedule.next()) is not None:
        side, depth, allowed = attempt
        assert depth >= schedule.lower and (schedule.upper is None or depth < schedule.upper)
        spent = min(cost(depth), allowed)
        side.spent, clock = side.spent + spent, clock + spent
        if spent < cost(depth) or spent == math.inf:
            side.ran_out(depth)
        elif depth < value:
            schedule.lower = depth + 1
        else:
            schedule.upper = depth
    return schedule, clock


@given(st.integers(0, 15), st.lists(st.floats(0.001, 500), min_size=5, max_size=5))
def test_the_bounds_meet_whatever_each_depth_costs(value, costs):
    schedule, _ = run(value, lambda depth: costs[depth % 5])
    assert schedule.lower == schedule.upper == value


def test_a_hopeless_refutation_does_not_starve_the_upper_side():
    schedule, _ = run(9, lambda depth: math.inf if depth in (7, 8) else 3, seconds=500)
    assert (schedule.lower, schedule.upper) == (7, 9)


def test_a_hard_depth_costs_a_small_multiple_of_its_own_time():
    schedule, clock = run(9, lambda depth: 1000 if depth == 9 else 0.1)
    assert schedule.lower == schedule.upper == 9
    assert clock < 1100
