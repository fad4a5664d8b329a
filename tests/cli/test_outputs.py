"""An output replaces only an earlier one of its own kind, and a killed run leaves nothing."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cpmind

FORMATS = Path(__file__).parents[1] / "data" / "formats"
BOARD = "1122 (1, 0)\n"
TINY = "--pegs 2 --colors 2"
ROW = "--clue 1122:1A0B"
STRATEGY = "mm-4-6-lies-0-certain-at-most-5"
BENCH = "bench --task count --pegs 2 --seeds 1 --engine enum"
OUTPUTS = [
    (f"exists {TINY} --depth 5 --certificate out", "out"),
    (f"exists {TINY} --depth 1 --proof .", "mm-2-2-lies-0-certain-more-than-1.cnf"),
    (f"exists {TINY} --depth 2 --proof .", "mm-2-2-lies-0-certain-more-than-2.drat"),
    (f"bounds {TINY} --certificates .", "mm-2-2-lies-0-certain-at-most-3.cert"),
    (f"table {TINY} --certificates .", "mm-2-2-lies-0-certain-at-most-3.cert"),
    *((f"export {it} {ROW} -o out", "out") for it in ("board", "dimacs", "wcnf", "minizinc")),
    *((f"export cpsat {ROW} -o {it}", it) for it in ("out", "out.pb")),
    (f"export cnf {TINY} --depth 3 -o out", "out"),
    *((f"export {it} {STRATEGY} -o out", "out") for it in ("expression", "certificate")),
    (f"export expression {FORMATS / 'strategy-1.txt'} -o out", "out"),
    (f"export graphviz {STRATEGY} --levels 1 -o out", "out"),
    *((f"evaluate {TINY} --plot {it}", it) for it in ("out.png", "out.svg", "out.pdf")),
    (f"{BENCH} --csv out", "out"),
    (f"{BENCH} --plots .", "bench-cactus.png"),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("command", "name"), OUTPUTS)
def test_only_force_replaces_a_board_and_a_command_may_be_repeated(cli, command, name):
    path, args = Path(name), command.split()
    path.write_text(BOARD)
    refused = cli(*args)
    assert (refused.status, path.read_text()) == (2, BOARD) and "--force" in refused.err
    status = cli(*args, "--force").status
    assert status < 2 and path.read_bytes() != BOARD.encode()
    assert cli(*args).status == status


@pytest.mark.parametrize("name", ["board-1.txt", "strategy-1.txt", "board-model-1.cnf"])
def test_one_kind_of_ours_does_not_replace_another(cli, name):
    shutil.copy(FORMATS / name, "out")
    assert cli(*f"export wcnf {ROW} -o out".split()).status == 2
    assert Path("out").read_bytes() == (FORMATS / name).read_bytes()


def test_python_replaces_a_board_only_with_a_board():
    path, game = Path("board.txt"), cpmind.Game(pegs=2, colors=2)
    certificate = cpmind.exists(game, depth=3).certificate
    path.write_text(BOARD)
    with pytest.raises(cpmind.InputError, match="would be lost"):
        cpmind.write_certificate(certificate, path)
    cpmind.write_board(board := cpmind.read_board(path).with_clue("1344", "0A1B"), path)
    assert cpmind.read_board(path).clues == board.clues
    path.write_text("")
    cpmind.write_certificate(certificate, path)
    with pytest.raises(cpmind.InputError, match="holds a certificate"):
        cpmind.write_board(board, path)
    cpmind.write_board(board, path, force=True)


def test_the_next_run_clears_away_what_a_killed_one_left(cli):
    args = f"table {TINY} --certificates proofs".split()
    killed = "import os; os.fsync = lambda _: os._exit(9); from cpmind.cli.main import main; main()"
    assert subprocess.run([sys.executable, "-c", killed, *args], check=False).returncode == 9
    assert list(Path("proofs").glob(".*"))
    assert cli(*args).status == 0 and not list(Path("proofs").glob(".*"))


def test_a_checkpoint_of_another_search_is_named_and_kept(cli):
    shutil.copy(FORMATS / "average-checkpoint-1.sqlite", "out")
    refused = cli(*f"exists {TINY} --depth 3 --checkpoint out --force".split())
    assert refused.status == 2 and "least total" in refused.err
    assert Path("out").read_bytes() == (FORMATS / "average-checkpoint-1.sqlite").read_bytes()
