"""Pruning the prefixes of codes with numpy, and forecasting what a walk over them would take.

A prefix carries the feedback's tallies for each row, which tell when the row is a lie for every
code below the prefix. A prefix with too many such rows is dropped.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cpmind.model.conditions import ANY, Conditions, Query
from cpmind.rules import Board, Clue
from cpmind.rules.feedback.scoring import Array
from cpmind.rules.game import MAX_SYMBOLS
from cpmind.space.codes import Rows

_FORECAST_CELLS = 1 << 19  # for each place

Tallies = tuple[Array, ...]
"""Each has the prefixes along its last axis."""


@dataclass(frozen=True)
class Chunk:
    """Prefixes of one length, in order, one a column. Without `tallies` they are not scored yet."""

    pegs: Array
    tallies: Tallies | None = None

    def __len__(self) -> int:
        return int(self.pegs.shape[1])

    def split(self, size: int) -> list["Chunk"]:
        parts = (slice(start, start + size) for start in range(0, len(self), size))
        return [self.select(part) for part in parts]

    def select(self, columns: slice | Array) -> "Chunk":
        tallies = self.tallies and tuple(tally[..., columns] for tally in self.tallies)
        return Chunk(self.pegs[:, columns], tallies)


def empty_prefix() -> Chunk:
    return Chunk(np.zeros((0, 1), np.uint8))


def symbols_by_place(allowed: Array) -> list[Array]:
    return [np.flatnonzero(place).astype(np.uint8) for place in allowed]


class Sieve:
    """Scores and prunes prefixes for one question. Its arrays have one row a clue.

    Where the feedback's tally `decides`, it decides the most lies and the rows that must be true or
    wrong, and prunes by slips only roughly. The rest is left to `Conditions.rows_fit`.
    """

    def __init__(self, conditions: Conditions, query: Query) -> None:
        self._game, self._counted = conditions.game, len(conditions.clues)
        self._lies = min(conditions.most_lies(query), self._counted)
        slips = {self._game.liar.slip_limit, query.slip} & {*range(self._game.pegs)}
        self._max_slip = min(filter(None, slips), default=None)
        asked = list(conditions.clues)
        self._true = [*conditions.trusted, *_append(asked, query.true)]
        self._wrong = [_append(asked, group) for group in query.wrong]
        rows = Rows(self._game, asked) if len(asked) > self._counted else conditions.rows
        self.tally = self._game.scoring.tally(
            rows.played.both, rows.parts, slipping=self._max_slip is not None
        )
        colors = min(len(self._game.symbols), MAX_SYMBOLS)
        self.cells = max(len(asked), 4) * colors * self.tally.cells
        """The work to extend one prefix."""

    def scored(self, chunk: Chunk) -> Chunk:
        """Score prefixes from their first peg, and return those that may lead to a code."""
        tallies = self.tally.start
        for place, symbols in enumerate(chunk.pegs):
            used = (chunk.pegs[:place] == symbols).sum(axis=0, dtype=np.uint8)
            tallies = self.tally.after(tallies, place, symbols[None], used[None])
        alive = self._alive(tallies, len(chunk.pegs))[0]
        return Chunk(chunk.pegs, tuple(it[..., 0, :] for it in tallies)).select(alive.nonzero()[0])

    def extended(self, chunk: Chunk, symbols: Array) -> Chunk:
        """Put each symbol after each prefix, and return those that may lead to a code."""
        assert chunk.tallies is not None
        place = len(chunk.pegs)
        used = (chunk.pegs[:, None] == symbols[:, None]).sum(axis=0, dtype=np.uint8)
        before = tuple(tally[..., None, :] for tally in chunk.tallies)
        tallies = self.tally.after(before, place, symbols[:, None], used)
        alive = self._alive(tallies, place + 1)
        if not self._game.repeats:
            alive &= used == 0
        prefix, symbol = np.divmod(np.flatnonzero(alive.T), len(symbols))
        pegs = np.vstack((chunk.pegs.take(prefix, axis=1), symbols[symbol]))
        if place + 1 == self._game.pegs:  # whole codes need nothing more
            return Chunk(pegs, ())
        cells = symbol * len(chunk) + prefix
        flat = (tally.reshape(*tally.shape[:-2], alive.size) for tally in tallies)
        return Chunk(pegs, tuple(tally.take(cells, axis=-1) for tally in flat))

    def _alive(self, tallies: Tallies, length: int) -> Array:
        left = self._game.pegs - length
        wrong = self.tally.off_by_more(tallies, left, 0)
        kind = np.uint8 if self._counted < 256 else np.uint32
        alive: Array = wrong[: self._counted].view(np.uint8).sum(axis=0, dtype=kind) <= self._lies
        if self._true:
            alive &= ~wrong[self._true].any(axis=0)
        if self._max_slip is not None:
            too_far = self.tally.off_by_more(tallies, left, self._max_slip)
            alive &= ~too_far[: self._counted].any(axis=0)
        for group in self._wrong if left == 0 and self.tally.decides else ():
            alive &= wrong[group].any(axis=0)
        return alive


def _append(clues: list[Clue], more: Sequence[Clue]) -> list[int]:
    """Add clues to a list, and return their indices."""
    clues += more
    return list(range(len(clues) - len(more), len(clues)))


class Forecast(NamedTuple):
    cells: float
    """The work of a whole walk: rows times symbols, for each prefix that is extended."""
    codes: float
    """The consistent codes. A sample misses a few among many prefixes, so 0 proves nothing."""


def forecast(board: Board) -> Forecast:
    """Walk a random sample of the prefixes of each length, each standing for those left out."""
    conditions = Conditions(board)
    sieve = Sieve(conditions, ANY)
    size, draw = max(1, _FORECAST_CELLS // sieve.cells), np.random.default_rng(0)
    chunk, weight, cells = sieve.scored(empty_prefix()), 1.0, 0.0
    for symbols in symbols_by_place(conditions.allowed):
        if len(chunk) > size:
            weight *= len(chunk) / size
            chunk = chunk.select(draw.choice(len(chunk), size, replace=False))
        cells += weight * len(chunk) * sieve.cells
        chunk = sieve.extended(chunk, symbols)
    return Forecast(cells, weight * len(chunk))
