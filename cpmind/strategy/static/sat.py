"""Static strategies by SAT: "q fixed guesses tell all candidates apart"; see models/strategy.md.

    uses[g, k]    the list has the guess g, k times or more

No guess is needed more than 2e + 1 times, since it then parts all that it can (lemma 6). With
`lazy`, a pair gets its clauses once a model confuses it.

A DRAT checker shows only that a formula has no model. So the formula's file also has a *recipe*:
the board, the length, the techniques and the pairs. The check here builds the formula from that,
and so ties the proof to its claim. It trusts `ListFormula`, which a certificate does not.
"""

import json
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np

from cpmind.certificate.graph import MAX_STATIC_GUESSES, check_fits
from cpmind.certificate.model import Claim, unless_blank
from cpmind.checker.verify import Verdict
from cpmind.errors import InputError, InternalError, LimitReached
from cpmind.model.cnf import Cnf
from cpmind.model.sat_solver import SatSolver
from cpmind.rules import Board, Ending
from cpmind.rules.feedback.own import OwnFeedback
from cpmind.space.position import Position
from cpmind.space.symmetry import Permutation, symmetries
from cpmind.status import Status
from cpmind.strategy.decision import Decision, TooLarge
from cpmind.strategy.limits import check_sat
from cpmind.strategy.options import EngineName, Options
from cpmind.strategy.question import Question
from cpmind.strategy.sat import size
from cpmind.strategy.sat.engine import work_of
from cpmind.strategy.sat.formula import code_names
from cpmind.strategy.sat.lemmas import capacity
from cpmind.strategy.sat.proof import Subformula, check_drat, header, proof_name, refute
from cpmind.strategy.static.lists import confused_pairs, list_found, truths_of
from cpmind.support import Budget, StrPath, check_range
from cpmind.support.files import read_bytes
from cpmind.text.board import parse_board
from cpmind.text.plain import format_board

LIST_TECHNIQUES = ("symmetry", "pigeonhole", "lazy")
_LEADING = 200  # a symmetry is broken on this many guesses; the rest would prune little

_PAIRS_PER_MODEL = 50

RECIPE_FORMAT = 1
MAX_BYTES = 1 << 30
_RECIPE = re.compile(r"^c recipe: (.*)$", re.MULTILINE)


class ListFormula:
    """Starts with no pair to tell apart. A candidate is named by its index in the position."""

    def __init__(self, position: Position, depth: int, techniques: Collection[str]) -> None:
        self._position, self._depth, self._distance = position, depth, position.pair_rounds
        self.cnf = Cnf("kmtotalizer")
        uses = self.cnf.group("uses", "[guess, k] the list has this guess k times or more")
        times = range(1, self._distance + 1)
        self.uses = [[uses[name, k] for k in times] for name in code_names(position.space)]
        self.cnf.extend((-more, fewer) for row in self.uses for fewer, more in pairwise(row))
        self.cnf.at_most(uses.values(), depth)
        self.pairs: list[tuple[int, int]] = []
        self._total = cache(self._new_total)
        if "symmetry" in techniques:
            for image in symmetries(position):
                self._break_symmetry(image)
        if "pigeonhole" in techniques:
            self._limit_parts()

    def separate_all(self, budget: Budget) -> None:
        for a, b in combinations(range(len(self._position)), 2):
            budget.check()
            self.separate(a, b)

    def separate(self, a: int, b: int) -> None:
        """With s and t spare lies, the two get different answers from s + t + 1 of the guesses."""
        self.pairs.append((a, b))
        position = self._position
        truths = position.codes[np.array([a, b])].answers_to(position.space.guesses)
        parting = truths[0] != truths[1]
        if not parting.any():
            self._contradict()
        elif needed := int(position.spare[a] + position.spare[b]):
            self.cnf.add(self._total(0, parting.tobytes())[needed])
        else:
            self.cnf.add(*(self.uses[guess][0] for guess in np.flatnonzero(parting).tolist()))

    def _contradict(self) -> None:
        """Not by the empty clause, which some checkers of proofs refuse in a formula."""
        false = self.cnf.variable()
        self.cnf.extend([(false,), (-false,)])

    def _new_total(self, first: int, counted: bytes) -> list[int]:
        """Count, in unary, the uses of the guesses from `first` on that `counted` marks.

        Pairs are often parted by the same guesses of a stretch, and then share its counter.
        """
        if not any(counted):
            return []
        if len(counted) == 1:
            return self.uses[first]
        half = len(counted) // 2
        left, right = self._total(first, counted[:half]), self._total(first + half, counted[half:])
        return self.cnf.total(left, right, self._distance)

    def _limit_parts(self) -> None:
        """Lemma 4. Any guess may go first, so the others must tell its largest part apart.

        It holds for each number of spare lies, of the candidates that have at least that many.
        """
        position, too_coarse = self._position, np.zeros(len(self.uses), bool)
        for spare in np.unique(position.spare).tolist():
            level = position.only(np.flatnonzero(position.spare >= spare))
            parts = [np.bincount(truths_of(level, [guess])[0]) for guess in range(len(self.uses))]
            answers = int(max(map(np.count_nonzero, parts)))  # numpy's powers would overflow
            within = partial(capacity, answers, hit=False, translation=False, spare=spare)
            if len(level) > within(rounds=self._depth):
                self._contradict()
            most = within(rounds=max(self._depth - 1, 0))
            too_coarse |= [int(sizes.max()) > most for sizes in parts]
        self.cnf.extend((-self.uses[guess][0],) for guess in np.flatnonzero(too_coarse).tolist())

    def _break_symmetry(self, image: Permutation) -> None:
        """Lemma 5: keep a list only if the symmetry does not make it lexicographically larger.

        These are the lex-leader constraints of Crawford, Ginsberg, Luks and Roy (KR 1996).
        """
        differed: list[int] = []
        for guess in np.flatnonzero(image != np.arange(len(image)))[:_LEADING].tolist():
            for ours, theirs in zip(self.uses[guess], self.uses[image[guess]], strict=True):
                equal = self.cnf.variable()
                self.cnf.add(*differed, ours, -theirs)
                self.cnf.add(*differed, ours, equal)
                self.cnf.add(*differed, -theirs, equal)
                differed = [-equal]


