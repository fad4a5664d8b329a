"""`exists` and `bounds` from any board, against plain minimax."""

from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import cpmind
from cpmind import Board, Game, InputError, Score, Status
from cpmind.certificate.file import from_bytes, to_bytes
from cpmind.rules import Ending
from tests import brute
from tests.variants import any_board, any_game

small_games = any_game().map(lambda game: replace(game, false_marks=0, max_slip=None))
NEVER = 99


def value(board):
    game, left = board.game, brute.candidates(board)
    if board.ending == "hit":
        over = any(clue.score == game.scoring.win for clue in board.clues)
    else:
        over = [clue.guess for clue in board.clues[-1:]] == list(left)
        answers = {tuple(brute.true_score(game, c, g) for g in game.guesses()) for c in left}
        if len(answers) < len(left):
            return NEVER
    position = frozenset(left.items())
    return (
        0 if over else next(q for q in range(NEVER) if brute.wins(game, position, q, board.ending))
    )


@st.composite
def posed_boards(draw):
    """Some scores are half known, and some rows win."""
    board = draw(any_board(small_games))
    assume(sum(4**spare for spare in brute.candidates(board).values()) <= 80)
    game, ending, clues = board.game, draw(st.sampled_from(list(Ending))), list(board.clues)
    if clues and game.feedback == "black-white" and draw(st.booleans()):
        exact, misplaced = clues[0].score
        halves = [Score(None, misplaced), Score(exact, None)][: 1 + (exact < game.pegs)]
        half = draw(st.sampled_from(halves))
        clues[0] = replace(clues[0], score=half)
    board = replace(board, clues=tuple(clues), ending=ending)
    if draw(st.integers(0, 4)) == 4 and (left := list(brute.candidates(board))):
        board = board.with_clue(left[0], game.score(left[0], left[0]))
    if ending == "hit" and draw(st.integers(0, 9)) == 9:
        board = board.with_clue(draw(st.sampled_from(list(game.codes()))), game.scoring.win)
    return board


@settings(max_examples=150)
@given(posed_boards(), st.sampled_from(["sat", "search"]))
def test_both_engines_equal_minimax_on_any_board(board, engine):
    if not brute.candidates(board):
        assert cpmind.bounds(board, engine=engine).status is Status.NONE
        assert cpmind.exists(board, depth=1, engine=engine).status is Status.NONE
        return
    if (least := value(board)) == NEVER:
        with pytest.raises(InputError, match="anagrams"):
            cpmind.bounds(board, engine=engine)
        return
    answer = cpmind.bounds(board, engine=engine, workers=1)
    assert (answer.lower, answer.upper) == (least, least)
    assert answer.candidates == len(brute.candidates(board))
    for certificate in filter(None, (answer.lower_certificate, answer.upper_certificate)):
        read = from_bytes(to_bytes(certificate))
        assert read.start == board
        assert cpmind.verify(read).valid
        if (false := read.depth + (1 if read.claim == "more-than" else -1)) >= 0:
            assert not cpmind.verify(replace(read, depth=false)).valid


@pytest.mark.parametrize(("rows", "more"), [("1122 1A0B", 6), ("1122 1A0B\n1344 0A1B", 5)])
def test_the_classic_game_with_a_lie_after_some_rows(rows, more):
    answer = cpmind.bounds(cpmind.parse_board(rows, lies=1, colors=6), workers=1)
    assert (answer.lower, answer.upper) == (more, more)
    assert cpmind.verify(answer.upper_certificate).worst == more
    assert not cpmind.verify(replace(answer.upper_certificate, board=None)).valid


def test_lies_that_nobody_gave_are_the_fewest_that_explain_the_board():
    board = cpmind.parse_board("11 0A0B\n11 1A0B\n12 0A1B", colors=3)
    answer = cpmind.bounds(game=board, engine="sat")
    assert answer.game.lies == 1
    assert "lies" in answer.board.assumed
    assert answer.upper == value(board.with_lies(1).with_ending(None))


def test_all_pegs_in_place_win_even_if_the_other_half_is_not_known():
    board = Board(Game(pegs=2, colors=3, lies=1)).with_clue("12", Score(2, None))
    answer = cpmind.bounds(board, ending="hit")
    assert (answer.candidates, answer.upper) == (1, 0)


def test_the_ending_is_the_one_given_or_else_the_boards():
    board = Board(Game(pegs=1, colors=3, lies=2), ending=Ending.HIT)
    assert cpmind.bounds(board, engine="sat").upper == 3
    assert cpmind.bounds(board, engine="sat", ending="identify").upper > 3


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (Game(codes=["STOP", "POTS", "TOSS"], feedback="total"), "POTS and STOP are anagrams"),
        ("1122 1A0B", "a Game or a Board, not str"),
    ],
)
@pytest.mark.parametrize("engine", ["auto", "sat", "search"])
def test_what_no_engine_can_answer_is_refused(game, words, engine):
    with pytest.raises(InputError, match=words):
        cpmind.exists(game, depth=3, engine=engine)


def test_two_boards_of_one_game_keep_their_own_files(tmp_path):
    game = Board(Game(pegs=2, colors=3, lies=1))
    for score in (Score(0, 1), Score(1, 0)):
        cpmind.bounds(game.with_clue("12", score), certificates=tmp_path, workers=1)
        cpmind.bounds(game.with_clue("12", score), proof=tmp_path)
    assert len(list(tmp_path.glob("*-board-*.cert"))) == 4
    assert len({path.name.split(".")[0] for path in tmp_path.glob("*.cnf")}) == 2


@pytest.mark.parametrize("ending", list(Ending))
def test_a_game_that_is_too_hard_still_gets_an_upper_bound(ending, tmp_path, monkeypatch):
    def give_up(*_):
        raise cpmind.LimitReached("no luck")

    monkeypatch.setattr("cpmind.strategy.sat.engine.TreeEngine.decide", give_up)
    game = Game(pegs=1, colors=16, lies=1)
    answer = cpmind.bounds(game, ending=ending, engine="sat", certificates=tmp_path)
    # Every two colours must be guessed three times between them.
    assert (answer.status, answer.upper) == (Status.UNKNOWN, 2 * 15 + 1 + ending.closing)
    assert [cpmind.verify(path).worst for path in tmp_path.iterdir()] == [2 * 15 + 1]


def test_a_list_that_is_already_best_gives_way_to_a_strategy(tmp_path):
    answer = cpmind.bounds(Game(pegs=1, colors=2, lies=1), engine="sat", certificates=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["mm-1-2-lies-1-certain-at-most-4.cert"]
    assert answer.guesses is None


def test_bounds_run_under_a_clock_that_seldom_ticks(monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 1000.0)
    for options in ({"engine": "sat"}, {"engine": "search", "workers": 1}):
        assert cpmind.bounds(Game(pegs=2, colors=3, lies=1), **options).upper == 6


@pytest.mark.parametrize(
    "wrong",
    [
        {"without": 3},
        {"static": "no"},
        {"proof": 1},
        {"checkpoint": 1},
        {"scheduler": 8786},
        {"k": "4"},
        {"engine": 1},
        {"ending": 0},
        {"certificate": 1},
        {"guesses": 5, "static": True},
        {"guesses": [5], "static": True},
        {"depth": "3"},
        {"workers": "2"},
        {"memory": 1.5},
    ],
    ids=str,
)
def test_an_argument_of_the_wrong_type_is_named(wrong):
    with pytest.raises(InputError):
        cpmind.exists(Game(pegs=2, colors=2), **{"depth": 3} | wrong)
