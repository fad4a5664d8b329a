"""The plain formula of a question, for other solvers."""

import json
from dataclasses import replace

from cpmind.certificate.graph import MAX_DEPTH
from cpmind.errors import InputError
from cpmind.model.cnf import Cnf
from cpmind.rules import Board, Game
from cpmind.strategy.limits import check_sat
from cpmind.strategy.options import SAT_TECHNIQUES, Options
from cpmind.strategy.question import Start, as_board, ending_of
from cpmind.strategy.sat import size
from cpmind.strategy.sat.encoding import Encoding
from cpmind.strategy.sat.formula import as_posed, rounds_of
from cpmind.strategy.sat.proof import header, position_comment
from cpmind.strategy.static.formula import ListFormula
from cpmind.support import Budget, check_range
from cpmind.text.plain import format_board

QUESTION = "question: "
"""Starts the comment from which a model of the formula can be made a certificate."""

_ADVICE = "; cpmind exists needs no such formula, least of all with --engine search"


def formula_start(subject: Game | Board, ending: str | None, static: bool) -> Start:
    board = as_board(subject)
    check_sat(board.game)
    start = Start.of(board, ending_of(Options(ending=ending, static=static), board))
    if not len(start.position):
        raise InputError("no code fits this board, so there is no secret to find")
    start.check_winnable()
    return start


def strategy_cnf(
    game: Game | Board,
    *,
    depth: int,
    ending: str | None = None,
    static: bool = False,
    time_limit: float | None = None,
) -> tuple[Cnf, list[str]]:
    """Return a formula that has a model exactly when a strategy exists, and its DIMACS comments."""
    budget = Budget.of(time_limit)
    check_range("the depth", depth, 0, MAX_DEPTH)
    start = formula_start(game, ending, static)
    cnf = (_list_cnf if static else _tree_cnf)(start, depth, budget)
    board = replace(start.board, assumed=())
    title = "static" if static else f"ending {board.ending}"
    comments = header(f"{board.game}, {title}: a model is a strategy of depth {depth}", ())
    if not board.blank:
        comments.append(position_comment(start.position))
    question = {"board": format_board(board), "depth": depth, "static": static}
    return cnf, [*comments, QUESTION + json.dumps(question)]


def _tree_cnf(start: Start, depth: int, budget: Budget) -> Cnf:
    position = as_posed(start.position)
    rounds = 0 if start.over else rounds_of(depth, position.ending)
    size.check_rounds(rounds)
    size.check_clauses(size.Shape.of(position).tree(rounds), None, _ADVICE)
    encoding = Encoding(position, rounds, Options(without=frozenset(SAT_TECHNIQUES)))
    encoding.expand_all(budget)
    return encoding.cnf


def _list_cnf(start: Start, depth: int, budget: Budget) -> Cnf:
    size.check_clauses(size.static(start.board.game, depth, whole=True), None, "")
    formula = ListFormula(start.position, depth)
    formula.separate_all(budget)
    return formula.cnf
