"""The plain formula with the techniques that are turned on, and how large it gets."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil

import numpy as np

from cpmind.rules.lies import Lemma
from cpmind.space.position import Position
from cpmind.space.symmetry import distinct_guesses
from cpmind.strategy.options import Options
from cpmind.strategy.sat import lemmas
from cpmind.strategy.sat.formula import Guesses, Node, TreeFormula
from cpmind.strategy.sat.size import Shape
from cpmind.support import Budget

_LOOSER = 1.3  # each limit on the size of a part is this much looser than the last
_FEW_GUESSES = 8  # with no more than these, looking for symmetries costs more than it saves


@dataclass(eq=False)
class Loss:
    """A position that is not won in `rounds`, with what it takes to build its formula again."""

    position: Position
    rounds: int
    expanded: list[tuple[int, ...]] = field(default_factory=list)
    premises: list["Loss"] = field(default_factory=list)


class Encoding:
    """The formula of one position, which has two candidates or more unless it is the start."""

    def __init__(self, position: Position, rounds: int, options: Options) -> None:
        self.tree = TreeFormula(position, rounds)
        self.cnf, self.root = self.tree.cnf, self.tree.root
        self.loss = Loss(position, rounds)  # what the formula shows, should it have no model
        self._space, self._hit, self._options = position.space, position.hit, options
        self._add_lemmas(self.root)

    def expand(self, node: Node, budget: Budget) -> None:
        self.tree.expand(node, self._first_guesses if node is self.root else self._guesses, budget)
        self.loss.expanded.append(node.path)
        for child in node.children.values():
            self._add_lemmas(child)

    def expand_all(self, budget: Budget) -> None:
        nodes = [self.root]
        for node in nodes:
            if node.rounds > 0:
                self.expand(node, budget)
                nodes.extend(node.children.values())

    def forbid(self, loss: Loss) -> None:
        """No node may hold a position that is known to be lost there, or a larger one (lemma 1)."""
        self.loss.premises.append(loss)
        codes = loss.position.candidates.tolist()
        translation = self._options.uses("translation") and loss.position.obeys(Lemma.TRANSLATION)
        for node in self.tree.nodes.values():
            lift = max(0, ceil((node.rounds - loss.rounds) / 2))  # lemma 3
            if lift and not translation:
                continue
            spares = [min(spare + lift, node.rounds) for spare in loss.position.spare.tolist()]
            pairs = list(zip(codes, spares, strict=True))
            if all(s < len(node.alive) and code in node.alive[s] for code, s in pairs):
                self.cnf.add(*(-node.alive[s][code] for code, s in pairs))

    def balanced_first_guesses(self) -> Iterator[list[int]]:
        """Yield assumptions that the first guess leaves small parts, ever looser, and then none."""
        if self._options.uses("balance") and self.root.rounds > 1 and len(self.root.guesses) > 1:
            for limits in self._part_limits():
                assumed = self.cnf.variable()
                for level, limit in zip(self.root.alive, limits, strict=True):
                    for answer in self.root.children:
                        says = self.root.says[answer]
                        part = [says[code] for code in level if code in says]
                        self.cnf.at_most(part, limit, unless=[-assumed])
                yield [assumed]
                self.cnf.add(-assumed)
        yield []

    def _part_limits(self) -> Iterator[list[int]]:
        """Yield, for each number of spare lies, how many candidates may give one answer."""
        share, last = _LOOSER / self._answers, None
        while share < 1 / _LOOSER:
            limits = [ceil(share * len(level)) for level in self.root.alive]
            if limits != last:
                yield limits
            share, last = share * _LOOSER, limits

    @property
    def whole_size(self) -> int:
        """Roughly the clauses that there would be, with every node expanded."""
        codes, lies = len(self.tree.codes), len(self.root.alive) - 1
        answers = max(1, len(self._space.answers) - self._hit)
        return Shape(len(self._guesses), codes, answers, lies).tree(self.root.rounds)

    @cached_property
    def _guesses(self) -> Guesses:
        every = np.arange(len(self._space.guesses))
        return self._unlike(every) if self._options.uses("symmetry") else every

    @cached_property
    def _first_guesses(self) -> Guesses:
        """Only the root's position is known in advance, so only there is lemma 5 used in full."""
        wanted = self._options.uses("symmetry") and self.root.rounds > 1
        if not wanted or len(self._guesses) <= _FEW_GUESSES:
            return self._guesses
        return self._unlike(distinct_guesses(self.loss.position))

    def _unlike(self, guesses: Guesses) -> Guesses:
        if len(self.tree.codes) == 1:
            return guesses
        return lemmas.unlike_guesses(self._space, self.tree.codes, guesses, hit=self._hit)

    @cached_property
    def _answers(self) -> int:
        return max(1, lemmas.most_answers(self._space, self.tree.codes, hit=self._hit))

    def _add_lemmas(self, node: Node) -> None:
        if node.rounds <= 0:
            return
        if self._options.uses("pair") and self.loss.position.obeys(Lemma.PAIR):
            lemmas.add_pair(self.cnf, node)
        if self._options.uses("pigeonhole"):
            translation = self._options.uses("translation")
            lemmas.Pigeonhole(self._answers, self._hit, translation).add(self.cnf, node)
