"""What shows, with no search, that a position or a guess is lost.

A position is lost if its candidates weigh too much for the guesses that are left (scales.py). So a
guess is lost if one of its parts is too large, and `sieve` finds that out for 64 guesses at once.
"""

from cpmind.rules.feedback.scoring import Array
from cpmind.strategy.runtime import lanes
from cpmind.strategy.runtime.blocked import BlockedTruths
from cpmind.strategy.runtime.jit import routine
from cpmind.strategy.runtime.lanes import WIDTH, Lanes
from cpmind.strategy.search.heap import BY_PAIR, BY_WEIGHT, UNDECIDED, lost
from cpmind.strategy.search.state import Workspace

FULL = 1 + 1e-6  # rounding may hide an overweight position, and can never invent one
LANE_MAX = 255  # of a lane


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
def separating(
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
            alive = separating(s, table, block, first, last, alive)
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
