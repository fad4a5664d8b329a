"""Deciding a game with a SAT solver, which chooses every guess.

With no technique, that is one solve of one formula. Otherwise the formula stops short of the
leaves, and each model is played out to where it stops. There the formula either grows (`lazy`), or
the position gets a formula of its own (`cubes`), and if that has no model, a clause forbids it.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from cpmind.certificate.build import StrategyBuilder
from cpmind.certificate.model import Certificate
from cpmind.errors import LimitReached
from cpmind.model.sat_solver import SatSolver
from cpmind.rules import Board
from cpmind.rules.lies import Lemma
from cpmind.space.position import Position
from cpmind.status import Status
from cpmind.strategy.decision import Decision
from cpmind.strategy.options import Options
from cpmind.strategy.sat import size
from cpmind.strategy.sat.encoding import Encoding, Loss
from cpmind.strategy.sat.formula import Node, as_posed, rounds_of
from cpmind.strategy.sat.proof import TreeProof
from cpmind.support import Budget

SPLIT_ABOVE = 10_000  # clauses of the whole tree
_MEMO_ENTRY_BYTES = 400


@dataclass
class Play:
    """A model, played out from a position. `guess` is None where the formula stops."""

    node: Node
    position: Position
    guess: int | None = None
    repeats: bool = False
    following: dict[int, "Play"] = field(default_factory=dict)

    def loose_ends(self) -> Iterator["Play"]:
        if self.guess is None:
            yield self
        for play in self.following.values():
            yield from play.loose_ends()


class TreeEngine:
    """`advice` ends the message of a limit. `board` names the files of a proof."""

    name = "sat"

    def __init__(
        self, start: Position, options: Options, advice: str = "", board: Board | None = None
    ) -> None:
        self._board = board
        start = as_posed(start)
        self._start, self._options, self._advice = start, options, advice
        self._game, self._ending = start.game, start.ending
        self._space, self._hit = start.space, start.hit
        self._builder = StrategyBuilder(self._space.answers)
        self._won: dict[bytes, tuple[int, int]] = {}  # the fewest rounds, and the builder's node
        self._lost: dict[bytes, Loss] = {}
        self._work = Counter(formulas=0, clauses=0, conflicts=0)

    def work(self) -> dict[str, int]:
        return dict(self._work)

    def decide(self, depth: int, budget: Budget) -> Decision:
        rounds = min(rounds_of(depth, self._ending), size.MAX_ROUNDS)
        self._check_size(rounds)
        start = self._start
        # With one candidate there is nothing to ask.
        outcome = -1 if len(start) == 1 and rounds >= 0 else self._solve(start, rounds, budget)
        if not isinstance(outcome, Loss):
            strategy = self._builder.build(outcome)
            return Decision(Status.YES, Certificate(self._game, self._ending, depth, strategy))
        size.check_rounds(rounds_of(depth, self._ending))  # a no for fewer says nothing
        if not self._options.check:
            return Decision(Status.NO)
        if outcome.rounds != rounds or outcome.position.key != start.key:
            outcome = Loss(start, rounds, premises=[outcome])
        proof = TreeProof(depth, outcome, self._options, self._board)
        return Decision(Status.NO, proof=proof)

    def _check_size(self, rounds: int) -> None:
        shape = size.Shape.of(self._start)
        whole = not self._options.uses("lazy") and not self._options.uses("cubes")
        clauses = shape.tree(rounds) if whole else shape.line(rounds)
        advice = f"{self._advice}, or raise --memory" if self._advice else "; raise --memory"
        size.check_clauses(clauses, self._options.memory, advice)

    def _solve(self, position: Position, rounds: int, budget: Budget) -> int | Loss:
        """Return the node of a strategy, or the loss from which it follows that there is none."""
        key = position.key
        if key in self._won and self._won[key][0] <= rounds:
            return self._won[key][1]
        if key in self._lost and self._lost[key].rounds >= rounds:
            return self._lost[key]
        if (loss := self._lost_with_a_lie_fewer(position, rounds, budget)) is not None:
            return loss
        self._check_memo()
        outcome = self._solve_formula(position, rounds, budget)
        if isinstance(outcome, Loss):
            self._lost[key] = outcome
        else:
            self._won[key] = rounds, outcome
        return outcome

    def _lost_with_a_lie_fewer(
        self, position: Position, rounds: int, budget: Budget
    ) -> Loss | None:
        """Lemma 3, as a cube: a much smaller formula may show that this one has no model."""
        wanted = self._options.uses("translation") and self._options.uses("cubes")
        if (
            not wanted
            or not position.obeys(Lemma.TRANSLATION)
            or rounds < 3
            or np.count_nonzero(position.spare) < 3
        ):
            return None
        outcome = self._solve(position.with_spare(position.spare - 1), rounds - 2, budget)
        return outcome if isinstance(outcome, Loss) else None

    def _solve_formula(self, position: Position, rounds: int, budget: Budget) -> int | Loss:
        budget.report(f"{self._work['formulas']:,} formulas solved")
        encoding = Encoding(position, rounds, self._options)
        split = self._options.uses("cubes") and rounds > 0 and encoding.whole_size > SPLIT_ABOVE
        if split or (rounds > 0 and self._options.uses("lazy")):
            encoding.expand(encoding.root, budget)
        else:
            encoding.expand_all(budget)
        with SatSolver(encoding.cnf, forget=True, seed=self._options.seed) as solver:
            try:
                play = self._winning_model(encoding, solver, split, budget)
            finally:
                self._work.update(work_of(solver))
        return encoding.loss if play is None else self._store(play)

    def _winning_model(
        self, encoding: Encoding, solver: SatSolver, split: bool, budget: Budget
    ) -> Play | None:
        if solver.solve(budget) is Status.NO:  # before any limit on the parts is encoded
            return None
        for assumptions in encoding.balanced_first_guesses() if split else [[]]:
            while solver.solve(budget, assumptions) is Status.YES:
                play = self._play(solver, encoding.root, encoding.loss.position)
                ends = sorted(play.loose_ends(), key=_hardness, reverse=True)
                if split and (loss := self._first_loss(ends, budget)) is not None:
                    encoding.forbid(loss)
                elif split or not ends:
                    return play
                else:
                    self._grow(encoding, solver, ends, budget)
            if not solver.core():
                break
        return None

    def _first_loss(self, ends: list[Play], budget: Budget) -> Loss | None:
        for attempt in (self._lost_with_a_lie_fewer, self._solve):
            for end in ends:
                if isinstance(outcome := attempt(end.position, end.node.rounds, budget), Loss):
                    return outcome
        return None

    def _grow(
        self, encoding: Encoding, solver: SatSolver, ends: list[Play], budget: Budget
    ) -> None:
        """Expand the hardest loose ends: a share of the tree, so that few solves are needed."""
        for end in ends[: 1 + len(encoding.loss.expanded) // 4]:
            encoding.expand(end.node, budget)
            solver.load(budget)
            if solver.statistics()["clauses"] > size.clause_limit(self._options.memory):
                raise LimitReached(f"the formula outgrew the memory limit{self._advice}")

    def _play(self, solver: SatSolver, node: Node, position: Position) -> Play:
        if not node.guesses:
            return Play(node, position)
        guess = next(guess for guess, literal in node.guesses.items() if solver.value(literal))
        spares, cut = position.spare, position.cut(guess)
        answers = set(self._space.truths[guess, position.candidates].tolist())
        pair = (
            self._options.uses("pair")
            and position.obeys(Lemma.PAIR)
            and len(answers) == len(spares)
        )
        if pair and position.pair_rounds <= node.rounds:
            return Play(node, position, guess, repeats=True)  # lemma 2
        play = Play(node, position, guess)
        for answer in sorted(answers & node.children.keys()):
            following = cut.after(self._space.answers[answer])
            if len(following) > 1:
                play.following[answer] = self._play(solver, node.children[answer], following)
        return play

    def _store(self, play: Play) -> int:
        if play.guess is None:
            return self._won[play.position.key][1]
        if play.repeats:
            return self._builder.add_repeat(play.guess)
        branches = {answer: self._store(child) for answer, child in play.following.items()}
        return self._builder.add(play.guess, branches)

    def _check_memo(self) -> None:
        held = (len(self._won) + 2 * len(self._lost)) * (self._space.size + _MEMO_ENTRY_BYTES)
        if held > size.byte_limit(self._options.memory):
            raise LimitReached(f"the solved positions outgrew the memory limit{self._advice}")


def work_of(solver: SatSolver) -> dict[str, int]:
    counts = solver.statistics()
    return {"formulas": 1, "clauses": counts["clauses"], "conflicts": counts["conflicts"]}


def _hardness(play: Play) -> tuple[int, float]:
    """Only an order of work: a spare lie counts for about as much as four candidates."""
    return play.node.rounds, float((4.0**play.position.spare).sum())
