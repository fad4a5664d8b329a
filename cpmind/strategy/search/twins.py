"""Twins: positions that differ only by a renaming of the pegs and the symbols.

Rows commute, so a codemaker who keeps to one answer reaches a position by every order of the
guesses. The search tries one guess of each class, and so meets that position under other names each
time. If one twin is lost, all are.
"""

from collections import defaultdict
from itertools import product

import numpy as np

from cpmind.space.space import space_of
from cpmind.space.symmetry import Renaming, between, image_of, standard_forms
from cpmind.strategy.runtime.workspace import SearchSetup
from cpmind.strategy.search.task import Subgame

Size = tuple[int, int, int]  # candidates, spare lies and guesses left


class Twins:
    """A set of subgames that is searched up to renaming."""

    def __init__(self, setup: SearchSetup) -> None:
        self._space, self._hit = space_of(setup.game), setup.hit
        # A standard form takes time, so a subgame waits for one until another has its size.
        self._waiting: defaultdict[Size, list[Subgame]] = defaultdict(list)
        self._forms: dict[tuple[Size, bytes], list[tuple[Subgame, Renaming]]] = defaultdict(list)

    def add(self, subgame: Subgame) -> None:
        self._waiting[_size(subgame)].append(subgame)

    def find(self, subgame: Subgame) -> tuple[Subgame, Renaming] | None:
        """Return a twin that was added, and the renaming that turns the subgame into it."""
        if (size := _size(subgame)) not in self._waiting:
            return None
        while self._waiting[size]:
            key, renamings = self._forms_of(added := self._waiting[size].pop())
            self._forms[size, key].append((added, renamings[0]))
        key, renamings = self._forms_of(subgame)
        for (twin, theirs), ours in product(self._forms.get((size, key), ()), renamings):
            renaming = between(ours, theirs, self._space.game.pegs)
            images = image_of(self._space, renaming, subgame.candidates >> 8)
            if Subgame.about(np.sort(images << 8 | subgame.spares + 1), subgame.depth) == twin:
                return twin, renaming
        return None

    def _forms_of(self, subgame: Subgame) -> tuple[bytes, list[Renaming]]:
        return standard_forms(subgame.unpacked(self._space, self._hit))


def _size(subgame: Subgame) -> Size:
    return len(subgame.candidates), int(subgame.spares.sum()), subgame.depth
