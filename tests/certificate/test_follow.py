from functools import cache

import pytest

from cpmind import Clue, InputError, Score
from cpmind.rules import Ending
from tests import brute
from tests.brute import small_game
from tests.certificate.plans import after, best_certificate, compacted, follow, open_scores

GAMES = [
    small_game(1, 1),
    small_game(1, 3, lies=1),
    small_game(2, 3),
    small_game(2, 3, lies=1),
    small_game(2, 2, feedback="black", lies=1),
]
best = cache(best_certificate)


def longest(certificate, ending, position, clues):
    """Play out every line, holding each move to its guarantee."""
    game, move = certificate.game, follow(certificate, clues, ending)
    left = [code for code, _ in position]
    closed = ending == "certain" and left == [clue.guess for clue in clues[-1:]]
    if not left or closed or (ending == "identify" and len(left) == 1):
        assert move is None
        return 0
    assert move.is_candidate == (move.guess in left)
    length = 1 + max(
        longest(
            certificate,
            ending,
            after(game, position, move.guess, score, ending),
            (*clues, Clue(move.guess, score)),
        )
        for score in open_scores(game, ending)
    )
    assert length <= move.guarantee
    return length


@pytest.mark.parametrize("game", GAMES, ids=str)
@pytest.mark.parametrize("proved", Ending)
@pytest.mark.parametrize("ending", Ending)
def test_following_wins_against_every_answer(game, proved, ending):
    certificate = best(game, proved)
    if proved is Ending.CERTAIN:  # under identify it is the same strategy, with its leaves
        certificate = compacted(certificate)
    depth = proved.depth_under(ending, certificate.depth, game.lies)
    if depth is None:
        with pytest.raises(InputError, match="no strategy to follow"):
            follow(certificate, (), ending)
    else:
        length = longest(certificate, ending, brute.start(game), ())
        assert brute.value(game, ending) <= length <= depth


def test_a_board_that_left_the_strategy_gets_no_move():
    certificate = best(small_game(2, 3, lies=1), "hit")
    guess = follow(certificate, ()).guess
    assert follow(certificate, [Clue(guess, Score(1, 0))]) is not None
    assert follow(certificate, [Clue(("3", "3"), Score(1, 0))]) is None
    assert follow(certificate, [Clue(guess, Score(1, None))]) is None
    assert follow(certificate, [Clue(guess, Score(2, 0))]) is None
