from collections import Counter

import pytest
from hypothesis import given, settings

from cpmind import Board, Game, InputError, Status, evaluate, write_certificate
from cpmind.advise.codebreakers import Codebreaker
from cpmind.advise.rules import RULES
from cpmind.rules import Ending
from cpmind.rules.game import NAMED_GAMES
from cpmind.support import Budget
from tests.brute import small_game
from tests.certificate.plans import best_certificate, best_plan, certificate_of
from tests.play import oracle

GREEDY = [rule for rule in RULES if rule not in ("certified", "consistent", "optimal", "average")]


@pytest.mark.parametrize(
    ("name", "rule", "opening", "total", "worst"),
    [
        ("mastermind", "first", "1111", 7471, 9),
        ("mastermind", "minimax", "1122", 5801, 5),
        ("mastermind", "squares", "1123", 5696, 6),
        ("mastermind", "entropy", "1234", 5722, 6),
        ("mastermind", "parts", "1123", 5668, 6),
        ("ab", "first", "0123", 28024, 9),
        ("ab", "minimax", "0123", 27139, 7),
        ("ab", "squares", "0123", 26551, 7),
        ("ab", "entropy", "0123", 26424, 8),
        ("ab", "parts", "0123", 26751, 8),
        ("super", "minimax", "11234", 183966, 7),
    ],
)
def test_the_known_totals(name, rule, opening, total, worst):
    answer = evaluate(NAMED_GAMES[name], rule=rule, workers=1)
    assert (answer.first, answer.total, answer.worst) == (tuple(opening), total, worst)
    assert answer.games == answer.game.size


def test_the_known_total_with_a_given_opening():
    answer = evaluate(NAMED_GAMES["super"], rule="minimax", first="11223", workers=1)
    assert (answer.first, answer.total, answer.worst) == (tuple("11223"), 183775, 7)


def brute_histogram(game, ending, codemaker, **how):
    breaker = Codebreaker(game, ending=ending, seed=0, **how)
    longest = oracle.longest_games(
        lambda board: breaker.guess(board, Budget()),
        Board(game),
        ending,
        honest=codemaker == "honest",
    )
    return Counter(longest.values())


@pytest.mark.parametrize("rule", GREEDY)
@pytest.mark.parametrize("codemaker", ["honest", "worst"])
@given(oracle.games(9, most_lies=1), oracle.endings)
@settings(max_examples=6)
def test_a_histogram_is_that_of_playing_every_line(rule, codemaker, game, ending):
    answer = evaluate(game, rule=rule, ending=ending, codemaker=codemaker)
    assert answer.histogram == brute_histogram(game, ending, codemaker, rule=rule)


@pytest.mark.parametrize("ending", Ending)
@pytest.mark.parametrize("how", [{"first": "33"}, {"candidates_only": True}])
def test_an_opening_and_candidates_only_are_heeded(ending, how):
    game = small_game(2, 3, lies=1)
    answer = evaluate(game, rule="minimax", ending=ending, codemaker="worst", **how)
    assert answer.histogram == brute_histogram(game, ending, "worst", rule="minimax", **how)


@pytest.mark.parametrize("ending", Ending)
def test_a_certificate_takes_its_depth_against_the_worst_lies(ending, tmp_path):
    game = small_game(2, 3, lies=1)
    certificate = best_certificate(game, ending)
    write_certificate(certificate, tmp_path / "it.cert")
    answer = evaluate(game, certificate=tmp_path / "it.cert", codemaker="worst")
    assert (answer.rule, answer.ending, answer.worst) == ("certified", ending, certificate.depth)
    assert answer.histogram == brute_histogram(game, ending, "worst", certificate=certificate)


def test_a_false_certificate_is_refused():
    game = small_game(2, 3, lies=1)
    plan, depth = best_plan(game, "certain")
    with pytest.raises(InputError, match="not valid"):
        evaluate(game, certificate=certificate_of(game, "certain", depth - 1, plan))


@pytest.mark.parametrize("codemaker", ["random", "adaptive"])
def test_lies_cost_guesses_and_never_more_than_the_worst_do(codemaker):
    game = small_game(2, 4, lies=2)
    honest, lying, again, worst = (
        evaluate(game, rule="squares", codemaker=name, seed=3)
        for name in ("honest", codemaker, codemaker, "worst")
    )
    assert honest.total < lying.total <= worst.total
    assert lying.worst <= worst.worst
    assert lying == again


def test_a_sample_is_seeded_and_a_part_of_the_whole():
    whole = Counter(evaluate(Game(), rule="first").histogram)
    one, same, other = (evaluate(Game(), rule="first", sample=300, seed=s) for s in (1, 1, 2))
    assert one == same != other
    assert one.games == 300
    assert Counter(one.histogram) <= whole
    assert evaluate(Game(), rule="first", sample=5000).histogram == whole


@pytest.mark.parametrize("engine", ["cpsat", "sat", "enum"])
def test_each_engine_plays_every_secret(engine):
    answer = evaluate(small_game(2, 3, lies=1), rule="consistent", engine=engine)
    assert (answer.status, answer.games) == (Status.OK, 9)
    assert answer.worst <= 9 * 2  # each answer costs a candidate a lie


def test_first_from_a_solver_plays_as_first_from_a_list(request):
    how = {"rule": "first", "codemaker": "random", "sample": 12}
    listed = evaluate(small_game(2, 3, lies=1), **how)
    request.getfixturevalue("too_large")
    assert evaluate(small_game(2, 3, lies=1), **how).histogram == listed.histogram


@pytest.mark.parametrize("codemaker", ["honest", "random", "adaptive"])
def test_a_large_game_is_played_on_a_sample(codemaker):
    answer = evaluate(small_game(7, 8, lies=1), sample=1, codemaker=codemaker)
    assert (answer.status, answer.games) == (Status.OK, 1)


def test_only_a_mean_that_chance_had_a_say_in_has_a_standard_error():
    answer = evaluate(Game(), rule="first", sample=50)
    squares = sum(games * (n - answer.mean) ** 2 for n, games in answer.histogram.items())
    assert answer.to_json()["standard_error"] == pytest.approx((squares / 49 / 50) ** 0.5)
    assert f"± {answer.standard_error:.4f}" in str(answer)
    game = small_game(2, 3, lies=1)
    assert evaluate(game).standard_error is None is evaluate(game, codemaker="worst").standard_error
    assert evaluate(game, codemaker="random:0.5").standard_error > 0


def test_the_time_limit_gives_unknown():
    answer = evaluate(Game(), rule="minimax", time_limit=0)
    assert (answer.status, answer.total, answer.worst) == (Status.UNKNOWN, None, None)


@pytest.mark.parametrize(
    ("game", "how", "cause"),
    [
        (Game(), {"rule": "best"}, "rule must be one of"),
        (Game(), {"codemaker": "kind"}, "codemaker must be one of"),
        (Game(), {"sample": 0}, "the sample"),
        (Game(), {"rule": "minimax", "engine": "sat"}, "uses no engine"),
        (Game(), {"rule": "certified", "first": "1122"}, "names its own guesses"),
        (Game(), {"first": "1127"}, "not one of the symbols"),
        (small_game(3, 3), {"rule": "certified"}, "no certificate"),
        (small_game(9, 9), {}, "size of a sample"),
        (small_game(9, 9, lies=1), {"sample": 1, "codemaker": "worst"}, "too large"),
    ],
)
def test_bad_options_are_named(game, how, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(game, **how)
