"""Which guess to try next.

A guess costs the sum of the cubes of its parts' loads, by the guide of scales.py, so guesses with
parts of the same sizes cost the same: they are one cluster. A rank is the bits of that cost, which
sort as the cost does, with the guess's lane in place of the lowest six.
"""

import numpy as np

from cpmind.strategy.runtime import lanes
from cpmind.strategy.runtime.blocked import BlockedTruths
from cpmind.strategy.runtime.jit import routine
from cpmind.strategy.runtime.lanes import WIDTH, Lanes
from cpmind.strategy.search import liars
from cpmind.strategy.search.parts import LANE_MAX, count, group, set_limits, sieve
from cpmind.strategy.search.rings import add_ring_loads, find_rings, note_shared_answers, splitting
from cpmind.strategy.search.state import Workspace

NO_GUESS = -1
SPENT = 2**31 - 1  # the rank of a guess that is lost, or has been tried

# These steer the search, and so change its speed but never its answer. Loads are by the guide.
EASY = 1.0  # up to this load, a position is not first tried with a lie fewer
FAIR = 2.0  # a guess is fair if it costs no more than one part of this load
PATIENCE = 0.1  # blocks of guesses to rank, for each candidate, before a fair one is taken


@routine
def load_of(s: Workspace, depth: int) -> float:
    load = 0.0
    for spare in range(s.levels):
        load += s.position.counts[depth, spare] * s.game.guide[depth, spare + 1]
    return load


@routine
def next_guess(s: Workspace, table: BlockedTruths, depth: int) -> int:
    """Return the slot of the best guess not yet tried. tree.py opens the guesses first."""
    if s.ranking.scanned[depth] < s.blocks:
        _scan(s, table, depth)
    best, rank = 0, SPENT
    for turn in range(s.ranking.scanned[depth]):
        if s.ranking.best[depth, turn] // WIDTH < rank // WIDTH:
            best, rank = turn, s.ranking.best[depth, turn]
    if rank == SPENT:
        return NO_GUESS
    start = depth * s.slots + best * WIDTH
    s.ranks[start + rank % WIDTH] = SPENT
    s.ranking.best[depth, best] = _least(s, start)
    s.ranking.costs[depth] = rank // WIDTH
    return _block(s, depth, best) * WIDTH + rank % WIDTH


@routine
def _block(s: Workspace, depth: int, turn: int) -> int:
    """Under `hit` a candidate is often the best guess, so the scan starts at one."""
    first: int = s.game.slot_of[s.position.candidates[depth, 0] >> 8] // WIDTH if s.hit else 0
    return first + turn if first + turn < s.blocks else first + turn - s.blocks


@routine
def _scan(s: Workspace, table: BlockedTruths, depth: int) -> None:
    """Rank more blocks of guesses: the first time until one is fair, the second time all."""
    group(s, depth)
    set_limits(s, depth)
    find_rings(s, depth)
    load, floor = load_of(s, depth), 0.0
    weights, unit = s.game.guide[depth - 1], 1 / load  # so that no cube leaves a float32's range
    for spare in range(s.levels):
        s.ranking.gains[spare] = (weights[spare + 1] - weights[spare]) * unit
        floor += s.position.counts[depth, spare] * weights[spare] * unit
    _set_guessed_loads(s, depth, unit)
    hasty = s.uses.fair_guess and s.ranking.scanned[depth] == 0
    fair = np.float32(min(FAIR * unit, 1e9) ** 3).view(np.int32)
    best = SPENT
    while s.ranking.scanned[depth] < s.blocks:
        best = min(best, _rank_block(s, table, depth, floor, unit))
        s.ranking.scanned[depth] += 1
        # The larger a position, the more a better guess saves below it.
        patient = s.ranking.scanned[depth] < s.position.sizes[depth] * PATIENCE
        if hasty and best <= fair and not patient:
            break
    _set_guessed_loads(s, depth, 0.0)


@routine
def _set_guessed_loads(s: Workspace, depth: int, unit: float) -> None:
    """Under `hit`, a candidate that is guessed leaves every part."""
    for i in range(s.position.sizes[depth] * s.hit):
        candidate = s.position.candidates[depth, i]
        s.ranking.guessed_loads[s.game.slot_of[candidate >> 8]] = (
            -s.game.guide[depth - 1, (candidate & 255) - 1] * unit
        )


@routine
def _rank_block(s: Workspace, table: BlockedTruths, depth: int, floor: float, unit: float) -> int:
    turn = s.ranking.scanned[depth]
    block, start = _block(s, depth, turn), depth * s.slots + turn * WIDTH
    alive = splitting(s, table, block, s.position.open[depth, block])
    if alive and s.task.k and s.uses.triangle and depth == liars.DEPTH:
        alive = liars.sieve_by_liars(s, table, block, alive)
    ranked = s.uses.preprocessing and not s.ranking.unranked[depth]
    if alive and ranked:
        alive = s.position.open[depth, block] = sieve(s, table, block, alive)
    best = SPENT
    s.task.work += 4
    if alive:
        s.task.work += s.position.sizes[depth] * ranked
        costs = _costs(s, table, block, floor, unit) if ranked else lanes.floats_of(0)
        lanes.store(s.ranks, start, costs)
        for lane in range(WIDTH):
            rank = s.ranks[start + lane] & -WIDTH | lane
            s.ranks[start + lane] = rank if alive >> lane & 1 else SPENT
        best = _least(s, start)
    s.ranking.best[depth, turn] = best
    return best


@routine
def _costs(s: Workspace, table: BlockedTruths, block: int, floor: float, unit: float) -> Lanes:
    floors = lanes.add(
        lanes.floats_of(floor), lanes.load_floats(s.ranking.guessed_loads, block * WIDTH)
    )
    costs = lanes.floats_of(0)
    note_shared_answers(s, table, block)
    for answer in range(s.answers - s.hit):
        loads = add_ring_loads(s, floors, answer, unit)
        for spare in range(s.levels):
            first, end = s.sieve.firsts[spare], s.sieve.firsts[spare + 1]
            while first < end:
                last = min(first + LANE_MAX, end)
                counts = count(s, table, block, first, last, answer)
                loads = lanes.add_scaled(loads, counts, lanes.floats_of(s.ranking.gains[spare]))
                first = last
        costs = lanes.add(costs, lanes.times(loads, lanes.times(loads, loads)))
    return costs


@routine
def _least(s: Workspace, start: int) -> int:
    least = np.int32(SPENT)
    for lane in range(WIDTH):
        least = min(least, s.ranks[np.uint64(start + lane)])
    return int(least)
