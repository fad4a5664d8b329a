import json
import pickle
import random
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cpmind
from cpmind import Board, Clue, Game, InputError, LimitReached, Score, Status
from cpmind.codes.enumeration import EnumEngine
from tests.brute import small_game
from tests.codes.boards import ENGINES, boards, brute_force, endless_board, with_rows

SAMPLES = json.loads((Path(__file__).parents[1] / "data" / "boards.json").read_text("utf-8"))
NEED_AN_OPTION = {"wrong-cows-mean-exact", "cows-are-total-leading-zero", "wrong-five-colours"}
every_engine = pytest.mark.parametrize("engine", ENGINES)


@every_engine
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["name"])
def test_sample_boards_give_their_codes(engine, sample):
    options = {key: sample[key] for key in ("pegs", "symbols", "repeats", "feedback", "lies")}
    if sample["name"] in NEED_AN_OPTION:
        clues = tuple(Clue(tuple(guess), Score(*score)) for guess, *score in sample["clues"])
        board = Board(Game(**options), clues)
    else:
        board = cpmind.parse_board(sample["text"], **options)
    if engine == "enum" and sample["pegs"] == 16:
        with pytest.raises(InputError, match="cpsat"):
            cpmind.solve(board, engine=engine)
        return
    answer = cpmind.solve(board, engine=engine, limit=None)
    assert answer.count == len(answer.codes) == sample["count"]
    if sample["solutions"] is not None:
        assert set(answer.codes) == set(map(tuple, sample["solutions"]))


@every_engine
@settings(max_examples=40)
@given(board=boards(), limit=st.sampled_from((3, None, 1, 0, 20)), count=st.booleans())
def test_solve_lists_the_fewest_wrong_rows_first(engine, board, limit, count):
    expected = brute_force(board)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(EnumEngine, "cheap_codes", 2)
        answer = cpmind.solve(board, engine=engine, limit=limit, count=count)
    assert answer.status is (Status.FOUND if expected else Status.NONE)
    assert with_rows(answer.codes).items() <= expected.items()
    lies = [len(code.wrong_rows) for code in answer.codes]
    assert lies == sorted(map(len, expected.values()))[:limit]
    assert answer.more is (len(expected) > len(lies))
    assert answer.count == len(expected) or (answer.count is None and answer.more and not count)


@every_engine
@settings(max_examples=30)
@given(board=boards())
def test_assumed_lies_are_the_fewest_that_explain_the_board(engine, board):
    fewest = min(map(len, brute_force(board.with_lies(99)).values()), default=0)
    expected = brute_force(board.with_lies(fewest))
    answer = cpmind.solve(replace(board, assumed=("lies",)), engine=engine, limit=None)
    assert (answer.game.lies, answer.assumed) == (fewest, ("lies",))
    assert with_rows(answer.codes) == expected
    if expected:
        assert answer.count_with_one_more_lie == len(brute_force(board.with_lies(fewest + 1)))


@every_engine
def test_a_time_limit_gives_unknown_and_never_none(engine):
    board = endless_board(engine)
    answer = cpmind.solve(board, engine=engine, time_limit=0.1, count=True)
    assert (answer.status, answer.count) == (Status.UNKNOWN, None)
    assert "time limit" in answer.reason
    with pytest.raises(LimitReached):
        list(cpmind.consistent_codes(board, engine=engine, time_limit=0))


@pytest.mark.parametrize("engine", ["auto", "sat", "cpsat"])
def test_a_huge_game_is_neither_counted_nor_listed_unless_asked(engine):
    board = Board(small_game(12, 12), assumed=("lies",)).with_clue("0123456789AB", Score(1, 6))
    answer = cpmind.solve(board, engine=engine)
    assert (len(answer.codes), answer.count, answer.more) == (10, None, True)
    assert len(set(islice(cpmind.consistent_codes(board, engine=engine), 30))) == 30


def test_a_long_board_with_many_lies():
    game, draw = small_game(4, 6), random.Random(1)
    guesses = draw.choices(list(game.codes()), k=1000)
    clues = [Clue(guess, game.score("3632", guess)) for guess in guesses]
    clues[::4] = [Clue(guess, Score(3, 1)) for guess in guesses[::4]]
    answer = cpmind.solve(Board(game, tuple(clues), assumed=("lies",)))
    assert (answer.game.lies, answer.codes) == (250, (tuple("3632"),))


def test_a_candidate_is_a_code_and_survives_pickling():
    board = Board(small_game(1, 2, lies=1)).with_clue("1", Score(1, 0))
    code = pickle.loads(pickle.dumps(cpmind.solve(board))).codes[1]
    assert (code, code.code, code.wrong_rows) == (("2",), ("2",), (1,))
    assert board.is_consistent(code)


@pytest.mark.parametrize(
    "options",
    [
        {"limit": -1},
        {"time_limit": -1},
        {"engine": "z3"},
        {"seed": -1},
        {"workers": 0},
        {"engine": 3},
        {"limit": "3"},
        {"time_limit": "3"},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        cpmind.solve(Board(Game()), **options)


@pytest.mark.parametrize("name", ["solve", "explain", "consistent_codes", "CpSatModel"])
@pytest.mark.parametrize("wrong", ["examples/lock.txt", Game(), None])
def test_anything_but_a_board_is_refused_by_name(name, wrong):
    with pytest.raises(InputError, match="the board must be of type Board"):
        getattr(cpmind, name)(wrong)


def test_a_trace_gives_up_on_a_row_that_leaves_too_many_codes(monkeypatch):
    monkeypatch.setattr("cpmind.codes.solve.SECONDS_A_COUNT", 0.5)
    game, secret = small_game(16, 16), "0123456789ABCDEF"
    board = Board(game).with_clue("0" * 16, Score(1, 0)).with_clue(secret, Score(16, 0))
    answer = cpmind.solve(board, trace=True)
    assert (answer.status, answer.trace) == (Status.FOUND, (None, 1))
    assert cpmind.solve(board, trace=True, count=True, time_limit=0.3).status is Status.UNKNOWN


def test_a_copy_of_an_answer_keeps_the_wrong_rows():
    answer = cpmind.solve(cpmind.parse_board("1122 3A1B\n3632 4A0B"))
    assert asdict(answer)["codes"] == ({"code": tuple("3632"), "wrong_rows": (1,), "slip": None},)
    assert pickle.loads(pickle.dumps(answer)).codes[0].wrong_rows == (1,)


@pytest.mark.parametrize("solver", ["kissat404", "lingeling", "glucose4"])
def test_only_the_work_that_a_solver_counts_is_reported(solver):
    board = Board(small_game(2, 2)).with_clue("12", "1A0B")
    statistics = cpmind.solve(board, engine=f"sat:solver={solver}").statistics
    assert statistics["clauses"] > 0
    assert ("conflicts" in statistics) == (solver != "kissat404")
