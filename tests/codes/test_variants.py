"""Lists, totals, marks, false marks, the kinds of lie and the ending hit, alone and mixed."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cpmind
from cpmind import Board, Clue, Game, Status
from cpmind.codes import blame, modelled
from cpmind.codes.engine import Engine
from cpmind.codes.engines import open_engine
from cpmind.codes.enumeration import EnumEngine
from cpmind.model.conditions import Query
from cpmind.model.settings import EngineSettings
from cpmind.report.explanation import explanation_lines
from cpmind.rules import Marks
from cpmind.support import Budget
from tests import brute
from tests.codes.boards import ENGINES, fewest_codes, slips, varied_boards, wrong_rows
from tests.variants import any_board

NO_LIMIT = Budget()
every_engine = pytest.mark.parametrize("name", ENGINES)


@every_engine
@settings(max_examples=150)
@given(board=varied_boards())
def test_codes_wrong_rows_and_slips_equal_brute_force(name, board):
    expected = {
        code: (wrong_rows(board, code), sum(slips(board, code))) for code in brute.candidates(board)
    }
    with open_engine(board, name, EngineSettings(likely=True)) as engine:
        codes = list(engine.codes(NO_LIMIT))
        assert {code.code: (code.wrong_rows, code.slip) for code in codes} == expected
        assert len(codes) == len(expected)
        assert (engine.find(NO_LIMIT) is None) == (not expected)


@every_engine
@pytest.mark.parametrize("false_marks", [0, 1])
@pytest.mark.parametrize("guess", ["11211", "12_21"])
def test_marks_of_repeated_symbols_equal_brute_force(name, false_marks, guess):
    game = Game(pegs=5, colors=2, feedback="marks", false_marks=false_marks)
    for marks in {brute.true_marks(code, guess) for code in game.codes()} | {Marks("Y-YYY")}:
        board = Board(game).with_clue(guess, marks)
        with open_engine(board, name) as engine:
            assert set(engine.codes(NO_LIMIT)) == set(brute.candidates(board))


@pytest.mark.parametrize(
    ("name", "options"), [("sat", {"cardinality": "seqcounter"}), ("sat", {}), ("cpsat", {})]
)
@settings(max_examples=40)
@given(board=varied_boards())
def test_rows_that_are_added_only_as_needed_give_the_same_codes(name, options, board):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(modelled, "first_rows", lambda board: 0)
        with open_engine(board, name, EngineSettings(**options)) as engine:
            assert set(engine.codes(NO_LIMIT)) == set(brute.candidates(board))


@every_engine
@settings(max_examples=40)
@given(board=varied_boards(), data=st.data())
def test_a_live_engine_heeds_wins_and_the_fewest_lies(name, board, data):
    ending = data.draw(st.sampled_from([None, board.ending]))
    first = board.min_lies  # the rows that hold the fewest lies come with the board
    so_far = Board(
        board.game, board.clues[:first], fix=board.fix, forbid=board.forbid, ending=ending
    )
    so_far = replace(so_far, min_lies=len(so_far.clues))
    with open_engine(so_far, name) as engine:
        for clue in board.clues[first:]:
            engine.add_clue(clue)
            so_far = so_far.with_clue(clue.guess, clue.score)
            assert set(engine.codes(NO_LIMIT)) == set(brute.candidates(so_far))


@every_engine
@settings(max_examples=80)
@given(board=varied_boards(), data=st.data())
def test_a_query_holds_for_one_question_only(name, board, data):
    game, everything = board.game, brute.candidates(board)
    codes = st.sampled_from(list(game.codes()))
    pegs = st.tuples(st.integers(1, game.pegs), st.sampled_from(game.symbols))
    truths = st.builds(lambda a, b: Clue(a, brute.true_score(game, b, a)), codes, codes)
    parts = {"true": truths, "unlike": truths, "without": codes, "fix": pegs, "forbid": pegs}
    kind = data.draw(st.sampled_from(list(parts)))
    query = Query(
        slip=data.draw(st.none() | st.integers(0, 3)), **{kind: (data.draw(parts[kind]),)}
    )
    asked = Board(game.with_lies(0), query.true, fix=query.fix, forbid=query.forbid)
    expected = {
        code
        for code in everything.keys() & brute.candidates(replace(asked, ending=board.ending))
        if (query.slip is None or sum(slips(board, code)) <= query.slip)
        and all(brute.true_score(game, code, it.guess) != it.score for it in query.unlike)
        and code not in query.without
    }
    with open_engine(board, name) as engine:
        assert set(engine.codes(NO_LIMIT, query)) == expected
        assert engine.count(NO_LIMIT) == len(everything)


@every_engine
@settings(max_examples=50)
@given(board=any_board())
def test_assumed_lies_are_the_fewest_that_explain_the_board(name, board):
    answer = cpmind.solve(replace(board, assumed=("lies",)), engine=name, limit=None)
    fewest, expected = fewest_codes(board)
    if fewest != board.min_lies and board.game.code_list:  # the wider reading comes first
        more = {*answer.game.code_list} - {*board.game.code_list}
        further = replace(board.game, code_list=list(board.game.guesses()), lies=board.min_lies)
        fitting = brute.candidates(replace(board, game=further))
        won = {it.guess for it in board.clues if board.game.scoring.is_win(it.score)}
        assert more == set(fitting) or (board.ending == "hit" and more and more <= won)
        fewest, expected = fewest_codes(replace(board, game=answer.game.with_lies(board.game.lies)))
    assert answer.status is (Status.FOUND if expected else Status.NONE)
    assert (answer.game.lies, set(answer.codes)) == (fewest or board.min_lies, set(expected))


@every_engine
@settings(max_examples=50)
@given(board=varied_boards(), few=st.sampled_from((1, 12)), assumed=st.booleans())
def test_likely_orders_by_wrong_rows_and_then_by_slip(name, board, few, assumed):
    board = replace(board.with_lies(3), assumed=("lies",) * assumed)
    codes = fewest_codes(board)[1] if assumed else brute.candidates(board)
    expected = {code: (len(wrong_rows(board, code)), sum(slips(board, code))) for code in codes}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(EnumEngine if name == "enum" else Engine, "cheap_codes", few)
        found = cpmind.solve(board, engine=name, likely=True, limit=20).codes
    ranks = [(len(code.wrong_rows), code.slip) for code in found]
    assert ranks == [expected[code] for code in found] == sorted(expected.values())[:20]
    assert len(set(found)) == len(found)


@settings(max_examples=60)
@given(board=varied_boards(), name=st.sampled_from(("auto", "sat")), twice=st.booleans())
def test_the_trace_counts_the_codes_after_each_row(board, name, twice):
    board = replace(board, clues=board.clues * (1 + 2 * twice), min_lies_rows=None)
    rows, expected = len(board.clues), []
    for row in range(1, rows + 1):
        trust, fewest = [it for it in board.trust if it <= row], max(board.min_lies - rows + row, 0)
        so_far = replace(board, clues=board.clues[:row], trust=trust, min_lies=fewest)
        expected.append(len(brute.candidates(so_far)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cpmind.codes.solve._ROWS_ONE_BY_ONE", 1)
        assert cpmind.solve(board, engine=name, trace=True).trace == tuple(expected)


def can_all_be_true(board, rows):
    clues = tuple(board.clues[row - 1] for row in rows)
    return bool(brute.candidates(replace(board, clues=clues, trust=(), min_lies=0).with_lies(0)))


@every_engine
@settings(max_examples=60)
@given(board=any_board(), listed=st.sampled_from((1, 8)))
def test_explain_equals_brute_force(name, board, listed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blame, "FIRST_WITNESSES", listed)
        answer = cpmind.explain(board, engine=name)
    (fewest, codes), game = fewest_codes(board), board.game
    assert answer.fewest_lies == fewest
    assert all(isinstance(line, str) for line in explanation_lines(answer))
    if answer.conflict:
        assert not can_all_be_true(board, answer.conflict)
        assert all(can_all_be_true(board, {*answer.conflict} - {row}) for row in answer.conflict)
    else:
        assert can_all_be_true(board, range(1, len(board.clues) + 1)) == can_all_be_true(board, ())
    if game.code_list and not brute.candidates(board):
        others = brute.candidates(replace(board, game=replace(game, code_list=None)))
        assert answer.unlisted_fits is bool(others)
        assert answer.unlisted in (others or [None])
    if fewest is None:
        return
    blamed, corrections, false_marks = [{*wrong_rows(board, code)} for code in codes], [], []
    assert {*answer.must_be_wrong} == set.intersection(*blamed)
    assert {*answer.must_be_wrong, *answer.may_be_wrong} == set.union(*blamed)
    for row, clue in enumerate(board.clues, 1):
        true = [brute.true_score(game, code, clue.guess) for code in codes]
        if len(scores := {it for it, rows in zip(true, blamed, strict=True) if row in rows}) == 1:
            corrections.append((row, *scores))
        if isinstance(clue.score, Marks) and len({*true}) == 1:
            marks = enumerate(true[0].marks, 1)
            false_marks += [(row, at, it) for at, it in marks if it != clue.score.marks[at - 1]]
    assert (answer.corrections, answer.false_marks) == (tuple(corrections), tuple(false_marks))
    if fewest:
        assert answer.likeliest in codes
        assert answer.likeliest.slip == min(sum(slips(board, code)) for code in codes)
        assert [row for row, _ in answer.likeliest_corrections] == [*answer.likeliest.wrong_rows]
