import random
from collections import Counter
from dataclasses import replace
from importlib import import_module
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpmind import Board, Game, InputError, Score, Status, parse_board, suggest, write_certificate
from cpmind.advise.codebreakers import RANKINGS
from cpmind.advise.rules import RULES
from cpmind.certificate import shipped
from cpmind.rules import Ending
from cpmind.rules.game import NAMED_GAMES
from tests import brute
from tests.brute import small_game
from tests.certificate.plans import best_certificate
from tests.play import oracle

LISTING = [rule for rule in RULES if rule not in ("certified", "consistent", "optimal", "average")]


def longest_game(board, ending, **how):
    """Follow the suggestions against every score, and hold each guarantee to what happens."""
    answer = suggest(board, ending=ending, seed=0, **how)
    assert answer.solved == oracle.is_over(board, ending)
    following = () if answer.solved else oracle.boards_after(board, answer.guess, ending)
    longest = max((1 + longest_game(longer, ending, **how) for longer in following), default=0)
    assert answer.guarantee is None or answer.guarantee >= longest
    return longest


def proof_work(scores):
    return mock.patch.object(import_module("cpmind.advise.picks"), "PROOF_WORK", scores)


@pytest.fixture
def ship(monkeypatch, tmp_path):
    def ship(game, ending):
        for lies in range(game.lies + 1):
            certificate = best_certificate(game.with_lies(lies), ending)
            write_certificate(certificate, tmp_path / shipped.file_name(certificate))

    monkeypatch.setattr(shipped, "FOLDER", tmp_path)
    return ship


@pytest.mark.parametrize("rule", LISTING)
@given(oracle.boards(oracle.games(9, most_lies=1)), oracle.endings, st.booleans())
@settings(max_examples=10)
def test_a_guarantee_holds_against_every_score(rule, board, ending, own):
    answer = suggest(board, rule=rule, ending=ending, candidates_only=own, seed=0)
    spare = oracle.spare_lies(board, ending)
    assert (answer.status is Status.FOUND) == bool(spare)
    if spare and not answer.solved:
        longest = longest_game(board, ending, rule=rule, candidates_only=own)
        assert brute.wins(board.game, frozenset(spare.items()), longest, ending)
        assert answer.guarantee == longest or rule == "random"


@given(oracle.boards(oracle.games(64)), oracle.endings, st.sampled_from(list(RANKINGS)))
@settings(max_examples=40)
def test_the_parts_are_what_each_answer_leaves(board, ending, rule):
    answer = suggest(board, rule=rule, ending=ending, time_limit=60)
    game, spare = board.game, oracle.spare_lies(board, ending)
    assert answer.candidates == len(spare)
    if spare and not answer.solved:
        assert answer.is_candidate == (answer.guess in spare)
        given = Counter(brute.true_score(game, code, answer.guess) for code in spare)
        assert {part.score: part.candidates for part in answer.parts} == given
        for part in answer.parts:
            longer = board.with_clue(answer.guess, part.score)
            assert part.left == len(oracle.spare_lies(longer, ending))


@pytest.mark.parametrize("ending", Ending)
@pytest.mark.parametrize("rows", ["11 0A0B", "12 0A2B\n33 1A0B", "1_ 1A0B\n23 0A?B\n23 0A1B"])
def test_a_joined_certificate_holds_against_every_score(ship, ending, rows):
    board = parse_board(f"pegs: 2\nsymbols: 123\nlies: 1\n{rows}")
    ship(board.game, ending)
    with proof_work(0):
        answer = suggest(board, rule="certified", ending=ending)
        longest = longest_game(board, ending, rule="certified")
    assert answer.proof == "certificate"
    assert longest <= answer.guarantee <= brute.value(board.game, ending)


@pytest.mark.parametrize("ending", Ending)
def test_any_answer_lowers_the_guarantee_whatever_proves_it(ship, ending):
    ship(game := small_game(2, 3, lies=1), ending)

    @given(
        oracle.boards(st.just(game), most_rows=4),
        st.sampled_from([(), ((1, "1"),), ((2, "2"), (1, "3"))]),
        st.sampled_from(["auto", "certified"]),
        st.sampled_from([0, 400_000, 10**9]),
    )
    @settings(max_examples=60)
    def check(board, forbid, rule, work):
        with proof_work(work):
            answer = suggest(board := replace(board, forbid=forbid), rule=rule, ending=ending)
            if answer.guess and not answer.solved:
                for longer in oracle.boards_after(board, answer.guess, ending):
                    assert suggest(longer, rule=rule, ending=ending).guarantee < answer.guarantee

    check()


