"""The checker must agree with a brute-force replay on every mutant of a good strategy."""

import random
from collections import Counter

import pytest

from cpmind import Board, verify
from cpmind.game import Ending
from tests.brute import small_game
from tests.certificate.plans import REPEAT, all_scores, best_plan, certificate_of, plan_wins

GAMES = [
    small_game(1, 3, lies=1),
    small_game(2, 2, lies=2),
    small_game(2, 3, lies=1),
    small_game(2, 4),
    small_game(2, 3, repeats=False, lies=1),
    small_game(3, 2, feedback="black", lies=1),
]


def mutate(plan, change, rng):
    """Apply `change` to the node at the end of a random walk."""
    guess, branches = plan
    if branches == REPEAT or not branches or rng.random() < 0.25:
        return change(guess, branches)
    score = rng.choice(list(branches))
    child = mutate(branches[score], change, rng)
    others = {other: plan for other, plan in branches.items() if other != score}
    return guess, others | ({score: child} if child else {})


def mutants(game, ending, depth, plan, rng):
    def change_guess(guess, branches):
        return rng.choice(list(game.codes())), branches

    def add_branch(guess, branches):
        extra = {rng.choice(all_scores(game)): (rng.choice(list(game.codes())), {})}
        return guess, extra if branches == REPEAT else branches | extra

    changes = {
        "change a guess": change_guess,
        "drop a branch": lambda guess, branches: None,
        "add a branch": add_branch,
        "use lemma 2": lambda guess, branches: (guess, REPEAT),
    }
    yield "lower the depth", (game, ending, depth - 1, plan)
    for slack in (0, 2, 5):
        yield "raise the lies", (game.with_lies(game.lies + 1), ending, depth + slack, plan)
    for other in Ending:
        for slack in (-1, 0, 1):
            yield "change the ending", (game, other, depth + slack, plan)
    for name, change in changes.items():
        for _ in range(10):
            yield name, (game, ending, depth + rng.choice((0, 0, 2)), mutate(plan, change, rng))


@pytest.mark.parametrize("ending", Ending)
def test_the_checker_agrees_with_a_plain_replay_on_every_mutant(ending):
    rng, outcomes = random.Random(1), Counter()
    for game in GAMES:
        for lemmas in (True, False):
            plan, depth = best_plan(game, ending, lemmas=lemmas)
            assert verify(certificate_of(game, ending, depth, plan)).worst == depth
            for name, mutant in mutants(game, ending, depth, plan, rng):
                verdict = verify(certificate_of(*mutant))
                assert verdict.valid == plan_wins(*mutant), (name, mutant)
                outcomes[name, verdict.valid] += 1
                if not verdict.valid:
                    assert_line_is_open(verdict)
    assert len({name for name, valid in outcomes if not valid}) == 7
    assert sum(count for (_, valid), count in outcomes.items() if valid) > 50


def assert_line_is_open(verdict):
    """The losing line is one that the codemaker may play, and leaves the codes that it names."""
    board = Board(verdict.game, verdict.line)
    played = {clue.guess for clue in verdict.line} if verdict.ending == "hit" else set()
    left = [c for c in verdict.game.codes() if board.is_consistent(c) and c not in played]
    assert list(verdict.candidates) == left
    assert len(left) > 1
    if "takes more than" in verdict.reason:
        assert len(verdict.line) + 1 + (verdict.ending != "identify") > verdict.depth
