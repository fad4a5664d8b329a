"""Columns of whole numbers as compressed bytes, and a numbering of nodes that keeps them small."""

import lzma
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.graph import damaged, require, spans
from cpmind.certificate.model import Numbers
from cpmind.support import Budget

Column = NDArray[np.int32]

_MORE = 128  # a digit with this bit has a higher one in the next plane
_PLANES = 4
_FILTER = {"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": 1 << 20, "lc": 0, "pb": 0}
_DECODER_BYTES = 1 << 27


def pack(columns: Iterable[Numbers]) -> bytes:
    """Write each column in base 128: all the lowest digits, then the next ones, and so on."""
    compressor = lzma.LZMACompressor(filters=[_FILTER])
    parts = []
    for column in columns:
        rest = column.astype(np.int32, copy=False)
        while len(rest):
            more = rest >= _MORE
            parts.append(compressor.compress((rest.astype(np.uint8) | more * np.uint8(_MORE)).data))
            rest = rest[more] // _MORE
    return b"".join(parts) + compressor.flush()


def ranked(column: Numbers) -> Iterator[Numbers]:
    """Yield how many values a column has, those values, commonest first, and each entry's rank."""
    counts = np.bincount(column)
    values = by_frequency(counts)
    yield from (np.array([len(values)]), values, inverse(values, len(counts))[column])


class Unpacker:
    """Expands no more bytes than are asked for."""

    def __init__(self, packed: bytes, budget: Budget) -> None:
        self._budget = budget
        self._decoder = lzma.LZMADecompressor(lzma.FORMAT_XZ, _DECODER_BYTES)
        self._unread = packed

    def column(self, length: int, planes: int = _PLANES) -> Column:
        digits = np.frombuffer(self._read(length), np.uint8)
        require(len(digits) == length, "its columns are shorter than its header says")
        column = (digits & (_MORE - 1)).astype(np.int32)
        if len(more := np.flatnonzero(digits >= _MORE)):
            require(planes > 1, "a number is too large")
            column[more] += self.column(len(more), planes - 1) * _MORE
        return column

    def ranked(self, length: int) -> Column:
        (count,) = self.column(1).tolist()
        require(count <= length, "a column has more values than entries")
        values, ranks = self.column(count), self.column(length)
        require(ranks.max(initial=-1) < count, "a column has an entry with no value")
        return values[ranks]

    def finish(self) -> None:
        ended = not self._read(1) and self._decoder.eof and not self._decoder.unused_data
        require(ended, "its columns do not end where its header says")

    def _read(self, length: int) -> bytes:
        self._budget.check()
        if self._decoder.eof or not length:
            return b""
        packed, self._unread = self._unread, b""
        try:
            return self._decoder.decompress(packed, length)
        except lzma.LZMAError as error:
            raise damaged("its columns cannot be decompressed") from error


def by_frequency(counts: Numbers) -> Column:
    """Return the indices of the counts above 0: the largest first, and equal ones in order."""
    used = np.flatnonzero(counts).astype(np.int32)
    return used[np.argsort(-counts[used], kind="stable")]


def inverse(order: Numbers, length: int) -> Column:
    """Return where each number below `length` stands in `order`."""
    places = np.zeros(length, np.int32)
    places[order] = np.arange(len(order), dtype=np.int32)
    return places


def first_use_order(starts: Numbers, targets: Numbers) -> Column:
    """Order the nodes that the root reaches, so that their first uses are 0, 1, 2, and so on.

    That is a topological sort, backwards: from the root, queue a node on passing its last use.
    """
    degrees = np.diff(starts)
    if not len(degrees):
        return np.zeros(0, np.int32)
    root = np.array([len(degrees) - 1], np.int32)
    uses, layer = np.zeros(len(degrees), np.int32), root
    while len(layer):
        edges = targets[spans(starts[layer], degrees[layer])]
        children, counts = np.unique(edges, return_counts=True)
        layer = children[uses[children] == 0]
        uses[children] += counts.astype(np.int32)
    layers = [root]
    while len(layer := layers[-1]):
        edges = targets[spans(starts[layer], degrees[layer])]
        children, firsts, counts = np.unique(edges, return_index=True, return_counts=True)
        uses[children] -= counts.astype(np.int32)
        layers.append(edges[np.sort(firsts[uses[children] == 0])])
    return np.concatenate(layers[::-1])


def to_references(targets: Column, nodes: int) -> tuple[Column, Column]:
    """Return how often each node is used again, and for each edge 0 or a rank among those."""
    again = np.maximum(np.bincount(targets, minlength=nodes) - 1, 0).astype(np.int32)
    references = inverse(by_frequency(again), nodes)[targets] + 1
    references[np.diff(np.maximum.accumulate(targets), prepend=-1) > 0] = 0
    return again, references


def from_references(again: Column, references: Column) -> Column:
    reused = np.append(np.int32(0), by_frequency(again))
    require(references.max(initial=0) < len(reused), "an edge leads out of the graph")
    targets, firsts = reused[references], np.flatnonzero(references == 0)
    require(len(firsts) == max(len(again) - 1, 0), "its nodes and edges do not add up")
    targets[firsts] = np.arange(len(firsts), dtype=np.int32)
    return targets
