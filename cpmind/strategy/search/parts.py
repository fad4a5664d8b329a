"""Cutting a position into parts, stepping into one, and what settles one with no search.

A position is lost if its candidates weigh too much for the guesses that are left (scales.py). So a
guess is lost if one of its parts is too large, and `sieve` finds that out for 64 guesses at once.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from cpmind.rules.feedback.scoring import Array
from cpmind.strategy.runtime import lanes
from cpmind.strategy.runtime.blocked import BlockedTruths
from cpmind.strategy.runtime.jit import routine
from cpmind.strategy.runtime.lanes import WIDTH, Lanes, first_lane, read_afresh
from cpmind.strategy.search.heap import (
    BY_EVERY_GUESS,
    BY_PAIR,
    BY_WEIGHT,
    SETTLED,
    UNDECIDED,
    leaf,
    lost,
)
from cpmind.strategy.search.state import Workspace

FULL = 1 + 1e-6  # rounding may hide an overweight position, and can never invent one
LANE_MAX = 255  # of a lane

GUESS_LOSES = -1
# In compiled code, int() would leave a byte a byte.
as_int64 = cast(Callable[[Any], int], np.int64)


@routine
def weigh(s: Workspace, counts: Array, depth: int, base: int) -> int:
    """Return the outcome of a position with these counts: lost, or undecided."""
    for scale in range(2 * s.levels - 1, -1, -1):
        weight = 0.0
        for spare in range(s.levels):
            weight += counts[spare] * s.game.scales[base, depth, scale, spare + 1]
        if weight > FULL:
            return lost(s, BY_WEIGHT if scale < s.levels else BY_PAIR)
    return UNDECIDED


@routine
def set_limits(s: Workspace, depth: int) -> None:
    """Work out, for each number of spare lies, how many such candidates may share an answer."""
    for spare in range(s.levels):
        s.sieve.limits[spare] = LANE_MAX
    for scale in range(2 * s.levels):
        weights = s.game.scales[s.position.bases[depth], depth - 1, scale]
        room, guessed = FULL, 0.0
        for spare in range(s.levels):  # each candidate weighs at least as if it were lied about
            room -= s.position.counts[depth, spare] * weights[spare]
            if s.hit and s.position.counts[depth, spare]:
                guessed = weights[spare]
        room = max(room + guessed, 0.0)
        for spare in range(s.levels):
            gain = weights[spare + 1] - weights[spare]
            if gain > 1e-12 and gain * s.sieve.limits[spare] > room:
                s.sieve.limits[spare] = int(room / gain)


@routine
def count(
    s: Workspace, table: BlockedTruths, block: int, first: int, last: int, answer: int
) -> Lanes:
    """Count, for each guess of a block, the candidates in `rows[first:last]` with an answer."""
    start, wanted, counts = block * s.codes * WIDTH, lanes.bytes_of(answer), lanes.bytes_of(0)
    for i in range(first, last):
        counts = lanes.count_equal(counts, lanes.load(table, start + s.sieve.rows[i]), wanted)
    return counts


@routine
def _separating(
    s: Workspace, table: BlockedTruths, block: int, first: int, last: int, alive: int
) -> int:
    """Keep the guesses that give all the candidates in `rows[first:last]` different answers."""
    start = block * s.codes * WIDTH
    for i in range(first + 1, last):
        answers = lanes.load(table, start + s.sieve.rows[i])
        for j in range(first, i):
            alive &= ~lanes.equal(answers, lanes.load(table, start + s.sieve.rows[j]))
        if not alive:
            break
    return alive


@routine
def sieve(s: Workspace, table: BlockedTruths, block: int, alive: int) -> int:
    """Keep the guesses whose parts are within the limits, and stop as soon as none is left."""
    for spare in range(s.levels - 1, -1, -1):
        first, limit = s.sieve.firsts[spare], s.sieve.limits[spare]
        last = min(s.sieve.firsts[spare + 1], first + LANE_MAX)
        if limit >= last - first:
            continue
        if limit == 1:
            alive = _separating(s, table, block, first, last, alive)
            continue
        for rank in range(s.answers - s.hit):
            if not alive:
                return alive
            counts = count(s, table, block, first, last, s.game.common[rank])
            alive &= ~lanes.above(counts, lanes.bytes_of(limit))
    return alive


@routine
def renewed_base(s: Workspace, table: BlockedTruths, depth: int) -> int:
    """Return the most distinct true answers that any guess gets; under `hit`, wins aside."""
    size, most, none = s.position.sizes[depth], 2 - s.hit, lanes.bytes_of(0)
    for block in range(s.blocks):
        distinct = none
        for answer in range(s.answers - s.hit):
            runs, empty_runs = 0, none
            for first in range(0, size, LANE_MAX):
                counts = count(s, table, block, first, min(first + LANE_MAX, size), answer)
                runs, empty_runs = runs + 1, lanes.count_equal(empty_runs, counts, none)
            absent = lanes.count_equal(none, empty_runs, lanes.bytes_of(runs))
            distinct = lanes.count_equal(distinct, absent, none)
        while lanes.above(distinct, lanes.bytes_of(most)):
            most += 1
        s.task.work += size
        if most >= s.position.bases[depth]:  # a part gets no more answers than the whole did
            break
    return most


@routine
def group(s: Workspace, depth: int) -> None:
    """List the candidates' rows of the table in `rows`, fewest spare lies first."""
    end = 0
    for spare in range(s.levels + 1):
        end += s.position.counts[depth, spare]
        s.sieve.firsts[spare] = end
    for i in range(s.position.sizes[depth]):
        candidate = s.position.candidates[depth, i]
        spare = (candidate & 255) - 1
        s.sieve.firsts[spare] -= 1
        s.sieve.rows[s.sieve.firsts[spare]] = (candidate >> 8) * WIDTH


