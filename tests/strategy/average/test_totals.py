import math
from functools import cache

import pytest

import cpmind
from cpmind import Board, Game, InputError, Status, bounds
from cpmind.space.position import Position
from cpmind.strategy.average import driver
from cpmind.strategy.average.rule import best_guess
from cpmind.strategy.options import AVERAGE_TECHNIQUES
from cpmind.support import Budget
from tests import brute
from tests.brute import small_game
from tests.strategy.average import plain


def least(subject, depth=None, candidates_only=False, **options):
    options = {"workers": 1, "memory": 16, "candidates_only": candidates_only} | options
    return bounds(subject, average=True, depth=depth, **options)


@cache
def case(seed):
    board = plain.seeded_board(seed)
    depth, only = [None, None, 2, 3, 4][seed % 5], seed % 3 == 0
    codes = tuple(brute.candidates(board))
    total = plain.least_total(board.game, codes, depth or math.inf, only)
    return board, depth, only, None if total == math.inf else total


def check(seed, **options):
    board, depth, only, total = case(seed)
    found = least(board, depth, only, **options)
    assert (found.lower, found.upper) == (total, total), (seed, board)
    assert found.status is (Status.NO if total is None else Status.OK)


@pytest.mark.parametrize("without", ["", *AVERAGE_TECHNIQUES, "all"])
def test_small_boards_agree_with_a_plain_recursion(without):
    for seed in range(60):
        check(seed, without=without)


@pytest.mark.parametrize("without", ["", "narrow", "sharing"])
def test_so_do_searches_that_are_split_into_tasks(without, monkeypatch):
    monkeypatch.setattr(driver, "QUOTA", 0)
    monkeypatch.setattr(driver, "FIRST_QUOTA", 300)
    for seed in range(20):
        check(seed, without=without, workers=1 + seed % 2)


@pytest.mark.parametrize(
    ("pegs", "colors", "repeats", "total"),
    [
        (3, 2, True, 18),
        (3, 3, True, 73),
        (3, 4, True, 206),
        (3, 5, True, 451),
        (3, 7, True, 1474),
        (4, 2, True, 44),
        (4, 3, True, 246),
        (4, 4, True, 905),
        (4, 5, True, 2463),
        (4, 6, True, 5625),
        (4, 7, True, 11228),
        (5, 2, True, 97),
        (5, 4, True, 3954),
        (6, 2, True, 224),
        (4, 6, False, 1446),
        (4, 8, False, 7817),
        (4, 9, False, 14914),
    ],
)
def test_the_known_totals(pegs, colors, repeats, total):
    found = least(small_game(pegs, colors, repeats))
    assert (found.lower, found.upper) == (total, total)


def test_the_classic_game_within_five_guesses_and_with_candidates_only():
    assert least(Game(), depth=5).range == "5626"
    assert least(Game(), depth=5).upper_certificate.depth == 5
    assert least(Game(), candidates_only=True).range == "5660"
    assert least(Game(), depth=4).status is Status.NO


@pytest.mark.parametrize("without", AVERAGE_TECHNIQUES)
def test_no_technique_changes_the_total_of_a_game_that_uses_them_all(without):
    assert least(small_game(4, 4), without=without).range == "905"


def test_a_game_that_is_deeper_than_the_kernels_stack():
    game = Game(pegs=1, symbols=[f"s{number}" for number in range(70)])
    assert least(game).range == str(70 * 71 // 2)


@pytest.mark.parametrize(("colors", "depth", "total"), [(1, 0, None), (1, 1, 1), (2, 1, None)])
def test_games_of_one_or_two_codes(colors, depth, total):
    assert least(small_game(1, colors), depth).upper == total


def test_boards_that_leave_nothing_to_search():
    board = Board(Game())
    assert least(board.with_clue("1234", (4, 0))).range == "0"
    assert least(board.with_clue("1234", (3, 1))).status is Status.NONE


def test_the_rule_plays_a_guess_with_the_least_total():
    for seed in range(30):
        board = plain.seeded_board(seed)
        game, position, codes = board.game, Position.of(board), tuple(brute.candidates(board))
        guess, total, optimal = best_guess(position, Budget())
        parts = plain.parts(game, codes, position.space.code(guess))
        assert optimal
        assert total == len(codes) + sum(plain.least_total(game, part) for part in parts)
        assert total == plain.least_total(game, codes)


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        (Game(lies=1), {}, "needs a model of the liar.*evaluate"),
        (Game(feedback="marks", false_marks=1), {}, "needs a model of the liar"),
        (Game(pegs=6, colors=9), {}, "at most 32,768 codes"),
        (Game.from_answers(range(300), ["it"], lambda secret, _: secret), {}, "answers"),
        (Game(feedback="total"), {}, "anagrams"),
        (Game(), {"static": True}, "no static"),
        (Game(), {"engine": "sat"}, "no SAT"),
        (Game(), {"k": 3}, "no k"),
        (Game(), {"without": "pair"}, "'pair' is not one of"),
        (Game(), {"depth": -1}, "the depth must be"),
    ],
)
def test_what_is_refused(game, options, cause):
    with pytest.raises(InputError, match=cause):
        least(game, **options)


def test_a_proof_that_takes_much_work_is_made_only_if_it_is_asked_for(monkeypatch, tmp_path):
    monkeypatch.setattr("cpmind.strategy.average.narrowing._QUICK", (1 << 30, 1 << 30, 1000))
    game = small_game(3, 4)
    assert cpmind.bounds(game, average=True).lower_evidence == "unchecked"
    assert cpmind.bounds(game, average=True, certificates=tmp_path).lower_evidence == "certificate"
