from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cpmind
from cpmind import Board, Clue, InputError, Score, Status
from cpmind.codes import blame, other_rules
from cpmind.support import Budget
from tests.brute import small_game, true_score
from tests.codes.boards import ENGINES, boards, brute_force, hard_board


def can_all_be_true(board, rows):
    clues = tuple(board.clues[row - 1] for row in rows)
    return bool(brute_force(replace(board, clues=clues, trust=()).with_lies(0)))


def true_scores(board, row, codes):
    clue = board.clues[row - 1]
    scores = [true_score(board.game, code, clue.guess) for code in codes if row in codes[code]]
    return {
        Score(*(None if given is None else half for given, half in zip(clue.score, s, strict=True)))
        for s in scores
    }


@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=50)
@given(board=boards(), listed=st.sampled_from((1, 8)))
def test_explain_equals_brute_force(engine, board, listed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blame, "FIRST_WITNESSES", listed)
        answer = cpmind.explain(board, engine=engine)
    fewest = min(map(len, brute_force(board.with_lies(99)).values()), default=None)
    assert answer.fewest_lies == fewest
    assert answer.status is (Status.NONE if fewest is None else Status.OK)
    assert can_all_be_true(board, answer.conflict) == (fewest == 0)
    assert all(can_all_be_true(board, set(answer.conflict) - {row}) for row in answer.conflict)
    if fewest is None:
        assert set(answer.conflict) <= set(board.trust)
        return
    codes = brute_force(board.with_lies(fewest))
    some, every = set().union(*codes.values()), set.intersection(*map(set, codes.values()))
    assert answer.must_be_wrong == tuple(sorted(every))
    assert answer.may_be_wrong == tuple(sorted(some - every))
    scores = {row: true_scores(board, row, codes) for row in some}
    assert dict(answer.corrections) == {row: min(s) for row, s in scores.items() if len(s) == 1}
    assert codes[answer.example] == answer.example.wrong_rows
    assert answer.unique is (len(codes) == 1 if fewest else None)


def test_a_board_too_large_to_enumerate():
    game, secret = small_game(16, 16), "00123456789ABCDE"
    guesses = [symbol * 16 for symbol in game.symbols] + ["0" * 8 + "1" * 8] * 2
    clues = [Clue(guess, game.score(secret, guess)) for guess in guesses]
    board = Board(game, (*clues, Clue("F" * 16, Score(3, 0))))
    answer = cpmind.explain(board)
    assert (answer.fewest_lies, answer.must_be_wrong, answer.may_be_wrong) == (1, (19,), ())
    assert (answer.corrections, answer.conflict) == (((19, Score(0, 0)),), (16, 19))


def test_a_secret_marks_the_board_again():
    board = Board(small_game(4, 6)).with_clue("1122", Score(1, 0)).with_clue("3366", Score(2, 1))
    answer = cpmind.explain(board, secret="3632")
    assert (answer.fewest_lies, answer.secret.wrong_rows) == (0, (2,))
    assert answer.marks == (Score(1, 0), Score(1, 2))
    with pytest.raises(InputError, match="the secret"):
        cpmind.explain(board, secret="363")


def test_a_time_limit_leaves_the_blame_unknown():
    answer = cpmind.explain(hard_board(30), time_limit=0.1)
    assert answer.status is Status.UNKNOWN
    assert (answer.fewest_lies, answer.must_be_wrong, answer.conflict) == (None, None, None)


def peg_by_peg(secret, guess):
    exact = sum(a == b for a, b in zip(secret, guess, strict=True))
    return Score(exact, sum(symbol in secret for symbol in guess) - exact)


def misread(change):
    return lambda secret, guess: Score(*change(*cpmind.score(secret, guess)))


GUESSES = ("112", "231", "344", "4_3", "122", "413", "333", "241", "124", "311")


@pytest.mark.parametrize(
    ("name", "secret", "mark"),
    [
        ("swapped", "123", misread(lambda exact, misplaced: (misplaced, exact))),
        ("second-is-total", "123", misread(lambda exact, misplaced: (exact, exact + misplaced))),
        ("first-is-total", "123", misread(lambda exact, misplaced: (exact + misplaced, exact))),
        ("each-peg", "123", peg_by_peg),
        ("repeats", "113", cpmind.score),
        ("holes", "1_3", cpmind.score),
        ("more-symbols", "193", cpmind.score),
    ],
)
def test_another_rule_is_recognised(name, secret, mark):
    clues = tuple(Clue(guess, mark(secret, guess)) for guess in GUESSES)
    answer = cpmind.explain(Board(small_game(3, 4, repeats=False), clues))
    assert answer.fewest_lies > 0
    assert [(rule.name, rule.fits) for rule in answer.other_rules] == [(name, True)]


@settings(max_examples=60)
@given(board=boards(side_constraints=False), data=st.data())
def test_marking_peg_by_peg_equals_brute_force(board, data):
    game = small_game(board.game.pegs, len(board.game.symbols), board.game.repeats)
    secrets = st.sampled_from(list(game.codes())[:3])
    clues = tuple(Clue(c.guess, peg_by_peg(data.draw(secrets), c.guess)) for c in board.clues)
    differs = any(clue.guess.count(symbol) > 1 for clue in clues for symbol in game.symbols)
    fits = any(all(peg_by_peg(code, c.guess) == c.score for c in clues) for code in game.codes())
    names = [rule.name for rule in other_rules.other_rules(Board(game, clues), Budget())]
    assert ("each-peg" in names) == (differs and fits)


def test_a_rule_with_no_time_is_neither_claimed_nor_dropped(monkeypatch):
    monkeypatch.setattr(other_rules, "_SECONDS_A_RULE", 0)
    answer = cpmind.explain(Board(small_game(2, 2)).with_clue("12", Score(1, 1)))
    assert {rule.fits for rule in answer.other_rules} == {None}
