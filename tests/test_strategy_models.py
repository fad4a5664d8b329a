"""The plain formula in models/, which stands on its own: against brute force and against cpmind."""

import runpy
from pathlib import Path

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

from cpmind import StrategyModel
from tests import brute
from tests.brute import small_game

MODELS = Path(__file__).parents[1] / "models"
MODEL = runpy.run_path(str(MODELS / "strategy_sat.py"))
GAMES = [small_game(1, 3, lies=1), small_game(2, 2, lies=1), small_game(2, 3, repeats=False)]
each_question = pytest.mark.parametrize(
    ("game", "ending"),
    [(game, ending) for game in GAMES for ending in ("certain", "identify", "hit")],
    ids=str,
)


def texts(game):
    return [game.text(code) for code in game.codes()]


def test_the_annotated_file_is_what_the_model_writes():
    assert (MODELS / "strategy.cnf").read_text() == MODEL["annotated_dimacs"]()


def test_the_annotated_file_is_dimacs_with_no_model():
    formula = CNF(from_file=str(MODELS / "strategy.cnf"))
    assert f"p cnf {formula.nv} {len(formula.clauses)}\n" in (MODELS / "strategy.cnf").read_text()
    with Solver(bootstrap_with=formula) as solver:
        assert solver.solve() is False


@each_question
def test_the_model_agrees_with_brute_force(game, ending):
    assert MODEL["value"](texts(game), game.lies, ending) == brute.value(game, ending)


@each_question
def test_cpminds_plain_formula_has_the_very_clauses_of_the_model(game, ending):
    cnf = StrategyModel(game, depth=3, ending=ending, techniques=())
    names = {
        str(variable): f"{kind}[{','.join(map(str, key))}]"
        for kind in ("guess", "says", "alive")
        for key, variable in getattr(cnf, kind).items()
    }
    ours = {
        frozenset("-" * (literal < 0) + names[str(abs(literal))] for literal in clause)
        for clause in cnf.clauses
    }
    rules = MODEL["Question"](texts(game), game.lies, ending, 3).rules()
    assert ours == {frozenset(clause) for _, clauses in rules for clause in clauses}
