"""The SAT engine against the table of values, with each solver, and at its limits."""

import pytest

import cpmind
from cpmind import InputError, Status
from cpmind.model.sat_solver import SOLVERS
from cpmind.strategy.sat import engine, size
from tests.brute import small_game
from tests.values import ENDINGS, known_values


def both_sides(game, ending, value, **options):
    answers = [
        cpmind.exists(game, depth=depth, ending=ending, **{"engine": "sat"} | options)
        for depth in (value - 1, value)
        if depth >= 0
    ]
    assert [answer.status for answer in answers[:-1]] == [Status.NO] * (value > 0)
    assert (answers[-1].status, answers[-1].worst) == (Status.YES, value)
    assert cpmind.verify(answers[-1].certificate).valid


@pytest.mark.parametrize(
    ("game", "ending", "value"),
    known_values(lambda game: game.size * 4**game.lies <= 150),
)
def test_known_values(game, ending, value):
    both_sides(game, ending, value)


def test_knuths_value_and_what_it_implies_for_a_lie(tmp_path):
    both_sides(cpmind.Game(), "certain", 5)
    assert cpmind.exists(cpmind.Game(lies=1), depth=6, proof=tmp_path).evidence == "drat"


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_gives_the_value_and_a_checked_no(solver, tmp_path):
    options = {"engine": f"sat:solver={solver}", "proof": tmp_path}
    both_sides(small_game(2, 3, repeats=False, lies=1), "hit", 4, **options)
    both_sides(small_game(2, 2), "certain", 3, without="cubes", **options)


def test_the_solver_that_is_named_does_the_work(cli):
    words = "exists", "--pegs", 2, "--colors", 3, "--depth", 3, "--without", "all", "--json"
    work = [cli(*words, "--engine", f"sat:solver={it}").json for it in ("cadical", "kissat")]
    assert work[0]["conflicts"] > work[1]["conflicts"] == 0  # Kissat keeps no count
    for wrong in "sat:solver=fast", "sat:solver", "sat:k=3", "search:solver=glucose4", "fast":
        assert cli(*words, "--engine", wrong).status == 2


@pytest.mark.parametrize("ending", ENDINGS)
def test_no_guess_at_all(ending):
    answer = cpmind.exists(small_game(2, 2), depth=0, ending=ending, engine="sat")
    assert answer.status is Status.NO


def test_a_depth_past_the_longest_formula_is_won_with_fewer():
    answer = cpmind.exists(small_game(2, 2, lies=1), depth=5000, engine="sat")
    assert answer.status is Status.YES


def test_a_loss_at_the_longest_formula_is_not_a_no(monkeypatch):
    monkeypatch.setattr(size, "MAX_ROUNDS", 2)
    with pytest.raises(InputError, match="at most 2 guesses along a line"):
        cpmind.exists(small_game(2, 2, lies=1), depth=5, engine="sat")


@pytest.mark.parametrize(
    ("game", "without"),
    [(cpmind.Game(), "all"), (small_game(4, 6), "cubes,lazy"), (small_game(8, 10), "")],
)
def test_a_formula_that_will_not_fit_is_refused(game, without):
    with pytest.raises(InputError, match="--engine search"):
        cpmind.exists(game, depth=7, engine="sat", without=without)


@pytest.mark.parametrize(("lies", "cause"), [(8, "raise --memory"), (200, "at most 127 lies")])
def test_the_search_is_not_advised_for_more_lies_than_it_takes(lies, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        cpmind.exists(cpmind.Game(lies=lies), depth=30, without="all")
    assert "search" not in str(refusal.value)


def test_a_formula_that_outgrows_its_memory_gives_unknown():
    game = small_game(3, 3, lies=1)
    answer = cpmind.exists(game, depth=6, engine="sat", without="cubes", memory=8)
    assert (answer.status, answer.evidence) == (Status.UNKNOWN, None)
    assert "memory limit" in answer.reason


def test_solved_positions_that_outgrow_the_memory_give_unknown(monkeypatch):
    monkeypatch.setattr(engine, "_WON_BYTES", 10**9)
    answer = cpmind.exists(small_game(3, 3, lies=1), depth=6, engine="sat")
    assert answer.status is Status.UNKNOWN
    assert "memory limit" in answer.reason


def test_one_seed_gives_one_strategy():
    first, second = (
        cpmind.exists(small_game(2, 4, lies=1), depth=6, engine="sat", seed=7) for _ in range(2)
    )
    assert first.work == second.work
    assert list(first.certificate.evidence.guesses) == list(second.certificate.evidence.guesses)
