from dataclasses import replace

import pytest

from cpmind import Board, Clue, Game, InputError, Score

# With the secret 3632, row 2 should be 0A1B.
BOARD = Board(Game(lies=1)).with_clue("1122", Score(1, 0)).with_clue("1344", Score(1, 1))


def test_a_row_is_wrong_once_however_wrong_it_is():
    assert BOARD.wrong_rows("3632") == (2,)
    assert BOARD.with_clue("3632", Score(9, 9)).wrong_rows("3632") == (2, 3)
    assert BOARD.with_clue("3623", Score(None, 2)).wrong_rows("3632") == (2,)


@pytest.mark.parametrize(
    ("changes", "consistent"),
    [
        ({}, True),
        ({"game": Game()}, False),
        ({"trust": (1,)}, True),
        ({"trust": (2,)}, False),
        ({"fix": ((2, "6"),)}, True),
        ({"fix": ((1, "6"),)}, False),
        ({"forbid": ((1, "6"),)}, True),
        ({"forbid": ((2, "6"),)}, False),
    ],
)
def test_consistency(changes, consistent):
    assert replace(BOARD, **changes).is_consistent("3632") is consistent


def test_black_feedback_forgets_the_misplaced_half():
    board = Board(Game(feedback="black")).with_clue("1122", Score(1, 3))
    assert board.clues == (Clue(tuple("1122"), Score(1, None)),)


def test_stated_lies_are_no_longer_assumed():
    board = replace(BOARD, assumed=("pegs", "lies")).with_lies(2)
    assert (board.game.lies, board.assumed) == (2, ("pegs",))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"trust": (3,)}, "trusted row"),
        ({"fix": ((0, "1"),)}, "place"),
        ({"forbid": ((1, "7"),)}, "not one of the symbols"),
        ({"clues": (Clue("112", Score(1, 0)),)}, "3 pegs"),
        ({"clues": (Clue("1122", Score(-1, 0)),)}, "half of a score"),
        ({"clues": (Clue("1122", "1A0B"),)}, "a score is Score"),
        ({"clues": (Clue("1122", 1),)}, "a score is Score"),
        ({"clues": (Clue(1122, Score(1, 0)),)}, "text or a list"),
        ({"clues": BOARD.clues * 50_001}, "100,000 rows"),
    ],
)
def test_a_bad_board_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        replace(BOARD, **changes)
