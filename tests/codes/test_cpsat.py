import random
import subprocess
import sys
import threading

import pytest

import cpmind
from cpmind import Board, InputError, Score, Status
from tests.brute import small_game
from tests.codes.boards import brute_force, with_rows

BOARD = Board(small_game(3, 3, lies=1)).with_clue("112", Score(1, 1)).with_clue("233", Score(0, 1))


def test_own_constraints_on_pegs_and_lies():
    cp = cpmind.CpSatModel(BOARD)
    cp.model.add(cp.peg[1, "1"] + cp.lie[1] <= 1)
    everything = brute_force(BOARD)
    expected = {code: rows for code, rows in everything.items() if code[0] != "1" or 1 not in rows}
    assert expected != everything
    assert with_rows(cp.solve(limit=None).codes) == expected
    cp.model.add(cp.lie[1] + cp.lie[2] == 2)
    assert cp.solve().status is Status.NONE


def test_own_variables_do_not_repeat_codes():
    cp = cpmind.CpSatModel(BOARD)
    cp.model.new_int_var(0, 3, "free")
    assert cp.solve(limit=1, count=True).count == len(brute_force(BOARD))


def test_an_objective_gives_an_optimal_code():
    cp = cpmind.CpSatModel(BOARD)
    cp.model.maximize(sum(int(s) * 10 ** (3 - place) * peg for (place, s), peg in cp.peg.items()))
    answer = cp.solve()
    assert (answer.codes, answer.count) == ((max(brute_force(BOARD)),), None)
    with pytest.raises(InputError, match="objective"):
        cp.solve(count=True)


@pytest.mark.parametrize(
    ("base", "scale"), [(0, 1e-6), (0, 1e-12), (0, 1e-20), (1, 1e-11), (0.5, 1e9)]
)
def test_an_objective_of_any_scale_is_optimal(base, scale):
    board = Board(small_game(5, 4, lies=1)).with_clue("11223", Score(1, 2))
    codes = brute_force(board := board.with_clue("34341", Score(1, 1)))
    for seed in range(4):
        cp, draw = cpmind.CpSatModel(board), random.Random(seed)
        units = {peg: draw.randrange(1, 100) for peg in cp.peg}
        cp.model.maximize(sum((base + scale * units[peg]) * cp.peg[peg] for peg in units))
        worth = {code: sum(map(units.get, enumerate(code, 1))) for code in codes}
        assert worth[cp.solve().codes[0]] == max(worth.values())


@pytest.mark.parametrize("feedback", ["black-white", "black", "total", "marks"])
def test_the_true_counts_of_each_row_can_be_constrained(feedback):
    game = small_game(3, 3, feedback=feedback, lies=2)
    board = Board(game).with_clue("112", game.score("123", "112"))
    cp = cpmind.CpSatModel(board.with_clue("23_", game.score("123", "23_")))
    cp.model.add(cp.exact[1] == 1)
    cp.model.add(cp.shared[2] - cp.exact[2] == 1)
    scores = {it: (cpmind.score(it, "112"), cpmind.score(it, "23_")) for it in game.codes()}
    expected = {
        it for it, (first, second) in scores.items() if first.exact == 1 == second.misplaced
    }
    assert set(cp.solve(limit=None).codes) == expected != set()


def test_assumed_lies_are_settled_before_own_constraints():
    board = Board(small_game(2, 2), assumed=("lies",)).with_clue("12", Score(1, 1))
    assert cpmind.CpSatModel(board).solve().game.lies == 1


def test_an_invalid_model_is_an_error_and_not_none():
    cp = cpmind.CpSatModel(BOARD)
    cp.model.new_int_var(1, 0, "empty")
    with pytest.raises(InputError, match="refused"):
        cp.solve()


def test_a_stream_that_is_closed_stops_its_solver():
    threads = threading.active_count()
    codes = cpmind.consistent_codes(Board(small_game(8, 8)), engine="cpsat")
    next(codes)
    assert threading.active_count() == threads + 1
    codes.close()
    assert threading.active_count() == threads


def test_a_stream_that_is_left_open_lets_python_exit():
    script = (
        "import cpmind\n"
        "codes = cpmind.consistent_codes(cpmind.Board(cpmind.Game(pegs=9)), engine='cpsat')\n"
        "next(codes)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (result.returncode, result.stderr) == (0, b"")
