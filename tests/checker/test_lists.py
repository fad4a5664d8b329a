"""A static "no" is accepted only if no list is that short, whatever is done to its tree."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import cpmind
from cpmind import InputError
from cpmind.certificate.model import ListRefutation
from tests.brute import small_game
from tests.checker.test_plain_checker import verdict_of_both

CASES = [
    (small_game(2, 3, lies=1), 5),
    (small_game(2, 5), 4),
    (small_game(3, 3, False, lies=1), 10),
    (small_game(3, 4, False, lies=1), 7),
    (small_game(4, 2, feedback="black", lies=1), 7),
    (small_game(5, 2, feedback="black", lies=1), 8),
]


def refutation_of(game, value, **options):
    return cpmind.exists(game, static=True, depth=value - 1, **options).certificate


def mutants(tree, rng):
    for name, column in vars(tree).items():
        for changes in (1, 20):
            if name == "dropped":
                yield replace(tree, dropped=rng.randrange(4))
            elif len(changed := column.copy()):
                for _ in range(changes):
                    changed[rng.randrange(len(changed))] = rng.choice([0, rng.choice(column)])
                yield replace(tree, **{name: changed})


def test_no_mutant_refutes_a_length_that_suffices():
    rng, verdicts = random.Random(5), Counter()
    for game, value in CASES:
        assert cpmind.exists(game, static=True, depth=value).status is cpmind.Status.YES
        good = refutation_of(game, value)
        assert good.static and verdict_of_both(good)
        for tree in [good.evidence, *mutants(good.evidence, rng)]:
            verdicts[verdict_of_both(replace(good, evidence=tree))] += 1
            assert not verdict_of_both(replace(good, evidence=tree, depth=value))
    assert min(verdicts[True], verdicts[False]) > 10


def unpruned(game, left, guess=0):
    """Yield the guess and the number of children of each node, in a tree that bars nothing."""
    children = range(game.size if left > 2 else 0)
    yield guess, len(children)
    for child in children:
        yield from unpruned(game, left - 1, child)


@pytest.mark.parametrize(("depth", "refuted"), [(7, True), (8, False)])
def test_a_node_that_a_need_settles_may_have_children(depth, refuted):
    """The search makes such nodes when it meets the pair that settles them only later."""
    game = small_game(1, 3, lies=2)
    guesses, degrees = np.array(list(unpruned(game, depth))).T
    pairs, none = np.ravel(list(combinations(range(game.size), 2))), degrees[:0]
    tree = ListRefutation(0, pairs, none, guesses, degrees, 0 * degrees, none, none)
    assert verdict_of_both(replace(refutation_of(game, 8), evidence=tree, depth=depth)) is refuted


def test_each_lie_costs_two_more_guesses_and_no_more():
    good = refutation_of(small_game(2, 5), 4)
    more = replace(good, game=small_game(2, 5, lies=1), evidence=replace(good.evidence, dropped=2))
    assert [verdict_of_both(replace(more, depth=it)) for it in (1, 5, 6)] == [False, True, False]


def test_a_tree_says_nothing_of_adaptive_guesses_or_of_other_codes():
    good = refutation_of(small_game(2, 5), 4)
    assert verdict_of_both(replace(good, ending="certain")) is False
    board = cpmind.parse_board("pegs: 2\ncolors: 5\n12 0A0B\n")
    assert verdict_of_both(replace(good, board=board)) is False


def test_a_renaming_must_keep_the_position():
    board = cpmind.parse_board("pegs: 2\ncolors: 5\nlies: 1\n11 0A0B\n")
    value = cpmind.bounds(board, static=True).upper
    tree = refutation_of(board, value)
    swaps = [[0, 1, *np.roll(range(5), 1)], [0, 1, 1, 0, 2, 3, 4], [1, 0, 0, 1, 2, 3, 4]]
    named = replace(tree.evidence, symmetries=np.ravel(swaps))
    assert verdict_of_both(replace(tree, evidence=named, depth=value)) is False
    with pytest.raises(InputError, match="no permutation"):
        cpmind.verify(replace(tree, evidence=replace(named, symmetries=np.zeros(7, int))))
