"""Which guesses a position leaves open, before any is ranked or tried.

Of the guesses that a symmetry of the position maps to each other, one is enough (lemma 5). The
symmetries of the task's own position are known, and one that maps a guess to itself is still a
symmetry after that guess. A guess is left out if one of them maps it to a lower guess, so the
lowest of each class stays.
"""

from cpmind.strategy.runtime.blocked import BlockedTruths
from cpmind.strategy.runtime.jit import routine
from cpmind.strategy.runtime.lanes import first_lane
from cpmind.strategy.search.parts import group
from cpmind.strategy.search.state import Workspace
from cpmind.strategy.search.triangles import DEPTH, sieve_by_triangles

FEW = 2  # open guesses for each block, up to which it is quicker to try them than to rank them


@routine
def open_guesses(s: Workspace, table: BlockedTruths, depth: int) -> bool:
    """Set `position.open`, and start the ranking afresh. False if no guess is left."""
    lanes = s.position.open[depth]
    allowed = s.symmetry.root_lanes if depth == s.task.depth else s.game.real_lanes
    for block in range(s.blocks):
        lanes[block] = allowed[block]
    symmetries = s.symmetry.kept[depth]
    while symmetries:
        not_lowered = s.symmetry.not_lowered[first_lane(symmetries)]
        for block in range(s.blocks):
            lanes[block] &= not_lowered[block]
        symmetries &= symmetries - 1
    s.ranking.scanned[depth] = s.ranking.unranked[depth] = 0

    liars = s.position.sizes[depth] - s.position.counts[depth, 0]
    if not (s.uses.triangle and depth == DEPTH and liars >= 3):
        return True
    group(s, depth)
    left = sieve_by_triangles(s, table)
    s.ranking.unranked[depth] = left <= FEW * s.blocks
    return left > 0
