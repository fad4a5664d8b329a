"""The counting bound two guesses ahead, for games whose score table is larger than the cache.

A position that is being refuted has thousands of parts, and the sieve of each would read a row of
the table for every candidate. A crowd is one of the largest classes that a guess cuts the position
into. A guess loses if every second guess has a crowd that shares too many candidates with its own
largest: more than the last guess could tell apart.

Crowds take one bit for a candidate and a guess, so a vector holds a group of 512 guesses, whose
counts are kept in binary with a vector for each digit. A whole group of first guesses is judged at
once, so that the crowds of each group of second guesses are read from memory only once for them.
"""

from cpmind.strategy.runtime import lanes
from cpmind.strategy.runtime.blocked import BlockedTruths
from cpmind.strategy.runtime.jit import routine
from cpmind.strategy.runtime.lanes import WIDTH, Lanes, both, differing, first_lane
from cpmind.strategy.search.parts import LANE_MAX, as_int64, count, group
from cpmind.strategy.search.state import CROWD_MEMBERS, CROWDS, GROUP, Workspace

DEPTH = 3  # of the position, under `identify`
LEAST_BYTES = 8_000_000  # in the position's rows of the table, from which crowds pay
PATIENCE = 32  # replies to find first, since a position that is won needs few
NO_REPLY = -1
_MOST = 31  # that five digits hold


@routine
def find_crowds(s: Workspace, table: BlockedTruths, depth: int) -> bool:
    """Make the crowds of a position, or of as much of it as fits. False if they would not pay."""
    c = s.crowds
    c.size, c.limit = min(s.position.sizes[depth], CROWD_MEMBERS), s.position.bases[depth] + s.hit
    if c.size * s.guesses < c.least_bytes or c.limit > _MOST:
        return False
    group(s, depth)
    for block in range(s.blocks):
        c.judged[block] = 0
        _count_classes(s, table, block)
        for rank in range(CROWDS):
            start, wanted = _start(s, rank, block), _take_largest(s, rank, block)
            for i in range(c.size):
                truths = lanes.load(table, block * s.codes * WIDTH + s.sieve.rows[i])
                c.sets[start + i * GROUP] = lanes.equal(truths, wanted)
    s.task.work += c.size * s.blocks * s.answers // 2
    return True


@routine
def crowding_reply(s: Workspace, depth: int, slot: int) -> int:
    """Return an answer after which the crowds beat every second guess, or NO_REPLY."""
    block = slot // WIDTH
    if not s.crowds.judged[block]:
        _judge_group(s, depth, block - block % GROUP)
    beaten = s.crowds.beaten[block] >> slot % WIDTH & 1
    return as_int64(s.crowds.answers[slot]) if beaten else NO_REPLY


@routine
def _count_classes(s: Workspace, table: BlockedTruths, block: int) -> None:
    for answer in range(s.answers - s.hit):
        sizes = lanes.floats_of(0)
        for first in range(0, s.crowds.size, LANE_MAX):
            counts = count(s, table, block, first, min(first + LANE_MAX, s.crowds.size), answer)
            sizes = lanes.add_scaled(sizes, counts, lanes.floats_of(1))
        lanes.store(s.crowds.class_sizes, answer * WIDTH, sizes)


@routine
def _take_largest(s: Workspace, rank: int, block: int) -> Lanes:
    """Return, for each guess of the block, the answer of its largest class not yet taken."""
    sizes, start = s.crowds.class_sizes, (rank * s.blocks + block) * WIDTH
    for lane in range(WIDTH):
        best = 0
        for answer in range(1, s.answers - s.hit):
            if sizes[answer * WIDTH + lane] > sizes[best * WIDTH + lane]:
                best = answer
        s.crowds.answers[start + lane], sizes[best * WIDTH + lane] = best, -1
    return lanes.load(s.crowds.answers, start)


@routine
def _start(s: Workspace, rank: int, block: int) -> int:
    """Return where the first candidate's mask for a block is."""
    return (block // GROUP * CROWDS + rank) * s.crowds.size * GROUP + block % GROUP


@routine
def _judge_group(s: Workspace, depth: int, first: int) -> None:
    """Set `beaten` for the blocks from `first` on, among the guesses that are open."""
    c, last = s.crowds, min(first + GROUP, s.blocks)
    c.lengths[:] = 0
    for block in range(first, last):
        c.judged[block], c.beaten[block] = 1, s.position.open[depth, block]
        for i in range(c.size):
            guesses = c.sets[_start(s, 0, block) + i * GROUP] & c.beaten[block]
            while guesses:
                guess = block % GROUP * WIDTH + first_lane(guesses)
                c.members[guess, c.lengths[guess]] = i * GROUP
                c.lengths[guess] += 1
                guesses &= guesses - 1
    for seconds in range(0, s.blocks, GROUP):
        for block in range(first, last):
            guesses = c.beaten[block]
            while guesses:
                lane, guesses = first_lane(guesses), guesses & guesses - 1
                if not _all_crowded(s, block % GROUP * WIDTH + lane, seconds):
                    c.beaten[block] ^= 1 << lane


@routine
def _all_crowded(s: Workspace, guess: int, seconds: int) -> bool:
    """Whether each guess of a group shares too many with the largest crowd of a first guess."""
    c, crowded = s.crowds, lanes.bytes_of(0)
    real = -1 if seconds + GROUP <= s.blocks else (1 << 8 * (s.blocks - seconds)) - 1  # of bytes
    for rank in range(CROWDS):
        crowded = lanes.either(crowded, _crowded(s, guess, _start(s, rank, seconds)))
        s.task.work += c.lengths[guess] // 4
        if lanes.equal(crowded, lanes.bytes_of(255)) & real == real:
            return True
    return False


@routine
def _crowded(s: Workspace, guess: int, start: int) -> Lanes:
    """Return the second guesses that share more than the limit, by their crowds at `start`.

    The counts begin so high that one more than the limit carries out of the last digit. Members
    are added four at a time, which halves the work; leaving out the last few is safe.
    """
    members, sets, head = s.crowds.members[guess], s.crowds.sets, _MOST - s.crowds.limit
    ones, twos, fours = _digit(head & 1), _digit(head & 2), _digit(head & 4)
    eights, sixteens, over = _digit(head & 8), _digit(head & 16), lanes.bytes_of(0)
    for i in range(3, s.crowds.lengths[guess], 4):
        a, b = lanes.load(sets, start + members[i - 3]), lanes.load(sets, start + members[i - 2])
        ones, first = differing(differing(a, b), ones), _majority(a, b, ones)
        a, b = lanes.load(sets, start + members[i - 1]), lanes.load(sets, start + members[i])
        ones, second = differing(differing(a, b), ones), _majority(a, b, ones)
        twos, carry = differing(differing(first, second), twos), _majority(first, second, twos)
        fours, carry = differing(fours, carry), both(fours, carry)
        eights, carry = differing(eights, carry), both(eights, carry)
        sixteens, carry = differing(sixteens, carry), both(sixteens, carry)
        over = lanes.either(over, carry)
    return over


@routine
def _majority(a: Lanes, b: Lanes, c: Lanes) -> Lanes:
    return lanes.either(both(a, b), both(differing(a, b), c))


@routine
def _digit(is_set: int) -> Lanes:
    return lanes.bytes_of(255 if is_set else 0)
