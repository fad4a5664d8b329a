"""The transposition table: both bounds of the positions that were met lately.

Records are written round and round a ring, so the oldest give way and memory never runs out. Small
positions are many and cheap to bound again, so they have a ring of their own, where they cannot
push out the large ones. A hash index leads to the records. A record holds its whole position, so a
collision costs one comparison and nothing else.

The index may point at words that have since been overwritten. Only a record's first word is
negative, and it is overwritten before the rest, so such words are never mistaken for a record.
"""

import numpy as np

from cpmind.strategy.average.state import FAN, Memo, Scratch
from cpmind.strategy.runtime.jit import routine, shared_routine

SIZE, DEPTH, LOWER, UPPER, BEST, MERIT, TRIED, HEADER = range(8)
SMALL = 24  # candidates
SMALL_RING = 1 << 22  # words
MAX_WORDS = 2**31 - 1


def new_memo(s: Scratch, megabytes: int) -> Memo:
    words = min(megabytes << 18, MAX_WORDS)
    split = min(words // 4, SMALL_RING)
    for ring, (start, end, record) in enumerate([(0, split, 16), (split, words, 64)]):
        buckets = 1 << ((end - start) // record).bit_length() - 1
        s.index_start[ring], s.index_mask[ring], s.ring_end[ring] = start, buckets - 1, end
        s.ring_start[ring] = s.ring_next[ring] = start + 2 * buckets
    return np.zeros(words, np.int32)


@routine
def recall(s: Scratch, memo: Memo, node: int) -> bool:
    """Give a node what is known of its position. This comes before any `remember`."""
    if not s.memo:
        return False
    mixed = np.uint64(_depth(s, node))
    for at in range(s.first[node], s.first[node] + s.sizes[node]):
        mixed = (mixed + s.rows[at]) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    s.digest[node] = mixed >> np.uint64(33)
    record = _find(s, memo, node)
    if record:
        s.lower[node] = max(s.lower[node], memo[record + LOWER])
        s.upper[node], s.best[node] = memo[record + UPPER], memo[record + BEST] - 1
        s.merit[node], s.tried[node] = memo[record + MERIT], memo[record + TRIED]
    return record != 0


@shared_routine
def remember(s: Scratch, memo: Memo, node: int) -> None:
    if not s.memo:
        return
    record, size = _find(s, memo, node), s.sizes[node]
    if not record:
        ring = int(size >= SMALL)
        if s.ring_next[ring] + HEADER + size > s.ring_end[ring]:
            s.ring_next[ring] = s.ring_start[ring]
        record, bucket = s.ring_next[ring], _bucket(s, node)
        s.ring_next[ring] += HEADER + size
        memo[bucket], memo[bucket + 1] = s.digest[node], record
        memo[record + SIZE], memo[record + DEPTH] = -size, _depth(s, node)
        for i in range(size):
            memo[record + HEADER + i] = s.rows[s.first[node] + i]
    memo[record + LOWER], memo[record + UPPER] = s.lower[node], s.upper[node]
    memo[record + BEST], memo[record + MERIT] = s.best[node] + 1, s.merit[node]
    memo[record + TRIED] = s.tried[node]


@routine
def _depth(s: Scratch, node: int) -> int:
    """No game needs more guesses than it has candidates, so a higher limit is as good as none."""
    depth: int = min(s.depth - node // FAN, s.sizes[node])
    return depth


@routine
def _bucket(s: Scratch, node: int) -> int:
    ring = int(s.sizes[node] >= SMALL)
    bucket: int = s.index_start[ring] + 2 * (s.digest[node] & s.index_mask[ring])
    return bucket


@routine
def _find(s: Scratch, memo: Memo, node: int) -> int:
    bucket, size = _bucket(s, node), s.sizes[node]
    record: int = memo[bucket + 1]
    if memo[bucket] != s.digest[node] or memo[record + SIZE] != -size:
        return 0
    difference = memo[record + DEPTH] ^ _depth(s, node)
    for i in range(size):
        difference |= memo[record + HEADER + i] ^ s.rows[s.first[node] + i]
    return 0 if difference else record
