"""The checker on boards, lists and every feedback, against the plain rules."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import cpmind
from cpmind import InputError
from cpmind.certificate.build import StrategyBuilder, compact
from cpmind.certificate.follow import Cursor
from cpmind.certificate.model import Certificate, StaticStrategy
from cpmind.checker.scorer import scorer_of
from cpmind.checker.start import opening_of
from cpmind.rules import Ending
from cpmind.support import Budget
from tests import brute
from tests.strategy.test_boards import NEVER, posed_boards, small_games, value


@given(small_games)
def test_every_guess_is_scored_as_the_rules_say(game):
    scorer = scorer_of(game)
    expected = [[brute.true_score(game, c, g) for g in game.guesses()] for c in game.codes()]
    assert [[scorer.answers[answer] for answer in row] for row in scorer.table] == expected


@given(posed_boards(), st.booleans())
def test_the_start_is_what_the_rows_leave(board, hole):
    if hole and board.clues and not board.game.scoring.is_win(board.clues[0].score):
        first, *others = board.clues
        board = replace(board, clues=(replace(first, guess=("_", *first.guess[1:])), *others))
    scorer = scorer_of(board.game)
    opening = opening_of(scorer, board, Budget())
    left = dict(zip(map(scorer.code, opening.codes), opening.spares, strict=True))
    assert left == brute.candidates(board)


@given(posed_boards(), st.data())
def test_a_list_is_valid_exactly_if_it_parts_every_pair_often_enough(board, data):
    game = board.game
    assume(not game.scoring.announces_win or board.ending != "hit")
    board = replace(board, ending=Ending.IDENTIFY)
    guesses = data.draw(st.lists(st.sampled_from(list(game.guesses())), max_size=7))
    enough = all(
        sum(brute.true_score(game, a, g) != brute.true_score(game, b, g) for g in guesses) > s + t
        for (a, s), (b, t) in combinations(brute.candidates(board).items(), 2)
    )
    verdict = cpmind.verify(Certificate(game, "identify", 7, StaticStrategy(guesses), board))
    assert verdict.valid == enough
    if not enough:
        after = replace(board, clues=board.clues + verdict.line, min_lies=0)
        assert set(verdict.candidates) <= brute.candidates(after).keys()


def guesses_to_play(certificate, secret):
    cursor, game = Cursor.start(certificate, board=certificate.board), certificate.game
    for played in range(NEVER):
        if cursor.move is None:
            return played
        guess = cursor.move.guess
        won = guess == secret and certificate.ending == "hit"
        cursor = cursor.after(game.scoring.win if won else brute.true_score(game, secret, guess))
    raise AssertionError("the game never ends")


@settings(max_examples=60)
@given(posed_boards(), st.booleans())
def test_the_total_is_the_sum_of_the_games_played_out(board, finishers):
    board = replace(board, game=board.game.with_lies(0), min_lies=0)
    assume(board.ending != "identify" and brute.candidates(board) and value(board) < NEVER)
    certificate = cpmind.exists(board, depth=value(board) + 1, engine="sat").certificate
    if finishers:
        certificate = replace(certificate, evidence=compact(certificate.evidence))
    lengths = [guesses_to_play(certificate, secret) for secret in brute.candidates(board)]
    verdict = cpmind.verify(certificate)
    assert (verdict.total, verdict.worst) == (sum(lengths), max(lengths))


def test_with_a_spare_lie_there_is_no_total():
    assert cpmind.verify("mm-4-6-lies-1-certain-at-most-7").total is None


def test_a_strategy_for_a_board_is_not_followed_from_the_start_of_the_game():
    board = cpmind.parse_board("11 1A0B", colors=3, lies=0)
    certificate = cpmind.bounds(board, engine="sat").upper_certificate
    with pytest.raises(InputError, match="only from its own board"):
        Cursor.start(certificate)


def test_a_column_of_numbers_is_not_taken_for_one_of_truth_values():
    """`~repeats` of -1 is 0, which would end the replay at the root."""
    game, builder = brute.small_game(2, 3), StrategyBuilder(())
    builder.add(0)
    strategy = replace(builder.build(), repeats=np.array([-1]))
    with pytest.raises(InputError, match="not an array of the right type"):
        cpmind.verify(Certificate(game, Ending.IDENTIFY, 1, strategy))