@routine
def _finish(s: Workspace, table: BlockedTruths, depth: int) -> int:
    """Look for a guess that ends the search here, by telling all the candidates apart."""
    size = s.position.sizes[depth]
    if size > s.answers or not (s.hit or s.uses.pair):
        return UNDECIDED
    liars = size - s.position.counts[depth, 0]
    group(s, depth)
    first, last, guessable = 0, s.blocks, -1
    if s.hit and liars:  # a liar is never ruled out by one guess, unless it is that guess
        slot = s.game.slot_of[s.sieve.rows[size - 1] // WIDTH]
        first, guessable = slot // WIDTH, 1 << slot % WIDTH
        last = first + (liars == 1 or size == 2)
    for block in range(first, last):
        alive = _separating(s, table, block, 0, size, guessable)
        if alive:
            return leaf(s, s.game.guess_of[block * WIDTH + first_lane(alive)])
    s.task.work += last - first
    return lost(s, BY_EVERY_GUESS) if depth == 1 + s.hit else UNDECIDED


@routine
def cut(s: Workspace, table: BlockedTruths, depth: int, slot: int) -> int:
    """Cut the position by a guess. Return how many answers need a plan, or GUESS_LOSES.

    Those answers go into `order`, hardest first, and the counts that each leaves into `parts`.
    """
    parts, counts = s.cut.counts[depth], s.position.counts[depth]
    for answer in range(s.answers):
        for spare in range(s.levels + 1):
            parts[answer, spare] = 0
    column = slot // WIDTH * s.codes * WIDTH + slot % WIDTH
    for i in range(s.position.sizes[depth]):
        candidate = s.position.candidates[depth, i]
        s.cut.truths[depth, i] = answer = table[column + (candidate >> 8) * WIDTH]
        parts[answer, (candidate & 255) - 1] += 1
    s.cut.slots[depth] = slot
    s.task.work += s.position.sizes[depth]

    open_parts, win = 0, s.answers - 1
    for answer in range(s.answers - s.hit):
        truthful, size, load = 0, 0, 0.0
        for spare in range(s.levels):
            truthful += parts[answer, spare]
            lied_about = counts[spare + 1] - parts[answer, spare + 1]
            parts[answer, spare] += lied_about - s.hit * parts[win, spare + 1]
            size += parts[answer, spare]
            load += parts[answer, spare] * s.game.guide[depth - 1, spare + 1]
        if size <= 1 or (s.uses.subposition and not truthful):
            continue
        if weigh(s, parts[answer], depth - 1, s.position.bases[depth]):
            return GUESS_LOSES
        s.cut.loads[depth, answer] = load
        place = open_parts
        while place and s.cut.loads[depth, s.cut.order[depth, place - 1]] < load:
            s.cut.order[depth, place] = s.cut.order[depth, place - 1]
            place -= 1
        s.cut.order[depth, place] = answer
        open_parts += 1
    return open_parts


@routine
def enter(s: Workspace, depth: int, answer: int, taken: int) -> int:
    """Set up the position after an answer, less `taken` lies by lemma 3, and return its depth."""
    below, size = depth - 1 - 2 * taken, 0
    dropped = s.answers - 1 if s.hit else -1
    for i in range(s.position.sizes[depth]):
        candidate, truth = s.position.candidates[depth, i], s.cut.truths[depth, i]
        spent = taken + (truth != answer)
        s.position.candidates[below, size] = candidate - spent
        size += ((candidate & 255) > spent) & (truth != dropped)
    for spare in range(s.levels + 1):
        s.position.counts[below, spare] = s.cut.counts[depth, answer, min(spare + taken, s.levels)]
    s.position.sizes[below], s.position.bases[below] = size, s.position.bases[depth]
    s.symmetry.kept[below] = s.symmetry.kept[depth] & s.symmetry.fixing[s.cut.slots[depth]]
    s.task.work += s.position.sizes[depth] // 4
    return below


@routine
def translate(s: Workspace, depth: int) -> int:
    """Set up the position with one lie fewer (lemma 3), and return its depth."""
    below, size = depth - 2, 0
    for i in range(s.position.sizes[depth]):
        s.position.candidates[below, size] = s.position.candidates[depth, i] - 1
        size += (s.position.candidates[depth, i] & 255) > 1
    for spare in range(s.levels + 1):
        s.position.counts[below, spare] = s.position.counts[depth, min(spare + 1, s.levels)]
    s.position.sizes[below], s.position.bases[below] = size, s.position.bases[depth]
    s.symmetry.kept[below] = s.symmetry.kept[depth]
    return below


@routine
def settle(s: Workspace, table: BlockedTruths, depth: int) -> int:
    """Return the outcome of a position that needs no search, or else UNDECIDED."""
    if s.position.sizes[depth] <= 1:
        return SETTLED
    outcome = weigh(s, s.position.counts[depth], depth, s.position.bases[depth])
    if outcome:
        return outcome
    s.task.visited += 1
    return _finish(s, table, depth)


@routine
def must_stop(s: Workspace) -> int:
    """Whether the task has used its quota or its heap, or has been called off."""
    if s.task.work > s.task.quota or read_afresh(s.task.stop):
        s.task.halted = 1
    return s.task.halted


@routine
def has_lies_to_take(s: Workspace, depth: int) -> bool:
    """Whether lemma 3 applies to the position."""
    return bool(s.uses.translation and s.position.sizes[depth] > s.position.counts[depth, 0])
