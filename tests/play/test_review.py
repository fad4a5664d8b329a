"""Every figure of a review, against brute force."""

import math
import random
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cpmind
from cpmind import Board, Game, InputError, Status, parse_board, review, suggest
from cpmind.report.review import review_summary
from tests import brute
from tests.play import oracle
from tests.variants import any_board, any_game

GAME = "1111 0A0B\n2345 0A2B\n2345 0A2B\n3632 4A0B"


def bits(game, codes, guess):
    sizes = Counter(brute.true_score(game, code, guess) for code in codes).values()
    return -sum(size / len(codes) * math.log2(size / len(codes)) for size in sizes)


def ended(board, ending):
    return board.with_ending("hit" if board.ending or board.game.scoring.announces_win else ending)


@given(any_board(), oracle.endings, st.data())
@settings(max_examples=80)
def test_the_figures_are_those_of_brute_force(board, ending, data):
    board, game = ended(board, ending), board.game
    secret = data.draw(st.sampled_from(list(game.codes())))
    answer = review(board, secret=secret)
    assert (len(answer.moves), answer.sampled) == (len(board.clues), False)
    assert answer.status is (Status.OK if brute.candidates(board) else Status.NONE)
    for row, (move, clue) in enumerate(zip(answer.moves, board.clues, strict=True)):
        before = brute.candidates(board.first_rows(row))
        after = brute.candidates(board.first_rows(row + 1))
        assert (move.candidates, move.left) == (len(before), len(after))
        assert (move.guess, move.is_candidate) == (clue.guess, clue.guess in before)
        assert move.lie == bool(brute.slip(game, secret, clue))
        assert move.true_score == brute.true_score(game, secret, clue.guess)
        assert move.best == suggest(board.first_rows(row)).guess
        expected = [bits(game, before, it) if before else None for it in (clue.guess, move.best)]
        assert [move.bits, move.best_bits] == pytest.approx(expected)
    assert str(answer)


def value(game, ending, position):
    return next(q for q in range(99) if oracle.wins_any(game, ending, position, q))


@given(any_board(any_game().filter(lambda it: it.size * 3**it.lies <= 40)), oracle.endings)
@settings(max_examples=80)
def test_the_regret_is_that_of_plain_minimax(board, ending):
    board, game = ended(board, ending), board.game
    for row, move in enumerate(review(board, optimal=True).moves):
        before, expected = board.first_rows(row), None
        position = frozenset(brute.candidates(before).items())
        if len(position) == 1:
            expected = int(suggest(before).solved or not move.is_candidate)
        elif position:
            parts = oracle.following(game, board.ending, position, move.guess)
            worst = max(value(game, board.ending, part) for part in parts)
            expected = 1 + worst - value(game, board.ending, position)
        assert move.regret == expected


def test_the_regrets_of_a_classic_game_agree_with_bounds():
    board, expected = parse_board("lies: 0\n6656 0A1B\n2344 0A1B\n2344 0A1B"), []
    for row, clue in enumerate(board.clues):
        before = board.first_rows(row)
        boards = (before.with_clue(clue.guess, it) for it in board.game.scoring.well_formed())
        worst = max(cpmind.bounds(it, workers=1).upper or 0 for it in boards)
        expected.append(1 + worst - cpmind.bounds(before, workers=1).upper)
    assert [move.regret for move in review(board, optimal=True).moves] == expected
    assert set(expected) == {0, 1}


def test_the_best_guess_is_that_of_suggest_where_it_joins_a_certificate():
    board = parse_board("lies: 1\n1111 0A0B\n1123 0A1B\n2222 0A0B\n4444 1A0B")
    hints = [suggest(board.first_rows(row)) for row in range(4)]
    assert [move.best for move in review(board).moves] == [hint.guess for hint in hints]
    assert "certified" in [hint.rule for hint in hints[1:]]


def test_a_large_game_is_estimated_and_says_so():
    game, dice = Game(pegs=7, colors=8, lies=1), random.Random(2)
    board, secret = Board(game, forbid=((1, "1"),)), tuple("3141586")
    for guess in (game.random_code(dice) for _ in range(5)):
        board = board.with_clue(guess, game.score(secret, guess))
    answer, counts = review(board, optimal=True), cpmind.solve(board, trace=True, count=True).trace
    assert [move.left for move in answer.moves] == pytest.approx(counts, rel=0.5)
    codes = list(cpmind.consistent_codes(board.first_rows(4)))
    assert answer.moves[4].bits == pytest.approx(bits(game, codes, board.clues[4].guess), abs=0.2)
    assert answer.sampled and "estimates" in " ".join(review_summary(answer))
    assert (answer.moves[0].regret, "too large" in answer.reason) == (None, True)


def test_a_game_of_one_s_own_is_reviewed():
    game = Game.from_answers(range(8), ["odd", "high"] + [f"{n}?" for n in range(8)], _answer)
    board = Board(game).with_clue("3?", "0").with_clue("odd", "0").with_clue("high", "1")
    moves = review(board.with_clue("4?", "1").with_clue("odd", "0"), optimal=True).moves
    assert [move.left for move in moves] == [7, 4, 2, 1, 1]
    assert [move.regret for move in moves] == [1, 0, 0, 0, 1]
    assert (moves[2].bits, moves[4].best) == (1, None)


def _answer(secret, question):
    own = int(secret)
    return int({"odd": own % 2, "high": own > 3}.get(question, f"{own}?" == question))


def test_assumed_lies_are_the_secret_s_or_else_the_fewest():
    board = parse_board("1122 1A0B\n1344 2A0B")
    assert (review(board).game.lies, review(board, secret="3632").game.lies) == (0, 1)
    assert "Row 2 was a lie" in str(review(board, secret="3632"))
    assert "cannot be 3632" in str(review(board.with_lies(0), secret="3632"))


def test_the_guess_that_won_is_not_called_the_weakest():
    answer = review(parse_board("1111 4A0B"))
    assert answer.moves[0].best_bits > answer.moves[0].bits + 1
    assert "to gain" not in str(answer)


def test_limits():
    board = parse_board("lies: 0\n" + GAME)
    assert review(board, time_limit=0).status is Status.UNKNOWN
    with pytest.raises(InputError, match="rows of a review"):
        review(replace(board, clues=board.clues * 251))
    with pytest.raises(InputError, match="secret"):
        review(board, secret="99")


def test_hard_mode_keeps_the_best_guess_to_its_rule_and_has_no_regret():
    game = Game(codes=["ABC", "ABD", "ABE", "ABF", "CDE"], feedback="marks", hard=True)
    answer = review(Board(game).with_clue("ABF", "GG-").with_clue("ABC", "GG-"), optimal=True)
    assert answer.moves[1].best[:2] == ("A", "B") and "hard mode" in answer.reason
