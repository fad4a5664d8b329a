from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpmind import Board, Clue, InputError, LimitReached, Score
from cpmind.codes import enumeration, modelled
from cpmind.codes.engines import open_engine
from cpmind.errors import InternalError
from cpmind.model.cnf import ENCODINGS
from cpmind.model.conditions import Query
from cpmind.model.settings import EngineSettings
from cpmind.support import Budget
from tests.brute import small_game
from tests.codes.boards import ENGINES, boards, brute_force, clues, is_wrong, with_rows

NO_LIMIT = Budget()
every_engine = pytest.mark.parametrize("name", ENGINES)


@every_engine
@settings(max_examples=100)
@given(board=boards())
def test_codes_and_wrong_rows_equal_brute_force(name, board):
    expected = brute_force(board)
    with open_engine(board, name) as engine:
        found = engine.find(NO_LIMIT)
        assert found in expected if expected else found is None
        assert with_rows(engine.codes(NO_LIMIT)) == expected
        assert engine.count(NO_LIMIT) == len(expected)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("cpsat", {"counts": "min"}),
        ("cpsat", {"tuned": False}),
        ("sat", {"tuned": False}),
        ("cpsat", {"redundant": False, "parameters": {"cp_model_presolve": False}}),
        ("sat", {"redundant": False, "parameters": {"elim": 0}}),
        *(("sat", {"cardinality": encoding}) for encoding in ENCODINGS),
    ],
)
@settings(max_examples=20)
@given(board=boards())
def test_every_formulation_equals_brute_force(name, options, board):
    with open_engine(board, name, EngineSettings(**options)) as engine:
        assert with_rows(engine.codes(NO_LIMIT)) == brute_force(board)


@every_engine
@settings(max_examples=30)
@given(board=boards(), hit=st.booleans())
def test_a_live_engine_takes_one_clue_at_a_time(name, board, hit):
    with open_engine(replace(board, clues=(), trust=()), name) as engine:
        for row, clue in enumerate(board.clues, 1):
            engine.add_clue(clue, trusted=row in board.trust)
            so_far = board.clues[:row]
            trust = [trusted for trusted in board.trust if trusted <= row]
            expected = brute_force(replace(board, clues=so_far, trust=trust))
            if hit:
                engine.exclude(clue.guess)
                expected = set(expected) - {earlier.guess for earlier in so_far}
            assert (engine.find(NO_LIMIT) is None) == (not expected)
            if row % 2 == 0:
                assert set(engine.codes(NO_LIMIT)) == set(expected)


@every_engine
@settings(max_examples=40)
@given(board=boards(), data=st.data())
def test_a_query_holds_for_one_question_only(name, board, data):
    game, everything = board.game, brute_force(board)
    some = st.lists(clues(game, next(game.codes())), max_size=2)
    true, group = (Board(game, tuple(data.draw(some))).clues for _ in range(2))
    query = Query(lies=data.draw(st.integers(0, 3)), true=true, wrong=(group,) if group else ())
    expected = {
        code
        for code, wrong in everything.items()
        if len(wrong) <= query.lies
        and not any(is_wrong(game, code, clue) for clue in true)
        and (not group or any(is_wrong(game, code, clue) for clue in group))
    }
    with open_engine(board, name) as engine:
        for _ in range(2):
            assert set(engine.codes(NO_LIMIT, query)) == expected
            assert engine.count(NO_LIMIT) == len(everything)


@settings(max_examples=40)
@given(board=boards(), kept_bytes=st.sampled_from((0, 20, 10_000)))
def test_enum_is_right_and_in_order_however_small_its_chunks(board, kept_bytes):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(enumeration, "_CELLS", 30)
        patch.setattr(enumeration, "_KEPT_BYTES", kept_bytes)
        engine, expected = open_engine(board, "enum"), list(brute_force(board))
        for _ in range(2):
            assert engine.find(NO_LIMIT) == next(iter(expected), None)
            assert list(engine.codes(NO_LIMIT)) == expected


@every_engine
def test_samples_are_seeded_and_varied(name):
    board = Board(small_game(6, 6, lies=1)).with_clue("112233", Score(1, 1))
    board = board.with_clue("445566", Score(1, 2))

    def sample(seed):
        with open_engine(board, name, EngineSettings(seed=seed)) as engine:
            return list(engine.sample(12, NO_LIMIT))

    codes = sample(1)
    assert codes == sample(1) != sample(2)
    assert len(set(codes)) == 12
    assert all(len(set(place)) >= 3 for place in zip(*codes, strict=True))


