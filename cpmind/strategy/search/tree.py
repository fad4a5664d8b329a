"""The two compiled searches of the game tree. A guess wins if every part is won with one fewer.

KWB, k-way branching, looks for a strategy, and tries only the k most promising guesses a position.
Guesses that cut a position into parts of the same sizes are a cluster, and one stands for them all.
When KWB gives up, the position is UNDECIDED and not lost. A larger k costs more, and finds more.

PPBFB, pigeonhole-principle-based fast backtracking, tries every guess. It backs out of a position
as soon as its candidates weigh too much for the guesses that are left. A guess is refuted by one
answer whose part is lost, and a position is lost if every guess is. So PPBFB ends with a strategy
or with a refutation, which lists those answers.
"""

from cpmind.rules.feedback.scoring import Array
from cpmind.strategy.runtime.blocked import BlockedTruths
from cpmind.strategy.runtime.jit import kernel, routine, shared_routine
from cpmind.strategy.runtime.lanes import first_lane
from cpmind.strategy.search import crowds, triangles
from cpmind.strategy.search.crowds import NO_REPLY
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
    renewed_base,
    settle,
    translate,
    weigh,
)
from cpmind.strategy.search.ranking import EASY, NO_GUESS, load_of, next_guess
from cpmind.strategy.search.state import DEPTHS, Heap, Workspace

FEW = 2  # open guesses for each block, up to which it is quicker to try them than to rank them

PROBES = 20  # guesses that fail with a lie fewer, for each of the k that are searched in full


@routine
def _open_guesses(s: Workspace, table: BlockedTruths, depth: int) -> bool:
    """Set `position.open`, and start the ranking afresh. False if no guess is left.

    Of the guesses that a symmetry of the position maps to each other, the lowest is enough (lemma
    5). Those of the task's position are known, and one that fixes a guess still holds after it.
    """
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
    if not (s.uses.triangle and depth == triangles.DEPTH and liars >= 3):
        return True
    group(s, depth)
    left = triangles.sieve_by_triangles(s, table)
    s.ranking.unranked[depth] = left <= FEW * s.blocks
    return left > 0


@shared_routine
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

    if not _open_guesses(s, table, depth):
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


@shared_routine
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
    if not _open_guesses(s, table, depth):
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
            refutation = add_node(s, heap, REPLIES, s.replies, _first_reply(s, depth), replies)
            return remember(s, heap, record, -refutation)
        guess, outcome = s.game.guess_of[slot], SETTLED
        answer = crowds.crowding_reply(s, depth, slot) if has_crowds else NO_REPLY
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
            plan = add_node(s, heap, guess, s.cut.branches[depth], 0, parts)
            return remember(s, heap, record, plan)
        if s.task.halted:
            return UNDECIDED
        if needs_reply(s, outcome):
            replies = _add_reply(s, depth, replies, guess << 8 | answer, outcome)
            if s.uses.crowds and depth == crowds.DEPTH + s.hit and replies == s.crowds.patience:
                has_crowds = crowds.find_crowds(s, table, depth)


@routine
def _add_reply(s: Workspace, depth: int, replies: int, label: int, outcome: int) -> int:
    """Note a guess and an answer that lead to a loss, and return the new number of replies."""
    row = _first_reply(s, depth) + replies
    s.replies[row, 0], s.replies[row, 1] = label, -outcome
    return replies + 1


@routine
def _first_reply(s: Workspace, depth: int) -> int:
    """The replies lie past the ranks, of which two take the room of one reply."""
    return (DEPTHS // 2 + depth) * s.slots


@kernel
def decide(state: Array, table: BlockedTruths, heap: Heap) -> int:
    """Return the outcome of the root, by PPBFB if k is 0. It means nothing after a halt."""
    s = state[0]
    if s.task.k:
        return kwb(s, table, heap, s.task.depth)
    return ppbfb(s, table, heap, s.task.depth)


@kernel
def ranked_guesses(state: Array, table: BlockedTruths) -> list[tuple[int, int]]:
    """Return the cost and number of each guess that the sieve leaves at the root, best first."""
    s = state[0]
    _open_guesses(s, table, s.task.depth)
    ranked = []
    while True:
        slot = next_guess(s, table, s.task.depth)
        if slot == NO_GUESS:
            break
        ranked.append((s.ranking.costs[s.task.depth], as_int64(s.game.guess_of[slot])))
    return ranked


@kernel
def parts_of(
    state: Array, table: BlockedTruths, guess: int, taken: int
) -> list[tuple[int, Array]] | None:
    """Return the answers to a guess at the root, hardest first, each with the position that it
    leaves, less `taken` lies. Return None if the counts show that the guess loses."""
    s = state[0]
    parts = cut(s, table, s.task.depth, as_int64(s.game.slot_of[guess]))
    if parts == GUESS_LOSES:
        return None
    positions = []
    for part in range(parts):
        answer = as_int64(s.cut.order[s.task.depth, part])
        below = enter(s, s.task.depth, answer, taken)
        positions.append((answer, s.position.candidates[below, : s.position.sizes[below]].copy()))
    return positions
