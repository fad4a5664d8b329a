"""Where the check of a refutation stands, and where it has been."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.model import Numbers
from cpmind.checker.scorer import OUT

MEMO_BYTES = 200_000_000


class Place(NamedTuple):
    """A position, with the guesses left and the play that led to it."""

    codes: Numbers
    spares: NDArray[np.int8]
    depth: int
    line: tuple[tuple[int, int] | None, ...]  # guesses and answers; None is a renaming

    def left(self, spares: NDArray[np.int8], guesses: int, *moves: tuple[int, int]) -> "Place":
        """Return the place some guesses on, where these codes have these spare lies."""
        kept, depth = spares > OUT, max(self.depth - guesses, 0)
        return Place(self.codes[kept], spares[kept], depth, self.line + moves)


class Seen:
    """The places that entries were checked at. When it is full, its largest layer is forgotten."""

    def __init__(self) -> None:
        self._layers: defaultdict[int, set[tuple[int, bytes]]] = defaultdict(set)
        self._bytes: Counter[int] = Counter()

    def add(self, entry: int, place: Place) -> bool:
        """Return whether it is new. A flaw ends the check, so what was begun counts as checked."""
        key = entry, place.codes.tobytes() + place.spares.tobytes()
        if key in self._layers[place.depth]:
            return False
        if self._bytes.total() > MEMO_BYTES:
            ((largest, _),) = self._bytes.most_common(1)
            del self._layers[largest], self._bytes[largest]
        self._layers[place.depth].add(key)
        self._bytes[place.depth] += 200 + len(key[1])
        return True
