"""The checker must agree with a brute-force replay on every mutant of good evidence."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from cpmind import Board, exists, verify
from cpmind.certificate.model import Reason
from cpmind.rules import Ending
from tests import brute
from tests.brute import small_game
from tests.certificate.plans import (
    REPEAT,
    all_scores,
    best_plan,
    certificate_of,
    plan_wins,
    without_leaves,
)
from tests.checker.test_refutation import accepted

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


def finisher_mutants(game, ending, depth, plan, rng):
    bare, finishers = without_leaves(plan)
    yield "use finishers", (game, ending, depth, bare, finishers)
    for _ in range(5):
        yield "use finishers", (game, ending, depth + 2, bare, rng.sample(list(game.codes()), 2))
    for name, mutant in mutants(game, ending, depth, bare, rng) if bare and finishers else ():
        yield name, (*mutant, finishers)


def all_mutants(game, ending, rng):
    for lemmas in (True, False):
        plan, depth = best_plan(game, ending, lemmas=lemmas)
        assert verify(certificate_of(game, ending, depth, plan)).worst == depth
        yield from mutants(game, ending, depth, plan, rng)
        yield from finisher_mutants(game, ending, depth, plan, rng) if lemmas else ()
    # With every code a finisher, one is there whenever lemma 2 would apply.
    yield "use finishers", (game, ending, depth + 2, (plan[0], {}), list(game.codes()))


@pytest.mark.parametrize("ending", Ending)
def test_the_checker_agrees_with_a_plain_replay_on_every_mutant(ending):
    rng, outcomes = random.Random(1), Counter()
    for game in GAMES:
        for name, mutant in all_mutants(game, ending, rng):
            verdict = verify(certificate_of(*mutant))
            assert verdict.valid == plan_wins(*mutant), (name, mutant)
            outcomes[name, verdict.valid] += 1
            if not verdict.valid:
                assert_line_is_open(verdict)
    assert len({name for name, valid in outcomes if not valid}) == 8
    assert sum(count for (_, valid), count in outcomes.items() if valid) > 50


def changed_refutations(refutation, codes, rng):
    """Yield the refutation, and then some with a few numbers changed in one column."""
    yield refutation
    limits = {"reasons": len(Reason), "reply_guesses": codes, "reply_targets": 1}
    for name, limit in (limits | {"reply_answers": len(refutation.answers)}).items():
        for changes in (1, 2, 5, 20):
            column = getattr(refutation, name).copy()
            for _ in range(changes if len(column) else 0):
                column[rng.randrange(len(column))] = rng.randrange(limit)
            yield replace(refutation, **{name: column})


@pytest.mark.parametrize("ending", Ending)
def test_no_mutant_refutes_a_game_that_is_won(ending):
    rng = random.Random(2)
    for game in GAMES:
        too_few = brute.value(game, ending) - 1
        good = exists(game, depth=too_few, ending=ending, engine="search", workers=1).certificate
        assert verify(good)
        for mutant in changed_refutations(good.evidence, game.size, rng):
            for claimed in {game, game.with_lies(0)}:
                for other in Ending:
                    won = {"game": claimed, "ending": other, "depth": brute.value(claimed, other)}
                    assert not accepted(replace(good, evidence=mutant, **won)), (won, mutant)


def assert_line_is_open(verdict):
    """The losing line is one that the codemaker may play, and leaves the codes that it names."""
    board = Board(verdict.game, verdict.line)
    played = {clue.guess for clue in verdict.line} if verdict.ending == "hit" else set()
    left = [c for c in verdict.game.codes() if board.is_consistent(c) and c not in played]
    assert list(verdict.candidates) == left
    assert len(left) > 1
    if "takes more than" in verdict.reason:
        assert len(verdict.line) + 1 + (verdict.ending != "identify") > verdict.depth
