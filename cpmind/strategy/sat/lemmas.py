"""The lemmas of docs/rules.md, as redundant clauses and as fewer guesses to choose from."""

from dataclasses import dataclass
from functools import lru_cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from cpmind.model.cnf import Cnf
from cpmind.space.space import Space
from cpmind.strategy.sat.formula import Guesses, Node


def add_pair(cnf: Cnf, node: Node) -> None:
    """Lemma 2, not under hit: two candidates with s and t spare lies need s + t + 1 rounds."""
    for s in range((node.rounds + 1) // 2, len(node.alive)):
        t = node.rounds - s
        if s == t:
            cnf.at_most(node.alive[s].values(), 1)
        elif len(node.alive[t]) > 1:
            some = cnf.variable()
            cnf.extend((-literal, some) for literal in node.alive[s].values())
            cnf.at_most(node.alive[t].values(), 1, unless=[-some])


@dataclass(frozen=True)
class Pigeonhole:
    """`answers` is the most that one guess can get; under `hit`, not counting the win."""

    answers: int
    hit: bool
    translation: bool

    def add(self, cnf: Cnf, node: Node) -> None:
        for spare, level in enumerate(node.alive):
            cnf.at_most(level.values(), capacity(self, node.rounds, spare))


@lru_cache(maxsize=1 << 16)
def capacity(rule: Pigeonhole, rounds: int, spare: int) -> int:
    """Return the most candidates with `spare` or more spare lies that a won position can have."""
    if rounds == 0:
        return 1
    if rule.hit:
        # One may be the guess. The others share the answers, and all outlive a lie.
        truthful = rule.answers * capacity(rule, rounds - 1, spare)
        return 1 + (min(truthful, capacity(rule, rounds - 1, spare - 1)) if spare else truthful)
    weight = sum(comb(rounds, lies) * (rule.answers - 1) ** lies for lies in range(spare + 1))
    most: int = rule.answers**rounds // weight  # lemma 4
    if rule.translation and spare:
        return min(most, capacity(rule, max(rounds - 2, 0), spare - 1))  # lemma 3
    return most


def most_answers(space: Space, codes: NDArray[np.intp], *, hit: bool) -> int:
    """Return the most distinct true answers that any guess gets from these codes."""
    given = np.zeros((len(space.guesses), len(space.answers)), bool)
    given[np.arange(len(given))[:, None], space.truths[:, codes]] = True
    return int(given[:, : space.win if hit else None].sum(axis=1).max())


def unlike_guesses(
    space: Space, codes: NDArray[np.intp], guesses: Guesses, *, hit: bool
) -> Guesses:
    """Keep one of the guesses that cut `codes` into the same parts, and none that cuts nothing.

    What is kept serves as well for any subset of the codes.
    """
    truths = space.truths[:, codes][guesses]
    rows = np.arange(len(guesses))[:, None]
    # Name each part after one of its codes, so that it does not matter which answer it gives.
    names = np.zeros((len(guesses), len(space.answers)), np.int32)
    for place, column in enumerate(truths.T):
        names[rows[:, 0], column] = place
    if hit:
        names[:, space.win] = -1
    parts = np.ascontiguousarray(names[rows, truths])
    _, firsts = np.unique(parts.view(f"V{parts.strides[0]}"), return_index=True)
    firsts.sort()
    kept: Guesses = guesses[firsts[(parts[firsts] != parts[firsts, :1]).any(axis=1)]]
    return kept
