"""KWB's sieve under `hit`, of the guesses when three are left.

A liar's true answer leaves it a liar, with the other liars and the candidates that answer alike. If
that is plainly lost (docs/refutations.md), the guess is not worth a try. A refutation must list a
reply to each such guess, so PPBFB has no use for this.
"""

from cpmind.strategy.runtime import lanes
from cpmind.strategy.runtime.blocked import BlockedTruths
from cpmind.strategy.runtime.jit import routine
from cpmind.strategy.runtime.lanes import WIDTH
from cpmind.strategy.search.state import Workspace

DEPTH = 3


@routine
def sieve_by_liars(s: Workspace, table: BlockedTruths, block: int, alive: int) -> int:
    """Keep the guesses of a block that no liar's true answer beats. `group` comes first."""
    for liar in range(s.position.sizes[DEPTH] - 1, s.sieve.firsts[1] - 1, -1):
        alive &= ~_beaten_by(s, table, block * s.codes * WIDTH, liar)
        if not alive:
            break
    return alive


@routine
def _beaten_by(s: Workspace, table: BlockedTruths, start: int, liar: int) -> int:
    """Each mask is a set of guesses: `stays` is those that leave a candidate beside the liar."""
    rows, win, seen = s.sieve.rows, lanes.bytes_of(s.answers - 1), s.sieve.seen
    slot, answers = s.game.slot_of[rows[liar] // WIDTH], lanes.load(table, start + rows[liar])
    column = slot // WIDTH * s.codes * WIDTH + slot % WIDTH
    for answer in range(s.answers):
        seen[answer] = 0
    confused = one_more = two_more = second_liar = 0
    for i in range(s.position.sizes[DEPTH]):
        if i != liar:
            truths = lanes.load(table, start + rows[i])
            stays = lanes.equal(truths, answers)
            if i >= s.sieve.firsts[1]:
                second_liar, stays = second_liar | stays, ~lanes.equal(truths, win)
            truth = table[column + rows[i]]
            confused, seen[truth] = confused | seen[truth] & stays, seen[truth] | stays
            one_more, two_more = one_more | stays, two_more | one_more & stays
    beaten: int = (confused | second_liar & two_more) & ~lanes.equal(answers, win)
    return beaten
