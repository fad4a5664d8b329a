"""The whole tree of a ranking rule in a game with no lies. Importing this loads numba.

It is built one level at a time. Each position first tries its own candidates. Those that might do
better then try every guess, together with all the others that treat the same symbols alike.

Guesses are ranked a block at a time. A score is a sum over the facts that two codes share: "place
i holds s" is worth one exact match, and "s occurs more than k times" one match of either kind. A
block has a row of bytes for each fact, so a secret is scored against all its guesses by adding up
the rows of the secret's own facts.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpmind.rules import Ending
from cpmind.space.codes import Codes, Indices
from cpmind.strategy.greedy.playout import Lengths
from cpmind.strategy.greedy.ranking import TIE, Ranking
from cpmind.strategy.greedy.scan import Costs
from cpmind.strategy.runtime import lanes
from cpmind.strategy.runtime.jit import kernel, routine
from cpmind.strategy.runtime.lanes import (
    WIDTH,
    Bytes,
    Lanes,
    above,
    bytes_of,
    count_equal,
    load,
    plus,
)
from cpmind.support import Budget
from cpmind.support.workers import Pool

BLOCK = 4 * WIDTH  # four vectors side by side keep the processor busy
_CHUNK = 255  # secrets whose scores are held at once, so that their count fits a byte

_PAIRS_PER_CALL = 1 << 30  # a kernel cannot be interrupted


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

    secrets: Indices
    starts: Indices
    best: Indices
    cost: Costs
    ideal: Costs  # no guess costs less
    unplayed: Indices  # a bit set of symbols that the position treats alike
    absent: Indices  # another, which no candidate has


class BlockScratch(NamedTuple):
    guesses: Indices  # [lane]
    block: Bytes  # [fact * BLOCK + lane]
    scores: Bytes  # [secret * BLOCK + lane]
    counts: Bytes  # [lane]
    sizes: NDArray[np.int32]  # [answer, lane]
    costs: Costs  # [lane]


def scratch_for(tables: Tables) -> BlockScratch:
    return BlockScratch(
        np.empty(BLOCK, np.int64),
        lanes.aligned_bytes(len(tables.worth) * BLOCK),
        lanes.aligned_bytes(_CHUNK * BLOCK),
        lanes.aligned_bytes(BLOCK),
        np.empty((len(tables.answers), BLOCK), np.int32),
        np.empty(BLOCK),
    )


@kernel
def improve(
    tables: Tables, level: Level, nodes: Indices, guesses: Indices, s: BlockScratch
) -> None:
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
def _improve(
    tables: Tables, level: Level, nodes: Indices, guesses: Indices, s: BlockScratch
) -> None:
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
        lanes.store(s.block, start, bytes_of(np.uint8(0)))
    for lane in range(filled):
        for fact in tables.facts[s.guesses[lane]]:
            s.block[np.uint64(fact * BLOCK + lane)] = tables.worth[fact]


@routine
def _score(tables: Tables, secrets: Indices, s: BlockScratch) -> None:
    for row in range(len(secrets)):
        a = b = c = d = bytes_of(np.uint8(0))
        for fact in tables.facts[secrets[row]]:
            e, f, g, h = _load_row(s.block, fact)
            a, b, c, d = plus(a, e), plus(b, f), plus(c, g), plus(d, h)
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
def _none_beats(tables: Tables, secrets: Indices, largest: float, s: BlockScratch) -> bool:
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
def _costs(tables: Tables, secrets: Indices, s: BlockScratch) -> None:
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
        lanes.store(rows, row * BLOCK + i * WIDTH, vectors[i])


class Tree:
    def __init__(
        self, every: Codes, ranking: Ranking, pool: Pool, budget: Budget, *, candidates_only: bool
    ) -> None:
        self._every, self._pool, self._budget = every, pool, budget
        self._candidates_only = candidates_only
        self._tables = _tables(every, ranking)
        self._holds = np.bitwise_or.reduce(np.int64(1) << every.places, axis=0)

    def lengths(self, ending: Ending, first: int | None = None) -> Lengths:
        """Return the guesses that each secret takes."""
        every, size = self._every, len(self._every)
        lengths = np.zeros(size, np.int32)
        secrets, starts, played = np.arange(size), np.array([0, size]), np.zeros(1, np.int64)
        while len(secrets):
            self._budget.report("playing every secret", 1 - len(secrets) / size)
            guesses = self._guesses(secrets, starts, played) if first is None else np.array([first])
            sizes = np.diff(starts)
            nodes = np.repeat(np.arange(len(sizes)), sizes)
            lengths[secrets] += (sizes[nodes] > 1) | bool(ending.closing)
            going = secrets != guesses[nodes]
            secrets, nodes, first = secrets[going], nodes[going], None
            answers = every[secrets].paired_answers(every[guesses[nodes]])
            order, starts = _runs(nodes * every.game.scoring.top + answers)
            secrets = secrets[order]
            played = (played | self._holds[guesses])[nodes[order[starts[:-1]]]]
        return lengths

    def _guesses(self, secrets: Indices, starts: Indices, played: Indices) -> Indices:
        """Return the guess of each position. `played` has the symbols that its line has used."""
        sizes, tables = np.diff(starts), self._tables
        ideal = tables.part_cost[-(-sizes // len(tables.answers))]
        if not tables.minimax:
            ideal = tables.part_cost[1] * sizes
        cost = np.where(sizes > 2, math.inf, ideal)
        present = np.bitwise_or.reduceat(self._holds[secrets], starts[:-1])
        absent, unplayed = ~present & (1 << len(self._every.counts)) - 1, present & ~played
        level = Level(secrets, starts, secrets[starts[:-1]], cost, ideal, unplayed, absent)
        self._try_candidates(level)
        if not self._candidates_only:
            groups = _alike(level, np.flatnonzero(cost > ideal + TIE * sizes))
            everything = partial(self._try, level, np.arange(len(self._every)))
            list(self._pool.executor.map(everything, groups))
        return level.best

    def _try_candidates(self, level: Level) -> None:
        sizes, scratch = np.diff(level.starts), scratch_for(self._tables)
        for node in np.flatnonzero(sizes > BLOCK).tolist():
            own = level.secrets[level.starts[node] : level.starts[node + 1]]
            self._try(level, own, np.array([node]))
        small = np.flatnonzero((sizes > 2) & (sizes <= BLOCK))
        improve(self._tables, level, small, small[:0], scratch)

    def _try(self, level: Level, guesses: Indices, nodes: Indices) -> None:
        secrets = int((level.starts[nodes + 1] - level.starts[nodes]).sum())
        step, scratch = max(BLOCK, _PAIRS_PER_CALL // secrets), scratch_for(self._tables)
        for start in range(0, len(guesses), step):
            self._budget.check()
            improve(self._tables, level, nodes, guesses[start : start + step], scratch)


def _runs(keys: Indices) -> tuple[Indices, Indices]:
    """Return the stable order of the keys, and where its runs of equal keys start and end."""
    order = np.argsort(keys, kind="stable")
    return order, np.flatnonzero(np.diff(keys[order], prepend=-1, append=-2))[: len(keys) + 1]


def _alike(level: Level, nodes: Indices) -> Iterator[Indices]:
    groups = defaultdict(list)
    for node in nodes.tolist():
        groups[level.unplayed[node], level.absent[node]].append(node)
    return map(np.array, groups.values())


def _tables(every: Codes, ranking: Ranking) -> Tables:
    game, places = every.game, every.places.astype(np.uint16)
    pegs, colors = game.pegs, len(game.symbols)
    facts = [place * colors + places[place] for place in range(pegs)]
    assert game.scoring.worths is not None
    in_place, shared = game.scoring.worths
    worth = [in_place] * (pegs * colors)
    if shared:
        earlier = [(places[:i] == places[i]).sum(axis=0, dtype=np.uint16) for i in range(pegs)]
        facts += [(pegs + earlier[i]) * colors + places[i] for i in range(pegs)]
        worth += [shared] * (pegs * colors)
    sizes = np.arange(len(every) + 1.0)
    return Tables(
        symbols=np.ascontiguousarray(every.places.T),
        facts=np.stack(facts, axis=1),
        worth=np.array(worth, np.uint8),
        answers=_answers(every),
        part_cost=ranking.part_cost(sizes, np.minimum(sizes, 1)),
        minimax=ranking.combine is np.maximum,
        repeats=game.repeats,
        tie=TIE,
    )


def _answers(every: Codes) -> Bytes:
    """Return every answer that some guess gets, the commonest first."""
    # Guesses with the same pattern of repeats get the same answers.
    patterns = ((every.game.pegs + 1) ** np.minimum(every.counts, 15).astype(np.uint64)).sum(axis=0)
    _, firsts, alike = np.unique(patterns, return_index=True, return_counts=True)
    times = np.zeros(every.game.scoring.top + 1)
    for answers, weight in zip(every[firsts].answers_from(every), alike, strict=True):
        times += weight * np.bincount(answers, minlength=len(times))
    return np.argsort(-times, kind="stable")[: np.count_nonzero(times)].astype(np.uint8)
