"""The formula for "this position is won within so many rounds"; see models/strategy.md.

A round is a guess with its answer, and a position is won once one candidate is left. A node is a
sequence of *branches*. A branch is an answer, or with the technique `parts` the rank by size of the
part that gives the answer, among the parts into which the guess cuts the root's candidates.

    guess[n, g]       at node n, the strategy plays g
    says[n, c, b]     the guess at n would send the code c, if it is not lied about, down branch b
    alive[n, c, s]    at n, the code c is a candidate with at least s spare lies

Without `support`, the last two are forced in one direction only: to set more never helps a solver.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from itertools import combinations
from operator import itemgetter

import numpy as np

from cpmind.certificate.build import StrategyBuilder
from cpmind.model.cnf import Clause, Cnf
from cpmind.rules import Ending, Score
from cpmind.rules.feedback.scoring import AnswerNumbers
from cpmind.space.codes import Indices
from cpmind.space.position import Position
from cpmind.space.space import Space
from cpmind.space.symmetry import distinct_guesses
from cpmind.strategy.sat import lemmas, size
from cpmind.strategy.sat.lemmas import add_pair, truths_of, unlike_guesses
from cpmind.support import Budget

Trail = tuple[int, ...]
"""The branches that lead to a node."""

TREE_TECHNIQUES = ("symmetry", "pair", "translation", "pigeonhole", "parts", "support", "closing")
_PAIRWISE_UP_TO = 80  # codes, in a last round that is closed


def as_posed(position: Position) -> Position:
    """Return a position whose space has the win as its last answer, if the ending needs that."""
    return replace(position, space=position.space.with_win()) if position.hit else position


def rounds_of(depth: int, ending: Ending) -> int:
    """Where the secret must be played, that takes one guess after the last round."""
    return depth - ending.closing


@lru_cache(maxsize=4)
def code_names(space: Space) -> list[str]:
    return list(map(space.game.text, space.game.guesses()))


@lru_cache(maxsize=4)
def secret_names(space: Space) -> list[str]:
    return list(map(space.game.text, space.game.codes()))


@lru_cache(maxsize=4)
def answer_names(space: Space) -> list[str]:
    """Where an answer's text would make the name of a node ambiguous, all go by their numbers."""
    scoring = space.game.scoring
    counted = isinstance(scoring.never_true, Score)  # in a name, a lone count keeps its A
    names = [str(it).removesuffix("?B") if counted else scoring.text(it) for it in space.answers]
    clear = len(set(names)) == len(names) and not any(
        it == "root" or "," in it or "/" in it for it in names
    )
    return names if clear else [f"answer{number}" for number in range(1, len(names) + 1)]


class Branches:
    """How the answers of a position's guesses are numbered as branches. A win keeps its number."""

    def __init__(self, position: Position, *, by_part: bool) -> None:
        self.position, self._by_part, self.names = position, by_part, answer_names(position.space)
        self.count = len(self.names) - position.hit
        if by_part:
            self.names = [f"part{it + 1}" for it in range(self.count)] + self.names[self.count :]

    def of(self, guesses: Indices) -> AnswerNumbers:
        """Return the branches by [candidate, guess]. Of equal parts, the lower answer is first."""
        table = truths_of(self.position, guesses)
        for some in lemmas.stretches(self.position, len(guesses)) if self._by_part else ():
            truths = table[:, some]
            order = np.zeros((len(self.names), truths.shape[1]), np.int32)
            np.subtract.at(order, (truths, np.arange(truths.shape[1])), 1)
            order[self.count :] = 1
            truths[:] = np.take_along_axis(order.argsort(0, kind="stable").argsort(0), truths, 0)
        return table

    def node_name(self, trail: Trail) -> str:
        return "/".join(self.names[branch] for branch in trail) or "root"

    def play_out(
        self,
        guess_at: Callable[[Trail], int | None],
        builder: StrategyBuilder,
        budget: Budget,
        loose_end: Callable[[Trail, Position], int | None] = lambda *_: None,
        *,
        untrue: bool = False,
    ) -> int | None:
        """Follow a model, and return its strategy's root. `loose_end` goes on where it stops.

        With `untrue`, also follow the answers that no candidate gives, which lemma 1 spares.
        """

        @cache
        def branches(guess: int) -> dict[int, int]:
            both = truths_of(self.position, np.array([guess])), self.of(np.array([guess]))
            return dict(np.hstack(both).tolist())

        def node(trail: Trail, position: Position) -> int | None:
            if len(position) < 2:
                return None
            if (guess := guess_at(trail)) is None:
                return loose_end(trail, position)
            budget.check()
            size.check_rounds(len(trail))
            every = range(self.count) if untrue and not self._by_part else None
            nodes = {
                answer: node((*trail, branches(guess).get(answer, answer)), part)
                for answer, part in parts_after(position, guess, every).items()
            }
            return builder.add(guess, {it: then for it, then in nodes.items() if then is not None})

        return node((), self.position)


