"""False marks and a largest slip in `exists` and `bounds`, against plain minimax."""

import itertools
import random
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import assume, given, settings

import cpmind
from cpmind import Clue, Game, InputError, Score
from cpmind.certificate.follow import Cursor, branches_of
from cpmind.rules import Marks
from cpmind.rules.scores import Total
from cpmind.support import Budget
from cpmind.text.strategies.graphviz import format_graphviz
from tests import brute
from tests.checker.test_plain_checker import verdict_of_both
from tests.variants import any_board, any_game

GAMES = [
    (Game(pegs=2, colors=3, feedback="marks", false_marks=1), "hit"),
    (Game(pegs=3, colors=2, feedback="marks", false_marks=1, lies=1, max_slip=1), "hit"),
    (Game(pegs=3, colors=2, lies=1, max_slip=1), "certain"),
    (Game(pegs=3, colors=2, feedback="black", lies=1, max_slip=1), "hit"),
]


@cache
def outcomes(game, position, guess, ending):
    counts = range(game.pegs + 4)
    answers = {
        "marks": [Marks("".join(it)) for it in itertools.product("GY-", repeat=game.pegs)],
        "black-white": itertools.starmap(Score, itertools.product(counts, repeat=2)),
        "black": map(Score, counts),
        "total": map(Total, counts),
    }[game.feedback]

    def left(answer):
        for code, spare in position:
            slip = brute.slip(game, code, Clue(guess, answer))
            allowed = slip <= (game.max_slip or slip) and spare >= bool(slip)
            if allowed and (ending != "hit" or code != guess):
                yield code, spare - bool(slip)

    faked = game.scoring.is_win if ending == "hit" else lambda _: False
    return {it: part for it in answers if not faked(it) and (part := frozenset(left(it)))}


@cache
def wins(game, position, depth, ending):
    if len(position) == 1 or depth == 0:
        return len(position) == 1 and depth >= (ending != "identify")
    return any(
        all(
            wins(game, it, depth - 1, ending)
            for it in {*outcomes(game, position, g, ending).values()}
        )
        for g in game.guesses()
    )


def plays_in(certificate, position, node, left):
    """Replay a strategy that has no repeat node."""
    game, strategy, ending = certificate.game, certificate.evidence, certificate.ending
    if len(position) == 1 or node is None:
        in_turn = len(position) == 1 or ending == "hit"
        return in_turn and left >= len(position) - (ending == "identify")
    guess, branches = list(game.guesses())[strategy.guesses[node]], branches_of(strategy, node)
    return left > 0 and all(
        plays_in(certificate, part, branches.get(answer), left - 1)
        for answer, part in outcomes(game, position, guess, ending).items()
    )


@settings(max_examples=60)
@given(any_board(any_game().filter(lambda game: not game.liar.plain and game.size <= 9)))
def test_bounds_equal_minimax_with_any_liar(board):
    position, ending = frozenset(brute.candidates(board).items()), board.settled_ending
    assume(len(position) > 1 and (board.game.feedback != "total" or ending == "hit"))
    found = cpmind.bounds(board)
    assert found.lower == found.upper and found.lower_evidence == "unchecked"
    assert wins(board.game, position, found.upper, ending)
    assert not wins(board.game, position, found.upper - 1, ending)
    assert verdict_of_both(found.upper_certificate)
    assert not verdict_of_both(
        replace(found.upper_certificate, depth=found.upper - 1 - (found.guesses is not None))
    )


@pytest.mark.parametrize(("game", "ending"), GAMES, ids=str)
def test_both_checkers_agree_with_a_plain_replay_on_mutants(game, ending):
    depth, dice, seen = cpmind.bounds(game, ending=ending).upper, random.Random(0), Counter()
    good = cpmind.exists(game, ending=ending, depth=depth).certificate
    for turn in range(30):
        guesses, targets = good.evidence.guesses.copy(), good.evidence.branch_targets.copy()
        if turn % 2:
            guesses[dice.randrange(len(guesses))] = dice.randrange(game.size)
        elif len(targets):
            targets[dice.randrange(len(targets))] = 0
        mutant = replace(
            good,
            game=replace(game, max_slip=2) if turn % 5 == 0 else game,
            depth=depth + turn % 3,
            evidence=replace(good.evidence, guesses=guesses, branch_targets=targets),
        )
        valid = plays_in(mutant, brute.start(game), len(guesses) - 1, mutant.depth)
        assert verdict_of_both(mutant) == valid
        seen[valid] += 1
    assert seen[True] and seen[False]


@pytest.mark.parametrize(("game", "ending"), GAMES, ids=str)
def test_a_strategy_can_be_followed_and_drawn(game, ending):
    value = cpmind.bounds(game, ending=ending).upper
    certificate = cpmind.exists(game, ending=ending, depth=value).certificate
    played = cpmind.evaluate(game, ending=ending, certificate=certificate, codemaker="worst")
    assert played.worst == value == Cursor.start(certificate).move.guarantee
    assert "n0 -> n1" in format_graphviz(certificate, Budget())


def test_a_refutation_does_not_carry_over_to_a_weaker_liar():
    game = Game(pegs=3, colors=2, feedback="black", lies=1)
    refutation = cpmind.bounds(game, workers=1).lower_certificate
    assert verdict_of_both(refutation)
    assert not verdict_of_both(replace(refutation, game=replace(game, max_slip=1)))


@pytest.mark.parametrize("how", [{"engine": "sat"}, {"static": True}, {"k": 3}])
def test_what_rests_on_the_lemmas_is_refused(how):
    with pytest.raises(InputError):
        cpmind.exists(GAMES[2][0], depth=5, **how)
