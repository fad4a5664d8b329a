"""The process around a command. Exit status 1 means "proved none", so no accident may give it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from cpmind.cli.main import COMMANDS
from cpmind.text.board import parse_board

FULL = Path("/dev/full")
SOLVE = "from cpmind.cli.main import main; sys.argv[1:] = ['solve', '--clue=🔴🔵 1A0B']; main()"


def python(script, stdout=subprocess.PIPE, **how):
    command = [sys.executable, "-c", f"import sys; {script}"]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, **how)


def test_help_loads_no_numpy():
    result = python("from cpmind.cli.main import run; run(['--help']); print(*sys.modules)")
    assert "cpmind.cli.solve" in result.stdout.split()
    assert "numpy" not in result.stdout.split()


def test_help_lists_each_command_once(cli):
    starts = [line.split()[0] for line in cli("--help").out.splitlines() if line[:2] == "  "]
    assert [word for word in starts if word in COMMANDS] == COMMANDS


@pytest.mark.parametrize("command", ["solve", "play", "exists", "bench", "export dimacs"])
def test_help_keeps_the_options_of_solvers_apart_and_last(cli, command):
    for_players, for_solvers = cli(*command.split(), "--help").out.split("\nSolvers:\n")
    assert "\n  --lies" in for_players and "\n  --engine" not in for_players
    assert "--engine" in for_solvers


def test_a_symbol_that_the_output_cannot_encode_is_spelt_out():
    result = python(SOLVE, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert result.returncode == 0
    assert r"\U0001f534\U0001f534" in result.stdout


def test_an_exported_board_is_utf_8_on_any_pipe():
    export = SOLVE.replace("'solve'", "'export', 'board'")
    result = python(export, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, encoding="utf-8")
    assert parse_board(result.stdout).clues[0].guess == ("🔴", "🔵")


def test_an_export_to_dev_stdout_keeps_the_log(tmp_path):
    (log := tmp_path / "log").write_text("before\n")
    with log.open("a") as stdout:
        python(SOLVE.replace("'solve'", "'export', 'board', '-o', '/dev/stdout'"), stdout=stdout)
    assert log.read_text(encoding="utf-8").startswith("before\nformat: 3")


def test_a_closed_stdout_leaves_the_exit_status():
    assert python(SOLVE, preexec_fn=lambda: os.close(1)).returncode == 0


@pytest.mark.skipif(not FULL.exists(), reason="there is no full device to write to")
def test_a_full_disk_is_an_error():
    with FULL.open("w") as full:
        result = python(SOLVE, stdout=full)
    assert result.returncode == 2
    assert result.stderr.endswith("No space left on device\n")
    assert "Traceback" not in result.stderr


def test_a_bug_has_its_own_exit_status():
    result = python(f"import cpmind.cli.solve as solve; solve.board_lines = None; {SOLVE}")
    assert (result.returncode, "TypeError" in result.stderr) == (70, True)
