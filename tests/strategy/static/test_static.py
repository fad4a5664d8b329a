"""Static strategies: published values, brute force, and lists that the user brings."""

from itertools import combinations, combinations_with_replacement, count

import numpy as np
import pytest

import cpmind
from cpmind import Game, InputError, Status
from cpmind.space.position import Position
from cpmind.strategy.static.lists import confused_pairs
from cpmind.support import Budget
from tests.brute import small_game, true_score

GREENWELL = "1221 2354 3311 4524 5656 6643"
TINY = [
    small_game(1, 1),
    small_game(1, 3, lies=2),
    small_game(2, 2, lies=1),
    small_game(2, 2, feedback="black", lies=2),
    small_game(2, 3, lies=1),
    small_game(2, 3, repeats=False, lies=1),
    small_game(2, 4, feedback="black"),
    small_game(3, 2, feedback="black", lies=1),
]


def distance(game, guesses, a, b):
    return sum(true_score(game, a, guess) != true_score(game, b, guess) for guess in guesses)


def survives(game, guesses):
    pairs = combinations(game.codes(), 2)
    return all(distance(game, guesses, a, b) > 2 * game.lies for a, b in pairs)


def shortest(game):
    lists = (each for q in count() for each in combinations_with_replacement(game.codes(), q))
    return len(next(guesses for guesses in lists if survives(game, guesses)))


def value(game, engine="search", **options):
    best = cpmind.bounds(game, static=True, engine=engine, **options)
    assert (best.status, best.ending, len(best.guesses)) == (Status.OK, "identify", best.lower)
    assert survives(game, best.guesses)
    return best.upper


def test_goddards_values_for_two_pegs():
    assert [value(small_game(2, colors)) for colors in range(2, 8)] == [2, 2, 3, 4, 4, 5]


def test_the_metric_dimension_of_hypercubes():
    games = [small_game(pegs, 2, feedback="black") for pegs in range(1, 9)]
    assert [value(game) for game in games] == [1, 2, 3, 4, 4, 5, 6, 6]


def test_repeats_can_be_needed():
    game = small_game(2, 2, lies=1)
    assert value(game) == 6
    assert cpmind.exists(game, static=True, guesses=list(game.codes())).status is Status.NO


@pytest.mark.parametrize("game", TINY, ids=str)
def test_each_technique_agrees_with_brute_force(game):
    choices = ["", "symmetry", "pigeonhole", "lazy", "pigeonhole,lazy", "all"]
    found = {value(game, "sat", without=without) for without in choices}
    found |= {value(game, without=without) for without in ("", "symmetry", "translation")}
    assert found == {shortest(game)}


def test_counting_does_not_overflow_on_a_long_list():
    game = small_game(2, 3, lies=3)
    answers = [
        cpmind.exists(game, static=True, depth=depth, engine="sat") for depth in range(26, 46)
    ]
    assert {answer.status for answer in answers} == {Status.YES}


def test_confused_pairs_are_those_of_the_definition():
    game = small_game(4, 3, lies=1)  # more codes than one batch
    codes, guesses = list(game.codes()), [1, 17, 17, 40, 66]
    found = confused_pairs(Position.start(game), guesses, 10**6, np.random.default_rng(0), Budget())
    listed = [codes[guess] for guess in guesses]
    pairs = combinations(range(game.size), 2)
    distances = [(a, b, distance(game, listed, codes[a], codes[b])) for a, b in pairs]
    assert sorted(map(sorted, found.tolist())) == [[a, b] for a, b, far in distances if far <= 2]


def test_auto_finds_six_guesses_for_mastermind():
    answer = cpmind.exists(Game(), depth=6, static=True)
    assert (answer.status, answer.engine, len(answer.guesses)) == (Status.YES, "search", 6)


@pytest.mark.parametrize(
    ("shape", "lies", "least"),
    [
        ((4, 3), 1, 6),
        ((3, 5), 1, 8),
        ((3, 5, False), 1, 7),
        ((4, 4, False), 1, 10),
        ((4, 3), 2, 8),
        ((2, 6, False), 2, 9),
        ((3, 4, False), 2, 10),
    ],
)
def test_values_with_lies_that_another_search_found(shape, lies, least):
    best = cpmind.bounds(small_game(*shape, lies=lies), static=True)
    assert (best.lower, best.upper, best.lower_evidence) == (least, least, "certificate")


@pytest.mark.parametrize(("lies", "least"), [(2, 12), (3, 17)])
def test_weights_alone_bound_mastermind_with_lies(lies, least):
    """No guess parts more than 149/345 of the best weights."""
    refutation = cpmind.exists(Game(lies=lies), depth=least - 1, static=True).certificate
    assert (refutation.static, len(refutation.evidence.guesses)) == (True, 1)


def test_counting_refutes_where_a_guess_has_few_answers():
    secrets = [str(number) for number in range(300)]
    answer = lambda secret, asked: hash((int(secret), int(asked))) % 7 % 2  # noqa: E731
    found = cpmind.exists(Game.from_answers(secrets, secrets, answer), depth=8, static=True)
    assert (found.status, found.evidence) == (Status.NO, "certificate")


def test_ten_guesses_outlast_a_lie_in_mastermind():
    answer = cpmind.exists(Game(lies=1), depth=10, static=True)
    assert (answer.status, len(answer.guesses)) == (Status.YES, 10)


@pytest.mark.parametrize(
    "guesses",
    [
        GREENWELL,
        GREENWELL.split(),
        GREENWELL.replace(" ", ", "),
        "\ufeff" + GREENWELL.replace(" ", "\r\n") + "\r\n",
        "; ".join(" ".join(guess) for guess in GREENWELL.split()),
    ],
)
def test_greenwells_guesses_however_they_are_typed(guesses):
    answer = cpmind.exists(Game(), static=True, guesses=guesses)
    assert (answer.status, answer.depth, answer.evidence) == (Status.YES, 6, "certificate")
    assert cpmind.verify(answer.certificate).valid


@pytest.mark.parametrize(("lies", "kept"), [(0, 5), (1, 6)])
def test_a_bad_list_shows_two_codes_that_it_confuses(lies, kept):
    game, guesses = Game(lies=lies), GREENWELL.split()[:kept]
    answer = cpmind.exists(game, static=True, guesses=guesses)
    a, b = answer.confused
    assert (answer.status, answer.certificate) == (Status.NO, None)
    assert a != b and distance(game, guesses, a, b) <= 2 * lies


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"guesses": "1221 2374"}, "guess 2 of the list: '7' is not one of the symbols"),
        ({"guesses": "1221 235"}, "guess 2 of the list: '235' has 3 pegs"),
        ({"guesses": GREENWELL, "depth": 5}, "the list has 6 guesses, and the depth is 5"),
        ({"depth": 6, "ending": "hit"}, "counted under identify"),
        ({"depth": 6, "k": 2}, "--k does not go with --static"),
        ({"depth": 6, "engine": "sat", "without": "lazy"}, "the formula would have about"),
    ],
)
def test_bad_static_questions(options, cause):
    with pytest.raises(InputError, match=cause):
        cpmind.exists(Game(), static=True, **options)
