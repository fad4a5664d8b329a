"""The memo and the graph of evidence, in one array that fills from the front.

    buckets | the shared nodes | memo records and nodes, as they come

A node is `head, degree, mark`, and then `label, target` for each edge. The head is a guess or a
Reason, and a label is `guess << 8 | answer`. An outcome is the place of a strategy's node, or minus
the place of a refutation's entry, or UNDECIDED.

A memo record holds its whole position, so a hash collision costs one comparison and nothing else.
"""

import numpy as np

from cpmind.certificate.model import Reason
from cpmind.rules.feedback.scoring import Array
from cpmind.strategy.runtime.jit import routine
from cpmind.strategy.search.state import Heap, Workspace

UNDECIDED = 0
SETTLED = 1  # at most one candidate is left, which needs no node

REPLIES, TRANSLATION = int(Reason.REPLIES), int(Reason.TRANSLATION)

HEAD, DEGREE, MARK, NODE_WORDS = range(4)

# The entries with no replies, which lie just below the leaves. A parent need not list a reply that
# leads to the first two, since the checker finds it from the counts.
BY_WEIGHT, BY_PAIR, BY_RENEWED_WEIGHT, BY_EVERY_GUESS = range(1, 5)
SHARED_ENTRIES = 4

NEXT, HASH, SHAPE, OUTCOME, TRIED_K, RECORD_WORDS = range(6)


def repeat_mark(guesses: int) -> int:
    """Return what a head has on top of a guess that is played until one candidate is left."""
    return max(guesses, 1 << 16)


def clear(s: Workspace, heap: Heap) -> None:
    """Forget everything, and lay out the shared nodes."""
    heap[: s.heap.buckets] = 0
    s.heap.leaves = s.heap.buckets + NODE_WORDS * SHARED_ENTRIES
    s.heap.used = s.heap.leaves + NODE_WORDS * s.guesses
    nodes = heap[s.heap.buckets : s.heap.used].reshape(-1, NODE_WORDS)
    nodes[:] = 0
    weight = Reason.VOLUME if s.hit else Reason.PIGEONHOLE
    nodes[:SHARED_ENTRIES, HEAD] = Reason.REPLIES, weight, Reason.PAIR, weight
    nodes[SHARED_ENTRIES:, HEAD] = np.arange(s.guesses) + (0 if s.hit else repeat_mark(s.guesses))


@routine
def leaf(s: Workspace, guess: int) -> int:
    """Return the outcome "won by this guess, which tells all the candidates apart"."""
    return s.heap.leaves + NODE_WORDS * guess


@routine
def lost(s: Workspace, how: int) -> int:
    return NODE_WORDS * how - s.heap.leaves


@routine
def needs_reply(s: Workspace, outcome: int) -> bool:
    return outcome != lost(s, BY_WEIGHT) and outcome != lost(s, BY_PAIR)


@routine
def _claim(s: Workspace, heap: Heap, words: int) -> int:
    """Return a free place, or halt the task and return 0 if there is none."""
    if s.heap.used + words > len(heap):
        s.task.halted = 1
        return 0
    s.heap.used += words
    return s.heap.used - words


@routine
def add_node(s: Workspace, heap: Heap, head: int, edges: Array, first: int, degree: int) -> int:
    node = _claim(s, heap, NODE_WORDS + 2 * degree)
    if node:
        heap[node + HEAD], heap[node + DEGREE], heap[node + MARK] = head, degree, 0
        for edge in range(degree):
            heap[node + NODE_WORDS + 2 * edge] = edges[first + edge, 0]
            heap[node + NODE_WORDS + 2 * edge + 1] = edges[first + edge, 1]
    return node


@routine
def find_record(s: Workspace, heap: Heap, depth: int) -> int:
    """Return the memo's record of the position, which is added if it is new; 0 if there is none."""
    if not s.uses.memo:
        return 0
    size = s.position.sizes[depth]
    shape = size << 8 | depth
    mixed = np.uint64(shape)
    for i in range(size):
        value = np.uint64(s.position.candidates[depth, i]) * np.uint64(0x9E3779B97F4A7C15)
        mixed += value ^ (value >> np.uint64(29))
    digest = np.int32((mixed * np.uint64(0xD6E8FEB86659FD93)) >> np.uint64(33))
    bucket = digest & (s.heap.buckets - 1)
    record: int = heap[bucket]
    while record:
        alike = heap[record + HASH] == digest and heap[record + SHAPE] == shape
        if alike and _holds_position(s, heap, record, depth):
            return record
        record = heap[record + NEXT]
    record = _claim(s, heap, RECORD_WORDS + size)
    if record:
        heap[record + NEXT], heap[bucket] = heap[bucket], record
        heap[record + HASH], heap[record + SHAPE] = digest, shape
        heap[record + OUTCOME], heap[record + TRIED_K] = UNDECIDED, 0
        for i in range(size):
            heap[record + RECORD_WORDS + i] = s.position.candidates[depth, i]
    return record


@routine
def _holds_position(s: Workspace, heap: Heap, record: int, depth: int) -> bool:
    difference = 0
    for i in range(s.position.sizes[depth]):
        difference |= heap[record + RECORD_WORDS + i] ^ s.position.candidates[depth, i]
    return difference == 0


@routine
def is_known(s: Workspace, heap: Heap, record: int) -> bool:
    """Whether the record is decided, or undecided by a search at least as wide as this one."""
    decided = heap[record + OUTCOME] != UNDECIDED
    return bool(record and (decided or 0 < s.task.k <= heap[record + TRIED_K]))


@routine
def remember(s: Workspace, heap: Heap, record: int, outcome: int) -> int:
    if record and not s.task.halted:
        heap[record + OUTCOME], heap[record + TRIED_K] = outcome, s.task.k
    return outcome


@routine
def translated(s: Workspace, heap: Heap, outcome: int) -> int:
    """Return what an outcome with one lie fewer shows, if that was no win: a loss stays a loss."""
    if outcome == UNDECIDED:
        return UNDECIDED
    edge = s.cut.branches[0]  # no position is searched at depth 0, so its branches are free
    edge[0, 0], edge[0, 1] = 0, -outcome
    return -add_node(s, heap, TRANSLATION, edge, 0, 1)
