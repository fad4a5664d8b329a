"""The formula of a question, for other solvers and for constraints of one's own, and the way back.

It is written as DIMACS, or with its quantifiers as QDIMACS. Its comments give the question and name
the variables, so a model of it becomes a certificate without the formula being built again. No
model is trusted: the checker judges the strategy that comes out.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from cpmind.certificate.build import StrategyBuilder
from cpmind.certificate.graph import MAX_DEPTH
from cpmind.certificate.model import Certificate, StaticStrategy, Strategy
from cpmind.checker.verify import verify_certificate
from cpmind.errors import InputError
from cpmind.model.cnf import Cnf
from cpmind.model.open_cnf import OpenCnf
from cpmind.model.sat_solver import SatSolver, solver_named
from cpmind.rules import Board, Game
from cpmind.rules.feedback.own import OwnFeedback
from cpmind.rules.tabulated import tabulate
from cpmind.status import Status
from cpmind.strategy.decision import Decision, checked
from cpmind.strategy.limits import check_sat
from cpmind.strategy.options import ALL, Options, techniques_named
from cpmind.strategy.question import Start, as_board, ending_of
from cpmind.strategy.sat import size
from cpmind.strategy.sat.engine import TOP_DOWN
from cpmind.strategy.sat.formula import (
    TREE_TECHNIQUES,
    Branches,
    Trail,
    TreeFormula,
    as_posed,
    rounds_of,
)
from cpmind.strategy.sat.proof import header, position_comment
from cpmind.strategy.sat.quantified import QuantifiedFormula
from cpmind.strategy.static.sat import LIST_TECHNIQUES, ListFormula
from cpmind.support import Budget, StrPath, check_range, quoted
from cpmind.support.typed import decode
from cpmind.text.board import parse_board
from cpmind.text.plain import format_board

_ASKS = "question: "  # starts the comment by which a model is made a certificate
_ADVICE = "; cpmind exists needs no such formula"

MAX_BYTES = 1 << 29
_QUESTION = re.compile(rf"^c {_ASKS}(.*)$", re.MULTILINE)
_VARIABLE = re.compile(r"^c var (\d{1,10}) (?:guess|uses)\[(.*)\][ \t]*$", re.MULTILINE)
_LITERAL = re.compile(r"[+-]?\d{1,10}")
_STATUS = re.compile(r"(?:s\s+)?(?:SAT(?:ISFIABLE)?|(UNSAT\w*|UNKNOWN|INDET\w*))", re.IGNORECASE)


def formula_start(subject: Game | Board, ending: str | None, static: bool, budget: Budget) -> Start:
    board = as_board(subject)
    check_sat(board.game)
    start = Start.of(board, ending_of(Options(ending=ending, static=static), board))
    tabulate(start.board.game, budget)
    if not len(start.position):
        raise InputError("no code fits this board, so there is no secret to find")
    start.check_winnable()
    return start


@dataclass(frozen=True)
class Exported:
    """A formula that has a model exactly when a strategy exists. With no technique it is plain."""

    start: Start
    depth: int
    static: bool = False
    without: Iterable[str] = (ALL,)

    def __post_init__(self) -> None:
        check_range("the depth", self.depth, 0, MAX_DEPTH)
        without = techniques_named("without", self.without, TREE_TECHNIQUES)
        object.__setattr__(self, "without", without)

    @property
    def techniques(self) -> list[str]:
        known = set(LIST_TECHNIQUES if self.static else TREE_TECHNIQUES) - {"lazy", *self.without}
        return [] if ALL in self.without else sorted(known)

    def comments(self) -> list[str]:
        board = replace(self.start.board, assumed=())
        title = "static" if self.static else f"ending {board.ending}"
        claim = f"{board.game}, {title}: a model is a strategy of depth {self.depth}"
        question = {"board": format_board(board), "depth": self.depth, "static": self.static}
        question |= {"parts": "parts" in self.techniques}
        position = [] if board.blank else [position_comment(self.start.position)]
        return [*header(claim, self.techniques), *position, _ASKS + json.dumps(question)]

    def tree(self, *, streamed: bool = False) -> TreeFormula:
        """Return the root, once it is clear that the whole will fit."""
        tree = TreeFormula(as_posed(self.start.position), self._rounds, self.techniques)
        if streamed:
            size.check_streamed(tree.size(), _ADVICE)
        largest = max(map(tree.node_size, range(self._rounds)), default=0)
        size.check_clauses(largest if streamed else tree.size(), None, _ADVICE)
        return tree

    def dimacs(self, budget: Budget, *, streamed: bool = True) -> Iterator[str]:
        """Unless the text is `streamed` to a file, it has to fit in memory."""
        if self.static:
            size.check_clauses(size.static(self.start.board.game, self.depth, whole=True), None, "")
            formula = ListFormula(self.start.position, self.depth, self.techniques)
            formula.separate_all(budget)
            return formula.cnf.dimacs(self.comments())

        def steps() -> Iterator[Cnf]:
            tree = self.tree(streamed=streamed)
            for node in tree.expand_all(budget):
                del tree.nodes[node.trail]
                yield tree.cnf

        next(steps())  # so that a refusal comes before any text
        return Cnf.streamed(steps, self.comments())

    def qdimacs(self, budget: Budget) -> Iterator[str]:
        formula = QuantifiedFormula(as_posed(self.start.position), self._rounds, self.techniques)
        size.check_clauses(formula.size(), None, _ADVICE)
        comments = [it for it in self.comments() if not it.startswith(_ASKS)]
        return formula.qdimacs(comments, budget)

    @property
    def _rounds(self) -> int:
        rounds = 0 if self.start.over else rounds_of(self.depth, self.start.position.ending)
        size.check_rounds(rounds)
        return rounds


class StrategyModel(OpenCnf):
    """The CNF for "`depth` guesses always suffice", open to constraints of your own.

    Its variables are `guess[node, guess]`, `says[node, code, answer]` and `alive[node, code, s]`,
    all by their text. `nodes` are where a guess is made: "root", and then the answers so far, as in
    "1A0B/0A2B". `techniques` are some of docs/sat.md, or "all". By default they are those that
    leave every strategy a model, and every variable its exact meaning.
    """

    def __init__(
        self,
        game: Game | Board,
        *,
        depth: int,
        ending: str | None = None,
        techniques: Iterable[str] = ("pair", "translation", "pigeonhole", "support", "closing"),
        time_limit: float | None = None,
    ) -> None:
        budget = Budget.of(time_limit)
        names = techniques_named("techniques", techniques, TREE_TECHNIQUES)
        without = () if ALL in names else set(TREE_TECHNIQUES) - names
        start = formula_start(game, ending, False, budget)
        self._question = Exported(start, depth, without=without)
        self._tree = tree = self._question.tree()
        self.nodes = [node.name for node in tree.expand_all(budget) if node.rounds > 0]
        self._cnf = tree.cnf
        self.guess, self.says, self.alive = dict(tree.guess), dict(tree.says), dict(tree.alive)

    def solve(
        self, *, solver: str | None = None, time_limit: float | None = None
    ) -> Certificate | None:
        """Return a checked strategy, or None if none meets the constraints, on the solver's word.

        `solver` is one of python-sat's. Raises LimitReached if the time runs out.
        """
        budget = Budget.of(time_limit)
        with SatSolver(self._cnf, solver=solver_named(solver), options=TOP_DOWN) as sat:
            if sat.solve(budget) is Status.NO:
                return None
            found = Decision(Status.YES, self._decoded(sat.value, budget))
        checked(found, self._question.depth, budget)
        return found.certificate

    def decode(self, model: Iterable[int]) -> Certificate:
        """Return the checked strategy of another solver's model, or else raise InputError."""
        certificate = self._decoded(set(self._literals(model)).__contains__, Budget())
        if not (verdict := verify_certificate(certificate, Budget())).valid:
            raise InputError(f"the model is no strategy: {verdict.reason}")
        return certificate

    def write_dimacs(self, path: StrPath) -> None:
        """Write a DIMACS file, whose models `cpmind export certificate` reads back."""
        self._cnf.write_dimacs(path, self._question.comments())

    def _decoded(self, is_true: Callable[[int], bool], budget: Budget) -> Certificate:
        position, question = self._tree.position, self._question
        builder = StrategyBuilder(position.space.answers)
        self._tree.branches.play_out(self._tree.played(is_true), builder, budget, untrue=True)
        board = question.start.board
        return Certificate(board.game, position.ending, question.depth, builder.build(), board)


