"""Ranking guesses with no lies, LANES guesses at a time. Importing this loads numba.

A score is a sum over the facts that two codes share: "place i holds s" is worth one exact match,
and "s occurs more than k times" one match of either kind. A block of guesses has a row of bytes
for each fact, so a secret is scored against all of them by adding up the rows of its own facts.
The inner loops run along the lanes, with no branch, so that they compile to vector instructions.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpmind.strategy.jit import kernel

LANES = 512
FACTS_AT_ONCE = 5
_CHUNK = 60  # secrets whose scores are held at once: a multiple of 4, whose count fits a byte
_NO_ANSWER = 255

Bytes = NDArray[np.uint8]
Numbers = NDArray[np.int64]
Costs = NDArray[np.float64]


class Tables(NamedTuple):
    """A game and a rule. A code's facts are padded, by one worth 0, to whole FACTS_AT_ONCE."""

    symbols: Bytes  # [code, place]
    facts: NDArray[np.uint16]  # [code, i]
    worth: Bytes  # [fact]
    answers: Bytes  # the commonest first
    part_cost: Costs  # [size]
    largest: bool  # whether a guess costs as its dearest part does, or as all of them
    repeats: bool
    tie: float  # for each candidate


class Level(NamedTuple):
    """Positions. Number n holds `secrets[starts[n]:starts[n + 1]]`, and its best guess so far."""

    secrets: Numbers
    starts: Numbers
    best: Numbers
    cost: Costs
    ideal: Costs  # no guess costs less


@kernel
def improve(
    tables: Tables, level: Level, nodes: Numbers, guesses: Numbers, unplayed: int, absent: int
) -> None:
    """Give each of the `nodes` the first of the cheapest `guesses`, if it beats the best so far.

    The bit sets `unplayed` and `absent` are symbols that all these nodes treat alike.
    """
    block = np.empty((len(tables.worth), LANES), np.uint8)
    scores = np.empty((_CHUNK + 2, LANES), np.uint8)
    sizes = np.empty((len(tables.answers), LANES), np.int32)
    costs, lanes = np.empty(LANES), np.empty(LANES, np.int64)
    taken, busy = 0, True
    while busy and taken < len(guesses):
        filled, busy = 0, False
        while filled < LANES and taken < len(guesses):
            lanes[filled] = guesses[taken]
            filled += _is_first_of_class(tables, guesses[taken], unplayed, absent)
            taken += 1
        _load(tables, lanes[:filled], block)
        for node in nodes:
            secrets = level.secrets[level.starts[node] : level.starts[node + 1]]
            tie = tables.tie * len(secrets)
            if level.cost[node] <= level.ideal[node] + tie:
                continue
            busy = True
            if tables.largest and len(secrets) <= _CHUNK:
                if not _largest_parts(tables, block, secrets, level.cost[node], scores, costs):
                    continue
            else:
                _costs(tables, block, secrets, scores, sizes, costs)
            for lane in range(filled):
                if costs[lane] < level.cost[node] - tie:
                    level.best[node], level.cost[node] = lanes[lane], costs[lane]


@kernel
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


@kernel
def _load(tables: Tables, guesses: Numbers, block: Bytes) -> None:
    block[:] = 0
    for lane in range(len(guesses)):
        for i in range(tables.facts.shape[1]):
            fact = tables.facts[guesses[lane], i]
            block[fact, lane] = tables.worth[fact]


@kernel
def _score(tables: Tables, block: Bytes, secrets: Numbers, scores: Bytes) -> int:
    """Fill a row of `scores` for each secret, pad them to a multiple of 4, and return that."""
    facts = tables.facts
    for row in range(len(secrets)):
        secret = secrets[row]
        for i in range(0, facts.shape[1], FACTS_AT_ONCE):
            a, b, c = facts[secret, i], facts[secret, i + 1], facts[secret, i + 2]
            d, e = facts[secret, i + 3], facts[secret, i + 4]
            keep = np.uint8(255 if i else 0)
            for g in range(LANES):
                shared = block[a, g] + block[b, g] + block[c, g] + block[d, g] + block[e, g]
                scores[row, g] = (scores[row, g] & keep) + shared
    rows = (len(secrets) + 3) // 4 * 4
    for row in range(len(secrets), rows):
        for g in range(LANES):
            scores[row, g] = _NO_ANSWER
    return rows


@kernel
def _count(scores: Bytes, rows: int, answer: np.uint8) -> None:
    """Put in row _CHUNK of `scores` how many of the first `rows` hold `answer`."""
    for quarter in range(rows // 4):
        row, keep = np.uint64(4 * quarter), np.uint8(255 if quarter else 0)
        a, b, c, d = row, row + np.uint64(1), row + np.uint64(2), row + np.uint64(3)
        for g in range(LANES):
            count = np.uint8(scores[a, g] == answer) + np.uint8(scores[b, g] == answer)
            count += np.uint8(scores[c, g] == answer) + np.uint8(scores[d, g] == answer)
            scores[_CHUNK, g] = (scores[_CHUNK, g] & keep) + count


@kernel
def _largest_parts(
    tables: Tables, block: Bytes, secrets: Numbers, to_beat: float, scores: Bytes, costs: Costs
) -> bool:
    """`_costs` for minimax, in bytes. It gives up once every guess has a part that is too large."""
    rows = _score(tables, block, secrets, scores)
    for g in range(LANES):
        scores[_CHUNK + 1, g] = 0
    for i in range(len(tables.answers)):
        _count(scores, rows, tables.answers[i])
        least = np.uint8(255)
        for g in range(LANES):
            largest = max(scores[_CHUNK + 1, g], scores[_CHUNK, g])
            scores[_CHUNK + 1, g], least = largest, min(least, largest)
        if tables.part_cost[least] >= to_beat:
            return False
    for g in range(LANES):
        costs[g] = tables.part_cost[scores[_CHUNK + 1, g]]
    return True


@kernel
def _costs(
    tables: Tables,
    block: Bytes,
    secrets: Numbers,
    scores: Bytes,
    sizes: NDArray[np.int32],
    costs: Costs,
) -> None:
    sizes[:] = 0
    for start in range(0, len(secrets), _CHUNK):
        rows = _score(tables, block, secrets[start : start + _CHUNK], scores)
        for i in range(len(tables.answers)):
            _count(scores, rows, tables.answers[i])
            for g in range(LANES):
                sizes[i, g] += scores[_CHUNK, g]
    costs[:] = 0
    for i in range(len(tables.answers)):
        for g in range(LANES):
            cost = tables.part_cost[np.uint32(sizes[i, g])]
            costs[g] = max(costs[g], cost) if tables.largest else costs[g] + cost
