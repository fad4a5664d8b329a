"""Games with lists of codes and with other feedback, and a machine that misbehaves."""

import errno
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numba.core.caching import IndexDataCacheFile

from cpmind import Game, InputError
from cpmind.certificate.model import Claim
from cpmind.rules import Ending
from cpmind.space.position import Position
from cpmind.space.space import space_of
from cpmind.strategy.options import Options
from cpmind.strategy.runtime.jit import kernel
from cpmind.strategy.search.driver import open_search
from cpmind.support import Budget
from tests import brute
from tests.variants import any_game

WORDS = Game(codes=["112", "121", "211", "123"], symbols="123")


def is_won(game, ending, depth, **options):
    start = Position.start(game, ending)
    with open_search(start, Options(workers=1, memory=16, **options), Budget()) as search:
        return search.decide(depth, Budget()).certificate.claim is Claim.AT_MOST


def wins(game, position, depth, ending):
    if len(position) <= 1:
        return not position or depth >= ending.closing
    return depth > 0 and any(
        all(
            wins(game, following, depth - 1, ending)
            for following in brute.positions_after(game, position, guess, ending).values()
        )
        for guess in game.guesses()
    )


@settings(max_examples=60)
@given(
    any_game().filter(lambda it: it.size > 1),
    st.sampled_from([Ending.HIT, Ending.IDENTIFY]),
    st.integers(1, 3),
)
def test_lists_and_every_feedback_agree_with_brute_force(game, ending, depth):
    game = replace(game, false_marks=0, max_slip=None, lies=min(game.lies, int(game.size < 10)))
    assert is_won(game, ending, depth) == wins(game, brute.start(game), depth, ending)


def test_marks_on_six_pegs_are_numbered_for_each_guess():
    game = Game(feedback="marks", codes=list(Game(pegs=6, colors=4).codes())[::13])
    assert len(space_of(game).answers) > 243
    assert is_won(game, Ending.HIT, 3) and not is_won(game, Ending.HIT, 2)


def test_a_checkpoint_tells_lists_of_one_length_apart(tmp_path):
    is_won(WORDS, Ending.HIT, 2, checkpoint=tmp_path / "run.db")
    other = replace(WORDS, code_list=["112", "121", "211", "333"])
    with pytest.raises(InputError, match="another game"):
        is_won(other, Ending.HIT, 2, checkpoint=tmp_path / "run.db")


def test_a_clock_that_stands_still_stops_no_search(monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 1.0)
    assert is_won(WORDS, Ending.HIT, 3)


def test_a_kernel_runs_though_the_disk_is_full(monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "save", fail)
    assert kernel(lambda number: number + 1)(1) == 2
