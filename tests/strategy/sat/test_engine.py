"""The SAT engine against the table of values, and each technique against brute force."""

import pytest

import cpmind
from cpmind import InputError, Status
from cpmind.strategy.options import SAT_TECHNIQUES
from cpmind.strategy.sat import engine, size
from tests import brute
from tests.brute import small_game
from tests.values import ENDINGS, known_values

SMALL = [
    small_game(1, 1, lies=1),
    small_game(1, 2, lies=2),
    small_game(1, 3, lies=1),
    small_game(1, 4),
    small_game(2, 2, lies=1),
    small_game(2, 3),
    small_game(2, 3, repeats=False),
    small_game(3, 2, feedback="black"),
    small_game(3, 3, repeats=False, feedback="black"),
]
ONE_OFF = [{name} for name in SAT_TECHNIQUES]
ONE_ON = [SAT_TECHNIQUES.keys() - {name} for name in SAT_TECHNIQUES]


def both_sides(game, ending, value, **options):
    answers = [
        cpmind.exists(game, depth=depth, ending=ending, engine="sat", **options)
        for depth in (value - 1, value)
        if depth >= 0
    ]
    assert [answer.status for answer in answers[:-1]] == [Status.NO] * (value > 0)
    assert (answers[-1].status, answers[-1].worst) == (Status.YES, value)
    assert cpmind.verify(answers[-1].certificate).valid


@pytest.mark.parametrize(
    ("game", "ending", "value"),
    known_values(lambda game: game.size <= 16 and game.lies <= 1),
)
def test_known_values(game, ending, value):
    both_sides(game, ending, value)


@pytest.mark.parametrize(
    ("game", "value"),
    [
        (small_game(3, 3, lies=1), 5),
        (small_game(3, 4, repeats=False, lies=1), 6),
        (small_game(4, 3), 4),
        (small_game(4, 4), 4),
    ],
    ids=str,
)
def test_games_past_the_plain_formula(game, value):
    both_sides(game, "hit", value)


@pytest.mark.parametrize(
    "without", [set(), {"all"}, *ONE_OFF, *ONE_ON], ids=lambda names: ",".join(sorted(names))
)
def test_each_technique_agrees_with_brute_force(without, monkeypatch):
    monkeypatch.setattr(engine, "SPLIT_ABOVE", 0)  # or games this small would not be split
    monkeypatch.setattr("cpmind.strategy.sat.encoding._FEW_GUESSES", 0)
    for game in SMALL:
        for ending in ("identify", "hit"):
            both_sides(game, ending, brute.value(game, ending), without=without)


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
    [(cpmind.Game(), "all"), (small_game(4, 10, repeats=False), ""), (small_game(8, 10), "")],
)
def test_a_formula_that_will_not_fit_is_refused(game, without):
    with pytest.raises(InputError, match="--engine search"):
        cpmind.exists(game, depth=7, engine="sat", without=without)


@pytest.mark.parametrize(("lies", "cause"), [(8, "raise --memory"), (200, "at most 127 lies")])
def test_the_search_is_not_advised_for_more_lies_than_it_takes(lies, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        cpmind.exists(cpmind.Game(lies=lies), depth=30)
    assert "search" not in str(refusal.value)


def test_a_formula_that_outgrows_its_memory_gives_unknown():
    game = small_game(3, 3, lies=1)
    answer = cpmind.exists(game, depth=6, engine="sat", without="cubes", memory=4)
    assert (answer.status, answer.evidence) == (Status.UNKNOWN, None)
    assert "memory limit" in answer.reason


def test_solved_positions_that_outgrow_the_memory_give_unknown(monkeypatch):
    monkeypatch.setattr(engine, "_MEMO_ENTRY_BYTES", 10**9)
    answer = cpmind.exists(small_game(3, 3, lies=1), depth=6, engine="sat")
    assert answer.status is Status.UNKNOWN
    assert "memory limit" in answer.reason


def test_one_seed_gives_one_strategy():
    first, second = (
        cpmind.exists(small_game(2, 4, lies=1), depth=6, engine="sat", seed=7) for _ in range(2)
    )
    assert first.work == second.work
    assert list(first.certificate.evidence.guesses) == list(second.certificate.evidence.guesses)
