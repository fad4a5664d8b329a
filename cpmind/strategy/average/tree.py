"""The compiled searches: depth-first branch and bound, in full or among the few best guesses.

The total of a position is its size, for the next guess, plus the totals of the parts that do not
win at once. Nearly all the work goes into showing that a guess is no better than some limit. The
cost of raising a part's bound grows steeply as the bound nears the truth. So the parts are bounded
in stages, and each is asked only for its share of what is still missing.
"""

import numpy as np

from cpmind.rules.feedback.scoring import Array
from cpmind.strategy.average.memo import remember
from cpmind.strategy.average.orbits import strike_orbit
from cpmind.strategy.average.parts import (
    bound_guess,
    bound_quickly,
    floor,
    open_candidates,
    open_node,
)
from cpmind.strategy.average.scan import bound_of_next, find_excesses, next_guess, tally
from cpmind.strategy.average.state import FAN, LEVELS, NO_GUESS, Memo, Scratch
from cpmind.strategy.limits import NEVER
from cpmind.strategy.runtime.blocked import BlockedTruths
from cpmind.strategy.runtime.jit import kernel, recursive_routine, routine, shared_routine
from cpmind.strategy.runtime.lanes import read_afresh

RANK = -1  # as a width: only list the guesses

_SMALL = 20  # candidates, up to which the guess with the most merit is tried before any scan
_SHORTLIST = 12  # guesses that the narrow search estimates, for each one that it tries
_LARGE = 400  # candidates, past which excesses overflow, and make a poor shortlist


@kernel
def run(state: Array, table: BlockedTruths, memo: Memo) -> None:
    """Do the task that the record holds. The root's bounds are sound even if it halts."""
    s = state[0]
    root = s.first[0]  # 0, but a constant would have everything compiled twice
    open_node(s, root, s.answers + 1)
    bound_quickly(s, table, memo, root)
    if s.width == RANK:
        _list_guesses(s, table, root, s.guesses)
        return
    if s.only != NO_GUESS:
        s.upper[root], s.best[root] = NEVER, s.only
    if s.width:
        _narrow(s, table, memo, root, s.width)
    else:
        _solve(s, table, memo, root, s.limit)
    if s.upper[root] < s.to_beat and not s.halted:
        s.quota += s.work
        s.upper[root] = _write_plan(s, table, memo, root)


@routine
def _halts(s: Scratch, node: int) -> bool:
    if s.work > s.quota or read_afresh(s.stop) or node // FAN == LEVELS - 1:
        s.halted = 1
    return s.halted != 0


