"""PPBFB, pigeonhole-principle-based fast backtracking: decide a position by trying every guess.

It backs out of a position as soon as its candidates weigh too much for the guesses that are left.
A guess is refuted by one answer whose part is lost, and a position is lost if every guess is. So it
ends with a strategy or with a refutation, which lists those answers.
"""

from cpmind.strategy.runtime.blocked import BlockedTruths
from cpmind.strategy.runtime.jit import recursive_routine, routine
from cpmind.strategy.search.crowds import DEPTH as CROWD_DEPTH
from cpmind.strategy.search.crowds import NO_REPLY, crowding_reply, find_crowds
from cpmind.strategy.search.guesses import open_guesses
from cpmind.strategy.search.heap import (
    BY_EVERY_GUESS,
    BY_RENEWED_WEIGHT,
    OUTCOME,
    REPLIES,
    SETTLED,
    UNDECIDED,
    add_node,
    find_record,
    is_known,
    lost,
    needs_reply,
    remember,
    translated,
)
from cpmind.strategy.search.parts import (
    GUESS_LOSES,
    as_int64,
    cut,
    enter,
    group,
    has_lies_to_take,
    must_stop,
    settle,
    translate,
)
from cpmind.strategy.search.pigeonhole import renewed_base, weigh
from cpmind.strategy.search.ranking import EASY, NO_GUESS, load_of, next_guess
from cpmind.strategy.search.state import DEPTHS, Heap, Workspace


@recursive_routine
def ppbfb(s: Workspace, table: BlockedTruths, heap: Heap, depth: int) -> int:
    """Return the outcome of the position that has `depth` guesses left; see heap.py."""
    outcome = settle(s, table, depth)
    if outcome:
        return outcome
    record = find_record(s, heap, depth)
    if is_known(s, heap, record):
        return int(heap[record + OUTCOME])
    if must_stop(s):
        return UNDECIDED

    # Symmetry and the triangle bound take guesses away, and perhaps all of them.
    if not open_guesses(s, table, depth):
        return remember(s, heap, record, lost(s, BY_EVERY_GUESS))

    # Volume-renewing: fewer candidates give fewer distinct answers, so they weigh more.
    if s.uses.renewing and depth >= 3 + s.hit and not s.ranking.unranked[depth]:
        group(s, depth)
        s.position.bases[depth] = renewed_base(s, table, depth)
        if weigh(s, s.position.counts[depth], depth, s.position.bases[depth]):
            return remember(s, heap, record, lost(s, BY_RENEWED_WEIGHT))

    # Lemma 3: what is lost with a lie and two guesses fewer is lost.
    lies_left = has_lies_to_take(s, depth)
    if lies_left and depth > 2 and load_of(s, depth) > EASY:
        outcome = ppbfb(s, table, heap, translate(s, depth))
        if outcome <= 0:
            return remember(s, heap, record, translated(s, heap, outcome))

    replies, has_crowds = 0, False
    while True:
        slot = next_guess(s, table, depth)
        if slot == NO_GUESS:
            refutation = add_node(s, heap, REPLIES, s.replies, first_reply(s, depth), replies)
            return remember(s, heap, record, -refutation)
        guess, outcome = s.game.guess_of[slot], SETTLED
        answer = crowding_reply(s, depth, slot) if has_crowds else NO_REPLY
        if answer != NO_REPLY:
            replies = _add_reply(s, depth, replies, guess << 8 | answer, lost(s, BY_EVERY_GUESS))
            s.task.visited += 1
            if must_stop(s):
                return UNDECIDED
            continue
        parts = cut(s, table, depth, slot)
        if parts == GUESS_LOSES:
            continue

        # Lemma 3 on every part, which is far quicker than the search of any one.
        for part in range(parts if lies_left and depth > 3 else 0):
            answer = as_int64(s.cut.order[depth, part])
            if s.cut.loads[depth, answer] > EASY:
                outcome = ppbfb(s, table, heap, enter(s, depth, answer, as_int64(1)))
                if outcome <= 0:
                    outcome = translated(s, heap, outcome) if needs_reply(s, outcome) else outcome
                    break

        for part in range(parts if outcome > 0 else 0):
            answer = as_int64(s.cut.order[depth, part])
            outcome = ppbfb(s, table, heap, enter(s, depth, answer, as_int64(0)))
            if outcome <= 0:
                break
            s.cut.branches[depth, part, 0], s.cut.branches[depth, part, 1] = answer, outcome

        if outcome > 0:
            return remember(
                s, heap, record, add_node(s, heap, guess, s.cut.branches[depth], 0, parts)
            )
        if s.task.halted:
            return UNDECIDED
        if needs_reply(s, outcome):
            replies = _add_reply(s, depth, replies, guess << 8 | answer, outcome)
            if s.uses.crowds and depth == CROWD_DEPTH + s.hit and replies == s.crowds.patience:
                has_crowds = find_crowds(s, table, depth)


@routine
def _add_reply(s: Workspace, depth: int, replies: int, label: int, outcome: int) -> int:
    """Note a guess and an answer that lead to a loss, and return the new number of replies."""
    row = first_reply(s, depth) + replies
    s.replies[row, 0], s.replies[row, 1] = label, -outcome
    return replies + 1


@routine
def first_reply(s: Workspace, depth: int) -> int:
    """The replies lie past the ranks, of which two take the room of one reply."""
    return (DEPTHS // 2 + depth) * s.slots