def parts_after(
    position: Position, guess: int, answers: Sequence[int] | None = None
) -> dict[int, Position]:
    """Map answers, by default the true ones, to what they leave, unless that is won."""
    space = position.space
    answers = answers or sorted(set(truths_of(position, np.array([guess])).ravel().tolist()))
    spares = position.cut(guess).spares([space.answers[it] for it in answers])
    undecided = np.flatnonzero((spares >= 0).sum(axis=1) > 1).tolist()
    return {answers[row]: position.with_spare(spares[row]) for row in undecided}


@dataclass(eq=False)
class _Choice:
    """The guesses of a node. In the lists here, a guess goes by its place among them."""

    branches: Branches
    guesses: Indices

    @cached_property
    def table(self) -> AnswerNumbers:
        return self.branches.of(self.guesses)

    @cached_property
    def children(self) -> list[int]:
        return [it for it in np.unique(self.table).tolist() if it < self.branches.count]

    @cached_property
    def most_answers(self) -> int:
        """Under `hit`, the win is not counted."""
        ordered = np.sort(self.table, axis=0)
        answers = 1 + (ordered[1:] != ordered[:-1]).sum(axis=0)
        return int((answers - (ordered[-1] >= self.branches.count)).max(initial=1))

    @cached_property
    def sending(self) -> list[dict[int, Indices]]:
        """For each candidate and branch, the guesses that send it there."""
        return [
            {it: np.flatnonzero(row == it) for it in np.unique(row).tolist()} for row in self.table
        ]

    @cached_property
    def parting(self) -> list[Callable[[list[int]], Clause]]:
        """For each two candidates, what picks them and the guesses that part them from a list."""
        codes, pairs = len(self.table), combinations(enumerate(self.table), 2)
        return [
            itemgetter(c, d, *(codes + np.flatnonzero(ours != theirs)).tolist())
            for (c, ours), (d, theirs) in pairs
        ]


@dataclass(eq=False)
class Node:
    """`alive[s]` maps a code to its literal, and so does `says[branch]` once it is expanded."""

    trail: Trail
    name: str
    rounds: int
    alive: list[dict[int, int]]
    guesses: dict[int, int] = field(default_factory=dict)
    says: dict[int, dict[int, int]] = field(default_factory=dict)