@recursive_routine
def _solve(s: Scratch, table: BlockedTruths, memo: Memo, node: int, limit: int) -> None:
    """Raise a node's lower bound to the limit, or else find its exact total."""
    if s.best[node] == NO_GUESS:
        bound_quickly(s, table, memo, node)
    forced, below = node == 0 and s.only != NO_GUESS, (node // FAN + 1) * FAN
    hinted = forced or s.sizes[node] <= _SMALL or s.upper[node] < limit
    slot, scanned = s.best[node] if hinted else NO_GUESS, False
    least = NEVER  # of the bounds of the guesses so far
    while s.lower[node] < min(limit, s.upper[node]) and not _halts(s, node):
        limit = min(limit, s.upper[node])
        if slot == NO_GUESS:
            if not scanned:
                find_excesses(s, table, node)
            slot, scanned = next_guess(s, node), True
            if bound_of_next(s, node) >= limit:
                s.lower[node] = min(least, bound_of_next(s, node), s.upper[node])
                break
            strike_orbit(s, node, slot)
        total = bound_guess(s, table, memo, node, slot, limit if s.stages else 0)
        end = below + s.parts[node // FAN]
        # A round that does not reach the limit has found the exact total of some part.
        while total < limit and open_candidates(s, below, end) and not s.halted:
            for part in range(below, end):
                if total < limit and s.lower[part] < s.upper[part]:
                    among = open_candidates(s, part, end) if s.sharing else s.sizes[part]
                    share = ((limit - total) * s.sizes[part] + among - 1) // among
                    total -= s.lower[part]
                    _solve(s, table, memo, part, s.lower[part] + share)
                    total += s.lower[part]
        if total < limit and not s.halted:
            s.upper[node], s.best[node] = total, slot
        if forced:
            s.lower[node] = max(s.lower[node], min(total, NEVER))
            return
        slot, least = NO_GUESS, min(least, total)
    if not forced:
        remember(s, memo, node)


@recursive_routine
def _narrow(s: Scratch, table: BlockedTruths, memo: Memo, node: int, width: int) -> None:
    """Lower a node's upper bound, trying the `width` most promising guesses at each position."""
    if s.tried[node] >= width or s.lower[node] == s.upper[node] or _halts(s, node):
        return
    level = node // FAN
    _list_guesses(s, table, node, s.guesses if s.sizes[node] > _LARGE else _SHORTLIST * (width + 1))
    picks = min(width, s.listed)
    for pick in range(picks):
        best = 0
        for i in range(s.listed):
            if s.listed_estimates[i] < s.listed_estimates[best]:
                best = i
        s.picks[level, pick], s.listed_estimates[best] = s.listed_slots[best], np.inf
    for pick in range(picks):
        total = bound_guess(s, table, memo, node, s.picks[level, pick], s.upper[node])
        for part in range((level + 1) * FAN, (level + 1) * FAN + s.parts[level]):
            if total < s.upper[node]:
                total -= s.lower[part]
                _narrow(s, table, memo, part, width)
                total += s.upper[part]
        if total < s.upper[node]:
            s.upper[node], s.best[node] = total, s.picks[level, pick]
    if not s.halted:
        s.tried[node] = width
    remember(s, memo, node)


@shared_routine
def _list_guesses(s: Scratch, table: BlockedTruths, node: int, most: int) -> None:
    """List distinct guesses with the least excess, each with a bound and an estimate."""
    find_excesses(s, table, node)
    s.listed = 0
    for _ in range(most):
        slot = next_guess(s, node)
        if slot == NO_GUESS:
            break
        strike_orbit(s, node, slot)
        tally(s, table, node, slot)
        bound, estimate = s.sizes[node], 0.0
        for answer in range(s.answers - 1):
            count = s.counts[answer]
            if count:
                bound += floor(s, count, s.merit[node], s.depth - node // FAN - 1)
                bound += NEVER * (count == s.sizes[node])
                estimate += s.estimates[count]
        s.listed_slots[s.listed], s.listed_bounds[s.listed] = slot, min(bound, NEVER)
        s.listed_estimates[s.listed] = estimate if bound < NEVER else NEVER
        s.listed += 1


@routine
def _write_plan(s: Scratch, table: BlockedTruths, memo: Memo, root: int) -> int:
    """Write the guesses behind the root's upper bound, parents first, and return their total."""
    s.pending[0], pending, whole = root, 1, s.upper[root]
    while pending and not _halts(s, s.pending[pending - 1]):
        pending -= 1
        node = s.pending[pending]
        s.plan[s.planned] = s.best[node]
        s.planned += 1
        total = bound_guess(s, table, memo, node, s.best[node], s.upper[node] + 1)
        below = (node // FAN + 1) * FAN
        end = below + s.parts[node // FAN]
        for part in range(end - 1, below - 1, -1):
            total += s.upper[part] - s.lower[part]
            s.pending[pending] = part
            pending += 1
        for exact in range(2):  # what the memo has forgotten is found again
            for part in range(below, end):
                if total > s.upper[node]:
                    total -= s.upper[part]
                    if exact:
                        _solve(s, table, memo, part, s.upper[part])
                    else:
                        _narrow(s, table, memo, part, max(s.width, 1))
                    total += s.upper[part]
        whole += total - s.upper[node]
    return int(whole)
