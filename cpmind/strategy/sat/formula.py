"""The formula for "this position is won within so many rounds"; see models/strategy.md.

A round is a guess with its answer, and a position is won once one candidate is left. A node is a
sequence of answers. The variables are:

    guess[n, g]       at node n, the strategy plays g
    says[n, c, a]     the guess at n would get the true answer a from the code c
    alive[n, c, s]    at n, the code c is a candidate with at least s spare lies

`says` and `alive` are forced in one direction only: to set more of them never helps the solver.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cpmind.model.cnf import Cnf
from cpmind.rules import Ending, Score
from cpmind.space.position import Position
from cpmind.space.space import Space
from cpmind.support import Budget

Guesses = NDArray[np.intp]


@dataclass(eq=False)
class Node:
    """`alive[s]` maps a code to its literal. A node has `guesses` and `children` once expanded."""

    path: tuple[int, ...]
    name: str
    rounds: int
    alive: list[dict[int, int]]
    guesses: dict[int, int] = field(default_factory=dict)
    says: dict[int, dict[int, int]] = field(default_factory=dict)
    children: dict[int, "Node"] = field(default_factory=dict)


def as_posed(position: Position) -> Position:
    """Return a position whose space has the win as its last answer, if the ending needs that."""
    return replace(position, space=position.space.with_win()) if position.hit else position


def rounds_of(depth: int, ending: Ending) -> int:
    """Where the secret must be played, that takes one guess after the last round."""
    return depth - ending.closing


@lru_cache(maxsize=4)
def code_names(space: Space) -> list[str]:
    return [space.game.text(code) for code in space.game.guesses()]


@lru_cache(maxsize=4)
def answer_names(space: Space) -> list[str]:
    scoring = space.game.scoring
    counted = isinstance(scoring.never_true, Score)  # in a name, a lone count keeps its A
    return [str(it).removesuffix("?B") if counted else scoring.text(it) for it in space.answers]


def node_name(answers: list[str], path: tuple[int, ...]) -> str:
    return "/".join(answers[answer] for answer in path) or "root"


class TreeFormula:
    """Starts as the root alone. A node that is not expanded constrains nothing below it."""

    def __init__(self, position: Position, rounds: int) -> None:
        self.space, self.hit = position.space, position.hit
        self.cnf = Cnf("kmtotalizer")
        self.codes = position.candidates
        self._spares = dict(zip(self.codes.tolist(), position.spare.tolist(), strict=True))
        self._texts, self._answers = code_names(self.space), answer_names(self.space)
        self._guess = self.cnf.group("guess", "[node, guess] the strategy plays this guess there")
        self._says = self.cnf.group("says", "[node, code, answer] the code truly answers so there")
        self._alive = self.cnf.group(
            "alive", "[node, code, s] the code is a candidate there, with s or more spare lies"
        )
        self.nodes: dict[tuple[int, ...], Node] = {}
        self.root = self._add_node((), rounds)
        self.cnf.extend((literal,) for level in self.root.alive for literal in level.values())

    def expand(self, node: Node, guesses: Guesses, budget: Budget) -> None:
        """Let the strategy play one of `guesses` at a node, and give it a child for each answer."""
        node.guesses = {g: self._guess[node.name, self._texts[g]] for g in guesses.tolist()}
        self.cnf.exactly(node.guesses.values(), 1)
        self._define_says(node, guesses, budget)
        for answer in sorted(node.says):
            if not (self.hit and answer == self.space.win):
                node.children[answer] = self._add_node((*node.path, answer), node.rounds - 1)
                self.cnf.extend(self._survivors(node, answer))

    def _add_node(self, path: tuple[int, ...], rounds: int) -> Node:
        name = node_name(self._answers, path)
        # More spare lies than rounds are as good as that many.
        levels = range(min(max(self._spares.values()), max(rounds, 0)) + 1)
        alive = [
            {
                c: self._alive[name, self._texts[c], s]
                for c, most in self._spares.items()
                if s <= most
            }
            for s in levels
        ]
        if rounds <= 0:  # the game must be over; before it has begun, that takes no code at all
            self.cnf.at_most(alive[0].values(), 1 + rounds)
        self.nodes[path] = Node(path, name, rounds, alive)
        return self.nodes[path]

    def _define_says(self, node: Node, guesses: Guesses, budget: Budget) -> None:
        """guess[n, g] -> says[n, c, score(c, g)]"""
        not_played = [-literal for literal in node.guesses.values()]
        for code in self._spares:
            budget.check()
            truths = self.space.truths[guesses, code].tolist()
            says = {
                answer: self._says[node.name, self._texts[code], self._answers[answer]]
                for answer in sorted(set(truths))
            }
            for answer, literal in says.items():
                node.says.setdefault(answer, {})[code] = literal
            self.cnf.extend(zip(not_played, map(says.__getitem__, truths), strict=True))

    def _survivors(self, node: Node, answer: int) -> Iterator[tuple[int, ...]]:
        """A candidate outlives an answer that it gives truly, or else at the cost of a lie."""
        for spare, level in enumerate(node.children[answer].alive):
            for code, says in node.says[answer].items():
                if code in level:
                    yield -node.alive[spare][code], -says, level[code]
            for code, before in (node.alive[spare + 1 :] or [{}])[0].items():
                if self.hit and code in node.guesses:  # a win is never hidden
                    yield -before, node.guesses[code], level[code]
                else:
                    yield -before, level[code]
