from dataclasses import replace

import pytest
from hypothesis import given, settings

from cpmind import Board, LimitReached, Score
from cpmind.advise import candidates
from cpmind.advise.candidates import Listed, Sampled, Solved, solution
from cpmind.advise.codebreakers import Codebreaker
from cpmind.play.loop import play_game
from cpmind.support import Budget
from tests.brute import small_game
from tests.play import oracle


def spare_lies(position):
    codes = map(position.space.guesses.code, position.candidates)
    return dict(zip(codes, position.spare.tolist(), strict=True))


@pytest.mark.parametrize("kind", [Listed, Solved, Sampled])
@given(oracle.boards(oracle.games(), most_rows=5), oracle.endings)
@settings(max_examples=20)
def test_candidates_keep_up_as_a_board_grows_and_shrinks(kind, whole, ending):
    tracked, rows = kind(), len(whole.clues)
    for length in [*range(rows + 1), rows // 2]:
        board = replace(whole, clues=whole.clues[:length], trust=(2,) * (length > 1), ending=ending)
        spare = oracle.spare_lies(board, ending)
        over = solution(tracked, board, Budget()) is not None
        assert over == oracle.is_over(board, ending)
        assert spare_lies(tracked.position(board, Budget())) == spare


@pytest.mark.parametrize("engine", ["cpsat", "sat", "enum"])
@given(oracle.boards(oracle.games(64)), oracle.endings)
@settings(max_examples=15)
def test_a_solver_finds_the_first_of_the_likeliest(engine, board, ending):
    spare = oracle.spare_lies(board, ending)
    first = Solved(engine).first(board.with_ending(ending), Budget())
    assert first == max(spare, key=spare.get, default=None)


@pytest.mark.parametrize("ending", ["certain", "identify", "hit"])
def test_one_solver_serves_a_whole_game(ending, monkeypatch):
    opened, open_engine = [], candidates.open_engine
    monkeypatch.setattr(candidates, "open_engine", lambda *a: opened.append(a) or open_engine(*a))
    game, secret = small_game(8, 8, lies=2), tuple("31415826")
    breaker = Codebreaker(game, rule="consistent", engine="sat", ending=ending)
    match = play_game(breaker, "random", secret, 1, Budget())
    assert len(opened) == 1
    assert breaker.solver.some(match.board, 2, Budget()) == [secret]


def test_a_sample_that_the_deadline_cuts_short_still_gives_a_guess():
    board = Board(small_game(9, 9), ending="certain").with_clue("123456789", Score(1, 4))
    breaker = Codebreaker(board.game)
    with pytest.raises(LimitReached):
        breaker.guess(board, Budget.of(0))
    assert len(breaker.solver.some(board, 4, Budget())) == 4
    assert breaker.guess(board, Budget.of(0))
    assert not breaker.solver.complete
