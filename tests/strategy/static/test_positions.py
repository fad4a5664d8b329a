"""Lists from any position, against brute force; and the local search on its own."""

from itertools import combinations, combinations_with_replacement, count

import numpy as np
import pytest
from hypothesis import assume, given, settings

import cpmind
from cpmind import Clue, Game, InputError, Status
from cpmind.space.position import Position
from cpmind.strategy.options import Options
from cpmind.strategy.static import engine, exhaustive, local
from cpmind.strategy.static.lists import greedy_lists, truths_of
from cpmind.strategy.static.pairs import Pairs
from cpmind.support import Budget
from tests import brute
from tests.variants import any_board, any_game

PLAIN = any_game().filter(lambda game: game.liar.plain and game.size <= 9 and game.lies < 2)


def shortfalls(game, spare, guesses):
    """For each pair of candidates, how many more guesses must part it."""
    score = brute.true_score
    return [
        spare[a] + spare[b] + 1 - sum(score(game, a, g) != score(game, b, g) for g in guesses)
        for a, b in combinations(spare, 2)
    ]


def shortest(game, spare):
    """Guesses that part the same pairs are alike, so one of each kind is enough."""
    kinds = {tuple(shortfalls(game, spare, [guess])): guess for guess in game.guesses()}
    needed = np.array(shortfalls(game, spare, []), int)
    parting = [needed - np.array(kind, int) for kind in kinds]
    lists = (each for q in count() for each in combinations_with_replacement(parting, q))
    return len(next(each for each in lists if (sum(each) >= needed).all()))


@settings(max_examples=60)
@given(any_board(PLAIN))
def test_the_value_after_any_board_is_that_of_brute_force(board):
    board = board.with_ending("identify")
    game = board.game
    spare = {code: board.spare_lies(code) for code in brute.candidates(board)}
    assume(1 < len(spare) < 7)
    if max(shortfalls(game, dict.fromkeys(spare, 0), list(game.guesses()))) > 0:
        with pytest.raises(InputError, match="anagrams"):
            cpmind.bounds(board, static=True)
        return
    value = shortest(game, spare)
    for options in ({}, {"engine": "sat"}, {"without": "all"}):
        best = cpmind.bounds(board, static=True, **options)
        assert (best.lower, best.upper) == (value, value)
        assert max(shortfalls(game, spare, best.guesses)) <= 0


def test_a_guess_that_is_no_secret_can_shorten_the_list():
    codes = ["11", "22", "33"]
    assert cpmind.bounds(Game(codes=codes), static=True).upper == 2
    best = cpmind.bounds(Game(codes=["111", "222", "333"], guess_list=["112"]), static=True)
    assert best.guesses == (("1", "1", "2"),)


@pytest.mark.parametrize(
    "game", [Game(lies=1, max_slip=1), Game(pegs=2, feedback="marks", false_marks=1)], ids=str
)
def test_lies_that_lemma_6_does_not_cover_are_refused(game):
    with pytest.raises(InputError):
        cpmind.bounds(game, static=True)


@pytest.mark.parametrize(
    "game", [Game(pegs=1, colors=16, lies=1), Game(pegs=5, colors=8, lies=2), Game(lies=2)]
)
def test_a_greedy_list_is_a_strategy(game):
    position = Position.start(game)
    for guesses in greedy_lists(position, np.random.default_rng(0), Budget()):
        listed = [position.space.code(guess) for guess in guesses]
        assert cpmind.exists(game, static=True, guesses=listed).status is Status.YES


def test_the_price_of_every_swap_is_its_change_of_cost():
    game = Game(pegs=3, colors=3, lies=1)
    position = Position.start(game).after(Clue(tuple("112"), cpmind.Score(1, 1)))
    codes, guesses = list(game.codes()), [1, 5, 5, 17]
    spare = {
        codes[code]: int(it) for code, it in zip(position.candidates, position.spare, strict=True)
    }
    table = np.ascontiguousarray(truths_of(position, range(game.size)).T)
    losses, gains = np.zeros(4, np.int64), np.zeros((5, game.size), np.int32)
    confused, _ = local.price_swaps(
        table,
        np.ascontiguousarray(table[:, guesses].T),
        position.spare.astype(np.int16),
        np.ones(1 << 20, np.int32),
        losses,
        gains,
    )

    def short(listed):
        return np.maximum(shortfalls(game, spare, [codes[guess] for guess in listed]), 0)

    weights = 1 + (short(guesses) > 0)
    assert confused == np.count_nonzero(short(guesses)) > 0
    for k, guess in np.ndindex(4, game.size):
        change = short([*guesses[:k], guess, *guesses[k + 1 :]]) - short(guesses)
        assert losses[k] - gains[k, guess] - gains[-1, guess] == weights @ change


@pytest.mark.parametrize("options", [{"evidence": False}, {"memory": 16}], ids=str)
def test_a_tree_that_is_not_kept_leaves_the_no_unchecked(options, monkeypatch):
    monkeypatch.setattr(exhaustive, "_BYTES", 1 << 20)
    best = cpmind.bounds(Game(pegs=4, colors=3, lies=1), static=True, **options)
    assert (best.range, best.lower_evidence, best.lower_certificate) == ("6", "unchecked", None)


@pytest.mark.parametrize("limit", ["MAX_NODES", "MAX_EDGES"])
def test_a_tree_that_no_file_could_hold_leaves_the_no_unchecked(limit, monkeypatch):
    monkeypatch.setattr(exhaustive, limit, 10)
    best = cpmind.bounds(Game(pegs=4, colors=3, lies=1), static=True)
    assert (best.range, best.lower_evidence) == ("6", "unchecked")


def test_a_search_that_its_time_limit_stops_is_not_taken_for_a_no():
    search = engine.ListSearch(Position.start(Game(pegs=3, colors=5), "identify"), Options())
    search.advance(4, Budget())
    search._pairs = Pairs(search._position, np.random.default_rng(0), Budget())
    for _ in range(2):
        with pytest.raises(cpmind.LimitReached):
            search._exhaust(4, Budget.of(0))
    assert search.decide(4, Budget()).status is Status.YES


def test_a_search_with_no_room_for_its_pairs_ends_with_the_local_search(monkeypatch):
    monkeypatch.setattr("cpmind.strategy.static.pairs.MAX_PARTINGS", 6 * 125)
    monkeypatch.setattr(engine, "PATIENCE", 2)
    best = cpmind.bounds(Game(pegs=3, colors=5, lies=1), static=True)
    assert (best.status, best.upper, "too many pairs" in best.reason) == (Status.UNKNOWN, 8, True)
