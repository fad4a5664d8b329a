"""Rings, in games without repeats (lemma 7).

No guess tells apart three codes that are the rotations of three pegs, like 0123, 0231 and 0312.
Such a ring, with a, b and c spare lies, needs a + b + c + 2 guesses. Its slack is how many it has
beyond those, and a guess that gives all three one answer uses up one. Both searches skip a guess
that leaves a ring too few, and they rank a guess lower for each ring that it leaves with little.
"""

from itertools import combinations

import numpy as np

from cpmind.rules.feedback.scoring import Array
from cpmind.space.space import Space
from cpmind.strategy.runtime import lanes
from cpmind.strategy.runtime.blocked import BlockedTruths
from cpmind.strategy.runtime.jit import routine
from cpmind.strategy.runtime.lanes import WIDTH, Lanes
from cpmind.strategy.search.parts import LANE_MAX
from cpmind.strategy.search.state import RINGS, SLACKS, Workspace

SPLIT = 255  # see lanes.agreed
RING_LOAD = 0.15  # what a ring with no slack adds to a part's load; each slack scales it again


def rings_of(space: Space) -> Array:
    """Return every ring as three codes, the least first, in rising order of that one."""
    rings, has_rings = [np.empty((0, 3), np.intp)], space.symmetric and not space.game.repeats
    for places in combinations(range(space.game.pegs), 3) if has_rings else ():
        turned = space.codes.copy()
        turned[:, places] = np.roll(turned[:, places], 1, axis=1)
        turn = space.indices(turned)
        rings.append(np.column_stack([np.arange(space.size), turn, turn[turn]]))
    joined = np.concatenate(rings)
    joined = joined[joined.argmin(axis=1) == 0]
    ordered: Array = joined[np.argsort(joined[:, 0], kind="stable")]
    return ordered


@routine
def find_rings(s: Workspace, depth: int) -> None:
    """List the position's rings of little slack in `tight`."""
    for slack in range(SLACKS):
        s.rings.tight_counts[slack] = s.rings.lost = 0
    size = s.position.sizes[depth] * s.uses.rings
    for i in range(size):
        s.rings.lives[s.position.candidates[depth, i] >> 8] = s.position.candidates[depth, i] & 255
    for i in range(size):
        a = s.position.candidates[depth, i] >> 8
        for ring in range(s.rings.starts[a], s.rings.starts[a + 1]):
            b, c = s.rings.mates[ring, 0], s.rings.mates[ring, 1]
            if s.rings.lives[b] * s.rings.lives[c] == 0:
                continue
            slack = depth + 1 - s.rings.lives[a] - s.rings.lives[b] - s.rings.lives[c]
            s.rings.lost |= slack < 0
            if 0 <= slack < SLACKS and s.rings.tight_counts[slack] < RINGS:
                rows = s.rings.tight[slack, s.rings.tight_counts[slack]]
                rows[0], rows[1], rows[2] = a * WIDTH, b * WIDTH, c * WIDTH
                s.rings.tight_counts[slack] += 1
    for i in range(size):
        s.rings.lives[s.position.candidates[depth, i] >> 8] = 0
    s.task.work += size


@routine
def _shared_answers(s: Workspace, table: BlockedTruths, block: int, slack: int, ring: int) -> Lanes:
    """Return the answer that each guess of a block gets from all of a ring, or else SPLIT."""
    start, rows = block * s.codes * WIDTH, s.rings.tight[slack, ring]
    answers = lanes.load(table, start + rows[0])
    answers = lanes.agreed(answers, lanes.load(table, start + rows[1]))
    return lanes.agreed(answers, lanes.load(table, start + rows[2]))


@routine
def splitting(s: Workspace, table: BlockedTruths, block: int, alive: int) -> int:
    """Keep the guesses that split every ring that has no slack, or none if one has less."""
    if s.rings.lost:
        return 0
    for ring in range(s.rings.tight_counts[0]):
        alive &= lanes.equal(_shared_answers(s, table, block, 0, ring), lanes.bytes_of(SPLIT))
        if not alive:
            break
    return alive


@routine
def note_shared_answers(s: Workspace, table: BlockedTruths, block: int) -> None:
    """Score the rings once for a block, since `add_ring_loads` reads them for every answer."""
    for slack in range(1, SLACKS):
        for ring in range(s.rings.tight_counts[slack]):
            answers = _shared_answers(s, table, block, slack, ring)
            lanes.store(s.rings.shared, (slack * RINGS + ring) * WIDTH, answers)


@routine
def add_ring_loads(s: Workspace, loads: Lanes, answer: int, unit: float) -> Lanes:
    """Add to a part's load for each ring that it holds whole."""
    wanted, weight = lanes.bytes_of(answer), RING_LOAD
    for slack in range(1, SLACKS):
        for first in range(0, s.rings.tight_counts[slack], LANE_MAX):
            counts = lanes.bytes_of(0)
            for ring in range(first, min(first + LANE_MAX, s.rings.tight_counts[slack])):
                shared = lanes.load(s.rings.shared, (slack * RINGS + ring) * WIDTH)
                counts = lanes.count_equal(counts, shared, wanted)
            loads = lanes.add_scaled(loads, counts, lanes.floats_of(weight * unit))
        weight *= RING_LOAD
    return loads
