"""A formula goes out to another solver, and its model comes back as a certificate."""

from pathlib import Path

import pytest

import cpmind
from cpmind.strategy.export import certificate_of_model
from cpmind.support import Budget
from tests.strategy.sat.test_formulas import model_of


@pytest.mark.parametrize("version", [1, 2])
def test_a_formula_of_any_release_is_decoded(version):
    formula = Path(__file__).parents[2] / "data" / "formats" / f"strategy-export-{version}.cnf"
    model = str(model_of(formula.read_text())).encode()
    assert cpmind.verify(certificate_of_model(formula.read_bytes(), model, Budget())).worst == 3


@pytest.fixture
def solved(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def solve(*options):
        board = ("--clue", "12 0A1B", "--colors", 3, "--lies", 1)
        assert cli("export", "cnf", *board, *options, "-o", "f.cnf").status == 0
        return model_of((tmp_path / "f.cnf").read_text())

    return solve


def certify(cli, tmp_path, model):
    (tmp_path / "model").write_bytes(model if isinstance(model, bytes) else model.encode())
    return cli("export", "certificate", "f.cnf", "--model", "model", "-o", "f.cert")


@pytest.mark.parametrize(
    "options",
    [
        ("--depth", 5),
        ("--depth", 5, "--strengthened"),
        ("--depth", 4, "--static", "--strengthened"),
    ],
)
def test_each_solvers_way_of_writing_a_model_gives_one_certificate(cli, tmp_path, solved, options):
    words = list(map(str, solved(*options)))
    line, files = " ".join(words), set()
    for model in (
        f"c a solver\ns SATISFIABLE\nv {' '.join(words[:9])}\nv {' '.join(words[9:])} 0\nc bye\n",
        f"SAT\r\n{line} 0\r\n".encode("utf-16"),
        "\n".join(word for word in words if word[0] != "-"),
    ):
        assert certify(cli, tmp_path, model).status == 0
        files.add((tmp_path / "f.cert").read_bytes())
    assert len(files) == 1
    assert "after 1 row: at most" in cli("verify", "f.cert").out


@pytest.mark.parametrize(
    ("model", "status", "words"),
    [
        ("c\ns UNSATISFIABLE\n", 2, "line 2: the solver says UNSATISFIABLE"),
        ("s SATISFIABLE\n", 2, "no literals"),
        ("v 1 two 0", 2, "not 'two'"),
        ("v -1 -2 0", 1, "nothing was written, because model is invalid"),
    ],
)
def test_what_is_no_model_writes_nothing(cli, tmp_path, solved, model, status, words):
    solved("--depth", 5)
    result = certify(cli, tmp_path, model)
    assert (result.status, words in result.err) == (status, True)
    assert not (tmp_path / "f.cert").exists()


def test_a_formula_is_not_taken_for_a_list_of_guesses(cli, solved):
    solved("--depth", 2)
    for options in ((), ("--static",)):
        result = cli("verify", "f.cnf", *options)
        assert (result.status, "this is a DIMACS formula" in result.err) == (2, True)
