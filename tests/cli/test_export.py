import shutil
from pathlib import Path

import pytest
from pysat.formula import CNF
from pysat.solvers import Glucose4

FORMATS = Path(__file__).parent.parent / "data" / "formats"
GOOD = FORMATS / "certificate-1-strategy.cert"
CLASH = ("--clue", "1122 1A0B", "--clue", "1122 2A0B")


def satisfiable(text):
    with Glucose4(bootstrap_with=CNF(from_string=text).clauses) as solver:
        return solver.solve_limited(expect_interrupt=True)


@pytest.mark.parametrize("lies", [0, 1])
def test_a_board_as_dimacs(cli, lies):
    assert satisfiable(cli("export", "dimacs", *CLASH, "--lies", lies).out) is bool(lies)


def test_assumed_lies_are_settled_and_said(cli):
    output = cli("export", "dimacs", *CLASH, "--json")
    assert "1 lie" in output.err
    assert output.json["game"]["lies"] == 1
    assert satisfiable(output.json["text"])


@pytest.mark.parametrize("lies", [0, 1])
def test_a_board_for_cpsat(cli, tmp_path, lies):
    from ortools.sat.python import cp_model

    path = tmp_path / "board.pbtxt"
    assert cli("export", "cpsat", *CLASH, "--lies", lies, "-o", path).status == 0
    assert cli("export", "cpsat", *CLASH, "--lies", lies).out == path.read_text()
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    model.proto.parse_text_format(path.read_text())
    solver.parameters.catch_sigint_signal, solver.parameters.num_workers = False, 1
    assert solver.solve(model) == (cp_model.OPTIMAL if lies else cp_model.INFEASIBLE)


@pytest.mark.parametrize(("options", "value"), [("--ending hit", 4), ("--static", 6)])
def test_the_formula_of_a_strategy(cli, options, value):
    command = f"export cnf --pegs 2 --colors 2 --lies 1 {options}".split()
    assert satisfiable(cli(*command, "--depth", value).out) is True
    assert satisfiable(cli(*command, "--depth", value - 1).out) is False
    assert cli(*command).status == 2


@pytest.mark.parametrize("kind", ["strategy", "finishers", "static"])
def test_an_exported_strategy_verifies_as_its_certificate_does(cli, tmp_path, kind):
    path, text = FORMATS / f"certificate-1-{kind}.cert", tmp_path / "strategy.txt"
    assert cli("export", "expression", path, "-o", text, "--json").json["path"] == str(text)
    assert cli("verify", text, "--json").json == cli("verify", path, "--json").json


def test_a_board_in_the_plain_form(cli):
    assert cli("export", "board", "--clue", "1122 (1, 0)").out.endswith("\n1122 1A0B\n")


def test_a_shipped_strategy_goes_to_text_and_back_to_a_certificate(cli, tmp_path):
    text, packed = tmp_path / "a.txt", tmp_path / "a.cert"
    assert cli("export", "expression", "mm-4-6-lies-0-certain-at-most-5", "-o", text).status == 0
    assert text.read_text().startswith("1296 (")
    assert cli("export", "certificate", text).status == 2
    assert cli("export", "certificate", text, "--depth", 4, "-o", packed).status == 1
    assert not packed.exists()
    assert cli("export", "certificate", text, "-o", packed).status == 0
    assert "no lies, ending certain: at most 5 guesses\n" in cli("verify", packed).out


def test_a_drawing(cli):
    assert cli("export", "graphviz", GOOD, "--levels", 2).out.startswith("digraph")
    assert cli("export", "graphviz", FORMATS / "certificate-1-refutation.cert").status == 2


def test_nothing_is_written_for_a_bad_strategy_or_over_the_input(cli, tmp_path):
    text = shutil.copy(FORMATS / "strategy-1.txt", tmp_path / "a.txt")
    assert cli("export", "graphviz", text, "--depth", 2, "-o", tmp_path / "b.dot").status == 1
    assert cli("export", "graphviz", text, "-o", text).status == 2
    assert [file.read_text() for file in tmp_path.iterdir()] == [
        (FORMATS / "strategy-1.txt").read_text()
    ]


@pytest.mark.parametrize("args", [("dimacs", *CLASH), ("cnf", "--pegs", 2, "--depth", 3)])
def test_an_export_that_runs_out_of_time_names_its_game(cli, args):
    output = cli("export", *args, "--time-limit", 0, "--json")
    assert (output.status, output.json["status"]) == (3, "unknown")
    assert {"game", "assumed"} <= output.json.keys()


@pytest.mark.parametrize(
    ("kind", "sign"),
    [
        ("minizinc", "false_marks = 1;"),
        ("wcnf", "\nh "),
        ("dimacs", "false_mark[1,5]"),
        ("cpsat", "false_mark[1,5]"),
    ],
)
def test_every_model_takes_a_word_game(cli, kind, sign):
    status, out, _ = cli("export", kind, "--game=fibble", "--min-lies=1", "--clue=CRANE G-Y--")
    assert (status, sign in out) == (0, True)


@pytest.mark.parametrize(
    "command",
    [
        "export board -o",
        "export wcnf -o",
        "export dimacs -o",
        "export cnf --depth 2 -o",
        "exists --depth 2 --certificate",
    ],
)
def test_nothing_is_written_over_a_list_that_the_board_names(cli, tmp_path, command):
    words, board = tmp_path / "words.txt", tmp_path / "board.txt"
    words.write_text("cat\ncar\n")
    board.write_text("codes: words.txt\nfeedback: marks\ncab GG-\n")
    result = cli(*command.split(), words, board)
    assert (result.status, words.read_text()) == (2, "cat\ncar\n")
    assert "is the input" in result.err


def test_a_formula_counts_the_fewest_lies_among_their_own_rows(cli):
    board = ["--colors", 2, "--lies", 1, "--min-lies", 1, "--clue", "1 1A0B", "--clue", "2 1A0B"]
    for rows, codes in ((2, 2), (1, 1)):
        text = cli("export", "dimacs", *board, "--min-lies-rows", rows).out
        with Glucose4(CNF(from_string=text)) as solver:
            assert len({tuple(it[:2]) for it in solver.enum_models()}) == codes
