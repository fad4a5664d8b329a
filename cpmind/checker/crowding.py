"""The plainest case of the counting bounds, for all the replies of an entry at once.

After a reply and a second guess, a part with more candidates than its guesses could tell apart is
lost. The second guess cuts the entry's own position into classes, and the part that a class gives
is counted as a set of bits. The largest classes come first, and mostly settle the matter.
"""

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.model import Numbers
from cpmind.checker.bitsets import classes_of, packed, sizes

DEPTH = 3  # of the entry under `identify`, so that one guess is left after the second
MOST_WORDS = 25_000_000  # of classes; past that each reply is checked by itself


class Crowding:
    """`truths[w, h]` is candidate w's answer to the guess h, and `choices` the answers to give."""

    def __init__(self, truths: Numbers, choices: Numbers, most: int) -> None:
        classes = classes_of(truths, choices)
        order = np.argsort(-sizes(classes).T, axis=1, kind="stable")
        self._classes = classes[order, np.arange(len(order))[:, None]]  # [h, rank, word]
        self._largest = np.ascontiguousarray(self._classes[:, 0].T)
        self._most = most

    def uncrowded(self, spares: NDArray[np.int8]) -> list[Numbers]:
        """Return, for each row of spare lies, the guesses that may leave `most` or fewer in all."""
        members = packed(spares == 0)
        # Those with a spare lie are in every part, but for one that may be the guess.
        rooms = self._most - np.maximum((spares > 0).sum(axis=1) - 1, 0)
        open_ = np.ones((len(spares), len(self._classes)), bool)
        for row, words, room in zip(open_, members[:, :, None], rooms.tolist(), strict=True):
            counts = np.bitwise_count(self._largest & words).sum(axis=0, dtype=np.uint16)
            np.less_equal(counts, max(room, 0), out=row)
        rows, guesses = np.nonzero(open_)
        for rank in range(1, self._classes.shape[1]):
            kept = sizes(self._classes[guesses, rank] & members[rows]) <= rooms[rows]
            rows, guesses = rows[kept], guesses[kept]
        return np.split(guesses, np.searchsorted(rows, np.arange(1, len(spares))))
