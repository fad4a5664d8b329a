"""What the kernels work on: one record, so that a call passes a single pointer.

The search keeps a stack of positions, called nodes. Node 0 is the root, and the parts that the
guess under test cuts a node of level d into are the nodes from `(d + 1) * FAN` on. A candidate is
known by its row, which is where its answers start in a block of the table, and a guess by its slot.

A total counts the guess that plays the secret. So `identify` is searched as if no guess could win,
with one guess more, and each candidate's last guess is then taken off.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.graph import MAX_GUESSES
from cpmind.rules.feedback.scoring import Array
from cpmind.strategy.limits import MAX_CODES
from cpmind.strategy.runtime.lanes import WIDTH

LEVELS = 64
FAN = 256
NODES = LEVELS * FAN
# Rows a power of two apart would fight over one cache line.
CODES, SLOTS = MAX_CODES + 5 * WIDTH, MAX_GUESSES + 5 * WIDTH
NO_GUESS = -1
UNSOUGHT = -1  # as a count of symmetries
MAX_WIDTH = 64
WINDOW = 15  # answers that one look-up tells apart

# For games with symmetry, which have no lists and so are small in every way.
PEGS, SYMBOLS, ORDERS, VALUES = 16, 128, 128, 1 << 20

Memo = NDArray[np.int32]


class Scratch:
    """The fields of the record."""

    # The game.
    blocks: int
    stride: int  # bytes in a block of the table
    guesses: int
    answers: int  # the last is the win
    wins: int  # whether a guess can win
    settled: int  # the size up to which a position of n takes 2n - 1: two, if a candidate can win
    # Under `certain`, the answer that a guess gives itself. It wins only if no other gives that.
    own: Annotated[Array, np.uint8, SLOTS]
    hidden: int  # the win, if the latest tally has counted it as that answer
    slot_of: Annotated[Array, np.int64, SLOTS]
    estimates: Annotated[Array, np.float32, CODES]  # of the total, by the size of a position
    bits: Annotated[Array, np.uint8, 32 * (FAN // WINDOW + 1)]  # see scan.py

    # Its symmetries. A code's value is its digits, read in the base of the number of symbols.
    pegs: int
    symbols: int
    order_count: int  # 0 turns symmetry off
    orders: Annotated[Array, np.uint8, (ORDERS, PEGS)]
    digits: Annotated[Array, np.uint8, (CODES, PEGS)]
    slot_of_value: Annotated[Array, np.uint16, VALUES]

    # The options.
    candidates_only: int
    memo: int
    stages: int
    sharing: int
    lanes: int

    # The task.
    depth: int  # the guesses that are left at the root
    limit: int
    width: int  # 0 for the exact search
    only: int  # the one slot to try at the root, or NO_GUESS
    to_beat: int  # a plan is wanted only for a lower total
    quota: int
    work: int
    visited: int
    halted: int
    stop: int  # the address of a flag that another thread may set
    planned: int
    plan: Annotated[Array, np.int32, LEVELS * CODES]
    pending: Annotated[Array, np.int64, NODES]  # the nodes that the plan has yet to cover

    # The two rings of the memo.
    index_start: Annotated[Array, np.int64, 2]
    index_mask: Annotated[Array, np.int64, 2]
    ring_start: Annotated[Array, np.int64, 2]
    ring_next: Annotated[Array, np.int64, 2]
    ring_end: Annotated[Array, np.int64, 2]

    # The nodes.
    rows: Annotated[Array, np.uint32, LEVELS * CODES]
    first: Annotated[Array, np.int64, NODES]  # where its candidates start in `rows`
    sizes: Annotated[Array, np.int64, NODES]
    lower: Annotated[Array, np.int64, NODES]
    upper: Annotated[Array, np.int64, NODES]
    best: Annotated[Array, np.int64, NODES]  # the slot behind `upper`, or else a promising one
    merit: Annotated[Array, np.int64, NODES]  # no guess has more; see scan.py
    tried: Annotated[Array, np.int64, NODES]  # the widest narrow search so far
    digest: Annotated[Array, np.int64, NODES]

    # The node that is being searched at each level.
    parts: Annotated[Array, np.int64, LEVELS]
    excess: Annotated[Array, np.uint8, LEVELS * SLOTS]  # by slot
    at_excess: Annotated[Array, np.int64, LEVELS]
    at_block: Annotated[Array, np.int64, LEVELS]
    picks: Annotated[Array, np.int64, (LEVELS, MAX_WIDTH)]
    map_count: Annotated[Array, np.int64, LEVELS]
    map_orders: Annotated[Array, np.int64, (LEVELS, ORDERS + SYMBOLS)]
    map_symbols: Annotated[Array, np.uint8, (LEVELS, ORDERS + SYMBOLS, SYMBOLS)]

    # What no recursive call outlives.
    merits: Annotated[Array, np.uint8, SLOTS]
    counts: Annotated[Array, np.int64, FAN]  # by answer
    ends: Annotated[Array, np.int64, FAN]  # of the parts, in `rows`
    sampled: Annotated[Array, np.int64, FAN]
    crowded: Annotated[Array, np.uint8, FAN]
    stamp: int
    stamps: Annotated[Array, np.int64, CODES]  # a set that a new stamp empties
    queue: Annotated[Array, np.int64, CODES]
    profile: Annotated[Array, np.int64, (PEGS, SYMBOLS)]
    columns: Annotated[Array, np.int64, PEGS]
    signatures: Annotated[Array, np.int64, SYMBOLS]
    listed: int
    listed_slots: Annotated[Array, np.int64, SLOTS]
    listed_bounds: Annotated[Array, np.int64, SLOTS]
    listed_estimates: Annotated[Array, np.float32, SLOTS]
