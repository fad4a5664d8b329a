"""The compiled searches: depth-first branch and bound, in full or among the few best guesses.

The total of a position is its size, for the next guess, plus the totals of the parts that do not
win at once. Nearly all the work goes into showing that a guess is no better than some limit. The
cost of raising a part's bound grows steeply as the bound nears the truth. So the parts are bounded
in stages, and each is asked only for its share of what is still missing. The first stages need no
search, and go by the *merit* of scan.py.
"""

import numpy as np

from cpmind.rules.feedback.scoring import Array
from cpmind.strategy.average.memo import recall, remember
from cpmind.strategy.average.orbits import strike_orbit
from cpmind.strategy.average.scan import (
    bound_of_next,
    column,
    find_excesses,
    find_merits,
    merit_of,
    next_guess,
    tally,
)
from cpmind.strategy.average.state import CODES, FAN, LEVELS, NO_GUESS, Memo, Scratch
from cpmind.strategy.limits import NEVER
from cpmind.strategy.runtime.blocked import BlockedTruths
from cpmind.strategy.runtime.jit import kernel, routine, shared_routine
from cpmind.strategy.runtime.lanes import WIDTH, read_afresh

RANK = -1  # as a width: only list the guesses

_SMALL = 20  # candidates, up to which the guess with the most merit is tried before any scan
_SHORTLIST = 12  # guesses that the narrow search estimates, for each one that it tries
_LARGE = 400  # candidates, past which excesses overflow, and make a poor shortlist


@routine
def floor(s: Scratch, size: int, merit: int, depth: int) -> int:
    """Return the total of a perfect tree, in which every guess has the given merit.

    The total of any part is at least `guesses * size - credit`. That holds for 3 guesses with the
    merit as the credit, and one more guess adds a level: a guess that can win has two branches
    fewer than its merit.
    """
    branches, beside_win = min(merit, s.answers - 1), min(merit - 2, s.answers - 1)
    if merit < 2 or (branches < 2 and not s.wins):  # no guess that may be played tells anything
        return NEVER
    if depth < size:
        reach = min(depth, 1)
        for _ in range(depth - 1):
            reach = min(max(branches * reach, 1 + beside_win * reach), size)
        if reach < size:
            return NEVER
    if not s.wins and size > 1:  # a Huffman tree, whose leaves lie on its last two levels
        guesses, leaves = 2, branches
        while leaves < size:
            guesses, leaves = guesses + 1, leaves * branches
        return guesses * size - (leaves - size) // (branches - 1)
    total, guesses, credit = 2 * size - 1, 3, merit
    while guesses * size - credit > total:
        total = guesses * size - credit
        credit = max(branches * credit, guesses + beside_win * credit)
        guesses += 1
    return total


@shared_routine
def open_node(s: Scratch, node: int, merit: int) -> None:
    s.lower[node], s.upper[node] = floor(s, s.sizes[node], merit, s.depth - node // FAN), NEVER
    s.best[node], s.merit[node], s.tried[node] = NO_GUESS, merit, 0


@routine
def cut(s: Scratch, table: BlockedTruths, node: int, slot: int) -> int:
    """Return a guess's bound by the sizes of its parts.

    Those that are not `settled` become the nodes of the next level, by size and then answer.
    """
    level, size = node // FAN, s.sizes[node]
    below, parts, total, end = (level + 1) * FAN, 0, size, (level + 1) * CODES
    tally(s, table, node, slot)
    for answer in range(s.answers):
        count = s.counts[answer]
        s.ends[answer] = end
        if count > s.settled:
            total += NEVER * (count == size)
            part = below + parts
            while part > below and s.sizes[part - 1] > count:
                s.sizes[part], s.first[part] = s.sizes[part - 1], s.first[part - 1]
                part -= 1
            s.sizes[part], s.first[part] = count, end
            parts += 1
        elif answer < s.answers - 1:
            total += max(2 * count - 1, 0) if count < s.depth - level else NEVER
        end += count
    start, hidden, own = np.uint64(column(s, slot)), s.hidden, s.own[slot]
    for at in range(s.first[node], s.first[node] + size):
        row = s.rows[np.uint64(at)]
        answer = table[start + row]
        answer = own if answer == hidden else answer
        s.rows[np.uint64(s.ends[answer])] = row
        s.ends[answer] += 1
    for part in range(below, below + parts):
        open_node(s, part, s.merit[node])
        total += s.lower[part]
    s.parts[level] = parts
    return int(total)


@shared_routine
def bound_quickly(s: Scratch, table: BlockedTruths, memo: Memo, node: int) -> None:
    """Bound a new node by its own candidates, or the memo, or the greatest merit of any guess."""
    size, depth, enough = s.sizes[node], s.depth - node // FAN, s.merit[node]
    if s.lower[node] == NEVER:
        return
    s.visited += 1
    if size <= enough and s.settled == 2:
        # A candidate with n answers costs 2n - 1, which nothing beats, and with one fewer 2n.
        for at in range(s.first[node], s.first[node] + size):
            slot = s.slot_of[s.rows[at] // WIDTH]
            merit = merit_of(s, table, node, slot)
            if merit > size:
                s.upper[node], s.best[node] = 2 * size - 1, slot
                return
            if merit == size and depth > 2:
                s.upper[node], s.best[node] = 2 * size, slot
        s.lower[node], enough = max(s.lower[node], 2 * size), size
        if s.upper[node] < NEVER:
            return
    if not recall(s, memo, node):
        s.best[node] = find_merits(s, table, node, min(enough, size + s.wins))
        s.merit[node] = s.merits[s.best[node]]
        s.lower[node] = max(s.lower[node], floor(s, size, s.merit[node], depth))
        remember(s, memo, node)


@shared_routine
def bound_guess(
    s: Scratch, table: BlockedTruths, memo: Memo, node: int, slot: int, limit: int
) -> int:
    """Cut a node, and bound its parts quickly until the guess's bound reaches the limit."""
    total, below = cut(s, table, node, slot), (node // FAN + 1) * FAN
    for part in range(below, below + s.parts[node // FAN]):
        if total < limit:
            total -= s.lower[part]
            bound_quickly(s, table, memo, part)
            total += s.lower[part]
    return total


@routine
def open_candidates(s: Scratch, first: int, end: int) -> int:
    """Count the candidates in those of some nodes whose total is not known."""
    count = 0
    for part in range(first, end):
        if s.lower[part] < s.upper[part]:
            count += s.sizes[part]
    return count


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


@shared_routine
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


@shared_routine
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
