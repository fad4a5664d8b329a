"""Bounding all the guesses of a position at once.

A guess's merit is the number of different answers that it gets, with a win counted twice. A part
of m candidates costs at least 2m - 1, so a guess at n candidates costs at least 3n less its merit.
No guess has more merit in a part than in the whole. So if M is the position's greatest merit, a
part costs at least 3m - M too, which is m + 1 - M more than 2m - 1. A guess's excess is M less its
merit, plus all such surcharges, and its bound is 3n - M + excess.

A win that `certain` does not grant only adds to a total, so the bounds count every win.
"""

import numpy as np

from cpmind.strategy.average.state import FAN, NO_GUESS, SLOTS, UNSOUGHT, WINDOW, Scratch
from cpmind.strategy.limits import NEVER
from cpmind.strategy.runtime import lanes
from cpmind.strategy.runtime.blocked import BlockedTruths
from cpmind.strategy.runtime.jit import routine, shared_routine
from cpmind.strategy.runtime.lanes import WIDTH, Lanes, bytes_of, count_equal, either, load, minus

DONE = 255  # as an excess: the guess has been tried, or may not be
_SAMPLE = 8  # guesses, which show the answers that are worth counting
_CROWDED = 0.7  # times the greatest merit: the least mean size of the parts of such an answer


