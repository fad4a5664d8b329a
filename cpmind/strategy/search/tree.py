"""The search itself: is this position won within this many guesses?

With k = 0 it is PPBFB, which tries every guess and so ends with a strategy or a refutation. With
k > 0 it is KWB, which gives up after k guesses, and so ends with a strategy or undecided.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from cpmind.certificate.model import Reason
from cpmind.strategy.jit import kernel, recursive_routine
from cpmind.strategy.search.heap import (
    BY_RENEWED_WEIGHT,
    OUTCOME,
    SETTLED,
    UNDECIDED,
    add_node,
    find_record,
    is_known,
    lost,
    needs_reply,
    remember,
)
from cpmind.strategy.search.kwb import EASY, NO_GUESS, PROBES, load_of, next_guess
from cpmind.strategy.search.lanes import read_afresh
from cpmind.strategy.search.position import GUESS_LOSES, cut, enter, finish, group, translate
from cpmind.strategy.search.ppbfb import renewed_base, weigh
from cpmind.strategy.search.state import Array, Heap, State, Table

REPLIES, TRANSLATION = int(Reason.REPLIES), int(Reason.TRANSLATION)
# In compiled code, int() would leave a byte a byte.
_wide = cast(Callable[[Any], int], np.int64)


@recursive_routine
def _decide(s: State, table: Table, heap: Heap, depth: int) -> int:
    """Return the outcome of the position at `depth`; see heap.py."""
    if s.sizes[depth] <= 1:
        return SETTLED
    outcome = weigh(s, s.counts[depth], depth, s.bases[depth])
    if outcome:
        return outcome
    s.visited += 1
    outcome = finish(s, table, depth)
    if outcome:
        return outcome
    record = find_record(s, heap, depth) if s.memo else 0
    if record and is_known(s, heap, record):
        return int(heap[record + OUTCOME])
    if s.work > s.quota or read_afresh(s.stop):
        s.halted = 1
    if s.halted:
        return UNDECIDED

    if s.renewing and s.k == 0 and depth >= 3 + s.hit:
        group(s, depth)
        s.bases[depth] = renewed_base(s, table, depth)
        if weigh(s, s.counts[depth], depth, s.bases[depth]):
            return remember(s, heap, record, lost(s, BY_RENEWED_WEIGHT))

    lies_left = s.translation and s.sizes[depth] > s.counts[depth, 0]
    if lies_left and depth > 2 and load_of(s, depth) > EASY:
        outcome = _decide(s, table, heap, translate(s, depth))
        if outcome < 0:
            s.replies[depth, 0, 0], s.replies[depth, 0, 1] = 0, -outcome
            outcome = -add_node(s, heap, TRANSLATION, s.replies[depth], 1)
        if outcome <= 0:
            return remember(s, heap, record, outcome)

    s.scanned[depth] = 0
    replies = tried = probed = 0
    cluster = -1
    while True:
        slot = next_guess(s, table, depth)
        if slot == NO_GUESS:
            break
        if s.k and s.clustering and depth > 2 + s.hit and s.costs[depth] == cluster:
            continue
        parts = cut(s, table, depth, slot)
        if parts == GUESS_LOSES:
            continue
        cluster = s.costs[depth]

        # Each part is tried with a lie fewer before any is searched in full: that is far quicker.
        outcome, answer, taken = SETTLED, 0, 0
        for step in range(0 if lies_left and depth > 3 else parts, 2 * parts):
            taken = int(step < parts)
            part = step if taken else step - parts
            answer = _wide(s.order[depth, part])
            if taken and s.loads[depth, answer] <= EASY:
                continue
            outcome = _decide(s, table, heap, enter(s, depth, answer, taken))
            if outcome <= 0:
                break
            s.branches[depth, part, 0], s.branches[depth, part, 1] = answer, outcome
        guess = s.guess_of[slot]
        if outcome > 0:
            return remember(s, heap, record, add_node(s, heap, guess, s.branches[depth], parts))
        if s.halted:
            return UNDECIDED

        if s.k:
            probed, tried = probed + 1, tried + (not taken and depth > 2 + s.hit)
            if tried >= s.k or probed >= PROBES * s.k:
                break
        elif needs_reply(s, outcome):
            s.replies[depth, replies, 0], s.replies[depth, replies, 1] = 0, -outcome
            if taken:
                entry = add_node(s, heap, TRANSLATION, s.replies[depth, replies:], 1)
                s.replies[depth, replies, 1] = entry
            s.replies[depth, replies, 0] = guess << 8 | answer
            replies += 1
    outcome = UNDECIDED if s.k else -add_node(s, heap, REPLIES, s.replies[depth], replies)
    return remember(s, heap, record, outcome)


@kernel
def decide(state: Array, table: Table, heap: Heap) -> int:
    """Return the outcome of the root position. It means nothing if the task has halted."""
    s = state[0]
    return _decide(s, table, heap, s.root_depth)


@kernel
def ranked_guesses(state: Array, table: Table) -> list[tuple[int, int]]:
    """Return the cost and number of each guess that the sieve leaves at the root, best first."""
    s = state[0]
    s.scanned[s.root_depth] = 0
    ranked = []
    while True:
        slot = next_guess(s, table, s.root_depth)
        if slot == NO_GUESS:
            break
        ranked.append((s.costs[s.root_depth], _wide(s.guess_of[slot])))
    return ranked


@kernel
def parts_of(state: Array, table: Table, guess: int, taken: int) -> list[tuple[int, Array]] | None:
    """Return the answers to a guess at the root, hardest first, each with the position that it
    leaves, less `taken` lies. Return None if the counts show that the guess loses."""
    s = state[0]
    parts = cut(s, table, s.root_depth, _wide(s.slot_of[guess]))
    if parts == GUESS_LOSES:
        return None
    positions = []
    for part in range(parts):
        answer = _wide(s.order[s.root_depth, part])
        below = enter(s, s.root_depth, answer, taken)
        positions.append((answer, s.candidates[below, : s.sizes[below]].copy()))
    return positions
