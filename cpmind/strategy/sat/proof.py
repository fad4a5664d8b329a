"""DRAT proofs that formulas have no model: made by a fresh solver, and checked by dratify."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

import dratify

from cpmind.certificate.model import Claim
from cpmind.certificate.shipped import board_stem
from cpmind.errors import InternalError
from cpmind.model.cnf import Cnf
from cpmind.model.sat_solver import PROVERS, SatSolver, solver_named
from cpmind.rules import Board
from cpmind.space.position import Position
from cpmind.status import Status
from cpmind.strategy.options import SAT_TECHNIQUES, Options
from cpmind.strategy.sat import size
from cpmind.strategy.sat.formula import secret_names
from cpmind.strategy.sat.step import Loss
from cpmind.support import Budget
from cpmind.support.destinations import staged
from cpmind.support.files import write_atomically

FORMAT = 2
_Item = TypeVar("_Item")


class Subformula(NamedTuple):
    """A formula that has no model, the name of its files, and what it says."""

    name: str
    cnf: Cnf
    comments: list[str]


def proof_name(board: Board, ending: str, depth: int) -> str:
    return f"{board_stem(board)}-{ending}-{Claim.MORE_THAN}-{depth}"


def header(claim: str, techniques: Iterable[str]) -> list[str]:
    used = ", ".join(techniques) or "none"
    return [f"cpmind strategy formula, format {FORMAT}", claim, f"techniques: {used}"]


def refute(parts: Iterable[Subformula], options: Options, budget: Budget) -> tuple[Path, ...]:
    """Check a proof of each part, and write both to the folder for proofs: all of them, or none."""
    if options.proof is None:
        for part in parts:
            _checked_proof(part.cnf, options, budget)
        return ()
    folder, names = Path(options.proof), list[str]()
    with staged(folder) as scratch:
        for name, cnf, comments in parts:
            write_atomically(scratch / f"{name}.drat", _checked_proof(cnf, options, budget))
            cnf.write_dimacs(scratch / f"{name}.cnf", comments, budget)
            names[:0] = f"{name}.cnf", f"{name}.drat"  # the claim is proved last, and listed first
    return tuple(folder / name for name in names)


def _checked_proof(cnf: Cnf, options: Options, budget: Budget) -> str:
    size.check_checkable(len(cnf.clauses), options.memory)
    cnf.avoid_empty_clauses()
    chosen = solver_named(options.solver)
    with SatSolver(cnf, solver=chosen if chosen in PROVERS else None, proof=True) as solver:
        if solver.solve(budget) is not Status.NO:
            raise InternalError("a formula that was refuted has a model")
        proof = solver.proof()
    check_drat(cnf, proof, budget)
    return proof


def check_drat(cnf: Cnf, proof: str, budget: Budget) -> None:
    formula = dratify.CNF(cnf.variables)
    for clause in _within(budget, cnf.clauses):
        formula.add(map(dratify.from_dimacs, clause))
    # With RAT steps allowed, dratify accepts false proofs. The solver's steps need none.
    checker = dratify.DRATChecker(formula, check_rat=False)
    result = checker.check(_within(budget, dratify.parse_proof(proof)))
    if not result.ok:
        raise InternalError(f"dratify rejected the solver's proof: {result.reason}")


def _within(budget: Budget, items: Iterable[_Item]) -> Iterator[_Item]:
    for item in items:
        budget.check()
        yield item


@dataclass(frozen=True)
class TreeProof:
    """One formula for `loss`, and one for each loss that a clause of another relies on."""

    depth: int
    loss: Loss
    options: Options
    board: Board

    def check(self, budget: Budget) -> tuple[Path, ...]:
        return refute(self._parts(budget), self.options, budget)

    @property
    def _name(self) -> str:
        return proof_name(self.board, self.loss.position.ending, self.depth)

    def _parts(self, budget: Budget) -> Iterator[Subformula]:
        losses: dict[Loss, str] = {}
        self._collect(self.loss, losses)
        losses[self.loss] = self._name
        for number, (loss, name) in enumerate(losses.items()):
            budget.report(f"checking proof {number + 1:,} of {len(losses):,}", number / len(losses))
            comments = header(self._claim(loss), filter(self.options.uses, SAT_TECHNIQUES))
            assert loss.formula is not None
            cnf, heavy = loss.formula(budget)
            for premise in [*loss.premises, *heavy]:
                weight = f"too heavy for {premise.rounds} rounds: {_listed(premise.position)}"
                comments.append(f"relies on: {losses[premise]}.cnf" if premise.formula else weight)
            yield Subformula(name, cnf, comments)

    def _collect(self, loss: Loss, names: dict[Loss, str]) -> None:
        """Name the losses that have formulas, each after all that it relies on."""
        for premise in loss.premises:
            if premise.formula and premise not in names:
                self._collect(premise, names)
        names[loss] = f"{self._name}.part-{len(names) + 1}"

    def _claim(self, loss: Loss) -> str:
        title = f"{loss.position.game}, ending {loss.position.ending}"
        claim = f"the position is not won in {loss.rounds} rounds"
        if loss is self.loss:
            claim = f"no strategy has depth {self.depth}"
        whole = loss is self.loss and self.board.blank
        where = "" if whole else f"\n{position_comment(loss.position)}"
        return f"{title}: if this has no model, {claim}{where}"


def position_comment(position: Position) -> str:
    return f"position, as code:spare lies: {_listed(position)}"


def _listed(position: Position) -> str:
    names = secret_names(position.space)
    return " ".join(map("{}:{}".format, (names[it] for it in position.candidates), position.spare))
