import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.consistent.boards import ENGINES, hard_board

MIS_SCORED = Path(__file__).parents[2] / "examples" / "mis-scored.txt"
COMMAND = [sys.executable, "-u", "-m", "cpmind", "solve"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
every_engine = pytest.mark.parametrize("engine", ENGINES)


def hard_options(engine):
    board = hard_board(11 if engine == "enum" else 30)
    clues = [f"--clue={board.game.text(clue.guess)} {clue.score}" for clue in board.clues]
    return [*clues, f"--colors={board.game.pegs}", "--lies=2", "--count", f"--engine={engine}"]


def test_it_says_what_it_assumed_and_what_one_more_lie_allows(cli):
    status, out, _ = cli("solve", MIS_SCORED)
    assert status == 0
    assert "3632  if row 3 is wrong" in out
    assert "Exactly one code fits with at most 1 wrong row" in out
    assert "the fewest that explain the board; with --lies 2, 12 more codes" in out


@every_engine
@pytest.mark.parametrize("listing", [[], ["--all"]])
def test_json(cli, engine, listing):
    answer = cli("solve", MIS_SCORED, "--engine", engine, "--json", *listing).json
    assert (answer["status"], answer["engine"], answer["count"]) == ("found", engine, 1)
    assert (answer["game"]["lies"], "lies" in answer["assumed"]) == (1, True)
    assert answer["codes"] == [{"code": list("3632"), "wrong_rows": [3]}]


@pytest.mark.parametrize("listing", [[], ["--all"]])
def test_none_exits_1(cli, listing):
    result = cli("solve", MIS_SCORED, "--lies", 0, "--json", *listing)
    assert (result.status, result.json["status"]) == (1, "none")
    assert (result.json["count"], result.json["codes"]) == (0, [])
    assert "No code fits" in cli("solve", MIS_SCORED, "--lies", 0, *listing).out


def test_limit_all_and_count(cli):
    row = ("solve", "--clue", "1122 1A0B")
    few = cli(*row, "--engine", "sat", "--limit", 3, "--json").json
    assert (len(few["codes"]), few["count"], few["more"]) == (3, None, True)
    assert "At least 11 codes fit" in cli(*row, "--engine", "sat").out
    assert cli(*row, "--engine", "sat", "--count", "--json").json["count"] == 256
    assert "256 codes fit with no wrong row; --all lists" in cli(*row).out
    assert len(cli(*row, "--all", "--json").json["codes"]) == 256
    assert cli(*row, "--all", "--limit", 3).status == 2


def test_side_constraints(cli):
    answer = cli("solve", MIS_SCORED, "--trust", 3, "--forbid", "1=3", "--json").json
    assert answer["game"]["lies"] == 2
    assert all(3 not in each["wrong_rows"] and each["code"][0] != "3" for each in answer["codes"])
    clash = cli("solve", MIS_SCORED, "--trust", 2, "--trust", 3)
    assert clash.status == 1
    assert "however many rows are wrong" in clash.out


@pytest.mark.parametrize("listing", [[], ["--all"]])
def test_a_time_limit_exits_3(cli, listing):
    result = cli("solve", *hard_options("sat"), "--time-limit", 0.1, "--json", *listing)
    assert (result.status, result.json["status"], result.json["count"]) == (3, "unknown", None)


@every_engine
def test_ctrl_c_stops_each_engine_with_no_traceback(engine):
    def take_sigint():  # a shell starts background jobs with it ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [*COMMAND, *hard_options(engine)], preexec_fn=take_sigint, **PIPES
    ) as run:
        try:
            run.stdout.readline()
            time.sleep(1.2 if engine == "cpsat" else 0.4)
            run.send_signal(signal.SIGINT)
            _, err = run.communicate(timeout=30)
        finally:
            run.kill()
    assert (run.returncode, err) == (130, "interrupted\n")


@every_engine
def test_all_streams_and_a_closed_pipe_is_quiet(engine):
    options = ["--clue=0123456789 1A5B", "--all", f"--engine={engine}"]
    with subprocess.Popen([*COMMAND, *options], **PIPES) as run:
        try:
            lines = [run.stdout.readline() for _ in range(30)]
            run.stdout.close()
            assert (run.wait(timeout=30), run.stderr.read()) == (141, "")
        finally:
            run.kill()
    assert len(lines[-1].strip()) == 10


@pytest.mark.parametrize("command", ["solve", "explain"])
def test_a_classic_board_loads_no_solver(command):
    script = (
        "import sys; from cpmind.cli.main import run; run(sys.argv[1:]);"
        "print({'ortools', 'pysat', 'pysolvers', 'numba'} & set(sys.modules))"
    )
    result = subprocess.run([sys.executable, "-c", script, command, MIS_SCORED], **PIPES)
    assert "3632" in result.stdout
    assert result.stdout.endswith("set()\n")
