import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpmind import Board, Clue, Game, InputError, Score, score
from cpmind.rules.game import NAMED_GAMES, game_to_json
from tests.brute import small_game, true_score

CODES = st.tuples(*[st.sampled_from("1234")] * 5)


@given(CODES, CODES, st.sampled_from(["black-white", "black"]))
def test_scores_follow_the_definition(secret, guess, feedback):
    game = small_game(5, 4, feedback=feedback)
    assert game.score(secret, guess) == true_score(game, secret, guess)
    assert score(secret, guess) == true_score(small_game(5, 4), guess, secret)


def test_a_score_needs_no_game():
    assert score("3632", "1122") == Score(1, 0)
    assert score("Red White Black Black", "black,black,red,black") == Score(1, 2)
    with pytest.raises(InputError, match="4 pegs and the guess has 3"):
        score("1234", "123")


def test_an_unknown_half_agrees_with_anything():
    given = Score(1), Score(None, 2), Score(1, 0), Score(0)
    board = Board(Game(), [Clue("1234", score) for score in given])
    assert board.wrong_rows("1325") == (3, 4)
    assert str(Score(1)) == "1A?B"


@pytest.mark.parametrize(("name", "size"), [("mastermind", 1296), ("super", 32768), ("ab", 5040)])
def test_the_named_games(name, size):
    game = NAMED_GAMES[name]
    codes = list(game.codes())
    assert game.size == len(set(codes)) == size
    assert codes == sorted(codes)
    assert Game(**game_to_json(game)) == game


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"pegs": 0}, "pegs"),
        ({"pegs": 129}, "pegs"),
        ({"pegs": True}, "pegs"),
        ({"lies": -1}, "lies"),
        ({"lies": 1.5}, "lies"),
        ({"symbols": ""}, "1 to 128 symbols"),
        ({"symbols": "1-129"}, "1 to 128 symbols"),
        ({"symbols": "121"}, "twice"),
        ({"symbols": ["a b", "c"]}, "no space"),
        ({"symbols": ["\x1b", "c"]}, "visible"),
        ({"symbols": ["a" * 41]}, "40 characters"),
        ({"symbols": "123", "repeats": False}, "need 4 symbols"),
        ({"feedback": "white"}, "black-white, black"),
    ],
)
def test_impossible_games_are_refused(rules, cause):
    with pytest.raises(InputError, match=cause):
        Game(**rules)


@pytest.mark.parametrize(
    "text", ["rgby", "R G B Y", "r,g, b,y", "['R', 'G', 'B', 'Y']", "ＲＧＢＹ", list("rGbY")]
)
def test_a_code_is_read_in_the_games_own_spelling(text):
    assert Game(symbols="RGBY").code(text) == tuple("RGBY")


def test_case_counts_where_it_alone_tells_symbols_apart():
    assert Game(symbols="aAb").code("aABb") == tuple("aAbb")


def test_a_guess_may_repeat_and_leave_holes_where_a_secret_may_not():
    game = NAMED_GAMES["ab"]
    assert game.score("1234", "11__") == Score(1, 0)
    for text, cause in [("1123", "repeats"), ("123_", "'_' is not"), ("123", "3 pegs")]:
        with pytest.raises(InputError, match=cause):
            game.code(text)


@pytest.mark.parametrize("symbols", ["123", "red,green", "1-12", "🔴❤️👍🏽", ["🇫", "🇷"]])
@pytest.mark.parametrize("pegs", [1, 2])
def test_a_written_code_reads_back(symbols, pegs):
    game = Game(pegs=pegs, symbols=symbols)
    assert [game.code(game.text(code)) for code in game.codes()] == list(game.codes())


def test_a_game_names_itself():
    assert str(Game()) == "MM(4,6) with no lies"
    assert str(small_game(3, 5, False, "black", 1)) == "AB(3,5), black feedback, with 1 lie"


def test_the_word_no_does_not_pass_for_true():
    with pytest.raises(InputError, match="True or False"):
        Game(repeats="no")
