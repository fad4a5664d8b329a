"""Strategies as nested tuples, made and replayed by brute force, to test the checker against.

A plan is (guess, {score: plan}), or (guess, REPEAT), or None where there is no node.
"""

from dataclasses import replace
from functools import cache

import numpy as np

from cpmind import Score
from cpmind.certificate.build import StrategyBuilder, compact
from cpmind.certificate.follow import Cursor
from cpmind.certificate.model import Certificate
from cpmind.rules import Ending
from tests import brute

REPEAT = "repeat"


def all_scores(game):
    """Every score that a liar could say, with some that no code gives."""
    if game.feedback == "black":
        return [Score(exact) for exact in range(game.pegs + 2)]
    return [Score(a, b) for a in range(game.pegs + 1) for b in range(game.pegs + 1 - a)]


def true_scores(game, position, guess):
    return [brute.true_score(game, code, guess) for code, _ in sorted(position)]


@cache
def _afters(game, position, guess, ending):
    return brute.positions_after(game, position, guess, ending)


def after(game, position, guess, score, ending):
    following = _afters(game, position, guess, ending)
    return following.get(score, following[None])


def open_scores(game, ending):
    return [score for score in all_scores(game) if ending != "hit" or score.exact != game.pegs]


def best_plan(game, ending, *, lemmas=True):
    """Return an optimal plan, and its depth."""

    @cache
    def plan(position, depth):
        if len(position) <= 1:
            return None
        for guess in game.codes() if lemmas and ending != "hit" else ():
            if separates(game, position, guess):
                return guess, REPEAT
        for guess in game.codes():
            parts = _afters(game, position, guess, ending).values()
            if all(brute.wins(game, part, depth - 1, ending) for part in parts):
                asked = set(open_scores(game, ending))
                if lemmas:
                    asked &= set(true_scores(game, position, guess))
                nexts = {s: plan(after(game, position, guess, s, ending), depth - 1) for s in asked}
                return guess, {score: nexts[score] for score in sorted(nexts) if nexts[score]}
        raise AssertionError("the position is lost")

    depth = brute.value(game, ending)
    return plan(brute.start(game), depth), depth


def certificate_of(game, ending, depth, plan, finishers=()):
    scores, codes = all_scores(game), list(game.codes())
    builder, numbers = StrategyBuilder(scores), {}

    def add(plan):
        guess, branches = plan
        if branches == REPEAT:
            return builder.add_repeat(codes.index(guess))
        if id(plan) not in numbers:
            targets = {scores.index(score): add(child) for score, child in branches.items()}
            numbers[id(plan)] = builder.add(codes.index(guess), targets)
        return numbers[id(plan)]

    strategy = builder.build(add(plan) if plan else -1)
    finishers = np.array([codes.index(guess) for guess in finishers], np.int32)
    return Certificate(game, Ending(ending), depth, replace(strategy, finishers=finishers))


def without_leaves(plan):
    """Return the plan with no repeated guess in it, and those guesses."""
    if plan is None or plan[1] == REPEAT:
        return None, list(plan[:1] if plan else ())
    below = {score: without_leaves(child) for score, child in plan[1].items()}
    branches = {score: child for score, (child, _) in below.items() if child}
    return (plan[0], branches), sorted({g for _, guesses in below.values() for g in guesses})


def separates(game, position, guess):
    return len(set(true_scores(game, position, guess))) == len(position)


def best_certificate(game, ending, *, lemmas=True):
    plan, depth = best_plan(game, ending, lemmas=lemmas)
    return certificate_of(game, ending, depth, plan)


def compacted(certificate):
    return replace(certificate, evidence=compact(certificate.evidence))


def plan_wins(game, ending, depth, plan, finishers=()):
    """Play every line to its end, against every score. No lemma is believed: its moves are played.

    `planned` is the position that the plan expects, which is larger once a score has stood in for
    another.
    """
    known, scores = {}, open_scores(game, ending)
    ends = {guess: (guess, REPEAT) for guess in finishers}

    def wins(plan, position, planned, left, last):
        if len(position) <= 1:
            played = ending == "certain" and [code for code, _ in position] == [last]
            return not position or played or left >= (ending != "identify")
        plan = plan or next((ends[g] for g in finishers if separates(game, planned, g)), None)
        if plan is None or left == 0 or (plan[1] == REPEAT and ending == "hit"):
            return False
        key = id(plan), position, planned, left
        if key not in known:
            known[key] = all(survives(plan, position, planned, left, score) for score in scores)
        return known[key]

    def survives(plan, position, planned, left, score):
        guess, branches = plan
        position = after(game, position, guess, score, ending)
        if branches == REPEAT:
            return wins(plan, position, position, left - 1, guess)
        truths = true_scores(game, planned, guess)
        if score not in branches and score not in truths:
            score = next(true for true in truths if true in scores)
        planned = after(game, planned, guess, score, ending)
        return wins(branches.get(score), position, planned, left - 1, guess)

    return wins(plan, brute.start(game), brute.start(game), depth, None)


def follow(certificate, clues, ending=None):
    """Return the move after these rows, or None if they leave the strategy or end the game."""
    cursor = Cursor.start(certificate, ending)
    halves = [half is None for half in cursor.position.space.answers[0]]
    for clue in clues:
        whole = [half is None for half in clue.score] == halves
        if cursor.move is None or cursor.move.guess != clue.guess or not whole:
            return None
        cursor = cursor.after(clue.score)
    return cursor.move
