"""Ranking guesses with no lies, a block of them at a time. Importing this loads numba.

A score is a sum over the facts that two codes share: "place i holds s" is worth one exact match,
and "s occurs more than k times" one match of either kind. A block of guesses has a row of bytes
for each fact, so a secret is scored against all of them by adding up the rows of its own facts.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpmind.strategy.runtime.jit import intrinsic, kernel, routine
from cpmind.strategy.runtime.lanes import (
    WIDTH,
    Lanes,
    above,
    aligned_bytes,
    bytes_of,
    count_equal,
    load,
    store,
)

BLOCK = 4 * WIDTH  # four vectors side by side keep the processor busy
_CHUNK = 255  # secrets whose scores are held at once, so that their count fits a byte

Bytes = NDArray[np.uint8]
Longs = NDArray[np.int64]
Costs = NDArray[np.float64]


class Tables(NamedTuple):
    """A game and a rule."""

    symbols: Bytes  # [code, place]
    facts: NDArray[np.uint16]  # [code, i]
    worth: Bytes  # [fact]
    answers: Bytes  # the commonest first
    part_cost: Costs  # [size]
    minimax: bool  # whether a guess costs the size of its largest part, or else a sum
    repeats: bool
    tie: float  # for each candidate


class Level(NamedTuple):
    """Positions. Number n holds `secrets[starts[n]:starts[n + 1]]`, and its best guess so far."""

    secrets: Longs
    starts: Longs
    best: Longs
    cost: Costs
    ideal: Costs  # no guess costs less
    unplayed: Longs  # a bit set of symbols that the position treats alike
    absent: Longs  # another, which no candidate has


class BlockScratch(NamedTuple):
    guesses: Longs  # [lane]
    block: Bytes  # [fact * BLOCK + lane]
    scores: Bytes  # [secret * BLOCK + lane]
    counts: Bytes  # [lane]
    sizes: NDArray[np.int32]  # [answer, lane]
    costs: Costs  # [lane]


def scratch_for(tables: Tables) -> BlockScratch:
    return BlockScratch(
        np.empty(BLOCK, np.int64),
        aligned_bytes(len(tables.worth) * BLOCK),
        aligned_bytes(_CHUNK * BLOCK),
        aligned_bytes(BLOCK),
        np.empty((len(tables.answers), BLOCK), np.int32),
        np.empty(BLOCK),
    )


@kernel
def improve(tables: Tables, level: Level, nodes: Longs, guesses: Longs, s: BlockScratch) -> None:
    """Give each node the first of the cheapest `guesses`, if that beats its best so far.

    The nodes must treat the same symbols alike. With no `guesses`, each tries its own secrets.
    """
    if len(guesses):
        _improve(tables, level, nodes, guesses, s)
        return
    for i in range(len(nodes)):
        own = level.secrets[level.starts[nodes[i]] : level.starts[nodes[i] + 1]]
        _improve(tables, level, nodes[i : i + 1], own, s)


@routine
def _improve(tables: Tables, level: Level, nodes: Longs, guesses: Longs, s: BlockScratch) -> None:
    unplayed, absent = level.unplayed[nodes[0]], level.absent[nodes[0]]
    taken, busy = 0, True
    while busy and taken < len(guesses):
        filled, busy = 0, False
        while filled < BLOCK and taken < len(guesses):
            s.guesses[filled] = guesses[taken]
            filled += _is_first_of_class(tables, guesses[taken], unplayed, absent)
            taken += 1
        _load(tables, filled, s)
        for node in nodes:
            secrets = level.secrets[level.starts[node] : level.starts[node + 1]]
            tie = tables.tie * len(secrets)
            if level.cost[node] <= level.ideal[node] + tie:
                continue
            busy = True
            if tables.minimax and _none_beats(tables, secrets, level.cost[node], s):
                continue
            _costs(tables, secrets, s)
            for lane in range(filled):
                if s.costs[lane] < level.cost[node] - tie:
                    level.best[node], level.cost[node] = s.guesses[lane], s.costs[lane]


@routine
def _is_first_of_class(tables: Tables, guess: int, unplayed: int, absent: int) -> bool:
    """Whether the symbols that are alike come in rising order (lemma 5)."""
    for place in range(tables.symbols.shape[1]):
        bit = 1 << int(tables.symbols[guess, place])
        if (bit & unplayed and (bit - 1) & unplayed) or (bit & absent and (bit - 1) & absent):
            return False
        unplayed &= ~bit
        if not tables.repeats:  # with repeats, one absent symbol can stand for them all
            absent &= ~bit
    return True


@routine
def _load(tables: Tables, filled: int, s: BlockScratch) -> None:
    """Write the rows of the block. A lane with no guess gets one answer from every secret."""
    for start in range(0, len(s.block), WIDTH):
        store(s.block, start, bytes_of(np.uint8(0)))
    for lane in range(filled):
        for fact in tables.facts[s.guesses[lane]]:
            s.block[np.uint64(fact * BLOCK + lane)] = tables.worth[fact]


@intrinsic
def _plus(_: Any, a: Any, b: Any) -> Any:
    return a(a, b), lambda context, builder, signature, args: builder.add(*args)


@routine
def _score(tables: Tables, secrets: Longs, s: BlockScratch) -> None:
    for row in range(len(secrets)):
        a = b = c = d = bytes_of(np.uint8(0))
        for fact in tables.facts[secrets[row]]:
            e, f, g, h = _load_row(s.block, fact)
            a, b, c, d = _plus(a, e), _plus(b, f), _plus(c, g), _plus(d, h)
        _store_row(s.scores, row, (a, b, c, d))


@routine
def _count(rows: int, answer: np.uint8, s: BlockScratch) -> tuple[Lanes, ...]:
    """Return how many of the first `rows` of scores hold `answer`."""
    a = b = c = d = bytes_of(np.uint8(0))
    wanted = bytes_of(answer)
    for row in range(rows):
        e, f, g, h = _load_row(s.scores, row)
        a, b = count_equal(a, e, wanted), count_equal(b, f, wanted)
        c, d = count_equal(c, g, wanted), count_equal(d, h, wanted)
    return a, b, c, d


@routine
def _none_beats(tables: Tables, secrets: Longs, largest: float, s: BlockScratch) -> bool:
    """A quick test for minimax: whether every guess is seen to have a part of `largest` or more."""
    if len(secrets) > _CHUNK or largest > _CHUNK:
        return False
    _score(tables, secrets, s)
    limit, lost = bytes_of(np.uint8(largest - 1)), (0, 0, 0, 0)
    for answer in tables.answers:
        a, b, c, d = _count(len(secrets), answer, s)
        lost = (
            lost[0] | above(a, limit),
            lost[1] | above(b, limit),
            lost[2] | above(c, limit),
            lost[3] | above(d, limit),
        )
        if lost[0] & lost[1] & lost[2] & lost[3] == -1:
            return True
    return False


@routine
def _costs(tables: Tables, secrets: Longs, s: BlockScratch) -> None:
    for start in range(0, len(secrets), _CHUNK):
        chunk = secrets[start : start + _CHUNK]
        _score(tables, chunk, s)
        for i in range(len(tables.answers)):
            _store_row(s.counts, 0, _count(len(chunk), tables.answers[i], s))
            for lane in range(BLOCK):
                s.sizes[i, lane] = s.counts[lane] + (s.sizes[i, lane] if start else 0)
    for lane in range(BLOCK):
        s.costs[lane] = 0
    for i in range(len(tables.answers)):
        for lane in range(BLOCK):
            if tables.minimax:
                s.costs[lane] = max(s.costs[lane], float(s.sizes[i, lane]))
            else:
                s.costs[lane] += tables.part_cost[np.uint32(s.sizes[i, lane])]


@routine
def _load_row(rows: Bytes, row: int) -> tuple[Lanes, ...]:
    at = row * BLOCK
    a, b = load(rows, at), load(rows, at + WIDTH)
    return a, b, load(rows, at + 2 * WIDTH), load(rows, at + 3 * WIDTH)


@routine
def _store_row(rows: Bytes, row: int, vectors: tuple[Lanes, ...]) -> None:
    for i in range(4):
        store(rows, row * BLOCK + i * WIDTH, vectors[i])
