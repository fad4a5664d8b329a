"""Lemma 5: guesses that a symmetry of the position maps to each other are equally good.

A symmetry permutes the pegs and the symbols. Candidates for one are read off the position's
profile and then tested, so a missed symmetry costs time and never soundness. A game
with lists of codes, or with a mark for each peg, is taken to have none.
"""

import itertools
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from cpmind.space.position import Position
from cpmind.space.space import Space
from cpmind.support import Budget

MAX_PEGS_IN_FULL = 5  # past it there are too many peg orders, and only swaps are tried

Permutation = NDArray[np.intp]
Renaming = tuple[int, ...]
"""The old place of each new peg, and then the new number of each old symbol."""
_UNLIMITED = Budget()
_ALL = slice(None)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def distinct_guesses(position: Position, budget: Budget = _UNLIMITED) -> NDArray[np.intp]:
    """Return the first guess of each class, in rising order."""
    return firsts_of_classes(position.space, list(symmetries(position, budget)), budget)


def firsts_of_classes(
    space: Space, images: Sequence[Permutation], budget: Budget = _UNLIMITED
) -> NDArray[np.intp]:
    return np.flatnonzero(classes_under(space, images, budget) == np.arange(len(space.guesses)))


def classes_under(
    space: Space, images: Sequence[Permutation], budget: Budget = _UNLIMITED
) -> NDArray[np.intp]:
    """Return, for each guess, the lowest that a chain of these symmetries maps it to."""
    first = np.arange(len(space.guesses))
    while True:
        budget.check()
        before = first
        for image in images:
            first = np.minimum(first, first[image])
        if np.array_equal(first, before):
            return first


def symmetries(position: Position, budget: Budget = _UNLIMITED) -> Iterator[Permutation]:
    """Yield permutations of the codes that keep every score and fix the position."""
    return (image_of(position.space, renaming) for renaming in renamings(position, budget))


def renamings(position: Position, budget: Budget = _UNLIMITED) -> Iterator[Renaming]:
    """Yield the same symmetries, as what they do to the pegs and the symbols."""
    space, alive, spare = position.space, position.candidates, position.by_guess()
    uniform = (spare == spare[:1]).all()  # as at the start, which every permutation fixes
    for pegs, symbols in _proposals(position) if space.symmetric else ():
        budget.check()
        renaming = (*pegs.tolist(), *symbols.tolist())
        if uniform or np.array_equal(spare[image_of(space, renaming, alive)], position.spare):
            yield renaming


def image_of(space: Space, renaming: Renaming, codes: Permutation | slice = _ALL) -> Permutation:
    pegs, symbols = list(renaming[: space.game.pegs]), np.array(renaming[space.game.pegs :])
    return space.indices(symbols[space.codes[codes][:, pegs]])


def standard_forms(position: Position) -> tuple[bytes, list[Renaming]]:
    """Return a key that no renaming of the position changes, and the renamings that go with it.

    They put the profile in a standard order. If two positions differ only by a renaming, then
    nearly always the first renaming of one and some renaming of the other give the same position.
    """
    profile, pegs = _profile(position).astype(np.uint64), position.game.pegs
    orders = np.vstack([np.arange(pegs), peg_orders(pegs)])
    digests = _MIXER ** np.arange(pegs, dtype=np.uint64) @ profile[orders]  # [order, symbol]
    ranked = np.sort(digests)
    key = ranked[np.lexsort(ranked.T)[0]]
    best = (ranked == key).all(axis=1)
    names = np.argsort(np.argsort(digests[best], kind="stable"))
    return key.tobytes(), list(map(tuple, np.hstack([orders[best], names]).tolist()))


def between(first: Renaming, second: Renaming, pegs: int) -> Renaming:
    """Return the renaming that does the first, and then undoes the second."""
    places = (first[second.index(place)] for place in range(pegs))
    return (*places, *(second.index(name, pegs) - pegs for name in first[pegs:]))


def _profile(position: Position) -> NDArray[np.float64]:
    """Return how much each symbol stands at each place: `profile[place, symbol]`."""
    weights, colors = position.spare + 1, len(position.game.symbols)
    return np.array([np.bincount(column, weights, colors) for column in position.codes.places])


def _proposals(position: Position) -> Iterator[tuple[Permutation, Permutation]]:
    """Yield the maps that keep the profile."""
    pegs, colors, profile = position.game.pegs, len(position.game.symbols), _profile(position)
    alike = (profile[:, :, None] == profile[:, None, :]).all(axis=0)
    for a, b in np.argwhere(np.triu(alike, 1)).tolist():
        yield np.arange(pegs), _swap(colors, a, b)
    ranked, amounts, orders = np.lexsort(profile), np.sort(profile), peg_orders(pegs)
    for order in orders[(amounts[orders] == amounts).all(axis=(1, 2))]:
        moved = np.lexsort(profile[order])
        if np.array_equal(profile[order][:, moved], profile[:, ranked]):
            yield order, ranked[np.argsort(moved)]


@cache
def peg_orders(pegs: int) -> NDArray[np.intp]:
    if pegs <= MAX_PEGS_IN_FULL:
        return np.array(list(itertools.permutations(range(pegs))))[1:]
    return np.array([_swap(pegs, a, b) for a, b in itertools.combinations(range(pegs), 2)])


def _swap(size: int, a: int, b: int) -> Permutation:
    permutation = np.arange(size)
    permutation[[a, b]] = b, a
    return permutation
