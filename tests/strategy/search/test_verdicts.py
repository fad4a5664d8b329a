"""The search's answers, against the table of values, brute force and SAT."""

import csv
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cpmind
from cpmind import Game, InputError, Status
from cpmind.strategy.limits import MAX_CODES, MAX_LIES
from cpmind.strategy.options import SEARCH_TECHNIQUES
from cpmind.strategy.search import driver
from tests import brute
from tests.brute import small_game

ENDINGS = ("certain", "identify", "hit")
TINY = [
    small_game(*shape, feedback, lies)
    for shape in [(1, 1, True), (1, 3, True), (2, 2, True), (2, 3, False), (3, 3, False)]
    for feedback in ("black-white", "black")
    for lies in range(3)
] + [small_game(2, 3, lies=1), small_game(3, 2, lies=1), small_game(3, 4, False)]


def cells():
    with (Path(__file__).parents[2] / "data" / "values.csv").open() as file:
        for row in csv.DictReader(file):
            shape = int(row["pegs"]), int(row["colors"]), row["repeats"] == "yes"
            game = small_game(*shape, row["feedback"], int(row["lies"]))
            for ending in filter(row.get, ENDINGS):
                yield pytest.param(game, ending, int(row[ending]), id=f"{game}, {ending}")


def search(game, ending, depth, **options):
    options = {"workers": 1, "memory": 256} | options
    return cpmind.exists(game, depth=depth, ending=ending, engine="search", **options)


def assert_value(game, ending, value, **options):
    for depth in range(max(value - 1, 0), value + 1):
        answer = search(game, ending, depth, **options)
        assert answer.status is (Status.YES if depth == value else Status.NO)
        assert answer.evidence == "certificate"


@pytest.mark.parametrize(("game", "ending", "value"), list(cells()))
def test_every_known_value(game, ending, value):
    assert_value(game, ending, value)


@pytest.mark.parametrize("technique", SEARCH_TECHNIQUES)
@settings(max_examples=12)
@given(game=st.sampled_from(TINY), ending=st.sampled_from(ENDINGS))
def test_brute_force_agrees_with_one_technique_off_or_only_it_on(technique, game, ending):
    value = brute.value(game, ending)
    assert_value(game, ending, value, without={technique})
    if game.lies < 2:
        assert_value(game, ending, value, without={*SEARCH_TECHNIQUES} - {technique})


@settings(max_examples=30)
@given(
    game=st.sampled_from([game for game in TINY if game.lies < 2]),
    ending=st.sampled_from(ENDINGS),
    depth=st.integers(0, 5),
    without=st.frozensets(st.sampled_from(list(SEARCH_TECHNIQUES))),
)
def test_sat_agrees(game, ending, depth, without):
    by_sat = cpmind.exists(game, depth=depth, ending=ending, engine="sat")
    assert search(game, ending, depth, without=without).status is by_sat.status
    assert by_sat.status is not Status.UNKNOWN


@settings(max_examples=40)
@given(
    game=st.sampled_from(TINY),
    ending=st.sampled_from(ENDINGS),
    workers=st.integers(1, 3),
    without=st.frozensets(st.sampled_from(["symmetry", "translation", "pigeonhole", "rings"])),
)
def test_splitting_at_every_level_changes_no_answer(game, ending, workers, without):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(driver, "QUOTAS", (1, 1, 1, 10**9))
        patch.setattr(driver, "SMALL_DEPTH", 0)
        assert_value(game, ending, brute.value(game, ending), workers=workers, without=without)


def test_a_heap_that_keeps_filling_up_changes_no_answer(monkeypatch):
    monkeypatch.setattr("cpmind.strategy.search.solver.MAX_HEAP_WORDS", 4096)
    assert_value(small_game(3, 4, lies=1), "certain", 6, memory=17)


def test_a_fixed_k_that_finds_nothing_is_unknown():
    answer = search(Game(lies=1), "hit", 6, k=1)
    assert (answer.status, answer.certificate) == (Status.UNKNOWN, None)
    assert search(Game(lies=1), "hit", 6).status is Status.NO


def test_rings_make_each_lie_cost_three_guesses():
    for lies in range(3):
        assert search(small_game(3, 3, False, lies=lies), "identify", 3 * lies + 1).status is (
            Status.NO
        )


def test_one_worker_gives_one_certificate(tmp_path):
    for name in "ab":
        search(Game(lies=1), "certain", 7, certificate=tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_the_time_limit_gives_unknown_and_progress_shows_the_rate():
    seen = []
    answer = search(Game(lies=3), "certain", 11, time_limit=0.5, progress=seen.append)
    assert answer.status is Status.UNKNOWN
    search(Game(lies=1), "certain", 7, progress=seen.append)
    steps = [step for step in seen if "positions a second" in step.message]
    assert any(0 < step.done < 1 for step in steps)


@pytest.mark.parametrize(
    ("game", "limit"),
    [(small_game(6, 6), f"{MAX_CODES:,} codes"), (Game(lies=MAX_LIES + 1), f"{MAX_LIES} lies")],
)
def test_a_game_too_large_is_refused_by_name(game, limit):
    with pytest.raises(InputError, match=limit):
        search(game, "certain", 9)
