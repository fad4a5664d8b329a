import numba
import numpy as np
import pytest

from cpmind import Board, Game
from cpmind.space.position import Position
from cpmind.space.symmetry import distinct_guesses
from cpmind.strategy.average import memo
from cpmind.strategy.average.driver import AverageSearch
from cpmind.strategy.average.solver import AverageSolvers, AverageTask
from cpmind.strategy.limits import UNLIMITED
from cpmind.strategy.runtime import lanes
from cpmind.strategy.runtime.lanes import WIDTH, load, store
from cpmind.strategy.runtime.workspace import SearchSetup
from cpmind.support import Budget
from cpmind.support.workers import open_pool
from tests import brute
from tests.brute import small_game
from tests.strategy.average import plain


def solvers_of(game, *without):
    return AverageSolvers(
        SearchSetup(game, True, frozenset(without), memory=1, candidates_only=False)
    )


@pytest.mark.parametrize(
    "board",
    [
        Board(Game()),
        Board(Game()).with_clue("1123", (1, 1)),
        Board(Game()).with_clue("1122", (0, 2)),
        Board(small_game(4, 8, False)).with_clue("1234", (0, 1)),
        Board(small_game(6, 2)).with_clue("111122", (3, 2)),
    ],
)
def test_the_compiled_symmetry_finds_the_classes_that_the_plain_one_does(board):
    position = Position.of(board)
    guesses, _ = solvers_of(board.game).planner.ranked_guesses(position.candidates, UNLIMITED)
    useful = [it for it in distinct_guesses(position) if len(position.cut(it).true_answers()) > 1]
    assert sorted(shape(position, it) for it in guesses) == sorted(
        shape(position, it) for it in useful
    )


def shape(position, guess):
    return list(position.cut(int(guess)).true_answers().items())


def test_no_guess_has_a_bound_above_its_total():
    for seed in range(25):
        board = plain.seeded_board(seed)
        game, position, codes = board.game, Position.of(board), tuple(brute.candidates(board))
        solvers = solvers_of(game, "symmetry")
        ranked = solvers.planner.ranked_guesses(position.candidates, UNLIMITED)
        for guess, bound in zip(*ranked, strict=True):
            parts = plain.parts(game, codes, position.space.code(guess))
            total = len(codes) + sum(plain.least_total(game, part) for part in parts)
            found = solvers.run(AverageTask(solvers.setup, position.candidates, UNLIMITED, guess))
            assert bound <= total == found.lower == found.upper


def test_a_memo_that_is_overwritten_many_times_changes_no_total():
    game = small_game(4, 8, False)
    solvers = solvers_of(game)
    search = AverageSearch(solvers, np.arange(game.size), UNLIMITED)
    with open_pool(1) as pool:
        search.run(pool, Budget())
    assert (search.root.lower, search.root.upper) == (7817, 7817)
    assert search.positions * memo.HEADER > len(solvers.planner._memo) // 4


@pytest.mark.parametrize(("same_position", "lower"), [(True, 999), (False, 206)])
def test_a_record_with_the_right_hash_is_believed_only_for_its_own_position(same_position, lower):
    solver = solvers_of(small_game(3, 4)).planner
    task = AverageTask(solver.setup, np.arange(64), UNLIMITED, to_beat=0)
    assert solver.run(task).lower == 206
    (record,) = np.flatnonzero(solver._memo == -64)
    solver._memo[record + memo.LOWER] = solver._memo[record + memo.UPPER] = 999
    solver._memo[record + memo.HEADER + 63] += not same_position
    assert solver.run(task).lower == lower


def test_the_look_up_for_processors_without_avx2(monkeypatch):
    monkeypatch.setattr(lanes, "_by_shuffle", lanes._by_element)
    look_up = lanes.look_up

    @numba.njit
    def translate(entries, indices):
        store(indices, 0, look_up(entries, 2, load(indices, 0)))

    entries = np.arange(100, 118, dtype=np.uint8)
    indices = np.random.default_rng(1).integers(0, 16, WIDTH, np.uint8)
    expected = entries[2 + indices]
    translate(entries, indices)
    assert (indices == expected).all()
