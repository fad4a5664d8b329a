"""Cutting a position into parts, and the bounds on a part that need no search.

They go by *merit*: the number of different answers that a guess gets, with a win counted twice.
"""

import numpy as np

from cpmind.strategy.average.memo import recall, remember
from cpmind.strategy.average.scan import column, find_merits, merit_of, tally
from cpmind.strategy.average.state import CODES, FAN, NO_GUESS, Memo, Scratch
from cpmind.strategy.limits import NEVER
from cpmind.strategy.runtime.blocked import BlockedTruths
from cpmind.strategy.runtime.jit import routine, shared_routine
from cpmind.strategy.runtime.lanes import WIDTH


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
