"""The rules in games with lists, totals, marks and each kind of lie."""

from dataclasses import replace
from unittest import mock

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from cpmind import Board, Game, InputError, evaluate, exists, parse_board, suggest
from cpmind.advise.candidates import Solved
from cpmind.advise.codebreakers import Codebreaker
from cpmind.report.suggestion import advice
from cpmind.rules import Ending
from cpmind.rules.game import NAMED_GAMES
from cpmind.space.position import Position
from cpmind.space.space import space_of
from cpmind.support import Budget
from tests import brute
from tests.brute import small_game
from tests.play import oracle
from tests.variants import any_board, any_game, position_of

small_games = any_game().filter(lambda game: game.size * 3**game.lies <= 40)
rules = st.sampled_from(["auto", "first", "minimax", "squares", "entropy", "parts"])


def ending_for(board, ending):
    return Ending.HIT if board.ending or board.game.scoring.announces_win else ending


def longest(rule, game, ending, spare):
    choice, space = Codebreaker(game, rule=rule, ending=ending).choice, space_of(game)

    def choose(left):
        lies = [dict(left).get(code, -1) for code in game.codes()]
        return space.code(choice.guess(position_of(game, lies, ending == "hit"), Budget()))

    return oracle.longest_of(choose, game, ending, frozenset(spare.items()))


@given(any_board(small_games), oracle.endings, rules)
@settings(max_examples=50)
def test_the_guarantee_and_the_parts_are_those_of_brute_force(board, ending, rule):
    board = board.with_ending(ending := ending_for(board, ending))
    answer, spare, game = suggest(board, rule=rule), brute.candidates(board), board.game
    assert answer.candidates == len(spare)
    assume(spare and not answer.solved)
    assert answer.guarantee == longest(rule, game, ending, spare)
    assert answer.is_candidate == (answer.guess in spare)
    if answer.optimal:
        assert not oracle.wins_any(game, ending, frozenset(spare.items()), answer.guarantee - 1)
    for part in answer.parts:
        longer = brute.candidates(replace(board.with_clue(answer.guess, part.score), min_lies=0))
        assert part.left == len(spare.keys() & longer.keys())
        assert part.candidates == sum(longer.get(code) == lies for code, lies in spare.items())


@given(small_games, oracle.endings, rules)
@settings(max_examples=40)
def test_the_worst_codemaker_finds_the_longest_game(game, ending, rule):
    ending = ending_for(Board(game), ending)
    answer = evaluate(game, rule=rule, ending=ending, codemaker="worst")
    assert answer.worst == longest(rule, game, ending, dict(brute.start(game)))
    assert answer.games == game.size


def test_false_marks_in_long_words_are_tried_too():
    words = ["111222", "112122", "211222", "111221"]
    game = Game(codes=words, feedback="marks", false_marks=1)
    expected = longest("squares", game, Ending.HIT, dict(brute.start(game)))
    assert evaluate(game, rule="squares", codemaker="worst").worst == expected > 2


@given(any_board(), oracle.endings)
@settings(max_examples=20)
def test_a_solver_keeps_up_with_any_board(whole, ending):
    whole, solver = replace(whole.with_ending(ending_for(whole, ending)), trust=()), Solved()
    for rows in range(len(whole.clues) + 1):
        spare = brute.candidates(board := replace(whole, clues=whole.clues[:rows]))
        assert solver.first(board, Budget()) == max(spare, key=spare.get, default=None)
        solver.some(board, 100, Budget())
        assert solver.found(board) == spare


@pytest.mark.parametrize("rule", ["auto", "first", "consistent", "optimal"])
def test_anagrams_are_refused_unless_a_win_is_announced(rule):
    game = Game(codes=["TEAM", "MEAT", "MATE", "MILK"], feedback="total")
    with pytest.raises(InputError, match=r"MATE and MEAT are anagrams.*--ending hit"):
        suggest(Board(game), rule=rule)
    with pytest.raises(InputError, match="anagrams"):
        evaluate(game, rule=rule, ending="identify")
    assert evaluate(game, rule=rule, ending="hit").worst == 3
    assert suggest(Board(game, forbid=((1, "M"),)), rule=rule)
    with pytest.raises(InputError, match="anagrams"):
        suggest(Board(small_game(8, 8, feedback="total")))


@pytest.mark.parametrize("name", ["wordle", "fibble"])
@pytest.mark.parametrize("rule", ["auto", "first"])
def test_a_word_game_with_no_list_gets_a_string_that_fits(name, rule):
    board = Board(NAMED_GAMES[name], ending="hit").with_clue("CRANE", "G-Y--")
    answer = suggest(board, rule=rule, candidates_only=True)
    assert board.is_consistent(answer.guess)
    assert (answer.candidates, answer.guarantee) == (None, None)


@pytest.mark.parametrize(
    "board",
    [
        parse_board("symbols: 123\nlies: 1\n12 0A1B"),
        Board(Game(pegs=2, colors=3, feedback="marks", lies=1)),
        Board(Game(codes=["12", "13", "23", "31", "33"], guess_list=["11"], lies=1)),
    ],
)
@pytest.mark.parametrize("ending", ["certain", "hit"])
def test_a_certificate_is_followed_on_every_board_that_extends_its_own(board, ending):
    certificate = suggest_certificate(board, ending)

    def follow(board, left):
        answer = suggest(board, certificate=certificate)
        assert answer.guarantee <= left
        for part in () if answer.solved else answer.parts:
            follow(board.with_clue(answer.guess, part.score), answer.guarantee - 1)

    follow(board, certificate.depth)


def suggest_certificate(board, ending):
    depth = suggest(board, ending=ending, rule="optimal").guarantee
    return exists(board, ending=ending, depth=depth).certificate


def test_a_certificate_for_a_board_serves_only_within_its_position():
    board = parse_board("symbols: 123\nlies: 1\n12 0A1B")
    certificate = suggest_certificate(board, "certain")
    strayed = board.with_clue("33", (0, 0))
    assert len(Position.of(strayed)) > 2
    assert suggest(strayed, certificate=certificate).guarantee <= certificate.depth
    with pytest.raises(InputError, match="for another board"):
        suggest(replace(board, clues=()).with_clue("12", (1, 0)), certificate=certificate)
    with pytest.raises(InputError, match="only whole games"):
        evaluate(board.game, certificate=certificate)


def test_a_certificate_is_checked_once_until_its_file_changes(tmp_path):
    from cpmind.checker import verify

    board, path = Board(small_game(2, 3)), tmp_path / "it.cert"
    for depth in (3, 4):
        exists(board, depth=depth, certificate=path)
        with mock.patch.object(
            verify, "verify_certificate", wraps=verify.verify_certificate
        ) as spy:
            for _ in range(3):
                assert suggest(board, certificate=path)
        assert spy.call_count == 1


def test_advice_under_false_marks_counts_what_is_left_and_not_the_parts():
    game = Game(pegs=2, colors=3, feedback="marks", false_marks=1)
    hint = suggest(Board(game))
    shown = (Board(game).with_clue(hint.guess, marks) for marks in game.scoring.well_formed())
    most = max(len(brute.candidates(board)) for board in shown)
    assert f"Whatever its answer, it leaves at most {most} of 9 codes." in advice(hint)