class TreeFormula:
    """Starts as the root alone. A node that is not expanded constrains nothing below it."""

    def __init__(self, position: Position, rounds: int, techniques: Collection[str]) -> None:
        self.position, self.cnf, self._hit = position, Cnf("kmtotalizer"), position.hit
        self._techniques = set(techniques) if len(position) > 1 else set(techniques) - {"symmetry"}
        self.branches = Branches(position, by_part="parts" in techniques)
        self._spares = dict(zip(position.candidates.tolist(), position.spare.tolist(), strict=True))
        self._texts, self._codes = code_names(position.space), secret_names(position.space)
        self.guess = self.cnf.group("guess", "[node, guess] the strategy plays this guess there")
        self.says = self.cnf.group(
            "says", "[node, code, branch] the code's true answer takes that branch"
        )
        self.alive = self.cnf.group(
            "alive", "[node, code, s] the code is a candidate there, with s or more spare lies"
        )
        self.nodes: dict[Trail, Node] = {}
        self.root = self._add_node((), rounds)
        self.cnf.extend((literal,) for level in self.root.alive for literal in level.values())

    def node_size(self, depth: int) -> int:
        """Return roughly the clauses that it takes to expand a node at some depth."""
        choice, codes = self._choice if depth else self._first_choice, len(self._spares)
        guesses, children = len(choice.guesses), len(choice.children)
        last, levels = depth == self.root.rounds - 1, len(self.root.alive)
        if last and "closing" in self._techniques:
            return 4 * guesses + codes * (8 + min(codes // 2, 5 * children) + guesses // 16)
        edges = (2 + 2 * ("support" in self._techniques)) * levels - 1 + 4 * (last or levels > 1)
        return guesses * (codes + 4) + children * codes * edges

    def size(self) -> int:
        """Return roughly the clauses of the whole tree."""
        nodes, clauses = 1, 0
        for depth in range(self.root.rounds):
            clauses += nodes * self.node_size(depth)
            nodes *= len((self._choice if depth else self._first_choice).children)
        return clauses

    def expand(self, node: Node, budget: Budget) -> list[Node]:
        """Let the strategy choose a guess at a node, and return the node's new children."""
        choice = self._choice if node.trail else self._first_choice
        node.guesses = {g: self.guess[node.name, self._texts[g]] for g in choice.guesses.tolist()}
        self.cnf.exactly(node.guesses.values(), 1)
        if node.rounds == 1 and "closing" in self._techniques:
            self._close(node, choice, budget)
            return []
        self._define_says(node, choice, budget)
        return self._add_children(node, choice.children)

    def expand_all(self, budget: Budget) -> Iterator[Node]:
        """Yield each node as it is done, depth first."""
        nodes = [self.root]
        while nodes:
            if (node := nodes.pop()).rounds > 0:
                nodes.extend(reversed(self.expand(node, budget)))
            yield node

    def played(self, is_true: Callable[[int], bool]) -> Callable[[Trail], int | None]:
        """Return what gives the guess of a model at each node."""

        def guess_at(trail: Trail) -> int | None:
            guesses = self.nodes[trail].guesses if trail in self.nodes else {}
            return next((guess for guess, literal in guesses.items() if is_true(literal)), None)

        return guess_at

    @cached_property
    def _choice(self) -> _Choice:
        every = np.arange(len(self._texts))
        wanted = "symmetry" in self._techniques
        return _Choice(self.branches, unlike_guesses(self.position, every) if wanted else every)

    @cached_property
    def _first_choice(self) -> _Choice:
        """Only the root's position is known in advance, so only there is lemma 5 used in full."""
        if "symmetry" not in self._techniques:
            return self._choice
        distinct = distinct_guesses(self.position)
        return _Choice(self.branches, unlike_guesses(self.position, distinct))

    def _name(self, trail: Trail) -> str:
        return self.branches.node_name(trail)

    def _add_node(self, trail: Trail, rounds: int) -> Node:
        name, spares = self._name(trail), self._spares.items()
        # More spare lies than rounds are as good as that many.
        levels = range(min(max(self._spares.values()), max(rounds, 0)) + 1)
        alive = [
            {c: self.alive[name, self._codes[c], s] for c, most in spares if s <= most}
            for s in levels
        ]
        if rounds <= 0:  # the game must be over; before it has begun, that takes no code at all
            self.cnf.at_most(alive[0].values(), 1 + rounds)
        elif "pair" in self._techniques and not self._hit:
            add_pair(self.cnf, [level.values() for level in alive], rounds)
        # The nodes of a late last round are too many for the count to pay.
        if rounds > (len(trail) > 1) and "pigeonhole" in self._techniques:
            rule = self._first_choice.most_answers, self._hit, "translation" in self._techniques
            for spare, level in enumerate(alive):
                self.cnf.at_most(level.values(), lemmas.capacity(*rule, rounds, spare))
        self.nodes[trail] = Node(trail, name, rounds, alive)
        return self.nodes[trail]

    def _define_says(self, node: Node, choice: _Choice, budget: Budget) -> None:
        played, names = np.array(list(node.guesses.values()), int), self.branches.names
        not_played = (-played).tolist()
        for code, row, sending in zip(self._spares, choice.table, choice.sending, strict=True):
            budget.check()
            says = {it: self.says[node.name, self._codes[code], names[it]] for it in sending}
            for branch, literal in says.items():
                node.says.setdefault(branch, {})[code] = literal
            self.cnf.extend(zip(not_played, map(says.__getitem__, row.tolist()), strict=True))
            if "support" in self._techniques:
                self.cnf.add(*says.values())
                self.cnf.extend((-says[it], *played[by].tolist()) for it, by in sending.items())

    def _add_children(self, node: Node, branches: list[int]) -> list[Node]:
        children = [self._add_node((*node.trail, it), node.rounds - 1) for it in branches]
        for branch, child in zip(branches, children, strict=True):
            self.cnf.extend(self._truthful(node, branch, child))
            self.cnf.extend(self._lying(node, child))
        return children

    def _truthful(self, node: Node, branch: int, child: Node) -> Iterator[Clause]:
        """A candidate keeps its spare lies down its own branch, and with `support` only there."""
        says = node.says[branch]
        for spare, level in enumerate(child.alive):
            before, more = node.alive[spare], (node.alive[spare + 1 :] or [{}])[0]
            yield from ((-before[c], -says[c], after) for c, after in level.items() if c in says)
            for code, after in level.items() if "support" in self._techniques else ():
                yield -after, *(it[code] for it in (says, more) if code in it)

    def _lying(self, node: Node, child: Node) -> Iterator[Clause]:
        """A candidate outlives any answer at the cost of a lie. But a win is never hidden."""
        guessed = node.guesses if self._hit else {}
        for level, more in zip(child.alive, node.alive[1:], strict=False):
            for code, before in more.items():
                yield -before, level[code], *((guessed[code],) if code in guessed else ())
        if "support" in self._techniques:
            for level, earlier in zip(child.alive, node.alive, strict=False):
                yield from ((-after, earlier[code]) for code, after in level.items())
                yield from ((-after, -guessed[c]) for c, after in level.items() if c in guessed)

    def _close(self, node: Node, choice: _Choice, budget: Budget) -> None:
        """The last round needs no children: its guess must part all the candidates."""
        cnf, played, left = self.cnf, list(node.guesses.values()), dict(node.alive[0])
        budget.check()
        if len(left) <= _PAIRWISE_UP_TO:
            literals = [*(-literal for literal in left.values()), *played]
            cnf.extend([pick(literals) for pick in choice.parting])
        else:
            alone: dict[int, list[int]] = {}  # for each branch, the codes that may claim it
            for literal, sending in zip(left.values(), choice.sending, strict=True):
                budget.check()
                claims = [cnf.variable() for _ in sending]
                cnf.add(-literal, *claims)
                for claim, (branch, by) in zip(claims, sending.items(), strict=True):
                    cnf.add(-claim, *map(played.__getitem__, by.tolist()))
                    alone.setdefault(branch, []).append(claim)
            for claims in alone.values():
                cnf.at_most(claims, 1)
        # And a candidate with a spare lie outlives the round, so no other may.
        if self._hit and len(node.alive) > 1:
            unguessed = [{code: cnf.variable() for code in level} for level in node.alive]
            for level, stays in zip(node.alive, unguessed, strict=True):
                for code, literal in level.items():
                    cnf.add(-literal, stays[code], *filter(None, [node.guesses.get(code)]))
            add_pair(cnf, [level.values() for level in unguessed], 1)
        elif "pair" not in self._techniques:
            add_pair(cnf, [level.values() for level in node.alive], 1)
