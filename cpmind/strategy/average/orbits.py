"""Lemma 5 inside the search: the compiled form of space/symmetry.py, which is too slow for it.

A symmetry is an order of the pegs with a map of the symbols. Those that keep the position's profile
are tested on its candidates, so a missed one costs time and never soundness.
"""

from cpmind.strategy.average.scan import DONE
from cpmind.strategy.average.state import FAN, SLOTS, UNSOUGHT, Scratch
from cpmind.strategy.runtime.jit import routine, shared_routine
from cpmind.strategy.runtime.lanes import WIDTH

_FEW = 12  # candidates, below which a guess is tried sooner than a symmetry is found
_MIX = 1_000_003


@shared_routine
def strike_orbit(s: Scratch, node: int, slot: int) -> None:
    """Mark a guess as DONE, with all those that a symmetry of the position maps it to."""
    level = node // FAN
    if s.map_count[level] == UNSOUGHT:
        s.map_count[level] = 0
        if s.order_count and s.sizes[node] >= _FEW:
            _find_symmetries(s, node)
    s.excess[level * SLOTS + slot] = DONE
    s.queue[0], waiting = slot, 1
    while waiting:
        waiting -= 1
        source = s.queue[waiting]
        for symmetry in range(s.map_count[level]):
            image = _image(s, level, symmetry, source)
            if s.excess[level * SLOTS + image] != DONE:
                s.excess[level * SLOTS + image] = DONE
                s.queue[waiting] = image
                waiting += 1


@routine
def _image(s: Scratch, level: int, symmetry: int, slot: int) -> int:
    order, value = s.map_orders[level, symmetry], 0
    for peg in range(s.pegs):
        symbol = s.digits[slot, s.orders[order, peg]]
        value = value * s.symbols + s.map_symbols[level, symmetry, symbol]
    return int(s.slot_of_value[value])


@routine
def _find_symmetries(s: Scratch, node: int) -> None:
    """Find the swaps of two symbols, and then one map of the symbols for each order of the pegs."""
    level = node // FAN
    _take_profile(s, node)
    for symbol in range(s.symbols):
        for other in range(symbol - 1, -1, -1):
            if s.signatures[other] == s.signatures[symbol]:
                new = s.map_count[level]
                for each in range(s.symbols):
                    s.map_symbols[level, new, each] = each
                s.map_symbols[level, new, symbol], s.map_symbols[level, new, other] = other, symbol
                s.map_orders[level, new] = 0
                if _keep_if_symmetry(s, node):
                    break
    for order in range(1, s.order_count):
        if _propose(s, level, order):
            _keep_if_symmetry(s, node)


@routine
def _take_profile(s: Scratch, node: int) -> None:
    """Count each symbol at each place, hash the counts both ways, and stamp the candidates."""
    for symbol in range(s.symbols):
        s.signatures[symbol] = 0
        for peg in range(s.pegs):
            s.profile[peg, symbol] = 0
    s.stamp += 1
    for at in range(s.first[node], s.first[node] + s.sizes[node]):
        slot = s.slot_of[s.rows[at] // WIDTH]
        s.stamps[slot] = s.stamp
        for peg in range(s.pegs):
            s.profile[peg, s.digits[slot, peg]] += 1
    for peg in range(s.pegs):
        s.columns[peg] = 0
        for symbol in range(s.symbols):
            count = s.profile[peg, symbol]
            s.columns[peg] += count * count * (count + _MIX)
            s.signatures[symbol] = s.signatures[symbol] * _MIX + count


@routine
def _propose(s: Scratch, level: int, order: int) -> bool:
    """Write down a map of the symbols that keeps the profile under an order, if there is one."""
    for peg in range(s.pegs):
        if s.columns[s.orders[order, peg]] != s.columns[peg]:
            return False
    new = s.map_count[level]
    s.map_orders[level, new] = order
    for symbol in range(s.symbols):
        s.queue[symbol] = 0  # whether it is the image of a symbol yet
    for symbol in range(s.symbols):
        signature, image = 0, 0
        for peg in range(s.pegs):
            signature = signature * _MIX + s.profile[s.orders[order, peg], symbol]
        while s.queue[image] or s.signatures[image] != signature:
            image += 1
            if image == s.symbols:
                return False
        s.map_symbols[level, new, symbol], s.queue[image] = image, 1
    return True


@routine
def _keep_if_symmetry(s: Scratch, node: int) -> bool:
    level = node // FAN
    for at in range(s.first[node], s.first[node] + s.sizes[node]):
        slot = s.slot_of[s.rows[at] // WIDTH]
        if s.stamps[_image(s, level, s.map_count[level], slot)] != s.stamp:
            return False
    s.map_count[level] += 1
    return True
