"""Lemma 5, for the checker: which guesses a symmetry of a position maps to each other."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import combinations, permutations

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.model import Numbers
from cpmind.checker.scorer import Scorer
from cpmind.support.effort import Effort

MAX_PEGS_IN_FULL = 5
_IMAGES = 256

PlacesAndNames = tuple[tuple[int, ...], tuple[int, ...]]
"""The old place of each new peg, and the new name of each old symbol."""


class Symmetries:
    """The renamings that a file names. Format 1 names none, and then some are looked for."""

    def __init__(self, scorer: Scorer, named: Sequence[Sequence[int]] | None) -> None:
        self._scorer, self._image = scorer, lru_cache(_IMAGES)(partial(_image, scorer))
        width = scorer.game.pegs + len(scorer.game.symbols)
        self._named = None if named is None else np.array(named, np.intp).reshape(-1, width)

    def image(self, renaming: Sequence[int]) -> NDArray[np.intp]:
        """Return what a renaming, as a file has it, maps each code to."""
        pegs = self._scorer.game.pegs
        return self._image(tuple(renaming[:pegs]), tuple(renaming[pegs:]))

    def classes(self, codes: Numbers, spares: Numbers, effort: Effort) -> NDArray[np.intp]:
        """Return, for each guess, the lowest that the position's symmetries map it to."""
        scorer, lowest = self._scorer, np.arange(self._scorer.guesses)
        if not scorer.game.symmetric or (self._named is not None and not len(self._named)):
            return lowest
        images: list[NDArray[np.intp]] = []
        position = np.full(scorer.size, -1)
        position[codes] = spares
        for renaming in self._plausible(codes, spares, effort):
            effort.spend(scorer.size)
            if (position[(image := self._image(*renaming))[codes]] == spares).all():
                effort.hold(0, len(images) * scorer.size)
                images.append(image)
        while images:
            effort.spend(len(images) * scorer.size // 4)
            before = lowest
            for image in images:
                lowest = np.minimum(lowest, lowest[image])
            if (lowest == before).all():
                break
        return lowest

    def _plausible(
        self, codes: Numbers, spares: Numbers, effort: Effort
    ) -> Iterator[PlacesAndNames]:
        """Yield what may be a symmetry, judging by how much of each symbol stands at each place."""
        game = self._scorer.game
        columns, weights = self._scorer.codes[codes].T, spares.astype(int) + 1
        amounts = np.array([np.bincount(it, weights, len(game.symbols)) for it in columns], int).T
        if self._named is None:
            yield from ((tuple(a), tuple(b)) for a, b in _renamings(amounts))
            return
        effort.spend(self._named.size // 4)
        places, names = np.split(self._named, [game.pegs], axis=1)
        for peg in range(game.pegs):
            kept = (amounts[names, peg] == amounts.T[places[:, peg]]).all(axis=1)
            places, names = places[kept], names[kept]
        yield from zip(map(tuple, places.tolist()), map(tuple, names.tolist()), strict=True)


def _image(scorer: Scorer, places: Sequence[int], names: Sequence[int]) -> NDArray[np.intp]:
    """A renaming permutes the codes, so the number of each image is its rank among them all."""
    renamed = np.array(names, np.uint8)[scorer.codes[:, list(places)]]
    image = np.empty(scorer.size, np.intp)
    image[np.lexsort(renamed.T[::-1])] = np.arange(scorer.size)
    return image


def _renamings(amounts: Numbers) -> Iterator[tuple[list[int], list[int]]]:
    """Yield the renamings that a file of format 1 may rely on. These must never change."""
    colors, pegs = (list(range(length)) for length in amounts.shape)
    profiles = amounts.tolist()
    for a, b in combinations(colors, 2):
        if profiles[a] == profiles[b]:
            yield pegs, _swapped(colors, a, b)
    swaps = [_swapped(pegs, a, b) for a, b in combinations(pegs, 2)]
    for places in map(list, permutations(pegs)) if len(pegs) <= MAX_PEGS_IN_FULL else swaps:
        moved = amounts[:, places].tolist()
        if sorted(moved) == sorted(profiles):
            olds, news = (sorted(colors, key=rows.__getitem__) for rows in (moved, profiles))
            yield places, [new for _, new in sorted(zip(olds, news, strict=True))]


def _swapped(items: list[int], a: int, b: int) -> list[int]:
    return [b if item == a else a if item == b else item for item in items]
