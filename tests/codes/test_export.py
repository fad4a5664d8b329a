import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model
from pysat.examples.rc2 import RC2
from pysat.formula import CNF, WCNF
from pysat.solvers import Solver

from cpmind import Board, InputError, Score, write_board
from cpmind.codes import export
from cpmind.support import Budget
from tests.brute import candidates, small_game
from tests.codes.boards import brute_force, fewest_codes, varied_boards, wrong_rows

FORMATS = Path(__file__).parents[1] / "data" / "formats"
BOARD = Board(small_game(2, 3, lies=1)).with_clue("12", Score(1, 0)).with_clue("33", Score(2, 0))


def decoded(true_names):
    text = " ".join(true_names)
    pegs = sorted(re.findall(r"peg\[(\d+),(\S+)\]", text))
    rows = sorted(map(int, re.findall(r"lie\[(\d+)\]", text)))
    return tuple(symbol for _, symbol in pegs), tuple(rows)


def names_in(text):
    return {int(n): name for n, name in re.findall(r"^c var (\d+) ((?:peg|lie)\S+)", text, re.M)}


def codes_of_dimacs(text):
    names = names_in(text)
    with Solver(name="glucose4") as solver:
        lines = [line for line in text.splitlines() if line[0] not in "cp"]
        solver.append_formula([list(map(int, line.split()))[:-1] for line in lines])
        while solver.solve():
            named = [literal for literal in solver.get_model() if abs(literal) in names]
            yield decoded(names[literal] for literal in named if literal > 0)
            solver.add_clause([-literal for literal in named])


def codes_of_cpsat(text):
    model, solver, found = cp_model.CpModel(), cp_model.CpSolver(), []
    assert model.proto.parse_text_format(text)

    class Collect(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self):
            values = zip(model.proto.variables, self.response_proto.solution, strict=True)
            found.append(decoded(variable.name for variable, value in values if value))

    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1
    solver.parameters.catch_sigint_signal = False
    solver.solve(model, Collect())
    return found


def optimum_of_wcnf(text):
    names = names_in(text)
    with RC2(WCNF(from_string=text)) as solver:
        if (model := solver.compute()) is None:
            return None
        return solver.cost, *decoded(names.get(literal, "") for literal in model)


@settings(max_examples=60)
@given(board=varied_boards())
def test_maxsat_finds_the_fewest_lies(board):
    (fewest, codes), found = fewest_codes(board), optimum_of_wcnf(export.wcnf_text(board, Budget()))
    assert found in ([(fewest, code, wrong_rows(board, code)) for code in codes] or [None])


@settings(max_examples=60)
@given(board=varied_boards())
def test_both_files_have_one_solution_for_each_code(board):
    expected = sorted((code, wrong_rows(board, code)) for code in candidates(board))
    assert sorted(codes_of_dimacs(export.dimacs_text(board, Budget()))) == expected
    assert sorted(codes_of_cpsat(export.cpsat_text(board, Budget()))) == expected


def test_files_of_format_1_still_mean_the_same():
    expected = brute_force(BOARD)
    assert dict(codes_of_dimacs((FORMATS / "board-model-1.cnf").read_text())) == expected
    assert dict(codes_of_cpsat((FORMATS / "board-model-1.pbtxt").read_text())) == expected


@pytest.mark.parametrize("version", range(1, export.WCNF_FORMAT + 1))
def test_each_format_of_wcnf_still_means_the_same(version):
    text = (FORMATS / f"board-model-{version}.wcnf").read_text()
    assert optimum_of_wcnf(text) in [(1, *it) for it in brute_force(BOARD).items()]
    assert ("\np wcnf" in text) == (version == 1)
    same_label = export.wcnf_text(BOARD, Budget()).splitlines()[0] == text.splitlines()[0]
    assert same_label == (version == export.WCNF_FORMAT)


def test_assumed_lies_are_settled_and_said():
    board = Board(small_game(2, 2), assumed=("lies",)).with_clue("12", Score(1, 1))
    text = export.dimacs_text(board, Budget())
    assert "with 1 lie" in CNF(from_string=text).comments[0]
    assert len(list(codes_of_dimacs(text))) == 4


def test_the_name_chooses_binary_or_text(cli, tmp_path):
    write_board(BOARD, board := tmp_path / "board.txt")
    for name in ("model.pb", "model.txt"):
        cli("export", "cpsat", board, "-o", tmp_path / name)
    binary = cp_model_pb2.CpModelProto.FromString((tmp_path / "model.pb").read_bytes())
    assert "lie[2]" in [variable.name for variable in binary.variables]
    assert dict(codes_of_cpsat((tmp_path / "model.txt").read_text())) == brute_force(BOARD)


def test_a_formula_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(export, "MAX_CLAUSES", 10)
    with pytest.raises(InputError, match="CP-SAT"):
        export.dimacs_text(BOARD, Budget())
