import pytest
from hypothesis import given, settings

from cpmind import Board, Game
from cpmind.bench.boards import seeded_board
from cpmind.bench.instances import Instance
from cpmind.bench.instances import Job as Measured
from cpmind.codes import cpsat
from cpmind.codes.auto import Purpose, choose_engine
from cpmind.codes.engines import open_engine
from cpmind.codes.sieve import forecast
from cpmind.model.settings import EngineSettings
from cpmind.support import Budget
from tests.brute import small_game
from tests.codes.boards import boards, brute_force, with_rows


def board_of(game, rows):
    return seeded_board(Instance(Measured.ONE, game, 0, str(rows)))


@pytest.mark.parametrize(
    ("game", "rows", "to_find", "to_list"),
    [
        (small_game(8, 10), 9, "enum", "enum"),
        (small_game(10, 10), 3, "sat", "enum"),
        (small_game(10, 10), 12, "sat", "sat"),
        (small_game(10, 10, lies=11), 12, "sat", "enum"),
        (small_game(10, 16, repeats=False), 2, "sat", "enum"),
        (small_game(16, 16), 1, "sat", "sat"),
        (small_game(20, 20), 30, "cpsat", "cpsat"),
        (small_game(20, 20, lies=8), 50, "sat", "sat"),
        (small_game(22, 22, repeats=False), 40, "sat", "sat"),
        (small_game(22, 10, feedback="black"), 30, "sat", "sat"),
        (small_game(30, 10, feedback="black"), 90, "cpsat", "cpsat"),
        (small_game(32, 32), 0, "sat", "sat"),
        (Game(pegs=64, symbols="1-64"), 0, "cpsat", "cpsat"),
    ],
    ids=str,
)
def test_auto_goes_by_the_size_and_by_how_many_codes_fit(game, rows, to_find, to_list):
    board = board_of(game, rows)
    assert (choose_engine(board, Purpose.FIND), choose_engine(board, Purpose.LIST)) == (
        to_find,
        to_list,
    )


def test_five_letters_and_lists_are_enumerated_and_longer_words_go_to_a_solver():
    games = [Game(pegs=pegs, symbols="A-Z", feedback="marks") for pegs in (5, 6)]
    games.append(Game(codes=["A" * 30, "B" * 30], symbols="A-Z", feedback="marks"))
    assert [choose_engine(Board(game), Purpose.FIND) for game in games] == ["enum", "sat", "enum"]


def test_fixed_pegs_make_a_game_smaller():
    board = Board(small_game(20, 20), fix=[(place, "0") for place in range(1, 16)])
    assert choose_engine(board, Purpose.FIND) == "enum"


@given(board=boards())
def test_the_forecast_of_a_small_board_is_its_count(board):
    assert forecast(board).codes == len(brute_force(board))


def test_the_forecast_of_a_crowded_board_is_near_its_count():
    board = board_of(small_game(9, 10, lies=1), 5)
    with open_engine(board, "enum") as engine:
        assert forecast(board).codes == pytest.approx(engine.count(Budget()), rel=0.3)


@pytest.fixture
def always_probe(monkeypatch):
    monkeypatch.setattr(cpsat, "PROBE_PAST_PEGS", 0)
    monkeypatch.setattr(cpsat, "_PROBE_ROWS_A_SYMBOL", 0)


@settings(max_examples=30)
@given(board=boards())
def test_the_linear_probe_equals_brute_force(always_probe, board):
    with open_engine(board.with_lies(0), "cpsat") as engine:
        assert with_rows(engine.codes(Budget())) == brute_force(board.with_lies(0))


@pytest.mark.parametrize("conflicts", [0, 1, 5, 20])
def test_a_probe_that_is_cut_short_loses_and_repeats_no_code(always_probe, monkeypatch, conflicts):
    monkeypatch.setitem(cpsat._LINEAR_PROBE, "max_number_of_conflicts", conflicts)
    board = board_of(small_game(6, 4), 1)
    expected = brute_force(board)
    assert len(expected) > conflicts
    with open_engine(board, "cpsat") as engine:
        assert with_rows(engine.codes(Budget())) == expected
        assert engine.find(Budget()) in expected


def test_the_probe_settles_a_board_with_rows_to_spare_in_few_conflicts():
    with open_engine(board_of(small_game(32, 32), 110), "cpsat", EngineSettings()) as engine:
        assert engine.find(Budget()) is not None
        assert engine.statistics()["conflicts"] < 300