@every_engine
def test_a_sample_of_a_small_position_is_all_of_it(name):
    board = Board(small_game(2, 3)).with_clue("12", Score(1, 0))
    with open_engine(board, name) as engine:
        assert with_rows(engine.sample(50, NO_LIMIT)) == brute_force(board)


@every_engine
def test_an_engine_goes_on_after_a_time_limit(name):
    board = Board(small_game(3, 3, lies=1)).with_clue("112", Score(1, 1))
    with open_engine(board, name) as engine:
        with pytest.raises(LimitReached):
            engine.find(Budget.of(0))
        assert with_rows(engine.codes(NO_LIMIT)) == brute_force(board)
        statistics = engine.statistics()
    assert statistics["build_seconds"] > 0
    assert statistics["solve_seconds"] > 0
    assert len(statistics) > 2


@every_engine
def test_many_rows_and_many_pegs_overflow_nothing(name):
    rows = (Clue(("1", "2"), Score(2, 0)),) * 257 + (Clue(("2", "2"), Score(258, 0)),)
    with open_engine(Board(small_game(2, 2, lies=2), rows), name) as engine:
        assert with_rows(engine.codes(NO_LIMIT)) == {("1", "2"): (258,)}
    fix = [(place, "1") for place in range(1, 127)]
    long = Board(small_game(128, 2), fix=fix).with_clue("2" + "1" * 127, Score(None, 2))
    with open_engine(long, name) as engine:
        assert {code[-2:] for code in engine.codes(NO_LIMIT)} == {
            tuple(end) for end in ("12", "21", "22")
        }


def test_a_wrong_code_from_an_engine_is_caught(monkeypatch):
    engine = open_engine(Board(small_game(2, 2)).with_clue("12", Score(2, 0)), "enum")
    monkeypatch.setattr(engine, "_first", lambda *_: (np.zeros((1, 2), np.uint8) for _ in "1"))
    with pytest.raises(InternalError):
        engine.find(NO_LIMIT)


def test_enum_refuses_a_huge_game_and_names_an_engine_that_can():
    with pytest.raises(InputError, match=r"10\^19 codes.*cpsat"):
        open_engine(Board(small_game(16, 16)), "enum")


def test_an_unknown_engine_is_refused():
    with pytest.raises(InputError, match="auto, cpsat, sat, enum"):
        open_engine(Board(small_game(2, 2)), "z3")


@every_engine
def test_other_than_leaves_codes_out_of_one_question(name):
    with open_engine(Board(small_game(1, 3)), name) as engine:
        assert engine.find(NO_LIMIT, Query.other_than([("1",), ("3",)])) == ("2",)
        assert engine.count(NO_LIMIT) == 3


@pytest.mark.parametrize("name", ["sat", "cpsat"])
@settings(max_examples=50)
@given(board=boards(), lies=st.integers(0, 3))
def test_rows_that_are_added_only_as_needed_give_the_same_codes(name, board, lies):
    expected = brute_force(board)
    questions = {
        lambda engine: engine.codes(NO_LIMIT): expected,
        lambda engine: engine.codes(NO_LIMIT, Query(lies=lies)): {
            code: wrong for code, wrong in expected.items() if len(wrong) <= lies
        },
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(modelled, "first_rows", lambda board: 0)
        for ask, answer in questions.items():
            assert with_rows(ask(open_engine(board, name))) == answer
        assert (open_engine(board, name).find(NO_LIMIT) is None) == (not expected)
        assert len(set(open_engine(board, name).sample(3, NO_LIMIT))) == min(3, len(expected))


@every_engine
def test_an_engine_reports_its_statistics_once_as_it_closes(name):
    reports = []
    options = EngineSettings(on_close=lambda *report: reports.append(report))
    with open_engine(Board(small_game(2, 2)), name, options) as engine:
        engine.find(NO_LIMIT)
        expected = engine.statistics()
    engine.close()
    assert reports == [(name, expected)]


@pytest.mark.parametrize(("name", "size"), [("sat", "clauses"), ("cpsat", "constraints")])
def test_a_model_grows_linearly_with_the_rows(name, size):
    game = small_game(4, 6, lies=3)
    rows = tuple(Clue(guess, Score(1, 1)) for guess in game.codes())

    def built(count):
        with open_engine(
            Board(game, rows[::-3][:count]), name, EngineSettings(lazy_rows=False)
        ) as one:
            one.build(NO_LIMIT)
            return one.statistics()[size]

    assert 3 * built(100) < built(400) < 4.5 * built(100)
