"""A lower bound on the total is accepted only if no strategy has less."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import cpmind
from cpmind import Game
from tests.brute import small_game
from tests.checker.test_mutations import changed_refutations
from tests.checker.test_plain_checker import verdict_of_both

GAMES = [
    small_game(3, 3),
    small_game(2, 5),
    small_game(3, 4, False),
    small_game(3, 3, True, "black"),
]


@pytest.mark.parametrize("ending", ["certain", "identify"])
def test_no_mutant_refutes_the_least_total(ending):
    rng, verdicts = random.Random(7), Counter()
    for game in GAMES:
        best = cpmind.bounds(game, average=True, ending=ending)
        good, tight = best.lower_certificate, best.lower_certificate.evidence.totals
        assert (good.depth, verdict_of_both(good)) == (best.upper - 1, True)
        for graph in changed_refutations(good.evidence, game.size, rng):
            verdicts[verdict_of_both(replace(good, evidence=graph))] += 1
            raised = tight + (np.array([rng.random() for _ in tight]) < rng.random())
            raised[-1] = best.upper + 1
            false = replace(good, evidence=replace(graph, totals=raised), depth=best.upper)
            assert not verdict_of_both(false)
        assert verdict_of_both(replace(good, depth=best.upper)) is False
    assert min(verdicts[True], verdicts[False]) >= 5


def test_a_part_counts_once():
    good = cpmind.bounds(small_game(3, 3), average=True).lower_certificate
    graph, names = good.evidence, ("reply_guesses", "reply_answers", "reply_targets")
    twice = {name: getattr(graph, name).repeat(2) for name in names}
    totals = np.append(graph.totals[:-1], graph.totals[-1] + 1)
    false = replace(graph, starts=2 * graph.starts, totals=totals, **twice)
    assert verdict_of_both(replace(good, evidence=false, depth=good.depth + 1)) is False


def test_a_total_is_about_one_ending_and_no_lies():
    good = cpmind.bounds(small_game(3, 3), average=True).lower_certificate
    assert verdict_of_both(replace(good, ending="identify")) is False
    assert verdict_of_both(replace(good, game=good.game.with_lies(1))) is False


def test_5625_is_proved_least(cli, tmp_path):
    best = cpmind.bounds(Game(), average=True, certificates=tmp_path)
    assert (best.lower, best.lower_evidence, len(best.certificates)) == (5625, "certificate", 2)
    totals = [it for it in cli("verify", tmp_path, "--json").json["bounds"] if it.get("average")]
    assert [(it["lower"], it["upper"]) for it in totals] == [(5625, 5625)]
    assert cpmind.bounds(Game(), average=True, evidence=False).lower_evidence == "unchecked"
