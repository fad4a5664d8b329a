"""What the search's kernels work on: one record of records, so that a call passes one pointer.

A candidate is one number, `code << 8 | spare + 1`, and a position is its candidates in rising
order. Guesses are known by slot: 64 slots make a block, which is scored at once, and a set of
guesses is a mask of lanes for each block. The depth falls with every call, so each array that is
indexed by depth serves as a stack. The other arrays are scratch, which no recursive call outlives.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.graph import MAX_GUESSES
from cpmind.rules.feedback.scoring import Array
from cpmind.strategy.limits import MAX_ANSWERS, MAX_CODES, MAX_DEPTH, MAX_LIES
from cpmind.strategy.runtime.lanes import WIDTH

DEPTHS = MAX_DEPTH + 1
LEVELS = MAX_LIES + 1
SCALES = 2 * LEVELS
SLACKS = 4
RINGS = 8192  # listed for each slack
LIARS = 48  # among whom triangles are looked for
TRIANGLES = 512
CROWDS = 4  # for each guess
CROWD_MEMBERS = 2048
GROUP = WIDTH // 8  # blocks whose masks fill one vector
SYMMETRIES = 63  # so that a set of them is an int64
PADDING = 5 * WIDTH  # rows a power of two apart would fight over one cache line
BLOCKS, SLOTS = MAX_GUESSES // WIDTH + 8, MAX_GUESSES + PADDING
CODE_BLOCKS, CODES = MAX_CODES // WIDTH, MAX_CODES + PADDING  # the most with crowds or symmetry

Heap = NDArray[np.int32]
"""The memo and the graph of evidence; see heap.py."""


class Lookups:
    """What is worked out once for a game."""

    guess_of: Annotated[Array, np.int32, SLOTS]
    slot_of: Annotated[Array, np.int32, SLOTS]
    real_lanes: Annotated[Array, np.int64, BLOCKS]
    common: Annotated[Array, np.uint8, MAX_ANSWERS]  # the answers, commonest first; the win last
    scales: Annotated[Array, np.float64, (MAX_ANSWERS + 1, DEPTHS, SCALES, LEVELS + 1)]
    guide: Annotated[Array, np.float64, (DEPTHS, LEVELS + 1)]


class Switches:
    """The techniques that are on; see docs/search.md."""

    subposition: int
    pair: int
    translation: int
    triangle: int
    crowds: int
    renewing: int
    preprocessing: int
    memo: int
    clustering: int
    rings: int
    fair_guess: int


class Assignment:
    """The task at hand, and how far it has got."""

    k: int  # 0 tries every guess
    depth: int
    quota: int
    work: int
    visited: int
    halted: int
    stop: int  # the address of a flag that another thread may set


class HeapLayout:
    """See heap.py."""

    buckets: int
    leaves: int
    used: int


class PositionStack:
    """The position at each depth, and the guesses that may yet win it."""

    sizes: Annotated[Array, np.int64, DEPTHS]
    candidates: Annotated[Array, np.int32, (DEPTHS, CODES)]
    counts: Annotated[Array, np.int32, (DEPTHS, LEVELS + 1)]  # of candidates, by spare lies
    bases: Annotated[Array, np.int64, DEPTHS]  # of the pigeonhole bound
    open: Annotated[Array, np.int64, (DEPTHS, BLOCKS)]


class GuessRanks:
    """See ranking.py."""

    scanned: Annotated[Array, np.int64, DEPTHS]
    unranked: Annotated[Array, np.int64, DEPTHS]  # whether the guesses are too few to rank
    best: Annotated[Array, np.int32, (DEPTHS, BLOCKS)]
    costs: Annotated[Array, np.int64, DEPTHS]  # of the guess being tried
    gains: Annotated[Array, np.float32, LEVELS]
    guessed_loads: Annotated[Array, np.float32, SLOTS]


class CutStack:
    """The parts that the guess being tried cuts the position into; see parts.py."""

    slots: Annotated[Array, np.int64, DEPTHS]
    truths: Annotated[Array, np.uint8, (DEPTHS, CODES)]
    counts: Annotated[Array, np.int32, (DEPTHS, MAX_ANSWERS, LEVELS + 1)]
    loads: Annotated[Array, np.float64, (DEPTHS, MAX_ANSWERS)]
    order: Annotated[Array, np.int32, (DEPTHS, MAX_ANSWERS)]
    branches: Annotated[Array, np.int32, (DEPTHS, MAX_ANSWERS, 2)]  # the parts won so far


class SieveScratch:
    """See parts.py."""

    rows: Annotated[Array, np.int32, CODES]  # where each candidate's row starts in a block
    firsts: Annotated[Array, np.int32, LEVELS + 1]  # where each level of `rows` starts
    limits: Annotated[Array, np.int64, LEVELS]
    seen: Annotated[Array, np.int64, MAX_ANSWERS]  # see liars.py


class RingScratch:
    """See rings.py."""

    starts: Annotated[Array, np.int32, CODES]  # of the game's rings whose least code is this one
    mates: Annotated[Array, np.int32, (8 * MAX_CODES, 2)]  # their other two codes
    lives: Annotated[Array, np.uint8, CODES]  # spare + 1 by code, and all 0 between uses
    tight: Annotated[Array, np.int32, (SLACKS, RINGS, 3)]  # the rows of the rings, by slack
    lost: int  # whether one has a slack below 0
    tight_counts: Annotated[Array, np.int64, SLACKS]
    shared: Annotated[Array, np.uint8, SLACKS * RINGS * WIDTH]


class TriangleScratch:
    """See triangles.py. A set of liars is a mask."""

    liars: int
    others: int  # the candidates that are not among them, which are the first of the sieve's rows
    doubles: int  # the set of those with two spare lies or more
    rows: Annotated[Array, np.uint64, LIARS]
    columns: Annotated[Array, np.uint64, LIARS]
    truths: Annotated[Array, np.uint8, WIDTH]
    alike: Annotated[Array, np.int64, (LIARS, LIARS)]
    tested: Annotated[Array, np.int64, (LIARS, LIARS)]  # third corners that make no killer
    found: int
    killers: Annotated[Array, np.int64, (TRIANGLES, 3)]  # as rows
    rest: Annotated[Array, np.uint64, CODES]  # the rows that an answer leaves with no spare lie
    rest_size: int
    rest_truths: Annotated[Array, np.uint8, CODES]
    tally: Annotated[Array, np.int32, MAX_ANSWERS]


class CrowdSets:
    """See crowds.py."""

    sets: Annotated[Array, np.int64, CROWDS * CODE_BLOCKS * CROWD_MEMBERS]  # first, to be aligned
    least_bytes: int
    patience: int
    size: int  # the candidates that the crowds are made of
    limit: int  # the most candidates that the last guess can tell apart
    answers: Annotated[Array, np.uint8, CROWDS * CODES]  # of each crowd, by rank and then slot
    judged: Annotated[Array, np.int64, CODE_BLOCKS]  # whether a block's mask in `beaten` is set
    beaten: Annotated[Array, np.int64, CODE_BLOCKS]
    # The largest crowd of each guess in a group, as the places of its candidates' masks.
    members: Annotated[Array, np.uint16, (GROUP * WIDTH, CROWD_MEMBERS + 32)]
    lengths: Annotated[Array, np.int64, GROUP * WIDTH]
    class_sizes: Annotated[Array, np.float32, MAX_ANSWERS * WIDTH]


class SymmetryMasks:
    """The symmetries of the task's position. A set of them is a mask; see tree.py."""

    kept: Annotated[Array, np.int64, DEPTHS]  # those that the position at each depth has
    fixing: Annotated[Array, np.int64, SLOTS]  # those that map a guess to itself
    not_lowered: Annotated[Array, np.int64, (SYMMETRIES, CODE_BLOCKS)]  # guesses, by symmetry
    root_lanes: Annotated[Array, np.int64, BLOCKS]  # the first guess of each class at the root


class Workspace:
    """The fields of the record."""

    crowds: CrowdSets  # first, so as to be aligned
    codes: int
    guesses: int
    blocks: int
    slots: int  # with the padding
    levels: int
    answers: int
    hit: int
    game: Lookups
    uses: Switches
    task: Assignment
    heap: HeapLayout
    position: PositionStack
    ranking: GuessRanks
    cut: CutStack
    sieve: SieveScratch
    rings: RingScratch
    triangles: TriangleScratch
    symmetry: SymmetryMasks
    # These two run on past the record's end, since they would be huge for the most guesses.
    ranks: Annotated[Array, np.int32, 2]  # `slots` for each depth; see ranking.py
    replies: Annotated[Array, np.int32, (1, 2)]  # the guesses refuted so far; see tree.py
