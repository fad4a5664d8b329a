import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.codes.boards import ENGINES, endless_board

MIS_SCORED = Path(__file__).parents[2] / "examples" / "mis-scored.txt"
COMMAND = [sys.executable, "-u", "-m", "cpmind", "solve"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
every_engine = pytest.mark.parametrize("engine", ENGINES)


def hard_options(engine):
    board = endless_board(engine)
    clues = [f"--clue={board.game.text(clue.guess)} {clue.score}" for clue in board.clues]
    colors = len(board.game.symbols)
    return [*clues, f"--colors={colors}", "--lies=2", "--count", f"--engine={engine}"]


def test_it_says_what_it_assumed_and_what_one_more_lie_allows(cli):
    status, out, _ = cli("solve", MIS_SCORED)
    assert status == 0
    assert "3632  if row 3 is wrong" in out
    assert "Exactly one code fits with at most 1 wrong row" in out
    assert "the fewest that explain the board; --lies 2 would allow 12 more codes" in out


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
    out = cli("solve", MIS_SCORED, "--lies", 0, *listing).out
    assert "No code fits every row" in out
    assert "It takes --lies 1 to explain the board." in out


def test_it_names_another_rule_and_does_not_switch_to_it(cli):
    out = cli("solve", "--clue=1342 3,1", "--clue=1234 0,4", "--clue=4321 4,0").out
    assert "4321  if row 1 is wrong" in out
    assert "the two numbers are swapped (--scores first=misplaced)" in out


def test_it_offers_no_further_lie_when_every_row_is_one(cli):
    out = cli("solve", "--clue=1234 3A1B").out
    assert "Assuming 1 wrong row, the fewest that explain the board.\n" in out


def test_limit_all_and_count(cli):
    row = ("solve", "--clue", "1122 1A0B")
    few = cli(*row, "--engine", "sat", "--limit", 3, "--json").json
    assert (len(few["codes"]), few["count"], few["more"]) == (3, None, True)
    assert "More than 10 codes fit" in cli(*row, "--engine", "sat").out
    assert cli(*row, "--engine", "sat", "--count", "--json").json["count"] == 256
    assert "256 codes fit every row; --all lists" in cli(*row).out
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


def test_unknown_says_what_is_missing(cli):
    out = cli("solve", MIS_SCORED, "--time-limit", 0).out
    assert "Unknown: the search stopped before it knew whether any code fits" in out


def test_ctrl_c_while_a_solver_loads(cli, monkeypatch):
    def load(*arguments):
        raise ImportError("initialization failed") from KeyboardInterrupt()

    monkeypatch.setattr("cpmind.codes.cpsat.CpSatEngine", load)
    result = cli("solve", MIS_SCORED, "--engine", "cpsat")
    assert (result.status, result.err) == (130, "interrupted\n")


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
            assert run.wait(timeout=30) == 141
            assert all(re.match(r"\d+ s: ", line) for line in run.stderr)  # progress alone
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


@pytest.mark.parametrize("every", [(), ("--all",)])
def test_likely_and_trace(cli, every):
    board = "solve", "--pegs=2", "--colors=2", "--lies=1", "--clue=11 2A0B", "--clue=12 1A0B"
    answer = cli(*board, *every, "--likely", "--trace", "--json").json
    assert [("".join(it["code"]), it["slip"]) for it in answer["codes"]] == [("11", 0), ("22", 2)]
    assert answer["trace"] == [4, 2]
    out = cli(*board, *every, "--likely", "--trace").out
    assert "22  if row 1 is wrong, by 2 key pegs" in out
    assert "  1  4  11  2A0B\n  2  2  12  1A0B\n" in out
    plain = cli(*board, *every, "--json").json
    assert "trace" not in plain and "slip" not in plain["codes"][0]
