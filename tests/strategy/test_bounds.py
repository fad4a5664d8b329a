"""`bounds` is true at any moment, and keeps the files of its two bounds and no others."""

import pytest

import cpmind
from cpmind import InputError, LimitReached, Status
from cpmind.strategy import worst
from cpmind.strategy.decision import TooLarge
from cpmind.strategy.sat.engine import TreeEngine
from tests.brute import small_game

GAME = small_game(2, 3, lies=1)
VALUES = {"certain": 6, "identify": 5, "hit": 5}


def names(paths):
    return sorted(path.name.removeprefix("mm-2-3-lies-1-certain-") for path in paths)


@pytest.fixture
def obstacle(monkeypatch):
    """Make the SAT engine raise an error at some depths."""
    decide = TreeEngine.decide

    def place(error, depths):
        def blocked(self, depth, budget):
            if depth in depths:
                raise error
            return decide(self, depth, budget)

        monkeypatch.setattr(TreeEngine, "decide", blocked)

    return place


@pytest.mark.parametrize("engine", ["sat", "search"])
@pytest.mark.parametrize(("ending", "value"), VALUES.items())
def test_the_bounds_meet(engine, ending, value):
    best = cpmind.bounds(GAME, ending=ending, engine=engine)
    assert (best.status, best.lower, best.upper, best.reason) == (Status.OK, value, value, None)
    assert best.lower_evidence == ("unchecked" if engine == "sat" else "certificate")
    assert cpmind.verify(best.upper_certificate).depth == value


def test_one_code_takes_no_guess_to_identify():
    best = cpmind.bounds(small_game(1, 1), ending="identify")
    assert (best.lower, best.upper, best.lower_evidence) == (0, 0, None)


def test_only_the_last_certificates_stay_and_older_files_are_kept(tmp_path):
    cpmind.exists(GAME, depth=3, certificate=tmp_path / "mm-2-3-lies-1-certain-more-than-3.cert")
    best = cpmind.bounds(GAME, certificates=tmp_path)
    assert names(best.certificates) == ["at-most-6.cert", "more-than-5.cert"]
    assert names(tmp_path.iterdir()) == ["at-most-6.cert", "more-than-3.cert", "more-than-5.cert"]
    assert all(cpmind.verify(path).valid for path in tmp_path.iterdir())


def test_only_the_last_proof_stays(tmp_path):
    best = cpmind.bounds(GAME, proof=tmp_path)
    assert (best.engine, best.lower_evidence) == ("sat", "drat")
    assert names(tmp_path.iterdir()) == names(best.proof_files)
    assert "more-than-5.drat" in names(best.proof_files)


def test_a_fixed_k_still_closes_and_one_checkpoint_serves(tmp_path):
    for _ in range(2):
        best = cpmind.bounds(GAME, k=1, checkpoint=tmp_path / "work")
        assert (best.lower, best.upper) == (6, 6)
    assert [path.name for path in tmp_path.iterdir()] == ["work"]


def test_no_time_gives_the_trivial_bounds():
    best = cpmind.bounds(GAME, engine="sat", time_limit=0)
    assert (best.status, best.range, best.upper) == (Status.UNKNOWN, "0 or more", None)
    assert best.reason == "the time limit was reached"


def test_the_upper_side_goes_on_when_the_lower_gives_up(obstacle):
    obstacle(LimitReached("too hard"), {4, 5})
    best = cpmind.bounds(GAME, engine="sat")
    assert (best.status, best.range) == (Status.UNKNOWN, "4 to 6")
    assert best.reason == "at depth 4, too hard"


@pytest.mark.parametrize("head_start", [0.0, 1000.0])
def test_a_depth_that_is_too_large_ends_with_the_bounds_so_far(head_start, obstacle, monkeypatch):
    monkeypatch.setattr(worst, "HEAD_START", head_start)
    obstacle(TooLarge("too large"), range(4, 100))
    best = cpmind.bounds(GAME, engine="sat")
    assert (best.range, best.reason) == ("4 to 7", "at depth 4, too large")


def test_a_game_that_is_too_large_is_refused():
    with pytest.raises(InputError, match="--engine search"):
        cpmind.bounds(small_game(5, 8), engine="sat")


def test_ctrl_c_carries_the_bounds_so_far(obstacle, monkeypatch):
    monkeypatch.setattr(worst, "HEAD_START", 1000.0)
    obstacle(KeyboardInterrupt(), {4})
    with pytest.raises(KeyboardInterrupt) as caught:
        cpmind.bounds(GAME, engine="sat")
    assert caught.value.__notes__ == ["The bounds so far: 4 to 7 guesses."]


def test_progress_names_the_bounds_and_the_depth():
    reports = []
    cpmind.bounds(GAME, engine="sat", progress=reports.append)
    assert reports[0].message == "0 to 7; trying 0: starting"
