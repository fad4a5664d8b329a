"""Arrays and boards agree with the plain rules on what an answer does, in every kind of game."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpmind import Board, Clue, Game, InputError
from cpmind.rules import OUT, Marks
from cpmind.space.codes import Rows, numbered
from cpmind.space.position import Position
from cpmind.space.space import space_of
from tests import brute
from tests.variants import any_board, any_game


@given(any_game())
def test_the_table_holds_the_true_answers(game):
    space, guesses = space_of(game), list(game.guesses())
    assert [space.code(number) for number in range(len(guesses))] == guesses
    assert [space.index(guess) for guess in guesses] == list(range(len(guesses)))
    for guess, row in zip(guesses, space.truths, strict=True):
        true = [brute.true_score(game, secret, guess) for secret in game.codes()]
        assert [space.answers[answer] for answer in row] == true
        assert [game.score(secret, guess) for secret in game.codes()] == true


@given(any_board())
def test_a_board_leaves_the_plain_position(board):
    position, plain = Position.of(board), brute.candidates(board)
    codes = map(position.space.code, position.candidates)
    assert dict(zip(codes, position.spare.tolist(), strict=True)) == plain
    for code in board.game.codes():
        assert board.spare_lies(code) == plain.get(code, OUT)


@given(any_board())
def test_rows_measure_each_slip(board):
    game, codes = board.game, list(board.game.codes())
    slips = [[brute.slip(game, code, clue) for clue in board.clues] for code in codes]
    assert Rows(game, board.clues).slips(numbered(game, codes)).tolist() == slips


@given(any_board(), st.data())
def test_sizes_count_what_each_answer_leaves(board, data):
    cut = Position.of(board).cut(data.draw(st.sampled_from(list(board.game.guesses()))))
    answers = [*board.game.scoring.well_formed(), board.game.scoring.win]
    assert cut.sizes(answers).tolist() == [len(cut.after(answer)) for answer in answers]


def test_marks_go_to_repeated_letters_from_the_left():
    game = Game(pegs=5, symbols="A-Z", feedback="marks")
    assert game.score("ABIDE", "SPEED") == Marks("--Y-Y")


def test_a_list_is_a_set_of_codes_in_any_case():
    game = Game(codes=["cab", "ABC", "abc"], guess_list=["aaa", "CAB"])
    assert [game.text(code) for code in game.guesses()] == ["ABC", "CAB", "AAA"]
    assert game == pickle.loads(pickle.dumps(game)) == game.with_lies(0)
    with pytest.raises(InputError, match="not in the list"):
        game.code("AAA")


def test_a_subclass_with_its_own_scores_is_refused():
    class Mine(Game):
        def score(self, secret, guess):
            return super().score(guess, guess)

    with pytest.raises(InputError, match="Mine overrides"):
        Position.of(Board(Mine(), (Clue("1122", (1, 0)),)))
