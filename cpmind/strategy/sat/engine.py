"""Deciding a game with a SAT solver, in one of two ways.

With `cubes`, each position gets a formula of one round, over the guesses that the ranking offers.
The positions that a model's guess leaves are solved in turn. One that is lost becomes a *nogood*,
a clause that forbids every guess which leaves it, and the solver is asked again.

Without, one formula holds the whole tree. With `lazy` it grows only where a model stops short.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np

from cpmind.certificate.build import StrategyBuilder
from cpmind.certificate.model import Certificate
from cpmind.errors import LimitReached
from cpmind.model.cnf import Cnf
from cpmind.model.sat_solver import SatSolver
from cpmind.rules import Board
from cpmind.space.position import Position
from cpmind.status import Status
from cpmind.strategy.decision import Decision
from cpmind.strategy.limits import search_advice
from cpmind.strategy.options import SAT_TECHNIQUES, Options
from cpmind.strategy.sat import size
from cpmind.strategy.sat.formula import Node, Trail, TreeFormula, as_posed, parts_after, rounds_of
from cpmind.strategy.sat.lemmas import closed, score_all
from cpmind.strategy.sat.proof import TreeProof
from cpmind.strategy.sat.ranking import Offers
from cpmind.strategy.sat.step import Loss, StepFormula
from cpmind.strategy.scales import Weights
from cpmind.support import Budget

_WON_BYTES, _LOST_BYTES = 400, 2_000  # of a position in the memo, and its share of the strategy
_BEST_FIRST = {"reverse": 1}  # CaDiCaL would begin with the last variable
# A tree's subtrees are independent, so go down from the root and keep what is done. Measured.
TOP_DOWN = {**_BEST_FIRST, "phase": 0, "restart": 0, "chronoalways": 1, "inprocessing": 0}


class TreeEngine:
    """`board` names the files of a proof."""

    name = "sat"

    def __init__(self, start: Position, options: Options, board: Board) -> None:
        self._start, self._options = as_posed(start), options
        self._advice, self._board = search_advice(start.game), board
        self._techniques = frozenset(filter(options.uses, SAT_TECHNIQUES))
        self._builder = StrategyBuilder(self._start.space.answers)
        self._won: dict[bytes, tuple[int, int]] = {}  # the fewest rounds, and the builder's node
        self._lost: dict[bytes, Loss] = {}
        self._held = 0  # bytes
        self._work = Counter(formulas=0, clauses=0, conflicts=0)

    def work(self) -> dict[str, int]:
        return dict(self._work)

    def decide(self, depth: int, budget: Budget) -> Decision:
        start = self._start
        rounds = min(rounds_of(depth, start.ending), size.MAX_ROUNDS)
        score_all(start.space, budget)
        if len(start) == 1 and rounds >= 0:  # there is nothing to ask
            outcome: int | Loss = -1
        elif "cubes" in self._techniques and rounds > 0:
            outcome = self._solve(start, rounds, budget)
        else:
            outcome = self._solve_tree(rounds, budget)
        if not isinstance(outcome, Loss):
            strategy = self._builder.build(outcome)
            return Decision(Status.YES, Certificate(start.game, start.ending, depth, strategy))
        size.check_rounds(rounds_of(depth, start.ending))  # a no for fewer says nothing
        if not self._options.check:
            return Decision(Status.NO)
        if outcome.formula is None or (outcome.rounds, outcome.position.key) != (rounds, start.key):
            outcome = Loss(start, rounds, partial(self._implied, outcome, rounds), [outcome])
        return Decision(Status.NO, proof=TreeProof(depth, outcome, self._options, self._board))

    def _solve(self, position: Position, rounds: int, budget: Budget) -> int | Loss:
        """Return the node of a strategy, or the loss from which it follows that there is none."""
        if (node := self._closed(position, rounds)) is not None:
            return node
        key = position.key
        if key in self._won and self._won[key][0] <= rounds:
            return self._won[key][1]
        if key in self._lost and self._lost[key].rounds >= rounds:
            return self._lost[key]
        if (loss := self._lost_with_a_lie_fewer(position, rounds, budget)) is not None:
            return loss
        if self._held > size.byte_limit(self._options.memory):
            raise LimitReached(f"the solved positions outgrew the memory limit{self._advice}")
        outcome = self._solve_step(position, rounds, budget)
        if isinstance(outcome, Loss):
            self._lost[key] = outcome
            self._held += _LOST_BYTES + position.candidates.nbytes + position.spare.nbytes
        else:
            self._won[key] = rounds, outcome
            self._held += _WON_BYTES
        return outcome

    def _closed(self, position: Position, rounds: int) -> int | None:
        return closed(position, rounds, self._builder) if "closing" in self._techniques else None

    def _lost_with_a_lie_fewer(
        self, position: Position, rounds: int, budget: Budget
    ) -> Loss | None:
        """Lemma 3: a much smaller position may show that this one is lost."""
        wanted = "translation" in self._techniques and not position.hit and rounds >= 3
        if not wanted or np.count_nonzero(position.spare) < 3:
            return None
        outcome = self._solve(position.with_spare(position.spare - 1), rounds - 2, budget)
        return outcome if isinstance(outcome, Loss) else None

    def _solve_step(self, position: Position, rounds: int, budget: Budget) -> int | Loss:
        budget.report(f"{self._work['formulas']:,} formulas solved")
        offers, nogoods = Offers(position, rounds, self._techniques, budget), list[Loss]()
        if offers.heavy:
            return Loss(position, rounds)
        for offer in filter(len, offers):
            step = StepFormula(position, rounds, offer, self._techniques)
            for loss in nogoods:
                step.forbid(loss)
            with self._solver(step.cnf, _BEST_FIRST) as solver:
                solver.load(budget)
                solver.prefer(played := list(step.guesses.values()))
                while solver.solve(budget) is Status.YES:
                    guess = int(offer[solver.first_true(played)])
                    outcome = self._solve_parts(position, rounds, guess, offers.weights, budget)
                    if not isinstance(outcome, Loss):
                        return outcome
                    nogoods.append(outcome)
                    step.forbid(outcome)
        return Loss(position, rounds, partial(self._whole_step, position, rounds, nogoods), nogoods)

    def _solve_parts(
        self, position: Position, rounds: int, guess: int, weights: Weights, budget: Budget
    ) -> int | Loss:
        """Solve what a guess leaves, the heaviest part first, since that is the likeliest lost."""
        parts, nodes = list(parts_after(position, guess).items()), {}
        parts.sort(key=lambda it: -weights[1:][it[1].spare].sum())
        for answer, part in parts:
            if isinstance(outcome := self._solve(part, rounds - 1, budget), Loss):
                return outcome
            nodes[answer] = outcome
        return self._builder.add(guess, nodes)

    def _solve_tree(self, rounds: int, budget: Budget) -> int | Loss:
        tree, lazy = TreeFormula(self._start, rounds, self._techniques), "lazy" in self._techniques
        advice = f"{self._advice}, or raise --memory" if self._advice else "; raise --memory"
        size.check_clauses(tree.node_size(0) if lazy else tree.size(), self._options.memory, advice)
        expanded = list[Trail]()
        with self._solver(tree.cnf, TOP_DOWN) as solver:
            for node in () if lazy else tree.expand_all(budget):
                expanded += [node.trail] * (node.rounds > 0)
                solver.load(budget)
            while solver.solve(budget) is Status.YES:
                root, ends = self._play(tree, solver, budget)
                if root is not None and not ends:
                    return root
                # Expand a share of the tree, so that few solves are needed.
                for node in ends[: 1 + len(expanded) // 4]:
                    tree.expand(node, budget)
                    expanded.append(node.trail)
                    solver.load(budget)
                    if solver.statistics()["clauses"] > size.clause_limit(self._options.memory):
                        raise LimitReached(f"the formula outgrew the memory limit{self._advice}")
                budget.report(f"{len(expanded):,} nodes in the formula")
        return Loss(self._start, rounds, partial(self._whole_tree, rounds, expanded))

    def _play(
        self, tree: TreeFormula, solver: SatSolver, budget: Budget
    ) -> tuple[int | None, list[Node]]:
        """Return the model's strategy, and the nodes where it stops short, the hardest first."""
        self._builder, ends = StrategyBuilder(self._start.space.answers), {}

        def loose_end(trail: Trail, position: Position) -> int | None:
            node = tree.nodes[trail]
            if (closing := self._closed(position, node.rounds)) is None:
                ends[node] = node.rounds, float((4.0**position.spare).sum())
            return closing

        root = tree.branches.play_out(tree.played(solver.value), self._builder, budget, loose_end)
        return root, sorted(ends, key=ends.__getitem__, reverse=True)

    @contextmanager
    def _solver(self, cnf: Cnf, tuning: dict[str, int]) -> Iterator[SatSolver]:
        name, seed = self._options.solver, self._options.seed
        with SatSolver(cnf, solver=name, forget=True, seed=seed, options=tuning) as solver:
            try:
                yield solver
            finally:
                self._work.update(work_of(solver))

    # The formulas of a proof, each with the heavy positions that it forbids.

    def _whole_step(
        self, position: Position, rounds: int, nogoods: list[Loss], budget: Budget
    ) -> tuple[Cnf, list[Loss]]:
        offers, heavy = Offers(position, rounds, self._techniques, budget), dict[bytes, Loss]()
        guesses = offers.needed()
        size.check_checkable(len(guesses) * len(position), self._options.memory)
        step = StepFormula(position, rounds, guesses, self._techniques)
        step.name_variables()
        for loss in nogoods:
            step.forbid(loss)
        for guess, answer in np.column_stack([guesses, offers.heavy_answers(guesses)]).tolist():
            budget.check()
            if answer >= 0:
                part = position.cut(guess).after(position.space.answers[answer])
                step.forbid(heavy.setdefault(part.key, Loss(part, rounds - 1)), answer)
        return step.cnf, list(heavy.values())

    def _whole_tree(
        self, rounds: int, trails: list[Trail], budget: Budget
    ) -> tuple[Cnf, list[Loss]]:
        tree = TreeFormula(self._start, rounds, self._techniques)
        for trail in trails:
            tree.expand(tree.nodes[trail], budget)
        return tree.cnf, []

    def _implied(self, loss: Loss, rounds: int, budget: Budget) -> tuple[Cnf, list[Loss]]:
        """The start holds a lost position, so its formula is its candidates and one nogood."""
        tree = TreeFormula(self._start, rounds, ())
        tree.cnf.add(*(-tree.root.alive[min(s, rounds)][code] for code, s in loss.lifted(rounds)))
        return tree.cnf, []


def work_of(solver: SatSolver) -> dict[str, int]:
    counts = solver.statistics()
    return {"formulas": 1, "clauses": counts["clauses"], "conflicts": counts["conflicts"]}
