"""The kernels that cut a position into parts, and step into one of them."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from cpmind.strategy.runtime.blocked import BlockedTruths
from cpmind.strategy.runtime.jit import routine
from cpmind.strategy.runtime.lanes import WIDTH, first_lane, read_afresh
from cpmind.strategy.search.heap import BY_EVERY_GUESS, SETTLED, UNDECIDED, leaf, lost
from cpmind.strategy.search.pigeonhole import separating, weigh
from cpmind.strategy.search.state import Workspace

GUESS_LOSES = -1
# In compiled code, int() would leave a byte a byte.
as_int64 = cast(Callable[[Any], int], np.int64)


@routine
def group(s: Workspace, depth: int) -> None:
    """List the candidates' rows of the table in `rows`, fewest spare lies first."""
    end = 0
    for spare in range(s.levels + 1):
        end += s.position.counts[depth, spare]
        s.sieve.firsts[spare] = end
    for i in range(s.position.sizes[depth]):
        candidate = s.position.candidates[depth, i]
        spare = (candidate & 255) - 1
        s.sieve.firsts[spare] -= 1
        s.sieve.rows[s.sieve.firsts[spare]] = (candidate >> 8) * WIDTH


@routine
def finish(s: Workspace, table: BlockedTruths, depth: int) -> int:
    """Look for a guess that ends the search here, by telling all the candidates apart."""
    size = s.position.sizes[depth]
    if size > s.answers or not (s.hit or s.uses.pair):
        return UNDECIDED
    liars = size - s.position.counts[depth, 0]
    group(s, depth)
    first, last, guessable = 0, s.blocks, -1
    if s.hit and liars:  # a liar is never ruled out by one guess, unless it is that guess
        slot = s.game.slot_of[s.sieve.rows[size - 1] // WIDTH]
        first, guessable = slot // WIDTH, 1 << slot % WIDTH
        last = first + (liars == 1 or size == 2)
    for block in range(first, last):
        alive = separating(s, table, block, 0, size, guessable)
        if alive:
            return leaf(s, s.game.guess_of[block * WIDTH + first_lane(alive)])
    s.task.work += last - first
    return lost(s, BY_EVERY_GUESS) if depth == 1 + s.hit else UNDECIDED


@routine
def cut(s: Workspace, table: BlockedTruths, depth: int, slot: int) -> int:
    """Cut the position by a guess. Return how many answers need a plan, or GUESS_LOSES.

    Those answers go into `order`, hardest first, and the counts that each leaves into `parts`.
    """
    parts, counts = s.cut.counts[depth], s.position.counts[depth]
    for answer in range(s.answers):
        for spare in range(s.levels + 1):
            parts[answer, spare] = 0
    column = slot // WIDTH * s.codes * WIDTH + slot % WIDTH
    for i in range(s.position.sizes[depth]):
        candidate = s.position.candidates[depth, i]
        s.cut.truths[depth, i] = answer = table[column + (candidate >> 8) * WIDTH]
        parts[answer, (candidate & 255) - 1] += 1
    s.cut.slots[depth] = slot
    s.task.work += s.position.sizes[depth]

    open_parts, win = 0, s.answers - 1
    for answer in range(s.answers - s.hit):
        truthful, size, load = 0, 0, 0.0
        for spare in range(s.levels):
            truthful += parts[answer, spare]
            lied_about = counts[spare + 1] - parts[answer, spare + 1]
            parts[answer, spare] += lied_about - s.hit * parts[win, spare + 1]
            size += parts[answer, spare]
            load += parts[answer, spare] * s.game.guide[depth - 1, spare + 1]
        if size <= 1 or (s.uses.subposition and not truthful):
            continue
        if weigh(s, parts[answer], depth - 1, s.position.bases[depth]):
            return GUESS_LOSES
        s.cut.loads[depth, answer] = load
        place = open_parts
        while place and s.cut.loads[depth, s.cut.order[depth, place - 1]] < load:
            s.cut.order[depth, place] = s.cut.order[depth, place - 1]
            place -= 1
        s.cut.order[depth, place] = answer
        open_parts += 1
    return open_parts


@routine
def enter(s: Workspace, depth: int, answer: int, taken: int) -> int:
    """Set up the position after an answer, less `taken` lies by lemma 3, and return its depth."""
    below, size = depth - 1 - 2 * taken, 0
    dropped = s.answers - 1 if s.hit else -1
    for i in range(s.position.sizes[depth]):
        candidate, truth = s.position.candidates[depth, i], s.cut.truths[depth, i]
        spent = taken + (truth != answer)
        s.position.candidates[below, size] = candidate - spent
        size += ((candidate & 255) > spent) & (truth != dropped)
    for spare in range(s.levels + 1):
        s.position.counts[below, spare] = s.cut.counts[depth, answer, min(spare + taken, s.levels)]
    s.position.sizes[below], s.position.bases[below] = size, s.position.bases[depth]
    s.symmetry.kept[below] = s.symmetry.kept[depth] & s.symmetry.fixing[s.cut.slots[depth]]
    s.task.work += s.position.sizes[depth] // 4
    return below


@routine
def translate(s: Workspace, depth: int) -> int:
    """Set up the position with one lie fewer (lemma 3), and return its depth."""
    below, size = depth - 2, 0
    for i in range(s.position.sizes[depth]):
        s.position.candidates[below, size] = s.position.candidates[depth, i] - 1
        size += (s.position.candidates[depth, i] & 255) > 1
    for spare in range(s.levels + 1):
        s.position.counts[below, spare] = s.position.counts[depth, min(spare + 1, s.levels)]
    s.position.sizes[below], s.position.bases[below] = size, s.position.bases[depth]
    s.symmetry.kept[below] = s.symmetry.kept[depth]
    return below


@routine
def settle(s: Workspace, table: BlockedTruths, depth: int) -> int:
    """Return the outcome of a position that needs no search, or else UNDECIDED."""
    if s.position.sizes[depth] <= 1:
        return SETTLED
    outcome = weigh(s, s.position.counts[depth], depth, s.position.bases[depth])
    if outcome:
        return outcome
    s.task.visited += 1
    return finish(s, table, depth)


@routine
def must_stop(s: Workspace) -> int:
    """Whether the task has used its quota or its heap, or has been called off."""
    if s.task.work > s.task.quota or read_afresh(s.task.stop):
        s.task.halted = 1
    return s.task.halted


@routine
def has_lies_to_take(s: Workspace, depth: int) -> bool:
    """Whether lemma 3 applies to the position."""
    return bool(s.uses.translation and s.position.sizes[depth] > s.position.counts[depth, 0])
