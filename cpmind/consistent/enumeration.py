"""Enumeration with numpy: a depth-first walk over the prefixes of codes, a chunk at a time.

A prefix carries, for each row, how many more exact and shared pegs the row's score needs. A row
that needs fewer than none, or more than there are places left, is a lie for every code below the
prefix. A prefix with too many such rows is dropped.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cpmind.board import Board, Clue
from cpmind.budget import Budget
from cpmind.consistent.auto import MAX_ENUMERATED, search_space
from cpmind.consistent.engine import ANY, Batches, Engine, Query, Settings
from cpmind.consistent.rescoring import UNKNOWN, Codes, Rows, numbered
from cpmind.errors import InputError
from cpmind.game import Game

_CELLS = 1 << 19  # rows times symbols times prefixes in one step, which should stay in the cache
_KEPT_BYTES = 1 << 24
_STEPS_PER_REPORT = 256

Array = NDArray[Any]


@dataclass(frozen=True)
class _Chunk:
    """Prefixes of one length, in order, one a column. Without `needs` they are not scored yet."""

    pegs: Array
    needs: tuple[Array, Array] | None = None

    def __len__(self) -> int:
        return int(self.pegs.shape[1])

    def split(self, size: int) -> list["_Chunk"]:
        parts = (slice(start, start + size) for start in range(0, len(self), size))
        return [self.select(part) for part in parts]

    def select(self, columns: slice | Array) -> "_Chunk":
        if self.needs is None:
            return _Chunk(self.pegs[:, columns])
        exact, shared = self.needs
        return _Chunk(self.pegs[:, columns], (exact[:, columns], shared[:, columns]))


class _Sieve:
    """Scores and prunes prefixes for one question. Its arrays have one row a clue.

    The needs are unsigned, so one comparison finds both "fewer than none" and "too many". A half
    that is not known needs nothing and gains nothing. Where only `misplaced` is known, the second
    need is for shared pegs plus places that are not exact, of which one peg can bring two.
    """

    def __init__(
        self, game: Game, clues: Sequence[Clue], trusted: Sequence[int], query: Query
    ) -> None:
        self._game, self._counted = game, len(clues)
        self._lies = game.lies if query.lies is None else query.lies
        asked = list(clues)
        self._true = [*trusted, *_append(asked, query.true)]
        self._wrong = [_append(asked, group) for group in query.wrong]
        self.width = max(1, _CELLS // (max(len(asked), 4) * len(game.symbols)))
        rows = Rows(game, asked)
        self._guesses = rows.guesses
        self._has_exact, has_misplaced = rows.exact != UNKNOWN, rows.misplaced != UNKNOWN
        self._misplaced_alone = has_misplaced & ~self._has_exact
        self._counts = rows.counts * has_misplaced[:, None]
        self._type = np.uint8 if game.pegs < 64 else np.uint16
        self._most_gain = (1 + self._misplaced_alone[:, None, None]).astype(self._type)
        shared = rows.misplaced + np.where(self._has_exact, rows.exact, game.pegs)
        self._start = [
            np.minimum(need, 2 * game.pegs + 1).astype(self._type)[:, None]
            for need in (rows.exact * self._has_exact, shared * has_misplaced)
        ]

    def scored(self, chunk: _Chunk) -> _Chunk:
        """Score prefixes from their first peg, and return those that may lead to a code."""
        exact, shared = (need.repeat(len(chunk), axis=1) for need in self._start)
        for place, symbols in enumerate(chunk.pegs):
            used = (chunk.pegs[:place] == symbols).sum(axis=0, dtype=np.uint8)
            same = self._guesses[:, place, None] == symbols
            exact -= same & self._has_exact[:, None]
            shared -= used < self._counts[:, symbols]
            shared -= ~same & self._misplaced_alone[:, None]
        alive = self._alive(exact[:, None], shared[:, None], len(chunk.pegs))[0]
        return _Chunk(chunk.pegs, (exact, shared)).select(np.flatnonzero(alive))

    def extended(self, chunk: _Chunk, symbols: Array) -> _Chunk:
        """Put each symbol after each prefix, and return those that may lead to a code."""
        assert chunk.needs is not None
        place = len(chunk.pegs)
        used = (chunk.pegs[:, None] == symbols[:, None]).sum(axis=0, dtype=np.uint8)
        same = self._guesses[:, place, None] == symbols
        exact = chunk.needs[0][:, None] - (same & self._has_exact[:, None])[..., None]
        shared = chunk.needs[1][:, None] - (used < self._counts[:, symbols, None]).view(np.uint8)
        if self._misplaced_alone.any():
            shared -= (~same & self._misplaced_alone[:, None])[..., None]
        alive = self._alive(exact, shared, place + 1)
        if not self._game.repeats:
            alive &= used == 0
        prefix, symbol = np.divmod(np.flatnonzero(alive.T), len(symbols))
        pegs = np.vstack((chunk.pegs.take(prefix, axis=1), symbols[symbol]))
        if place + 1 == self._game.pegs:  # whole codes need nothing more
            return _Chunk(pegs, (pegs[:0], pegs[:0]))
        cells, shape = symbol * len(chunk) + prefix, (len(exact), alive.size)
        exact, shared = (need.reshape(shape).take(cells, axis=1) for need in (exact, shared))
        return _Chunk(pegs, (exact, shared))

    def _alive(self, exact: Array, shared: Array, length: int) -> Array:
        left = self._game.pegs - length
        wrong = exact > left
        wrong |= shared > self._most_gain * self._type(left)
        tally = np.uint8 if self._counted < 256 else np.uint32
        lies = wrong[: self._counted].view(np.uint8).sum(axis=0, dtype=tally)
        alive: Array = lies <= min(self._lies, self._counted)
        if self._true:
            alive &= ~wrong[self._true].any(axis=0)
        for group in self._wrong if left == 0 else ():
            alive &= wrong[group].any(axis=0)
        return alive


def _append(clues: list[Clue], more: Sequence[Clue]) -> list[int]:
    """Add clues to a list, and return their indices."""
    clues += more
    return list(range(len(clues) - len(more), len(clues)))


class EnumEngine(Engine):
    """Gives codes in lexicographic order.

    It keeps a frontier: prefixes and whole codes that every consistent code starts with. A walk
    starts from there and narrows it, so a later clue costs only what the earlier ones left.
    """

    name = "enum"

    def __init__(self, board: Board, settings: Settings) -> None:
        super().__init__(board, settings)
        if (size := search_space(board)) > MAX_ENUMERATED:
            raise InputError(
                f"enum cannot finish a game of about 10^{len(str(size)) - 1} codes (its limit is "
                f"10^{len(str(MAX_ENUMERATED)) - 1}): use the engine cpsat or sat"
            )
        self._symbols = [np.flatnonzero(place).astype(np.uint8) for place in self._allowed]
        self._frontier = [_Chunk(np.zeros((0, 1), np.uint8))] if size else []
        self._prefixes = 0

    def _build(self, budget: Budget) -> None:
        budget.check()

    def _batches(self, budget: Budget, query: Query) -> Batches:
        sieve = _Sieve(self.game, self.clues, list(self._trusted), query)
        stack = [part for chunk in self._frontier for part in chunk.split(sieve.width)][::-1]
        kept: list[Array] | None = [] if query == ANY else None
        room = _KEPT_BYTES
        for chunk in self._walk(stack, sieve, budget):
            room -= chunk.pegs.size
            kept = None if kept is None or room < 0 else kept
            if kept is not None:
                kept.append(chunk.pegs)
                if len(kept) == 1:  # for a caller that wants only one code
                    self._frontier = [replace(part, needs=None) for part in (chunk, *stack[::-1])]
            if len(codes := self._without_excluded(chunk.pegs.T)):
                yield codes
        if kept is not None:
            self._frontier = [_Chunk(np.hstack(kept))] if kept else []

    def _walk(self, stack: list[_Chunk], sieve: _Sieve, budget: Budget) -> Iterator[_Chunk]:
        """Yield the whole codes below the chunks of a stack, which holds what is left to do."""
        steps = 0
        while stack:
            budget.check()
            chunk = stack.pop()
            if (steps := steps + 1) % _STEPS_PER_REPORT == 0:
                budget.report("enumerating", self._share_before(chunk))
            if chunk.needs is None:
                self._prefixes += len(chunk)
                stack += sieve.scored(chunk).split(sieve.width)
            elif len(chunk.pegs) == self.game.pegs:
                yield chunk
            else:
                symbols = self._symbols[len(chunk.pegs)]
                self._prefixes += len(chunk) * len(symbols)
                longer = sieve.extended(chunk, symbols)
                whole = len(longer.pegs) == self.game.pegs
                stack += reversed(longer.split(_CELLS if whole else sieve.width))

    def _share_before(self, chunk: _Chunk) -> float:
        colors = len(self.game.symbols)
        return float(sum(peg / colors**at for at, peg in enumerate(chunk.pegs[:, 0].tolist(), 1)))

    def _without_excluded(self, codes: Codes) -> Codes:
        if not self._excluded:
            return codes
        as_text = np.dtype((np.bytes_, self.game.pegs))
        excluded = np.frombuffer(b"".join(self._excluded), as_text)
        return codes[~np.isin(np.ascontiguousarray(codes).view(as_text)[:, 0], excluded)]

    def _sample(self, size: int, budget: Budget) -> Batches:
        """Give each code a random key, and keep those with the lowest."""
        draw = np.random.default_rng(self._random.getrandbits(64))
        codes, keys = numbered(self.game, ()), np.zeros(0)
        for batch in self._batches(budget, ANY):
            new = draw.random(len(batch))
            low = new < (keys[-1] if 0 < size == len(keys) else 1)
            codes, keys = np.vstack((codes, batch[low])), np.concatenate((keys, new[low]))
            lowest = np.argsort(keys)[:size]
            codes, keys = codes[lowest], keys[lowest]
        yield codes

    def _statistics(self) -> Mapping[str, float]:
        return {"prefixes": self._prefixes}