@pytest.mark.parametrize(("name", "lies"), [("mastermind", 1), ("mastermind", 2), ("ab", 1)])
def test_on_a_classic_board_the_guarantee_falls_with_each_row(name, lies):
    game, dice = NAMED_GAMES[name].with_lies(lies), random.Random(lies)
    board = Board(game).with_clue("1122", Score(0, 1))
    answer = suggest(board)
    while not answer.solved:
        hardest = dice.choice(answer.parts[:2])
        board, before = board.with_clue(answer.guess, hardest.score), answer.guarantee
        answer = suggest(board)
        assert answer.guarantee < before


def test_an_opening_like_the_certificates_own_counts_in_any_symbols():
    game = Game(symbols="RGBYOP", lies=1)
    opening = suggest(Board(game))
    renamed = dict(zip("RGBYOP", "GBYOPR", strict=True))
    board = Board(game).with_clue([renamed[peg] for peg in opening.guess[::-1]], Score(0, 1))
    assert (opening.guarantee, suggest(board).guarantee) == (7, 6)


def test_assumed_lies_are_the_fewest_and_one_more_is_counted():
    board = parse_board("1122 0A0B\n1122 1A0B\n3456 0A2B")
    answer = suggest(board)
    assert (answer.game.lies, "lies" in answer.assumed) == (1, True)
    wider = oracle.spare_lies(board.with_lies(2), "certain")
    assert answer.candidates_with_one_more_lie == len(wider)
    assert suggest(board.with_lies(0)).status is Status.NONE


def test_a_certificate_of_another_game_is_refused():
    with pytest.raises(InputError, match="is for MM"):
        suggest(Board(Game()), certificate=best_certificate(small_game(2, 2), "certain"))


@pytest.mark.parametrize("how", [{}, {"rule": "first"}, {"rule": "consistent", "engine": "sat"}])
@given(oracle.boards(oracle.games(6, most_lies=1)), oracle.endings)
@settings(max_examples=10)
@pytest.mark.usefixtures("too_large")
def test_with_a_solver_in_place_of_the_list(how, board, ending):
    answer, spare = suggest(board, ending=ending, **how), oracle.spare_lies(board, ending)
    assert (answer.guess in spare, bool(answer)) == (bool(answer.is_candidate), bool(spare))
    if spare:
        most = answer.guarantee or sum(spare.values()) + len(spare)
        assert longest_game(board, ending, **how) <= most


@pytest.mark.parametrize(
    "how", [{"candidates_only": True}, {"rule": "random"}, {"rule": "consistent"}]
)
def test_a_large_game_gets_a_consistent_guess(how):
    game, dice = small_game(9, 9, lies=1), random.Random(1)
    board, secret = Board(game), game.random_code(dice)
    for _ in range(3):
        board = board.with_clue(guess := game.random_code(dice), game.score(secret, guess))
    answer = suggest(board, **how)
    assert board.is_consistent(answer.guess)
    assert (answer.is_candidate, answer.guarantee, answer.candidates) == (True, None, None)
    assert answer.sampled == (how.get("rule") != "consistent")


@pytest.mark.parametrize("game", [Game(lies=1), small_game(12, 12)])
def test_the_time_limit_gives_unknown(game):
    board = Board(game).with_clue("1" * game.pegs, Score(1, 0))
    answer = suggest(board, time_limit=0)
    assert (answer.status, answer.guess) == (Status.UNKNOWN, None)


def test_the_time_limit_stops_the_search_for_symmetries():
    with mock.patch("cpmind.strategy.greedy.ranking.costs", side_effect=AssertionError):
        answer = suggest(Board(NAMED_GAMES["super"]), rule="minimax", time_limit=0)
    assert answer.status is Status.UNKNOWN
