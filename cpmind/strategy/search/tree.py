"""The ways into the compiled search: kwb.py with k > 0, and ppbfb.py with k = 0."""

from cpmind.rules.feedback.scoring import Array
from cpmind.strategy.runtime.blocked import BlockedTruths
from cpmind.strategy.runtime.jit import kernel
from cpmind.strategy.search.guesses import open_guesses
from cpmind.strategy.search.kwb import kwb
from cpmind.strategy.search.parts import GUESS_LOSES, as_int64, cut, enter
from cpmind.strategy.search.ppbfb import ppbfb
from cpmind.strategy.search.ranking import NO_GUESS, next_guess
from cpmind.strategy.search.state import Heap


@kernel
def decide(state: Array, table: BlockedTruths, heap: Heap) -> int:
    """Return the outcome of the root position. It means nothing if the task has halted."""
    s = state[0]
    if s.task.k:
        return kwb(s, table, heap, s.task.depth)
    return ppbfb(s, table, heap, s.task.depth)


@kernel
def ranked_guesses(state: Array, table: BlockedTruths) -> list[tuple[int, int]]:
    """Return the cost and number of each guess that the sieve leaves at the root, best first."""
    s = state[0]
    open_guesses(s, table, s.task.depth)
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
