"""What a certificate holds. Nothing here is trusted until the checker has accepted it.

A guess is its number among `game.guesses()`, and an answer is its index in the graph's `answers`.
No position is stored: the checker works each one out by replaying the game.
"""

from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum

import numpy as np
from numpy.typing import NDArray

from cpmind.rules import Answer, Board, Code, Ending, Game
from cpmind.support.ranges import choose

NO_NODE = -1
"""Where an answer has no branch."""
Numbers = NDArray[np.integer]


class Claim(StrEnum):
    """What a certificate says of its depth: that it always suffices, or that it does not."""

    AT_MOST = "at-most"
    MORE_THAN = "more-than"
    TOTAL_MORE_THAN = "total-more-than"  # the depth is a sum over all the candidates


@dataclass(frozen=True, eq=False)
class Strategy:
    """A graph of plans with shared subtrees. Children come before parents, and the root is last.

    Node n plays `guesses[n]`. Its branches are the indices b in `range(starts[n], starts[n + 1])`,
    in rising order of answer: on answer `branch_answers[b]`, go to node `branch_targets[b]`.
    Where `repeats[n]`, the node has no branches: its guess tells all candidates apart, and is
    played until one is left (lemma 2; never under `hit`).

    An answer needs no branch if it wins under `hit`, or leaves at most one candidate, which
    `certain` and `hit` then play with one more guess. Nor does an answer that no candidate gives
    truly, provided that some candidate truly gives another answer, not the win under `hit`:
    the plan for that one serves (lemma 1). A start with one candidate needs no node at all.

    After any other answer with no branch, the first of `finishers` that tells all candidates apart
    is repeated (lemma 2 again).

    With false marks or a largest slip no answer stands in for another. There, under `hit`, the
    candidates that an answer with no branch leaves are played one after another.
    """

    answers: tuple[Answer, ...]
    guesses: NDArray[np.int32]
    repeats: NDArray[np.bool_]
    starts: NDArray[np.int64]
    branch_answers: NDArray[np.unsignedinteger]
    branch_targets: NDArray[np.int32]
    finishers: NDArray[np.int32] = field(default_factory=lambda: np.zeros(0, np.int32))


@dataclass(frozen=True)
class StaticStrategy:
    """Guesses fixed in advance, counted as under `identify` (lemma 6)."""

    guesses: tuple[Code, ...]


class Reason(IntEnum):
    """Why the position of a refutation's entry is lost."""

    REPLIES = 0  # every guess has a reply that leads to a lost position
    PAIR = 1  # lemma 2
    TRANSLATION = 2  # lemma 3: its one reply's target refutes the position with a lie fewer
    PIGEONHOLE = 3  # lemma 4
    VOLUME = 4  # the counting bound that holds under `hit`
    TWIN = 5  # its one reply's target refutes the position with its pegs and symbols renamed


class Bound(StrEnum):
    """A lemma that a refutation may rely on only if it names it."""

    TRIANGLE = "triangle"
    RING = "ring"
    LIFTING = "lifting"  # the entries are about the position with a lie and a guess fewer


@dataclass(frozen=True, eq=False)
class Refutation:
    """A graph of entries, each a reason why a position is lost. The root is last, as above.

    The replies of entry n are the indices r in `range(starts[n], starts[n + 1])`: to guess
    `reply_guesses[r]`, answer `reply_answers[r]`, and entry `reply_targets[r]` shows that the
    position reached is lost.

    A guess with no reply may be covered by the `bounds`, or by the `symmetries`. Each of those is
    the old place of each new peg, and then the new number of each old symbol. Format 1 names no
    symmetries: with None, the checker looks for some by itself.

    `twins` are renamings of the same form. In a twin entry, the reply's guess is an index of them.
    """

    answers: tuple[Answer, ...]
    reasons: NDArray[np.uint8]
    starts: NDArray[np.int64]
    reply_guesses: NDArray[np.int32]
    reply_answers: NDArray[np.unsignedinteger]
    reply_targets: NDArray[np.int32]
    symmetries: tuple[tuple[int, ...], ...] | None = None
    bounds: tuple[Bound, ...] = ()
    twins: tuple[tuple[int, ...], ...] = ()

    @property
    def renamings(self) -> dict[str, tuple[tuple[int, ...], ...]]:
        """Both lists of renamings, by their keys in a file and in the order of its columns."""
        return {"symmetries": self.symmetries or (), "twins": self.twins}


@dataclass(frozen=True, eq=False, kw_only=True)
class TotalRefutation(Refutation):
    """Entry n claims that its position takes `totals[n]` guesses or more, over all candidates.

    A guess has a reply for each of its parts that an entry bounds better than counting does.
    """

    totals: NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class ListRefutation:
    """A search tree that shows every static list to be too short; see docs/static.md.

    It is about lists that are `dropped` guesses shorter, and part each pair that much less often.
    `pairs` has two secrets for each pair, and `symmetries` the numbers of its renamings. The nodes
    are in preorder. Node n adds `guesses[n]` to the list, has `degrees[n]` children, and gives the
    next `sizes[n]` of `weights` to as many pairs, whose indices are the next of `weighed`.
    """

    dropped: int
    pairs: Numbers
    symmetries: Numbers
    guesses: Numbers
    degrees: Numbers
    sizes: Numbers
    weighed: Numbers
    weights: Numbers

    @property
    def columns(self) -> list[Numbers]:
        return list(vars(self).values())[1:]


Argument = Strategy | StaticStrategy | Refutation | ListRefutation


@dataclass(frozen=True, eq=False)
class Certificate:
    """A claim that `depth` guesses always suffice, or that they do not, with its evidence.

    With a `board`, they are further guesses after its rows, in this game and under this ending.
    """

    game: Game
    ending: Ending
    depth: int
    evidence: Argument
    board: Board | None = None

    def __post_init__(self) -> None:
        # The checkers tell endings apart by identity, and would take "hit" for another one.
        object.__setattr__(self, "ending", choose(Ending, self.ending))
        if self.board is not None:
            board = replace(self.board, game=self.game, ending=self.ending, assumed=(), warnings=())
            object.__setattr__(self, "board", unless_blank(board))

    @property
    def start(self) -> Board:
        """The board that the claim is about. That of a whole game has no rows."""
        return self.board or Board(self.game, ending=self.ending)

    @property
    def claim(self) -> Claim:
        if isinstance(self.evidence, Strategy | StaticStrategy):
            return Claim.AT_MOST
        total = isinstance(self.evidence, TotalRefutation)
        return Claim.TOTAL_MORE_THAN if total else Claim.MORE_THAN

    @property
    def static(self) -> bool:
        """Whether the claim is about guesses that are fixed in advance."""
        return isinstance(self.evidence, StaticStrategy | ListRefutation)


def unless_blank(board: Board) -> Board | None:
    """Return a board that has a row or a side constraint, and None for the whole game."""
    return None if board.blank else board
