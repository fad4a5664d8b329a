"""Pruning the prefixes of codes with numpy, and forecasting what a walk over them would take.

A prefix carries a few tallies for each row, which tell when the row is a lie for every code below
the prefix. A prefix with too many such rows is dropped. For a whole code the tallies are exact.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpmind.board import Board, Clue
from cpmind.consistent.conditions import ANY, Conditions, Query
from cpmind.feedback import Feedback
from cpmind.scores import ELSEWHERE, IN_PLACE, MARKS
from cpmind.space.feedback import UNKNOWN
from cpmind.space.rows import Rows

_FORECAST_CELLS = 1 << 19  # for each place

Array = NDArray[Any]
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


class Sieve(ABC):
    """Scores and prunes prefixes for one question. Its arrays have one row a clue.

    It decides the most lies and the rows that must be true or wrong, and prunes by slips only
    roughly. The rest of a question is left to `Conditions.rows_fit`.
    """

    def __init__(self, conditions: Conditions, query: Query) -> None:
        self._game, self._counted = conditions.game, len(conditions.clues)
        self._lies = min(conditions.most_lies(query), self._counted)
        slips = {conditions.max_slip, query.slip} & {*range(self._game.pegs)}
        self._max_slip = min(filter(None, slips), default=None)
        asked = list(conditions.clues)
        self._true = [*conditions.trusted, *_append(asked, query.true)]
        self._wrong = [_append(asked, group) for group in query.wrong]
        self.cells = max(len(asked), 4) * len(self._game.symbols)  # the work to extend one prefix
        rows = Rows(self._game, asked) if len(asked) > self._counted else conditions.rows
        self._start = self._prepare(rows)

    def scored(self, chunk: Chunk) -> Chunk:
        """Score prefixes from their first peg, and return those that may lead to a code."""
        tallies = self._start
        for place, symbols in enumerate(chunk.pegs):
            used = (chunk.pegs[:place] == symbols).sum(axis=0, dtype=np.uint8)
            tallies = self._after(tallies, place, symbols[None], used[None])
        alive = self._alive(tallies, len(chunk.pegs))[0]
        return Chunk(chunk.pegs, tuple(it[..., 0, :] for it in tallies)).select(alive.nonzero()[0])

    def extended(self, chunk: Chunk, symbols: Array) -> Chunk:
        """Put each symbol after each prefix, and return those that may lead to a code."""
        assert chunk.tallies is not None
        place = len(chunk.pegs)
        used = (chunk.pegs[:, None] == symbols[:, None]).sum(axis=0, dtype=np.uint8)
        before = tuple(tally[..., None, :] for tally in chunk.tallies)
        tallies = self._after(before, place, symbols[:, None], used)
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
        wrong = self._off_by_more(tallies, left, 0)
        kind = np.uint8 if self._counted < 256 else np.uint32
        alive: Array = wrong[: self._counted].view(np.uint8).sum(axis=0, dtype=kind) <= self._lies
        if self._true:
            alive &= ~wrong[self._true].any(axis=0)
        if self._max_slip is not None:
            alive &= ~self._off_by_more(tallies, left, self._max_slip)[: self._counted].any(axis=0)
        for group in self._wrong if left == 0 else ():
            alive &= wrong[group].any(axis=0)
        return alive

    @abstractmethod
    def _prepare(self, rows: Rows) -> Tallies:
        """Return the tallies of the empty prefix, as [row, ..., 1, 1]."""

    @abstractmethod
    def _after(self, tallies: Tallies, place: int, symbols: Array, used: Array) -> Tallies:
        """Add a peg, of which the prefix has `used` already, and return [row, ..., peg, prefix]."""

    @abstractmethod
    def _off_by_more(self, tallies: Tallies, left: int, slip: int) -> Array:
        """Return, by [row, peg, prefix], whether any `left` more pegs leave a larger slip."""


class _CountSieve(Sieve):
    """The tallies are how many more exact and shared pegs a row's score needs.

    They are unsigned, so one comparison finds both "fewer than none" and "too many". A half
    that is not known needs nothing and gains nothing. Where only `misplaced` is known, the second
    need is for shared pegs plus places that are not exact, of which one peg can bring two.
    """

    def _prepare(self, rows: Rows) -> Tallies:
        pegs, self._guesses = self._game.pegs, rows.guesses
        if self._game.feedback is Feedback.TOTAL:
            (shared,) = rows.parts
            exact, has_shared = np.full_like(shared, UNKNOWN), shared != UNKNOWN
            misplaced_alone = np.zeros_like(has_shared)
        else:
            exact, misplaced = rows.parts
            shared, has_shared = misplaced + np.where(exact < 0, pegs, exact), misplaced != UNKNOWN
            misplaced_alone = has_shared & (exact == UNKNOWN)
        self._has_exact = (exact != UNKNOWN)[:, None, None]
        self._misplaced_alone = misplaced_alone[:, None, None]
        self._counts = rows.counts * has_shared[:, None]
        self._type = np.uint8 if pegs < 64 and self._max_slip is None else np.uint16
        self._most_gain = (1 + self._misplaced_alone).astype(self._type)
        return tuple(
            np.minimum(need, 2 * pegs + 1).astype(self._type)[:, None, None]
            for need in (np.maximum(exact, 0), shared * has_shared)
        )

    def _after(self, tallies: Tallies, place: int, symbols: Array, used: Array) -> Tallies:
        same = self._guesses[:, place, None, None] == symbols
        exact = tallies[0] - (same & self._has_exact).view(np.uint8)
        shared = tallies[1] - (used < self._counts[:, symbols]).view(np.uint8)
        if self._misplaced_alone.any():
            shared -= ~same & self._misplaced_alone
        return exact, shared

    def _off_by_more(self, tallies: Tallies, left: int, slip: int) -> Array:
        exact, shared = (need + slip for need in tallies) if slip else tallies
        off: Array = exact > left + 2 * slip
        off |= shared > self._most_gain * self._type(left) + 2 * slip
        return off


class _MarkSieve(Sieve):
    """One tally for each mark, which only grows, and decides the mark by its range.

    A copy of the peg's symbol adds 1, unless a later peg of the guess hits it, and the peg's own
    hit adds `pegs`. So the n-th peg of a symbol is absent below n, and in place from `pegs` on.
    """

    def _prepare(self, rows: Rows) -> Tallies:
        pegs, guesses, marks = self._game.pegs, rows.guesses, rows.parts.T
        self.cells *= pegs
        self._guesses = guesses[:, :, None, None]
        alike = guesses[:, :, None] == guesses[:, None, :]
        nth = np.tril(alike).sum(axis=2)
        worth = ~np.triu(alike) + pegs * np.eye(pegs, dtype=int)
        self._worth = worth.astype(np.int8).transpose(2, 0, 1)[..., None, None]
        kinds = marks == UNKNOWN, marks == MARKS.index(IN_PLACE), marks == MARKS.index(ELSEWHERE)
        self._low, self._high = (
            np.select(kinds, ends, absent).astype(np.int8)[..., None, None]
            for *ends, absent in ((0, pegs, nth, 0), (2 * pegs, 2 * pegs, pegs - 1, nth - 1))
        )
        self._false = (self._game.false_marks * ~kinds[0][:, :1, None]).astype(np.int8)
        return (np.zeros_like(self._low),)

    def _after(self, tallies: Tallies, place: int, symbols: Array, used: Array) -> Tallies:
        return (tallies[0] + (self._guesses == symbols) * self._worth[place],)

    def _off_by_more(self, tallies: Tallies, left: int, slip: int) -> Array:
        to_come = self._worth[self._game.pegs - left :].sum(axis=0, dtype=np.int8)
        false = (tallies[0] > self._high) | (tallies[0] < self._low - to_come)
        excess = false.view(np.int8).sum(axis=1, dtype=np.int8) - self._false
        return np.asarray((excess if left else abs(excess)) > slip)


def sieve_for(conditions: Conditions, query: Query) -> Sieve:
    kind = _MarkSieve if conditions.game.feedback is Feedback.MARKS else _CountSieve
    return kind(conditions, query)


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
    sieve = sieve_for(conditions, ANY)
    size, draw = max(1, _FORECAST_CELLS // sieve.cells), np.random.default_rng(0)
    chunk, weight, cells = sieve.scored(empty_prefix()), 1.0, 0.0
    for symbols in symbols_by_place(conditions.allowed):
        if len(chunk) > size:
            weight *= len(chunk) / size
            chunk = chunk.select(draw.choice(len(chunk), size, replace=False))
        cells += weight * len(chunk) * sieve.cells
        chunk = sieve.extended(chunk, symbols)
    return Forecast(cells, weight * len(chunk))
