"""Sets of candidates, guesses or positions, as rows of 64-bit words."""

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.model import Numbers

Flags = NDArray[np.bool_]
Sets = NDArray[np.uint64]


def words_for(members: int) -> int:
    return -(-members // 64)


def packed(members: Flags) -> Sets:
    """Pack the last axis. Member i is bit i of the row."""
    *shape, width = members.shape
    if width % 64 == 0:  # one long run packs far faster than many short ones
        return np.packbits(members, bitorder="little").view("<u8").reshape(*shape, width // 64)
    octets = np.zeros((*shape, 8 * words_for(width)), np.uint8)
    octets[..., : -(-width // 8)] = np.packbits(members, axis=-1, bitorder="little")
    return octets.view("<u8")


def classes_of(truths: Numbers, answers: Numbers) -> Sets:
    """From `truths[w, g]`, return `result[a, g]`: the candidates w that give g the a-th answer."""
    candidates, guesses = truths.shape
    no_answer = np.iinfo(truths.dtype).max
    across = np.full((guesses, 64 * words_for(candidates)), no_answer, truths.dtype)
    across[:, :candidates] = truths.T
    classes = np.empty((len(answers), guesses, words_for(candidates)), np.uint64)
    for answer, sets in zip(answers.tolist(), classes, strict=True):
        sets[:] = packed(across == answer)
    return classes


def unpacked(sets: Sets, width: int) -> Flags:
    octets = np.ascontiguousarray(sets, "<u8").view(np.uint8)
    bits = np.unpackbits(octets, bitorder="little").view(np.bool_)
    return bits.reshape(*sets.shape[:-1], 64 * sets.shape[-1])[..., :width]


def members_of(sets: Sets) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the row and the number of every member of some rows, in rising order."""
    words = np.flatnonzero(sets)
    bits = np.flatnonzero(unpacked(sets.reshape(-1, 1)[words], 64))
    return np.divmod(64 * words[bits >> 6] + (bits & 63), 64 * sets.shape[1])


def take_least(sets: Sets) -> NDArray[np.intp]:
    """Remove the least member of each row, and return it. No row may be empty."""
    place = np.arange(len(sets)), (sets != 0).argmax(axis=1)
    word = sets[place]
    sets[place] = word & word - np.uint64(1)
    least: NDArray[np.intp] = 64 * place[1] + np.bitwise_count(~word & word - np.uint64(1))
    return least


def sizes(sets: Sets) -> NDArray[np.int32]:
    # A product is far quicker than a sum along a short axis, and exact for numbers this small.
    counts = np.bitwise_count(sets).astype(np.float32).reshape(-1, sets.shape[-1])
    return (counts @ np.ones(sets.shape[-1], np.float32)).astype(np.int32).reshape(sets.shape[:-1])
