from dataclasses import replace
from unittest import mock

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from cpmind import Board, Game, InputError, LimitReached, Status, evaluate, parse_board, suggest
from cpmind.advise import optimal, picks
from cpmind.advise.codebreakers import Codebreaker
from cpmind.rules import Ending
from cpmind.support import Budget
from tests import brute
from tests.brute import small_game
from tests.play import oracle
from tests.variants import any_board, any_game


def assert_least(answer, board, ending, own=False):
    """The guarantee is the value by plain minimax, and the guess achieves it."""
    game, position = board.game, frozenset(brute.candidates(board.with_ending(ending)).items())
    assert answer.optimal
    assert not oracle.wins_any(game, ending, position, answer.guarantee - 1, own)
    for left in oracle.following(game, ending, position, answer.guess):
        assert oracle.wins_any(game, ending, left, answer.guarantee - 1, own)


@pytest.mark.parametrize("ending", Ending)
@pytest.mark.parametrize("work", [0, picks.PROOF_WORK])
@given(oracle.boards(oracle.games(9, most_lies=1), most_rows=2), st.booleans())
@settings(max_examples=12)
def test_it_equals_plain_minimax(ending, work, board, own):
    with mock.patch.object(picks, "PROOF_WORK", work):
        answer = suggest(board, rule="optimal", ending=ending, candidates_only=own)
    assume(answer and not answer.solved)
    assert_least(answer, board, ending, own)


@given(any_board(any_game().filter(lambda game: game.size * (1 + game.lies) <= 16)), oracle.endings)
@settings(max_examples=50)
def test_it_equals_plain_minimax_in_any_game(board, ending):
    ending = "hit" if board.ending or board.game.scoring.announces_win else ending
    answer = suggest(board, rule="optimal", ending=ending)
    assume(answer and not answer.solved)
    assert_least(answer, board, ending)


def test_it_is_a_guess_better_than_the_default_after_one_row():
    board = parse_board("lies: 1\n1122 1A0B")
    quick, best = suggest(board), suggest(board, rule="optimal")
    assert (quick.guarantee, quick.optimal) == (7, False)
    assert (best.rule, best.guarantee, best.optimal, best.reason) == ("optimal", 6, True, None)


def test_the_shipped_certificates_settle_an_opening_with_no_search():
    with mock.patch.object(optimal, "exists", side_effect=AssertionError):
        answer = suggest(Board(Game(lies=2)), rule="optimal")
    assert (answer.guarantee, answer.optimal) == (9, True)


def test_a_search_that_is_cut_off_gives_the_best_guess_so_far():
    board = parse_board("lies: 1\n1122 1A0B")
    with mock.patch.object(picks, "SEARCH_SECONDS", 0):
        answer = suggest(board, rule="optimal")
    assert (answer.status, answer.guess) == (Status.FOUND, suggest(board).guess)
    assert (answer.guarantee, answer.optimal) == (7, False)
    assert "time limit" in answer.reason


def test_in_a_game_a_bound_once_found_outlasts_later_time_outs():
    board = parse_board("lies: 1\n1122 1A0B").with_ending("certain")
    breaker = Codebreaker(board.game, rule="optimal")
    pick = breaker.pick(board, Budget())
    with mock.patch.object(optimal, "exists", side_effect=LimitReached("cut off")):
        for bound in (5, 4, 3):
            cut = breaker.candidates.position(board, Budget()).cut(pick.guess)
            board = board.with_clue(pick.guess, max(given := cut.true_answers(), key=given.get))
            pick = breaker.pick(board, Budget())
            assert pick.bound <= bound


@pytest.mark.parametrize(
    ("game", "ending"),
    [
        *((small_game(2, 3, lies=1), ending) for ending in Ending),
        (replace(small_game(2, 3, lies=1), max_slip=1), "certain"),
        (Game(pegs=2, colors=3, feedback="marks", false_marks=1), "hit"),
    ],
)
@pytest.mark.parametrize("first", [None, "11"])
def test_its_worst_game_is_the_value(game, ending, first):
    how = {"rule": "optimal", "ending": ending, "first": first}
    answer, start = evaluate(game, codemaker="worst", **how), brute.start(game)
    positions = oracle.following(game, ending, start, tuple(first)) if first else [start]
    depth = answer.worst - bool(first)
    assert answer.optimal
    assert all(oracle.wins_any(game, ending, each, depth) for each in positions)
    assert not all(oracle.wins_any(game, ending, each, depth - 1) for each in positions)
    assert evaluate(game, codemaker="random", **how).worst <= answer.worst


def test_average_plays_the_least_total():
    assert evaluate(small_game(3, 4), rule="average").total == 206
    answer = suggest(Board(small_game(3, 4)), rule="average")
    assert (answer.total, answer.optimal, answer.rule) == (206, True, "average")
    with pytest.raises(InputError, match="liar"):
        suggest(Board(Game(lies=1)), rule="average")


def test_a_game_too_large_to_list_is_refused():
    with pytest.raises(InputError, match="takes at most 1,048,576 codes"):
        suggest(Board(small_game(9, 9)), rule="optimal")


def test_average_under_identify_counts_no_winning_guess():
    """Of three codes, the first guess singles out one, and the second the other two."""
    assert suggest(Board(small_game(1, 3)), rule="average", ending="identify").total == 5
