"""The counting sieve once more, for games whose score table is far larger than the cache.

A position that is being refuted has thousands of parts, and the sieve of each reads a row of the
table for every candidate. A crowd is one of the largest classes that a guess cuts the position
itself into, and most guesses leave too many of a part's candidates in one of their crowds. That
takes one bit for a candidate and a guess, so a vector holds a group of 512 guesses, whose counts
are kept in binary with a vector for each digit.

Crowds are true of whatever position they were made for, so stale ones waste time and do no harm.
"""

import numpy as np

from cpmind.strategy.kernels import lanes
from cpmind.strategy.kernels.jit import routine
from cpmind.strategy.kernels.lanes import WIDTH, Lanes, bit_count, both, differing
from cpmind.strategy.kernels.table import Table
from cpmind.strategy.search.parts import group
from cpmind.strategy.search.pigeonhole import LANE_MAX, count, set_limits
from cpmind.strategy.search.state import CROWD_MEMBERS, CROWDS, GROUP, Workspace

DEPTH = 3  # of the position, under `identify`
LEAST_BYTES = 8_000_000  # in the position's rows of the table, from which crowds pay
PATIENCE = 32  # replies to find first, since a position that is won needs few
_MOST = 31  # that five digits hold


@routine
def find_crowds(s: Workspace, table: Table, depth: int) -> None:
    """Make the crowds of a position that is large enough, or of as much of it as fits."""
    c, size = s.crowds, min(s.position.sizes[depth], CROWD_MEMBERS)
    if size * s.guesses < c.least_bytes:
        return
    group(s, depth)
    c.size, c.places[: s.codes] = size, -1
    for i in range(size):
        c.places[s.sieve.rows[i] // WIDTH] = i * GROUP
    for block in range(s.blocks):
        _count_classes(s, table, block)
        for rank in range(CROWDS):
            start, wanted = _start(s, rank, block), _take_largest(s)
            for i in range(size):
                truths = lanes.load(table, block * s.codes * WIDTH + s.sieve.rows[i])
                c.sets[start + i * GROUP] = lanes.equal(truths, wanted)
    s.task.work += size * s.blocks * s.answers // 2


@routine
def _count_classes(s: Workspace, table: Table, block: int) -> None:
    for answer in range(s.answers - s.hit):
        sizes = lanes.floats_of(0)
        for first in range(0, s.crowds.size, LANE_MAX):
            counts = count(s, table, block, first, min(first + LANE_MAX, s.crowds.size), answer)
            sizes = lanes.add_scaled(sizes, counts, lanes.floats_of(1))
        lanes.store(s.crowds.class_sizes, answer * WIDTH, sizes)


@routine
def _take_largest(s: Workspace) -> Lanes:
    """Return, for each guess of the block, the answer of its largest class not yet taken."""
    sizes = s.crowds.class_sizes
    for lane in range(WIDTH):
        best = 0
        for answer in range(1, s.answers - s.hit):
            if sizes[answer * WIDTH + lane] > sizes[best * WIDTH + lane]:
                best = answer
        s.crowds.answers[lane], sizes[best * WIDTH + lane] = best, -1
    return lanes.load(s.crowds.answers, 0)


@routine
def _start(s: Workspace, rank: int, block: int) -> int:
    """Return where the first candidate's mask for a block is."""
    return ((block // GROUP * CROWDS + rank) * s.crowds.size) * GROUP + block % GROUP


@routine
def sieve_by_crowds(s: Workspace, depth: int) -> int:
    """Close the guesses with too many candidates in a crowd, and count the others."""
    c, members, left = s.crowds, 0, 0
    set_limits(s, depth)
    limit, guesses = s.sieve.limits[0], s.position.open[depth]
    for i in range(s.position.sizes[depth] if limit <= _MOST else 0):
        candidate = s.position.candidates[depth, i]
        c.members[members] = c.places[candidate >> 8]
        members += c.members[members] >= 0 and candidate & 255 == 1  # no spare lie
    for first in range(0, s.blocks, GROUP):
        alive = 0
        for rank in range(CROWDS):
            lanes.store(c.crowded, 0, _crowded(s, _start(s, rank, first), members, limit))
            alive = 0
            for block in range(first, min(first + GROUP, s.blocks)):
                guesses[block] &= ~c.crowded[block - first]
                alive += bit_count(guesses[block])
            s.task.work += members
            if not alive:
                break
        left += alive
    return left


@routine
def _crowded(s: Workspace, start: int, members: int, limit: int) -> Lanes:
    """Return the guesses of a group whose crowd has more members than the limit.

    The counts start so high that one more than the limit carries out of the last digit.
    """
    head = _MOST - limit
    ones, twos, fours = _digit(head & 1), _digit(head & 2), _digit(head & 4)
    eights, sixteens, over = _digit(head & 8), _digit(head & 16), lanes.bytes_of(0)
    following = start + CROWDS * s.crowds.size * GROUP  # the same rank, in the next group
    for i in range(np.uint64(members)):
        lanes.prefetch(s.crowds.sets, following + s.crowds.members[i])
        carry = lanes.load(s.crowds.sets, start + s.crowds.members[i])
        ones, carry = differing(ones, carry), both(ones, carry)
        twos, carry = differing(twos, carry), both(twos, carry)
        fours, carry = differing(fours, carry), both(fours, carry)
        eights, carry = differing(eights, carry), both(eights, carry)
        sixteens, carry = differing(sixteens, carry), both(sixteens, carry)
        over = lanes.either(over, carry)
    return over


@routine
def _digit(is_set: int) -> Lanes:
    return lanes.bytes_of(255 if is_set else 0)
