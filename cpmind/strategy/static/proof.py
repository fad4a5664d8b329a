"""The DRAT proof that no list of some length exists, and checking such a proof again.

A DRAT checker shows only that a formula has no model. So the formula's file also has a recipe: the
board, the length, the techniques and the pairs. The check here builds the formula from the recipe,
and so ties the proof to its claim. It trusts `ListFormula`, which a certificate does not.
"""

import json
import re
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path

from cpmind.certificate.graph import MAX_STATIC_GUESSES, check_fits
from cpmind.certificate.model import Claim, unless_blank
from cpmind.checker.verify import Verdict
from cpmind.errors import InputError, InternalError
from cpmind.model.cnf import Cnf
from cpmind.rules import Board, Ending
from cpmind.rules.feedback.own import OwnFeedback
from cpmind.space.position import Position
from cpmind.strategy.limits import check_sat
from cpmind.strategy.options import Options
from cpmind.strategy.sat import size
from cpmind.strategy.sat.proof import Subformula, check_drat, header, proof_name, refute
from cpmind.strategy.static.formula import LIST_TECHNIQUES, ListFormula
from cpmind.support import Budget, StrPath, check_range
from cpmind.support.files import read_bytes
from cpmind.text.board import parse_board
from cpmind.text.plain import format_board

RECIPE_FORMAT = 1
MAX_BYTES = 1 << 30
_RECIPE = re.compile(r"^c recipe: (.*)$", re.MULTILINE)
_NAME = re.compile(rf".*-static-{Claim.MORE_THAN}-\d+\.cnf")


@dataclass(frozen=True)
class ListProof:
    """No list of `depth` guesses parts even these `pairs` of the board's candidates."""

    board: Board
    depth: int
    techniques: tuple[str, ...]
    pairs: tuple[tuple[int, int], ...]
    options: Options = field(default_factory=Options)

    def check(self, budget: Budget) -> tuple[Path, ...]:
        game = self.board.game
        rows = "" if unless_blank(self.board) is None else ", after the recipe's board"
        claim = f"{game}{rows}: if this has no model, no static strategy has depth {self.depth}"
        recipe = {
            "format": RECIPE_FORMAT,
            "board": format_board(replace(self.board, assumed=())),
            "depth": self.depth,
            "techniques": self.techniques,
            "pairs": self.pairs,
        }
        comments = [*header(claim, self.techniques), f"recipe: {json.dumps(recipe)}"]
        name = proof_name(game, "static", self.depth, self.board)
        part = Subformula(name, self.formula(budget), comments)
        budget.report("checking the proof")
        return refute([part], self.options, budget)

    def formula(self, budget: Budget) -> Cnf:
        position = Position.of(self.board)
        if len(position) < 2:
            raise InputError("the recipe's board leaves no two candidates to tell apart")
        formula = ListFormula.using(self.techniques, position, self.depth)
        for a, b in self.pairs:
            budget.check()
            if not (a != b and 0 <= min(a, b) <= max(a, b) < len(position)):
                raise InputError(f"the recipe's pair {a}, {b} is not two of the candidates")
            formula.separate(a, b)
            size.check_clauses(len(formula.cnf.clauses), self.options.memory, "")
        return formula.cnf


def is_list_proof(path: StrPath) -> bool:
    return _NAME.fullmatch(Path(path).name) is not None


def check_list_proof(path: StrPath, budget: Budget, own: OwnFeedback | None = None) -> Verdict:
    """Check a formula's file against its recipe, and the proof beside it against the formula.

    A recipe holds no function, so one for a feedback of one's `own` needs that again.
    """
    text, drat = (
        read_bytes(each, MAX_BYTES).decode("utf-8-sig", "replace")
        for each in (path, Path(path).with_suffix(".drat"))
    )
    proof = _read_recipe(text, path, own)
    cnf = proof.formula(budget)
    reason = None
    ours, theirs = (_clause_lines(lines) for lines in ([*cnf.dimacs()], text.splitlines()))
    if any(a != b for a, b in zip_longest(ours, theirs)):
        reason = "the clauses are not those of the file's recipe"
    elif not _refutes(drat, cnf, budget):
        reason = "the DRAT proof does not refute the formula"
    claim = Claim.MORE_THAN, proof.depth, reason, proof.board.game, Ending.IDENTIFY
    return Verdict(reason is None, *claim, static=True, board=unless_blank(proof.board))


def _refutes(drat: str, cnf: Cnf, budget: Budget) -> bool:
    try:
        # dratify would make room for every variable up to the largest that a proof names.
        if any(int(number[0]) > cnf.variables for number in re.finditer(r"[\d_]+", drat)):
            return False
        check_drat(cnf, drat, budget)
    except (InternalError, ValueError):
        return False
    return True


def _clause_lines(lines: list[str]) -> list[str]:
    return [clause for line in lines if (clause := line.strip()) and clause[0] != "c"]


def _read_recipe(text: str, path: StrPath, own: OwnFeedback | None) -> ListProof:
    if (found := _RECIPE.search(text)) is None:
        raise InputError(
            f"{path} has no recipe that ties it to a game: check it with any DRAT checker, "
            "or prove it again"
        )
    try:
        recipe = json.loads(found[1])
        version = recipe["format"]
        if version == RECIPE_FORMAT:
            pairs = tuple((int(a), int(b)) for a, b in recipe["pairs"])
            techniques = tuple(name for name in LIST_TECHNIQUES if name in recipe["techniques"])
            board, depth = str(recipe["board"]), recipe["depth"]
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise InputError(f"the recipe in {path} is damaged") from None
    if version != RECIPE_FORMAT:
        raise InputError(f"the recipe in {path} has a format that this cpmind does not read")
    start = parse_board(board, feedback=own).with_ending(Ending.IDENTIFY)
    proof = ListProof(start, depth, techniques, pairs)
    check_range("the recipe's depth", depth, 0, MAX_STATIC_GUESSES)
    check_fits(proof.board.game)
    check_sat(proof.board.game)
    size.check_clauses(size.static(proof.board.game, depth, whole=False), None, "")
    return proof
