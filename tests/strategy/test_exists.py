"""What `exists` does for every engine: the choice of one, the check, limits and files."""

from dataclasses import replace

import pytest

import cpmind
from cpmind import Game, InputError, LimitReached, Status
from cpmind.errors import InternalError
from cpmind.strategy.decision import Decision
from cpmind.strategy.sat.engine import TreeEngine
from tests.brute import small_game

GAME = small_game(2, 3, lies=1)  # takes 6


@pytest.mark.parametrize(
    ("engine", "depth", "status", "evidence"),
    [
        ("sat", 6, Status.YES, "certificate"),
        ("sat", 5, Status.NO, "unchecked"),
        ("search", 6, Status.YES, "certificate"),
        ("search", 5, Status.NO, "certificate"),
        ("search", 500, Status.YES, "certificate"),
    ],
)
def test_an_answer_and_its_certificate(engine, depth, status, evidence, tmp_path):
    path = tmp_path / "answer.cert"
    answer = cpmind.exists(GAME, depth=depth, engine=engine, certificate=path)
    assert (answer.status, answer.engine, answer.evidence) == (status, engine, evidence)
    assert path.exists() == (evidence == "certificate")
    if path.exists():
        verdict = cpmind.verify(path)
        assert (verdict.valid, verdict.depth, verdict.game) == (True, depth, GAME)
        assert verdict.claim == ("at-most" if status is Status.YES else "more-than")


@pytest.mark.parametrize(
    ("game", "options", "engine", "evidence"),
    [
        (GAME, {}, "search", "certificate"),
        (GAME, {"certificate": False}, "sat", "drat"),
        (GAME, {"certificate": False, "without": "memo"}, "search", "certificate"),
        (GAME, {"without": "cubes, LAZY"}, "sat", "unchecked"),
        (GAME, {"without": "all"}, "search", "certificate"),
        (small_game(3, 3), {"certificate": False}, "sat", "drat"),
        (small_game(3, 4, lies=1), {"certificate": False}, "search", "certificate"),
        (small_game(1, 2, lies=20), {}, "sat", "drat"),
    ],
)
def test_what_auto_takes(game, options, engine, evidence):
    answer = cpmind.exists(game, depth=2, **options)
    assert (answer.status, answer.engine, answer.evidence) == (Status.NO, engine, evidence)


def test_a_loss_at_the_deepest_search_is_not_a_no(monkeypatch):
    monkeypatch.setattr("cpmind.strategy.search.driver.MAX_DEPTH", 4)
    with pytest.raises(InputError, match="the search goes 4 guesses deep"):
        cpmind.exists(GAME, depth=6, engine="search")
    best = cpmind.bounds(GAME, engine="search")
    assert (best.status, best.lower, best.upper) == (Status.UNKNOWN, 5, 7)


def test_a_k_that_finds_nothing_is_unknown():
    answer = cpmind.exists(small_game(3, 4, lies=1), depth=5, ending="hit", k=1)
    assert (answer.status, answer.certificate) == (Status.UNKNOWN, None)
    assert answer.reason.startswith("k = 1 found no strategy")


@pytest.mark.parametrize("options", [{"engine": "sat"}, {"engine": "search"}, {"static": True}])
def test_a_time_limit_gives_unknown_and_no_file(options, tmp_path):
    answer = cpmind.exists(GAME, depth=6, time_limit=0, certificate=tmp_path / "a.cert", **options)
    assert (answer.status, answer.evidence) == (Status.UNKNOWN, None)
    assert "time limit" in answer.reason
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("target", "error", "reason"),
    [
        ("sat.engine.TreeEngine", LimitReached("still compiling"), "still compiling"),
        ("sat.engine.TreeEngine.decide", MemoryError(), "memory ran out"),
    ],
)
def test_a_limit_in_an_engine_gives_unknown(target, error, reason, monkeypatch):
    def fail(*_):
        raise error

    monkeypatch.setattr(f"cpmind.strategy.{target}", fail)
    for answer in cpmind.exists(GAME, depth=6, engine="sat"), cpmind.bounds(GAME, engine="sat"):
        assert answer.status is Status.UNKNOWN
        assert answer.reason.endswith(reason)


@pytest.mark.parametrize(
    ("forge", "cause"),
    [
        (lambda six: Decision(Status.YES), "gave no strategy"),
        (lambda six: Decision(Status.YES, six), "proved another"),
        (lambda six: Decision(Status.NO, replace(six, depth=5)), "proved another"),
        (lambda six: Decision(Status.YES, replace(six, depth=5)), "the checker rejected"),
    ],
)
def test_no_answer_gets_past_the_checker(forge, cause, monkeypatch):
    six = cpmind.exists(GAME, depth=6, engine="sat").certificate
    monkeypatch.setattr(TreeEngine, "decide", lambda *_: forge(six))
    with pytest.raises(InternalError, match=cause):
        cpmind.exists(GAME, depth=5, engine="sat")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"depth": None}, "--depth"),
        ({"depth": -1}, "the depth must be"),
        ({"depth": 2.5}, "the depth must be"),
        ({"ending": "win"}, "ending must be one of"),
        ({"engine": "cpsat"}, "engine must be one of"),
        ({"without": ["pairs"]}, "'pairs' is not one of the techniques"),
        ({"engine": "sat", "k": 3}, "--engine sat goes with the SAT engine and --k with"),
        ({"engine": "search", "proof": "proofs"}, "--proof goes with the SAT engine"),
        ({"without": "lazy,memo"}, "--without lazy goes with the SAT engine"),
        ({"guesses": "11 12"}, "give --static too"),
        ({"k": 0}, "k must be"),
        ({"memory": 0}, "the memory, in MB, must be"),
        ({"seed": -1}, "the seed must be"),
        ({"workers": 0}, "workers must be"),
        ({"time_limit": -1}, "the time limit must be"),
        ({"certificate": "missing/a.cert"}, "cannot write to missing/a.cert"),
        ({"certificate": "."}, "not a regular file"),
        ({"certificate": ""}, "is empty"),
        ({"certificate": "a", "checkpoint": "./a"}, "both the certificate and the checkpoint"),
        ({"proof": __file__}, "it is not a folder"),
    ],
)
def test_bad_questions_are_refused_before_any_work(options, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=cause):
        cpmind.exists(GAME, **{"depth": 6} | options)
    assert not list(tmp_path.iterdir())


def test_a_game_too_large_for_the_search_is_refused():
    with pytest.raises(InputError, match="at most 32,768 codes"):
        cpmind.exists(Game(pegs=100), depth=9)


def test_the_search_reports_its_speed_and_share():
    reports = []
    cpmind.exists(Game(), depth=5, workers=1, progress=reports.append)
    assert any("positions a second" in each.message and 0 <= each.done <= 1 for each in reports)
