"""The sample of a large game, on games that are small enough to hold it to the exact weights."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from cpmind import Board, Game, LimitReached, OwnFeedback, Status, evaluate, parse_board, suggest
from cpmind.advise import candidates, drawing
from cpmind.advise.candidates import Sampled
from cpmind.advise.codebreakers import Codebreaker
from cpmind.model.conditions import Conditions
from cpmind.space.codes import numbered
from cpmind.space.sample import LIE_ODDS
from cpmind.strategy.greedy.ranking import weights_of
from cpmind.support import Budget
from tests import brute
from tests.variants import any_board, any_game


def left_half(secret, guess):
    return sum(a == b for a, b in zip(secret[:2], guess, strict=False))


class Weighted(OwnFeedback):
    def score(self, secret, guess):
        return sum(at * (secret[at - 1] == guess[at - 1]) for at in (1, 2, 3))

    def equations(self, secret, guess, answer):
        return [sum(at * secret.has(at, guess[at - 1]) for at in (1, 2, 3)) == int(answer)]


def exact_shares(board):
    spare = {code: board.spare_lies(code) for code in board.game.codes()}
    weight = {code: LIE_ODDS**lies for code, lies in spare.items() if lies >= 0}
    return {code: it / sum(weight.values()) for code, it in weight.items()}


def drawn_shares(board, times):
    dice, drawn, coldness = np.random.default_rng(1), Counter(), 0.5
    for _ in range(times):
        draws = drawing.draw(Conditions(board), numbered(board.game, []), coldness, dice, Budget())
        coldness = draws.coldness
        drawn.update(tuple(board.game.symbols[peg] for peg in code) for code in draws.codes)
    return {code: count / drawn.total() for code, count in drawn.items()}


SMALL = "pegs: 3\nsymbols: 1234\n"
ROWS = "112 1A0B\n234 0A2B\n"
BOARDS = [
    *(
        parse_board(SMALL + text)
        for text in (
            "lies: 0\n112 1A0B",
            "lies: 1\n" + ROWS,
            "lies: 2\nmax-slip: 1\n" + ROWS + "444 3A0B",
            "lies: 2\ntrust: 2\nforbid: 1=3\n" + ROWS + "341 1A?B",
            "lies: 2\nmin-lies: 1\nfix: 2=4\nending: hit\n" + ROWS + "143 0A1B",
            "lies: 1\nrepeats: no\n123 1A1B\n234 0A2B",
            "lies: 1\nfeedback: black\n112 1\n234 0",
            "lies: 1\nfeedback: total\n112 1\n234 2",
            "lies: 1\nfeedback: marks\ntrust: 1\n112 -Y-\n234 G-Y",
            "lies: 1\nfeedback: marks\nfalse-marks: 1\nrepeats: no\n123 -Y-\n234 G-Y",
        )
    ),
    Board(Game(pegs=3, colors=3, feedback=left_half, lies=1)).with_clue("123", 1),
    Board(Game(pegs=3, colors=3, feedback=Weighted, lies=1)).with_clue("123", 3),
]


@pytest.mark.parametrize(
    ("board", "kernel"), [*((it, True) for it in BOARDS), *((it, False) for it in BOARDS[2:6])]
)
def test_each_candidate_is_drawn_in_proportion_to_its_weight(board, kernel, monkeypatch):
    if not kernel:
        monkeypatch.setattr(drawing, "_compiled", lambda *_: None)
    monkeypatch.setattr(drawing, "sample_size", lambda game: 3000)
    exact, drawn = exact_shares(board), drawn_shares(board, 3)
    assert drawn.keys() == exact.keys()
    # Chance alone gives about 0.03, and draws that heed no weight about 0.4.
    assert sum(abs(drawn[code] - share) for code, share in exact.items()) / 2 < 0.06


@given(any_board(any_game().filter(lambda game: not game.code_list)))
@settings(max_examples=20)
def test_the_walk_alone_finds_just_the_candidates_of_any_small_board(board):
    board = board.with_ending(None)
    assert Sampled().walked(board, Budget()) == brute.candidates(board)


def test_a_sample_that_is_carried_weighs_each_number_of_spare_lies_rightly():
    game, sampled = Game(pegs=6, colors=6, lies=1), Sampled()
    board = Board(game, ending="certain")
    for guess in ("112233", "445566", "123456"):
        position = sampled.position(board := board.with_clue(guess, (1, 2)), Budget())
        spare = candidates.Listed().position(board, Budget()).spare
        share = np.average(position.spare, weights=weights_of(position))
        assert share == pytest.approx(np.average(spare, weights=LIE_ODDS**spare), abs=0.06)


def played(game, rows, seed=1):
    dice, board = random.Random(seed), Board(game)
    secret = game.random_code(dice)
    for guess in (game.random_code(dice) for _ in range(rows)):
        board = board.with_clue(guess, game.scoring.shown_as(game.score(secret, guess), dice))
    return board


@pytest.fixture
def no_walk(monkeypatch):
    """The walkers find nothing, and stand anywhere."""

    def draw(conditions, starts, coldness, dice, budget):
        near = drawing.random_codes(conditions.game, 50, dice)
        return drawing.Draws(near[:0], np.empty(0, np.int32), near, coldness)

    monkeypatch.setattr(candidates, "draw", draw)


@pytest.mark.usefixtures("no_walk")
def test_the_solver_finds_what_the_walk_misses_and_proves_it_the_last():
    board = played(Game(pegs=7, colors=8), 14)
    answer = suggest(board)
    assert (answer.candidates, answer.guarantee, board.is_consistent(answer.guess)) == (1, 1, True)
    assert suggest(board.with_clue(answer.guess, (0, 0))).status is Status.NONE
    assert evaluate(board.game, sample=1, codemaker="adaptive").games == 1


@pytest.mark.usefixtures("no_walk")
def test_a_huge_game_goes_on_by_near_misses_and_says_so(monkeypatch):
    board = played(Game(pegs=20, colors=20), 2)
    assert suggest(board.with_clue(board.clues[0].guess, (20, 0))).status is Status.NONE
    monkeypatch.setattr(candidates, "_MOST_SLICES", 0)
    answer = suggest(board)
    assert (len(answer.guess), answer.candidates, answer.parts) == (20, None, ())
    assert answer.reason in str(answer)
    assert suggest(board, candidates_only=True).is_candidate


@pytest.mark.parametrize("game", [Game(pegs=8, colors=12), Game(pegs=6, colors=9)], ids=str)
def test_the_guess_tells_more_than_the_best_of_some_candidates(game):
    board = played(game, 4).with_ending("certain")
    codes = list(Sampled().walked(board, Budget()))[:400]

    def entropy(guess):
        sizes = np.array([*Counter(game.score(code, guess) for code in codes).values()])
        return -(sizes * np.log2(sizes / len(codes))).sum()

    assert entropy(suggest(board).guess) > max(map(entropy, codes[:20]))


@pytest.mark.parametrize(
    "game",
    [
        Game(pegs=7, colors=11, repeats=False, lies=1, max_slip=1),
        Game(pegs=7, colors=8, feedback="black"),
        Game(pegs=7, colors=8, feedback="marks", false_marks=1),
        Game(pegs=7, colors=8, feedback=left_half),
    ],
    ids=str,
)
def test_one_seed_gives_one_guess_that_may_be_played(game):
    board = replace(played(game, 2), fix=(), ending="hit")
    first, again = (suggest(board, seed=5) for _ in range(2))
    assert first == again and first.sampled and game.playable(first.guess)
    assert suggest(board, candidates_only=True).is_candidate


def test_a_kernel_that_is_not_compiled_in_time_leaves_the_walk_to_numpy(monkeypatch):
    def late(*_):
        raise LimitReached("still compiling")

    monkeypatch.setattr("cpmind.strategy.greedy.walk.walk", late)
    board = played(Game(pegs=8, colors=12), 2).with_ending("certain")
    assert len(Codebreaker(board.game).candidates.walked(board, Budget())) > 300
