"""The compiled steps of the exhaustive search at one node. Importing this loads numba.

A node's weights (see pairs.py) come from *fictitious play*, which is far quicker than a linear
programme and nearly as good. In turn, the guess of most value so far is picked, and the pair that
the picked guesses part least often for its need gains one in weight.
"""

import numpy as np

from cpmind.rules.feedback.scoring import Array
from cpmind.strategy.runtime.jit import kernel, routine
from cpmind.strategy.runtime.lanes import bit_count, first_lane

_GUESS_BITS, _PAIR_BITS = 20, 10  # the lowest of a value or a cover, which hold its index


@kernel
def sift(
    parts: Array, parted: Array, needs: Array, played: Array, open_: Array, left: int
) -> tuple[Array, Array, Array, Array]:
    """Return the guesses that may come next, and the open pairs: their indices, their needs once
    the guesses are `played`, and how many of those guesses part each, or all if all must.

    With two guesses `left` or fewer, the guesses are just two that part every pair, or none.
    """
    short, bits = needs.copy(), np.zeros(parts.shape[1], np.int64)
    for guess in played:
        for pair in range(len(short)):
            short[pair] -= parted[guess, pair]
    for guess in range(len(open_)):
        bits[guess >> 6] |= np.int64(open_[guess]) << (guess & 63)
    pairs, counts = np.empty(len(short), np.int64), np.empty(len(short), np.int64)
    guesses, size, found, hardest = np.empty(len(open_) + 1, np.int64), 0, 0, 0
    for pair in range(len(short)):
        pairs[size], short[size] = pair, short[pair]
        if short[size] >= max(left, 1) and (short[size] > left or not _keep(bits, parts[pair])):
            return guesses[:0], pairs[:0], short[:0], counts[:0]
        size += short[size] > 0
    for at in range(size):
        counts[at] = 0
        for word in range(len(bits)):
            counts[at] += bit_count(parts[pairs[at], word] & bits[word])
        hardest = at if counts[at] < counts[hardest] else hardest
    seconds = bits.copy()
    for word in range(len(bits)):  # of the last two, one parts the hardest pair
        rest = bits[word] & (parts[pairs[hardest], word] if left <= 2 and size else -1)
        while rest:
            guesses[found], rest = 64 * word + first_lane(rest), rest & rest - 1
            if left > 2:
                found += 1
            elif _has_second(parts, parted[guesses[0]], pairs[:size], short, bits, seconds):
                guesses[1] = 0
                while not seconds[guesses[1] >> 6] >> (guesses[1] & 63) & 1:
                    guesses[1] += 1
                return guesses[:2], pairs[:0], short[:0], counts[:0]
    return guesses[:found], pairs[:size], short[:size], counts[:size]


@routine
def _has_second(
    parts: Array, first: Array, pairs: Array, needs: Array, guesses: Array, seconds: Array
) -> bool:
    for word in range(len(guesses)):
        seconds[word] = guesses[word]
    for at, pair in enumerate(pairs):
        if needs[at] > first[pair] and not _keep(seconds, parts[pair]):
            return False
    return True


@routine
def _keep(bits: Array, others: Array) -> bool:
    union = 0
    for word in range(len(bits)):
        bits[word] &= others[word]
        union |= bits[word]
    return union != 0


@kernel
def play(
    parted: Array, guesses: Array, pairs: Array, needs: Array, left: int, rounds: int
) -> tuple[Array, Array]:
    """Return the pairs' weights that gave the best bound, and the guesses' values by them."""
    by_guess = np.empty((len(guesses), len(pairs)), np.uint8)
    by_pair = np.empty((len(pairs), len(guesses)), np.uint8)
    values, covers = np.empty(len(guesses), np.int32), np.empty(len(pairs), np.int32)
    steps, picks = covers.copy(), np.empty(rounds, np.int64)
    for at, pair in enumerate(pairs):
        covers[at], steps[at] = at, (1 + 840 // needs[at]) << _PAIR_BITS
        for index, guess in enumerate(guesses):
            values[index] = index
            by_guess[index, at] = by_pair[at, index] = parted[guess, pair]
    pick, wanted, kept, best = 0, 0, 0, 0.0
    for turn in range(rounds):
        picks[turn], wanted, row = pick, wanted + needs[pick], by_pair[pick]
        most, least = np.int32(0), np.int32(2**31 - 1)
        for at in range(len(values)):
            values[at] += np.int32(row[at]) << _GUESS_BITS
            most = max(most, values[at])
        bound = wanted / (most >> _GUESS_BITS)
        if bound > best:
            best, kept = bound, turn + 1
            if best > left:
                break
        row = by_guess[most % (1 << _GUESS_BITS)]
        for at in range(len(covers)):
            covers[at] += steps[at] * row[at]
            least = min(least, covers[at])
        pick = int(least % (1 << _PAIR_BITS))
    weights, sums = np.zeros(len(pairs), np.int64), np.zeros(len(guesses), np.int64)
    for turn in range(kept):
        weights[picks[turn]] += 1
    for at, weight in enumerate(weights):
        for guess in range(len(sums) if weight else 0):
            sums[guess] += weight * by_pair[at, guess]
    return weights, sums
