"""KWB, k-way branching: look for a strategy, trying only the k most promising guesses a position.

Guesses that cut a position into parts of the same sizes are a cluster, and one stands for them all.
A guess wins if every part is won with a guess fewer. KWB is incomplete: when it gives up, the
position is UNDECIDED and not lost. A larger k costs more, and finds more.
"""

from cpmind.strategy.runtime.blocked import BlockedTruths
from cpmind.strategy.runtime.jit import recursive_routine
from cpmind.strategy.search.guesses import open_guesses
from cpmind.strategy.search.heap import (
    BY_EVERY_GUESS,
    OUTCOME,
    SETTLED,
    UNDECIDED,
    add_node,
    find_record,
    is_known,
    lost,
    remember,
    translated,
)
from cpmind.strategy.search.parts import (
    GUESS_LOSES,
    as_int64,
    cut,
    enter,
    has_lies_to_take,
    must_stop,
    settle,
    translate,
)
from cpmind.strategy.search.ranking import EASY, NO_GUESS, load_of, next_guess
from cpmind.strategy.search.state import Heap, Workspace

PROBES = 20  # guesses that fail with a lie fewer, for each of the k that are searched in full


@recursive_routine
def kwb(s: Workspace, table: BlockedTruths, heap: Heap, depth: int) -> int:
    """Return the outcome of the position that has `depth` guesses left; see heap.py."""
    outcome = settle(s, table, depth)
    if outcome:
        return outcome
    record = find_record(s, heap, depth)
    if is_known(s, heap, record):
        return int(heap[record + OUTCOME])
    if must_stop(s):
        return UNDECIDED

    # Lemma 3: what is not won with a lie and two guesses fewer is not worth trying.
    lies_left = has_lies_to_take(s, depth)
    if lies_left and depth > 2 and load_of(s, depth) > EASY:
        outcome = kwb(s, table, heap, translate(s, depth))
        if outcome <= 0:
            return remember(s, heap, record, translated(s, heap, outcome))

    if not open_guesses(s, table, depth):
        return remember(s, heap, record, lost(s, BY_EVERY_GUESS))

    # With two guesses left, or few to choose from, none counts towards k.
    costly = depth > 2 + s.hit and not s.ranking.unranked[depth]
    tried, failed, cluster = 0, 0, -1
    while tried < s.task.k and failed < PROBES * s.task.k and not s.task.halted:
        slot = next_guess(s, table, depth)
        if slot == NO_GUESS:
            break
        if s.uses.clustering and costly and s.ranking.costs[depth] == cluster:
            continue
        parts = cut(s, table, depth, slot)
        if parts == GUESS_LOSES:
            continue
        cluster, outcome = s.ranking.costs[depth], SETTLED

        # Lemma 3 on every part, which is far quicker than the search of any one.
        for part in range(parts if lies_left and depth > 3 else 0):
            answer = as_int64(s.cut.order[depth, part])
            if outcome > 0 and s.cut.loads[depth, answer] > EASY:
                outcome = kwb(s, table, heap, enter(s, depth, answer, as_int64(1)))
        tried += outcome > 0 and costly

        for part in range(parts):
            answer = as_int64(s.cut.order[depth, part])
            if outcome > 0:
                outcome = kwb(s, table, heap, enter(s, depth, answer, as_int64(0)))
                s.cut.branches[depth, part, 0], s.cut.branches[depth, part, 1] = answer, outcome
        if outcome > 0:
            plan = add_node(s, heap, s.game.guess_of[slot], s.cut.branches[depth], 0, parts)
            return remember(s, heap, record, plan)
        failed += 1
    return remember(s, heap, record, UNDECIDED)
