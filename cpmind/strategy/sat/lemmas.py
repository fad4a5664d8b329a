"""The lemmas of docs/proofs.md: as redundant clauses, as fewer guesses, and as ways to win."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from math import comb

import numpy as np

from cpmind.certificate.build import StrategyBuilder
from cpmind.model.cnf import Cnf
from cpmind.rules.feedback.scoring import AnswerNumbers
from cpmind.space.codes import Indices
from cpmind.space.position import Position
from cpmind.space.space import Space
from cpmind.support import Budget

_CELLS_AT_ONCE = 1 << 22
_UNLIMITED = Budget()


@lru_cache(maxsize=1)
def _table(space: Space) -> tuple[AnswerNumbers, list[slice]]:
    """Return the answers by [secret, guess], and the stretches of guesses not yet filled in."""
    table = np.empty((space.size, len(space.guesses)), np.min_scalar_type(space.win))
    return table, [slice(start, start + 256) for start in range(0, table.shape[1], 256)]


def score_all(space: Space, budget: Budget = _UNLIMITED) -> AnswerNumbers:
    """In a large game this takes seconds. After LimitReached, the next call goes on."""
    table, missing = _table(space)
    for some in missing.copy():
        budget.check()
        table[:, some] = space.rows(some).T
        with suppress(ValueError):  # another thread has done it too
            missing.remove(some)
    return table


def truths_of(position: Position, guesses: Indices | None = None) -> AnswerNumbers:
    """Return the true answers by [candidate, guess]. Under `hit`, the win is the last one."""
    table = score_all(position.space)
    if guesses is None or (len(guesses) == table.shape[1] and (guesses[1:] > guesses[:-1]).all()):
        return table[position.candidates]
    return table[position.candidates[:, None], guesses]


def stretches(position: Position, guesses: int) -> list[slice]:
    """Cut a number of guesses into stretches, each few enough to tabulate with every answer."""
    step = _CELLS_AT_ONCE // max(len(position.space.answers), len(position))
    return [slice(start, start + step) for start in range(0, guesses, step)]


def add_pair(cnf: Cnf, alive: Sequence[Collection[int]], rounds: int) -> None:
    """Lemma 2, not under hit: two candidates with s and t spare lies need s + t + 1 rounds."""
    for s in range((rounds + 1) // 2, min(rounds + 1, len(alive))):
        t = rounds - s
        if s == t:
            cnf.at_most(alive[s], 1)
        elif alive[s] and len(alive[t]) > 1:
            some = cnf.variable()
            cnf.extend((-literal, some) for literal in alive[s])
            cnf.at_most(alive[t], 1, unless=[-some])


@lru_cache(maxsize=1 << 16)
def capacity(answers: int, hit: bool, translation: bool, rounds: int, spare: int) -> int:
    """Return the most candidates with `spare` or more spare lies that a won position can have.

    `answers` is the most that one guess can get; under `hit`, not counting the win.
    """
    if rounds == 0:
        return 1
    sooner = partial(capacity, answers, hit, translation)
    if hit:
        # One may be the guess. The others share the answers, and all outlive a lie.
        truthful = answers * sooner(rounds - 1, spare)
        return 1 + (min(truthful, sooner(rounds - 1, spare - 1)) if spare else truthful)
    weight = sum(comb(rounds, lies) * (answers - 1) ** lies for lies in range(spare + 1))
    most: int = answers**rounds // weight  # lemma 4
    if translation and spare:
        return min(most, sooner(max(rounds - 2, 0), spare - 1))  # lemma 3
    return most


def unlike_guesses(position: Position, guesses: Indices) -> Indices:
    """Keep one of the guesses that cut the candidates into the same parts, and none that cuts none.

    What is kept serves as well for any subset of the candidates.
    """
    parts = np.empty((len(guesses), len(position)), np.int16)
    for some in stretches(position, len(guesses)):
        truths = truths_of(position, guesses[some])
        each = np.arange(truths.shape[1])
        # Name each part after one of its codes, so that it does not matter which answer it gives.
        names = np.zeros((len(position.space.answers), len(each)), np.int16)
        for place, row in enumerate(truths):
            names[row, each] = place
        names[-1] = -1 if position.hit else names[-1]
        parts[some] = names[truths, each].T
    _, firsts = np.unique(parts.view(f"V{parts[0].nbytes}"), return_index=True)
    firsts.sort()
    kept: Indices = guesses[firsts[(parts[firsts] != parts[firsts, :1]).any(axis=1)]]
    return kept


def closed(position: Position, rounds: int, builder: StrategyBuilder) -> int | None:
    """Return the node of a strategy that needs no choosing, if one wins within `rounds`.

    That is a guess that parts all the candidates, repeated while they have spare lies (lemma 2).
    Under `hit` they must have none, or else be just two, of which one is tried.
    """
    space, needed = position.space, position.pair_rounds
    if position.hit and len(position) == 2 and rounds > 0:
        return builder.add(position.likeliest)
    if needed > (min(rounds, 1) if position.hit else rounds) or len(position) > len(space.answers):
        return None
    truths = truths_of(position)
    parting = truths[0] != truths[1]
    for last in range(2, len(truths)):
        if last % 8 == 0 and not parting.any():
            return None
        parting &= (truths[:last] != truths[last]).all(axis=0)
    if not parting[guess := int(parting.argmax())]:
        return None
    return builder.add(guess) if position.hit else builder.add_repeat(guess)
