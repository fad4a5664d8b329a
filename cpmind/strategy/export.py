"""The formula of a question, for other solvers: as DIMACS, or with its quantifiers as QDIMACS."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from cpmind.certificate.graph import MAX_DEPTH
from cpmind.errors import InputError
from cpmind.model.cnf import Cnf
from cpmind.rules import Board, Game
from cpmind.rules.tabulated import tabulate
from cpmind.strategy.limits import check_sat
from cpmind.strategy.options import ALL, Options
from cpmind.strategy.question import Start, as_board, ending_of
from cpmind.strategy.sat import size
from cpmind.strategy.sat.formula import TREE_TECHNIQUES, TreeFormula, as_posed, rounds_of
from cpmind.strategy.sat.proof import header, position_comment
from cpmind.strategy.sat.quantified import QuantifiedFormula
from cpmind.strategy.static.formula import LIST_TECHNIQUES, ListFormula
from cpmind.support import Budget, check_range
from cpmind.text.plain import format_board

QUESTION = "question: "
"""Starts the comment from which a model of the formula can be made a certificate."""

_ADVICE = "; cpmind exists needs no such formula"


def formula_start(
    subject: Game | Board, ending: str | None, static: bool, budget: Budget | None = None
) -> Start:
    board = as_board(subject)
    check_sat(board.game)
    start = Start.of(board, ending_of(Options(ending=ending, static=static), board))
    tabulate(start.board.game, budget or Budget())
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
        for name in sorted(set(Options(without=self.without).without) - {ALL, *TREE_TECHNIQUES}):
            raise InputError(
                f"{name!r} is not a technique of a formula: {', '.join(TREE_TECHNIQUES)}"
            )

    @property
    def techniques(self) -> list[str]:
        known = set(LIST_TECHNIQUES if self.static else TREE_TECHNIQUES) - {"lazy"}
        options = Options(without=self.without)
        return sorted(filter(options.uses, known)) if options.uses(ALL) else []

    def comments(self) -> list[str]:
        board = replace(self.start.board, assumed=())
        title = "static" if self.static else f"ending {board.ending}"
        claim = f"{board.game}, {title}: a model is a strategy of depth {self.depth}"
        question = {"board": format_board(board), "depth": self.depth, "static": self.static}
        question |= {"parts": "parts" in self.techniques}
        position = [] if board.blank else [position_comment(self.start.position)]
        return [*header(claim, self.techniques), *position, QUESTION + json.dumps(question)]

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
            formula = ListFormula.using(self.techniques, self.start.position, self.depth)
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
        comments = [it for it in self.comments() if not it.startswith(QUESTION)]
        return formula.qdimacs(comments, budget)

    @property
    def _rounds(self) -> int:
        rounds = 0 if self.start.over else rounds_of(self.depth, self.start.position.ending)
        size.check_rounds(rounds)
        return rounds
