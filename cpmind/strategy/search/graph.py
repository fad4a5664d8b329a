"""Evidence on its way from the tasks' heaps to a certificate."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cpmind.certificate.graph import starts_of
from cpmind.certificate.model import Refutation, Strategy
from cpmind.rules.feedback.scoring import Array
from cpmind.space.space import Space
from cpmind.space.symmetry import Renaming
from cpmind.strategy.runtime.blocked import BlockedTable
from cpmind.strategy.runtime.jit import kernel
from cpmind.strategy.search.heap import DEGREE, HEAD, MARK, NODE_WORDS, repeat_mark
from cpmind.strategy.search.state import Heap

_ARRAY_BYTES = 120  # beside its numbers


class Graph(NamedTuple):
    """Nodes as in heap.py, in int32 columns. Children come before parents, and the root is last."""

    heads: Array
    degrees: Array
    labels: Array
    targets: Array

    @property
    def bytes(self) -> int:
        return sum(column.nbytes + _ARRAY_BYTES for column in self)


@dataclass(frozen=True, eq=False)
class TopNode:
    """A node above the tasks. Its edges are pairs of a label and the evidence that follows.

    A twin has one edge, and the `renaming` that leads to its position.
    """

    head: int
    edges: list[tuple[int, "Graph | TopNode"]]
    renaming: Renaming | None = None


def take_graph(heap: Heap, root: int) -> Graph:
    return Graph(*_copy_out(heap, np.sort(_reachable(heap, root))))


def as_strategy(plan: Graph | TopNode, space: Space, table: BlockedTable) -> Strategy:
    heads, degrees, labels, targets = _assemble(plan, {})
    repeats, guesses = np.divmod(heads, repeat_mark(len(space.guesses)))
    answers = table.in_space(np.repeat(guesses, degrees), labels)
    return Strategy(space.answers, guesses, repeats > 0, starts_of(degrees), answers, targets)


def as_refutation(proof: Graph | TopNode, space: Space, table: BlockedTable) -> Refutation:
    twins: dict[Renaming, int] = {}
    heads, degrees, labels, targets = _assemble(proof, twins)
    guesses, answers = labels >> 8, labels.astype(np.uint8)
    replies = (starts_of(degrees), guesses, table.in_space(guesses, answers), targets)
    return Refutation(space.answers, heads.astype(np.uint8), *replies, twins=tuple(twins))


def _assemble(root: Graph | TopNode, twins: dict[Renaming, int]) -> Graph:
    """The renamings of twins are numbered in `twins`, as they come."""
    pieces: list[Graph] = []
    numbers: dict[int, int] = {}
    nodes = 0

    def add(piece: Graph | TopNode) -> int:
        nonlocal nodes
        if id(piece) not in numbers:
            if isinstance(piece, TopNode):
                edges = [(label, add(below)) for label, below in piece.edges]
                labels, targets = np.array(edges, np.int32).reshape(-1, 2).T
                if piece.renaming is not None:
                    labels[0] = twins.setdefault(piece.renaming, len(twins)) << 8
                head, degree = np.array([[piece.head], [len(edges)]], np.int32)
                pieces.append(Graph(head, degree, labels, targets))
            else:
                pieces.append(piece._replace(targets=piece.targets + nodes))
            nodes += len(pieces[-1].heads)
            numbers[id(piece)] = nodes - 1
        return numbers[id(piece)]

    add(root)
    columns = [np.concatenate(column) for column in zip(*pieces, strict=True)]
    pieces.clear()
    return Graph(*_share(*columns))


@kernel
def _reachable(heap: Heap, root: int) -> Array:
    nodes, done = [root], 0
    while done < len(nodes):
        for edge in range(heap[nodes[done] + DEGREE]):
            target = heap[nodes[done] + NODE_WORDS + 2 * edge + 1]
            if not heap[target + MARK]:
                heap[target + MARK] = 1
                nodes.append(target)
        done += 1
    return np.array(nodes)


@kernel
def _copy_out(heap: Heap, nodes: Array) -> tuple[Array, Array, Array, Array]:
    edges = 0
    for node in nodes:
        edges += heap[node + DEGREE]
    heads, degrees = np.empty(len(nodes), np.int32), np.empty(len(nodes), np.int32)
    labels, targets = np.empty(edges, np.int32), np.empty(edges, np.int32)
    edges = 0
    for number, node in enumerate(nodes):
        heads[number], degrees[number] = heap[node + HEAD], heap[node + DEGREE]
        heap[node + MARK] = number
        for edge in range(degrees[number]):
            labels[edges] = heap[node + NODE_WORDS + 2 * edge]
            targets[edges] = heap[heap[node + NODE_WORDS + 2 * edge + 1] + MARK]
            edges += 1
    for node in nodes:
        heap[node + MARK] = 0
    return heads, degrees, labels, targets


@kernel
def _share(
    heads: Array, degrees: Array, labels: Array, targets: Array
) -> tuple[Array, Array, Array, Array]:
    """Sort each node's edges, and keep one of each set of equal subtrees. Works in place."""
    numbers, starts = np.empty(len(heads), np.int32), np.empty(len(heads), np.int64)
    slots = np.full(2 * len(heads), -1, np.int32)
    nodes = kept = read = 0
    for node in range(len(heads)):
        head, degree, digest = heads[node], degrees[node], np.int64(heads[node])
        for edge in range(degree):
            label, target, place = labels[read + edge], numbers[targets[read + edge]], kept + edge
            while place > kept and labels[place - 1] > label:
                labels[place], targets[place] = labels[place - 1], targets[place - 1]
                place -= 1
            labels[place], targets[place] = label, target
            digest += (label * 0x9E3779B1 + 1) * (target * 0x85EBCA77 + 1)
        read += degree
        slot = (digest * 0x2545F4914F6CDD1D >> 24) % len(slots)
        while slots[slot] >= 0:
            other = slots[slot]
            same = heads[other] == head and degrees[other] == degree
            for edge in range(degree if same else 0):
                same &= labels[starts[other] + edge] == labels[kept + edge]
                same &= targets[starts[other] + edge] == targets[kept + edge]
            if same:
                break
            slot = (slot + 1) % len(slots)
        if slots[slot] < 0:
            slots[slot], heads[nodes], degrees[nodes], starts[nodes] = nodes, head, degree, kept
            nodes, kept = nodes + 1, kept + degree
        numbers[node] = slots[slot]
    return heads[:nodes], degrees[:nodes], labels[:kept], targets[:kept]