def set_bits(s: Scratch) -> None:
    """Give each answer a bit in one of two look-up tables of its window, and the win a second."""
    for answer in range(s.answers):
        window, entry = divmod(answer, WINDOW)
        s.bits[32 * window + 16 * (entry // 8) + entry] = 1 << entry % 8
    s.bits[32 * window + 16 + entry] |= 128


@routine
def column(s: Scratch, slot: int) -> int:
    """Return what to add to a candidate's row, to find its answer to a guess in the table."""
    return slot // WIDTH * s.stride + slot % WIDTH


@routine
def tally(s: Scratch, table: BlockedTruths, node: int, slot: int) -> None:
    """Count the candidates by their answer to a guess."""
    for answer in range(s.answers):
        s.counts[answer] = 0
    start = np.uint64(column(s, slot))
    for at in range(s.first[node], s.first[node] + s.sizes[node]):
        s.counts[table[start + s.rows[np.uint64(at)]]] += 1
    own, win, s.hidden = s.own[slot], s.answers - 1, FAN
    if own != win and s.counts[own] and s.counts[win]:
        s.counts[own], s.counts[win], s.hidden = s.counts[own] + 1, 0, win
    s.work += s.sizes[node] + s.answers


@routine
def merit_of(s: Scratch, table: BlockedTruths, node: int, slot: int) -> int:
    stamp = s.stamp = s.stamp + 1
    start, merit = np.uint64(column(s, slot)), 0
    for at in range(s.first[node], s.first[node] + s.sizes[node]):
        answer = table[start + s.rows[np.uint64(at)]]
        merit += s.stamps[answer] != stamp
        s.stamps[answer] = stamp
    return merit + int(s.stamps[s.answers - 1] == stamp)


@routine
def find_merits(s: Scratch, table: BlockedTruths, node: int, enough: int) -> int:
    """Fill `merits` until one is `enough`, and return the first slot with the greatest."""
    size, best, most = s.sizes[node], 0, 0
    if s.candidates_only or not s.lanes:
        for slot in range(s.blocks * WIDTH):
            s.merits[slot] = 0
        for i in range(size if s.candidates_only else s.guesses):
            slot = s.slot_of[s.rows[s.first[node] + i] // WIDTH] if s.candidates_only else i
            s.merits[slot] = merit = merit_of(s, table, node, slot)
            s.work += size
            if merit > most:
                best, most = slot, merit
        return best
    for block in range(s.blocks):
        merits = _block_merits(s, table, node, block * s.stride)
        lanes.store(s.merits, block * WIDTH, merits)
        better = lanes.above(merits, bytes_of(most))
        while better:
            best = block * WIDTH + lanes.first_lane(better)
            most = s.merits[best]
            better = lanes.above(merits, bytes_of(most))
        if most >= enough:
            break
    s.work += (block + 1) * size * (1 + s.answers // (WINDOW + 1))
    return best


@routine
def _block_merits(s: Scratch, table: BlockedTruths, node: int, block: int) -> Lanes:
    """Count different answers as the bits of their union; or by pairs, if there are many bits."""
    first, end, zero = s.first[node], s.first[node] + s.sizes[node], bytes_of(0)
    merits = low = high = zero
    if s.answers <= WINDOW:
        for at in range(first, end):
            answers = load(table, block + s.rows[np.uint64(at)])
            low = either(low, lanes.look_up(s.bits, 0, answers))
            high = either(high, lanes.look_up(s.bits, 16, answers))
        return lanes.plus_up_to_255(lanes.count_bits(low), lanes.count_bits(high))
    if 2 * s.sizes[node] < s.answers:
        for at in range(first, end):
            answers, alike = load(table, block + s.rows[np.uint64(at)]), zero
            for before in range(first, at):
                alike = count_equal(alike, answers, load(table, block + s.rows[np.uint64(before)]))
            merits = count_equal(count_equal(merits, alike, zero), answers, bytes_of(s.answers - 1))
        return merits
    for window in range((s.answers + WINDOW - 1) // WINDOW):
        low = high = zero
        for at in range(first, end):
            answers = minus(load(table, block + s.rows[np.uint64(at)]), bytes_of(window * WINDOW))
            answers = lanes.least(answers, bytes_of(WINDOW))
            low = either(low, lanes.look_up(s.bits, 32 * window, answers))
            high = either(high, lanes.look_up(s.bits, 32 * window + 16, answers))
        found = lanes.plus(lanes.count_bits(low), lanes.count_bits(high))
        merits = lanes.plus_up_to_255(merits, found)
    return merits


@shared_routine
def find_excesses(s: Scratch, table: BlockedTruths, node: int) -> None:
    """Bound every guess, for `next_guess`. Counts that overflow only make a bound weaker."""
    level, first, size = node // FAN, s.first[node], s.sizes[node]
    most = s.merit[node] = s.merits[find_merits(s, table, node, s.answers + 2)]
    crowded = _find_crowded(s, table, node) if s.lanes and not s.candidates_only else 0
    free = bytes_of(most - 1)
    for block in range(s.blocks):
        merits = load(s.merits, block * WIDTH)
        excess = minus(bytes_of(most), merits)
        for group in range(0, crowded, 4):
            a = b = c = d = bytes_of(0)
            for at in range(first, first + size):
                answers = load(table, block * s.stride + s.rows[np.uint64(at)])
                a = count_equal(a, answers, bytes_of(s.crowded[group]))
                b = count_equal(b, answers, bytes_of(s.crowded[group + 1]))
                c = count_equal(c, answers, bytes_of(s.crowded[group + 2]))
                d = count_equal(d, answers, bytes_of(s.crowded[group + 3]))
            for count in (a, b, c, d):
                excess = lanes.plus_up_to_255(excess, lanes.minus_down_to_0(count, free))
        # A guess with no merit is barred, and one with a merit of 1 tells nothing.
        useless = count_equal(bytes_of(0), lanes.least(merits, bytes_of(1)), merits)
        excess = either(lanes.least(excess, bytes_of(DONE - 1)), minus(bytes_of(0), useless))
        lanes.store(s.excess, level * SLOTS + block * WIDTH, excess)
    for slot in range(s.guesses, s.blocks * WIDTH):
        s.excess[level * SLOTS + slot] = DONE
    s.at_excess[level], s.at_block[level], s.map_count[level] = 0, 0, UNSOUGHT
    s.work += s.blocks * size * crowded // 2


@routine
def _find_crowded(s: Scratch, table: BlockedTruths, node: int) -> int:
    """List the answers whose parts are likely to bear a surcharge, and return how many."""
    if s.sizes[node] < 2 * s.merit[node]:
        return 0
    for answer in range(s.answers):
        s.sampled[answer] = 0
    for slot in range(_SAMPLE):
        tally(s, table, node, slot)
        for answer in range(s.answers):
            s.sampled[answer] += s.counts[answer]
    count = 0
    while True:
        fullest = 0
        for answer in range(s.answers):
            if s.sampled[answer] > s.sampled[fullest]:
                fullest = answer
        # They are counted in fours, so the last four are filled up, if need be with no answer.
        if count % 4 == 0 and s.sampled[fullest] < _CROWDED * _SAMPLE * s.merit[node]:
            return count
        s.crowded[count] = fullest if s.sampled[fullest] > 0 else s.answers
        s.sampled[fullest] = 0
        count += 1


@shared_routine
def next_guess(s: Scratch, node: int) -> int:
    """Return a slot with the least excess of those that are not DONE, or NO_GUESS."""
    level = node // FAN
    for excess in range(s.at_excess[level], DONE):
        for block in range(s.at_block[level], s.blocks):
            found = lanes.equal(load(s.excess, level * SLOTS + block * WIDTH), bytes_of(excess))
            if found:
                s.at_excess[level], s.at_block[level] = excess, block
                slot: int = block * WIDTH + lanes.first_lane(found)
                return slot
        s.at_block[level] = 0
    s.at_excess[level] = NEVER
    return NO_GUESS


@routine
def bound_of_next(s: Scratch, node: int) -> int:
    """Return the bound of the latest `next_guess`, which holds for all the later ones too."""
    bound: int = 3 * s.sizes[node] - s.merit[node] + s.at_excess[node // FAN]
    return bound