def certificate_of_model(
    formula: bytes, model: bytes, budget: Budget, feedback: object = None
) -> Certificate:
    """A file never names a `feedback` of one's own, so the caller must."""
    text = decode(formula, MAX_BYTES)
    board, depth, static, by_part = _question(text)
    own = {"feedback": feedback} if isinstance(feedback, OwnFeedback) else {}
    start = formula_start(parse_board(board, **own), None, static, budget)
    true = set(_true_variables(decode(model, MAX_BYTES), budget))
    labels = [label for number, label in _VARIABLE.findall(text) if int(number) in true]
    game, position = start.board.game, as_posed(start.position)
    evidence: StaticStrategy | Strategy
    if static:
        evidence = StaticStrategy(tuple(game.playable(it.rpartition(",")[0]) for it in labels))
    else:
        evidence = _strategy(Branches(position, by_part=by_part), labels, budget)
    return Certificate(game, position.ending, depth, evidence, start.board)


def _question(formula: str) -> tuple[str, int, bool, bool]:
    if (found := _QUESTION.search(formula)) is None:
        raise InputError(
            "the formula does not say what it is about: give the file of cpmind export cnf, "
            "with its comments"
        )
    try:
        question = json.loads(found[1])
        board, depth, static = str(question["board"]), question["depth"], bool(question["static"])
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError("the formula's question is damaged") from None
    check_range("the formula's depth", depth, 0, MAX_DEPTH)
    return board, depth, static, bool(question.get("parts"))  # which format 1 has not


def _true_variables(model: str, budget: Budget) -> Iterator[int]:
    """Read the output of the SAT competitions, MiniSat's result file, or a bare list."""
    literals = 0
    for number, line in enumerate(model.split("\n"), 1):
        budget.check()
        words = re.sub(r"[\[\],]", " ", line).split()
        if not words or words[0].lower() == "c":
            continue
        if (status := _STATUS.fullmatch(line.strip())) is not None:
            if status[1]:
                raise InputError(f"the solver says {status[1]}, so there is no model", number)
            continue
        for word in words[words[0].lower() == "v" :]:
            if not _LITERAL.fullmatch(word):
                raise InputError(f"a model is a list of literals, not {quoted(word)}", number)
            literals += 1
            if int(word) > 0:
                yield int(word)
    if not literals:
        raise InputError("the model has no literals: have the solver print its model")


def _strategy(branches: Branches, labels: Sequence[str], budget: Budget) -> Strategy:
    """Play the model out. Where it has no guess the strategy has none, and the checker says so."""
    space, played = branches.position.space, dict(label.partition(",")[::2] for label in labels)

    def guess_at(trail: Trail) -> int | None:
        text = played.get(branches.node_name(trail))
        return None if text is None else space.index(text)

    branches.play_out(guess_at, builder := StrategyBuilder(space.answers), budget)
    return builder.build()
