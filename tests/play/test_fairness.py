"""No role knows another's dice, and a guarantee holds against every answer."""

import random
from statistics import mean

import pytest

import cpmind
from cpmind import Board, Game, Score
from cpmind.advise.rules import RULES
from cpmind.play.record import Record
from cpmind.play.session import Role, Session, Setup

BIG = Game(pegs=7, colors=8)  # too many codes to list, so the guesses come from a sample
SEEDS = range(6)


def guesses_for(secret, **how):
    board = Board(BIG)
    while not (hint := cpmind.suggest(board, **how)).solved:
        board = board.with_clue(hint.guess, BIG.score(secret, hint.guess))
    return len(board.clues)


def seeded_like_cpmind(board):
    if not board.clues:
        return board.game.random_code(random.Random(0))
    return cpmind.solve(board, limit=1).codes[0]


@pytest.mark.parametrize("rule", ["auto", "random", "consistent"])
def test_no_rule_finds_cpmind_s_secrets_sooner_than_others(rule, monkeypatch):
    monkeypatch.setattr("cpmind.strategy.greedy.climb._SCORES", 100_000)
    how = {"rule": rule, "engine": "sat"}
    inside = [cpmind.evaluate(BIG, sample=1, seed=seed, **how).total for seed in SEEDS]
    dice = random.Random("outside")
    outside = [guesses_for(dice.choices(BIG.symbols, k=7), seed=seed, **how) for seed in SEEDS]
    assert min(inside) > 1 and mean(inside) > mean(outside) - 1.2


def test_a_rule_of_one_s_own_does_not_meet_the_secret_by_its_seed():
    assert cpmind.evaluate(BIG, rule=seeded_like_cpmind, sample=1).total > 2


@pytest.mark.parametrize("seed", range(4))
def test_a_hint_does_not_know_the_secret_of_a_game_or_a_puzzle(seed):
    match = Session(Setup(role=Role.BREAK, game=BIG, seed=seed)).match
    match.resign()
    puzzle = cpmind.generate(BIG, seed=seed).puzzles[0]
    for rule in ("auto", "random"):
        guess = cpmind.suggest(Board(BIG), seed=seed, rule=rule).guess
        assert guess not in (match.secret, puzzle.secret)


def assisting(text, rule=None):
    board = cpmind.parse_board(text)
    return Session(Setup(role=Role.ASSIST, game=board.game, board=board, rule=rule, seed=1))


def longest(session):
    """Give every answer that leaves a code, and hold each hint to its guarantee."""
    if session.match.over:
        return 0
    hint, most = session.hint(), 0
    for exact in range(session.match.game.pegs + 1):
        session.enter(hint.guess, Score(exact))
        if session.match.state != "clash":
            most = max(most, 1 + longest(session))
        session.undo()
    assert hint.guarantee is None or most <= hint.guarantee
    return most


ONE_IS_FALSE = "feedback: black\nsymbols: 123\nlies: 1\nmin-lies: 1\n"


@pytest.mark.parametrize("rule", sorted({*RULES} - {"average", "certified", "consistent"}))
@pytest.mark.parametrize("rows", ["1 1", "12 2", "11 0\n12 1"])
def test_a_guarantee_holds_where_some_row_must_be_wrong(rule, rows):
    session = assisting(ONE_IS_FALSE + rows, rule)
    assert 0 < longest(session) <= (session.hint().guarantee or 9)


def test_the_fewest_lies_stay_with_their_rows_through_save_and_resume(tmp_path):
    session, record = assisting(ONE_IS_FALSE + "11 0\n12 1"), Record(tmp_path / "games.db")
    before = set(cpmind.consistent_codes(session.match.board))
    session.enter("33", Score(0))
    after = {code for code in before if "3" not in code}
    record.save(session)
    saved = cpmind.parse_board(cpmind.format_board(session.match.board))
    for board in (session.match.board, record.resume().match.board, saved):
        for engine in ("enum", "sat", "cpsat"):
            assert set(cpmind.consistent_codes(board, engine=engine)) == after


@pytest.mark.parametrize("edit", [lambda it: it.remove(1), lambda it: it.mend(1, Score(2))])
def test_the_secret_survives_when_the_false_row_is_mended_or_removed(tmp_path, edit):
    session, record = assisting(ONE_IS_FALSE + "11 0\n12 1"), Record(tmp_path / "games.db")
    session.enter("23", Score(0))
    before = session.match.board
    edit(session)
    assert before.is_consistent("11") and session.match.board.is_consistent("11")
    record.save(session)
    (resumed := record.resume()).take_back()
    assert resumed.match.board == before


def test_a_suggestion_s_board_keeps_its_guarantee():
    board = Board(Game(pegs=1, colors=2, lies=1), min_lies=1).with_clue("1", "1A0B")
    hint = cpmind.suggest(board)
    assert hint.guarantee == 1 and cpmind.suggest(hint.board.with_clue("2", "1A0B")).solved
