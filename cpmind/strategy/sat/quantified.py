"""The tree formula with its quantifiers left in: there is a guess such that for every answer...

One node a round then stands for all. Its branch is a number in binary, whose bits are universal.
A number that no branch has is a lie about every candidate, which is no harder (lemma 1).
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from cpmind.space.position import Position
from cpmind.strategy.sat.formula import Node, Trail, TreeFormula
from cpmind.support import Budget


class QuantifiedFormula(TreeFormula):
    def __init__(self, position: Position, rounds: int, techniques: Collection[str]) -> None:
        super().__init__(position, rounds, techniques)
        self._bit = self.cnf.group("bit", "[node, i] bit i of the number of the branch taken there")
        self._blocks = [0]  # the last variable of each, existential and universal by turns

    def size(self) -> int:
        return sum(map(self.node_size, range(self.root.rounds)))

    def qdimacs(self, comments: Iterable[str], budget: Budget) -> Iterator[str]:
        list(self.expand_all(budget))
        self.cnf.add(self.cnf.variable())  # the format wants a clause, and a last block that exists
        self.cnf.avoid_empty_clauses()
        for line in self.cnf.dimacs(comments):
            yield line
            if line.startswith("p cnf "):
                for turn, (last, end) in enumerate(pairwise([*self._blocks, self.cnf.variables])):
                    yield " ".join(["ea"[turn % 2], *map(str, range(last + 1, end + 1)), "0\n"])

    def _name(self, trail: Trail) -> str:
        return f"round{len(trail) + 1}"

    def _add_children(self, node: Node, branches: list[int]) -> list[Node]:
        self._blocks.append(self.cnf.variables)
        bits = [self._bit[node.name, i] for i in range(max(1, len(branches) - 1).bit_length())]
        self._blocks.append(self.cnf.variables)
        child = self._add_node((*node.trail, 0), node.rounds - 1)
        for number, branch in enumerate(branches):
            other = [-bit if number >> i & 1 else bit for i, bit in enumerate(bits)]
            self.cnf.extend((*other, *clause) for clause in self._truthful(node, branch, child))
        self.cnf.extend(self._lying(node, child))
        return [child]
