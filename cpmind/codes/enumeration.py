"""Enumeration: a depth-first walk over the prefixes that pass the sieve, a chunk at a time."""

from collections.abc import Iterator, Mapping

import numpy as np

from cpmind.codes.auto import most_enumerated, search_space
from cpmind.codes.engine import Batches, Engine
from cpmind.codes.sieve import Chunk, Sieve, empty_prefix, symbols_by_place
from cpmind.errors import InputError
from cpmind.model.conditions import ANY, Query
from cpmind.model.settings import EngineSettings
from cpmind.rules import Board
from cpmind.rules.feedback.scoring import Array
from cpmind.space.codes import CodeRows, listed_codes, numbered, peg_type
from cpmind.support import Budget

_CELLS = 1 << 19  # rows times symbols times prefixes in one step, which should stay in the cache
_KEPT_BYTES = 1 << 24
_STEPS_PER_REPORT = 256


class EnumEngine(Engine):
    """Gives codes in lexicographic order.

    It keeps a frontier: prefixes and whole codes that every consistent code starts with. A walk
    starts from there and narrows it, so a later clue costs only what the earlier ones left.
    A game's list of codes is the first frontier.
    """

    cheap_codes = 2048

    def __init__(self, board: Board, settings: EngineSettings) -> None:
        super().__init__(board, settings)
        if (size := search_space(board)) > (most := most_enumerated(self.game)):
            raise InputError(
                f"enum cannot finish a game of about 10^{len(str(size)) - 1} codes (its limit is "
                f"10^{len(str(most)) - 1}): use the engine cpsat or sat"
            )
        listed = self.game.code_list is not None or self.game.table is not None
        self._frontier = [Chunk(listed_codes(self.game).T) if listed else empty_prefix()]
        self._prefixes = 0

    def _build(self, budget: Budget) -> None:
        budget.check()

    def _batches(self, budget: Budget, query: Query) -> Batches:
        conditions = self.conditions
        sieve, allowed = Sieve(conditions, query), conditions.allowed_in(query)
        frontier = [_within(it, allowed) for it in self._frontier if allowed.any(axis=1).all()]
        stack = [part for chunk in frontier for part in chunk.split(_width(sieve))][::-1]
        barred = [*conditions.excluded, *conditions.excluded_in(query)]
        excluded = np.array(barred, peg_type(self.game)).tobytes()
        kept: list[Array] | None = [] if query == ANY else None
        room = _KEPT_BYTES
        for chunk in self._walk(stack, sieve, symbols_by_place(allowed), budget):
            room -= chunk.pegs.size
            kept = None if kept is None or room < 0 else kept
            if kept is not None:
                kept.append(chunk.pegs)
                if len(kept) == 1:  # for a caller that wants only one code
                    self._frontier = [Chunk(part.pegs) for part in (chunk, *stack[::-1])]
            codes = _without(chunk.pegs.T, excluded)
            yield from filter(len, self._judged(codes, sieve, query, budget))
        if kept is not None:
            self._frontier = [Chunk(np.hstack(kept))] if kept else []

    def _walk(
        self, stack: list[Chunk], sieve: Sieve, choices: list[Array], budget: Budget
    ) -> Iterator[Chunk]:
        """Yield the whole codes below the chunks of a stack, which holds what is left to do."""
        steps = 0
        while stack:
            budget.check()
            chunk = stack.pop()
            if (steps := steps + 1) % _STEPS_PER_REPORT == 0:
                budget.report("enumerating", self._share_before(chunk))
            if chunk.tallies is None:
                self._prefixes += len(chunk)
                stack += sieve.scored(chunk).split(_width(sieve))
            elif len(chunk.pegs) == self.game.pegs:
                yield chunk
            else:
                symbols = choices[len(chunk.pegs)]
                self._prefixes += len(chunk) * len(symbols)
                longer = sieve.extended(chunk, symbols)
                whole = len(longer.pegs) == self.game.pegs
                stack += reversed(longer.split(_CELLS if whole else _width(sieve)))

    def _share_before(self, chunk: Chunk) -> float:
        colors = len(self.game.symbols)
        return float(sum(peg / colors**at for at, peg in enumerate(chunk.pegs[:, 0].tolist(), 1)))

    def _judged(
        self, codes: CodeRows, sieve: Sieve, query: Query, budget: Budget
    ) -> Iterator[CodeRows]:
        """Apply what the sieve does not decide."""
        conditions = self.conditions
        rest = conditions.min_lies or self.game.liar.slip_limit or query.unlike
        if sieve.tally.decides and not rest and query.slip is None:
            yield codes
            return
        for some in conditions.in_steps(codes):
            budget.check()
            yield some[conditions.rows_fit(some, conditions.rows.slips(some), query)]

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


def _within(chunk: Chunk, allowed: Array) -> Chunk:
    if allowed.all():
        return chunk
    places = np.arange(len(chunk.pegs))[:, None]
    return chunk.select(np.flatnonzero(allowed[places, chunk.pegs].all(axis=0)))


def _without(codes: CodeRows, excluded: bytes) -> CodeRows:
    if not excluded:
        return codes
    as_text = np.dtype((np.bytes_, codes.shape[1] * codes.itemsize))
    written = np.ascontiguousarray(codes).view(as_text)[:, 0]
    return codes[~np.isin(written, np.frombuffer(excluded, as_text))]


def _width(sieve: Sieve) -> int:
    return max(1, _CELLS // sieve.cells)