class ListSolver:
    """The solvers of the last two open depths are kept, so another call about one loses nothing."""

    name = EngineName.SAT.value

    def __init__(self, question: Question) -> None:
        self._question, self._options = question, question.options
        self._techniques = tuple(filter(question.options.uses, LIST_TECHNIQUES))
        self._open: dict[int, tuple[ListFormula, SatSolver]] = {}
        self._closed = Counter(formulas=0, clauses=0, conflicts=0)
        self._random = np.random.default_rng(question.options.seed or 0)

    def work(self) -> dict[str, int]:
        work = self._closed.copy()
        for _, solver in self._open.values():
            work.update(work_of(solver))
        return dict(work)

    def decide(self, depth: int, budget: Budget) -> Decision:
        position, options = self._question.position, self._options
        formula, solver = self._open.pop(depth) if depth in self._open else self._new(depth, budget)
        self._open[depth] = formula, solver
        self.close(keep=2)
        while solver.solve(budget) is Status.YES:
            listed = [it for it, row in enumerate(formula.uses) for use in row if solver.value(use)]
            pairs = confused_pairs(position, listed, _PAIRS_PER_MODEL, self._random, budget)
            if not len(pairs):
                return list_found(position, listed, depth)
            for a, b in pairs.tolist():
                formula.separate(a, b)
                solver.load(budget)
                if solver.statistics()["clauses"] > size.clause_limit(options.memory):
                    raise LimitReached("the formula outgrew the memory limit")
            budget.report(f"SAT: {len(formula.pairs):,} pairs of codes in the formula")
        board = self._question.start.board
        proof = ListProof(board, depth, self._techniques, tuple(formula.pairs), options)
        return Decision(Status.NO, proof=proof if options.check else None)

    def _new(self, depth: int, budget: Budget) -> tuple[ListFormula, SatSolver]:
        game, options, lazy = self._question.game, self._options, self._options.uses("lazy")
        if depth > MAX_STATIC_GUESSES:
            raise TooLarge(f"a static strategy has at most {MAX_STATIC_GUESSES:,} guesses")
        check_sat(game)
        clauses = size.static(game, depth, whole=not lazy)
        size.check_clauses(clauses, options.memory, "; raise --memory")
        formula = ListFormula(self._question.position, depth, self._techniques)
        if not lazy:
            formula.separate_all(budget)
        solver = SatSolver(formula.cnf, solver=options.solver, forget=True, seed=options.seed)
        return formula, solver

    def close(self, keep: int = 0) -> None:
        while len(self._open) > keep:
            _, solver = self._open.pop(next(iter(self._open)))
            self._closed.update(work_of(solver))
            solver.close()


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
        rows = "" if self.board.blank else ", after the recipe's board"
        claim = f"{game}{rows}: if this has no model, no static strategy has depth {self.depth}"
        recipe = {
            "format": RECIPE_FORMAT,
            "board": format_board(replace(self.board, assumed=())),
            "depth": self.depth,
            "techniques": self.techniques,
            "pairs": self.pairs,
        }
        comments = [*header(claim, self.techniques), f"recipe: {json.dumps(recipe)}"]
        name = proof_name(self.board, "static", self.depth)
        part = Subformula(name, self.formula(budget), comments)
        budget.report("checking the proof")
        return refute([part], self.options, budget)

    def formula(self, budget: Budget) -> Cnf:
        position = Position.of(self.board)
        if len(position) < 2:
            raise InputError("the recipe's board leaves no two candidates to tell apart")
        formula = ListFormula(position, self.depth, self.techniques)
        for a, b in self.pairs:
            budget.check()
            if not (a != b and 0 <= min(a, b) <= max(a, b) < len(position)):
                raise InputError(f"the recipe's pair {a}, {b} is not two of the candidates")
            formula.separate(a, b)
            size.check_clauses(len(formula.cnf.clauses), self.options.memory, "")
        return formula.cnf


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
    if ours != theirs:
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
