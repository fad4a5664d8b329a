import re
import signal
import subprocess
import sys
import time

import pytest

import cpmind

GAME = ("--pegs", 2, "--colors", 3, "--lies", 1)  # takes 6


def test_mastermind_is_closed_with_two_certificates(cli, tmp_path):
    result = cli("bounds", "--certificates", tmp_path, "--json")
    expected = {"status": "ok", "lower": 5, "upper": 5, "ending": "certain", "static": False}
    expected |= {"lower_evidence": "certificate", "upper_evidence": "certificate"}
    assert result.status == 0
    assert expected.items() <= result.json.items()
    verdicts = [cli("verify", path, "--json").json for path in result.json["certificates"]]
    assert [(each["valid"], each["claim"], each["depth"]) for each in verdicts] == [
        (True, "more-than", 4),
        (True, "at-most", 5),
    ]


def test_each_bound_says_what_stands_behind_it(cli, tmp_path):
    lines = cli("bounds", *GAME, "--engine", "sat", "--certificates", tmp_path).out.splitlines()
    assert lines[0] == "MM(2,3) with 1 lie, ending certain: exactly 6 guesses"
    assert lines[1].startswith("Lower bound 6: unchecked")
    assert lines[2].startswith("Upper bound 6: a certificate")
    assert lines[4].startswith("No certificate was written for the lower bound")


def test_static_bounds_give_the_guesses(cli):
    answer = cli("bounds", *GAME, "--static", "--json").json
    assert (answer["ending"], answer["upper"], len(answer["guesses"])) == ("identify", 5, 5)


def test_a_time_limit_exits_3(cli):
    result = cli("bounds", *GAME, "--time-limit", 0, "--json")
    assert (result.status, result.json["status"], result.json["upper"]) == (3, "unknown", None)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_a_real_ctrl_c_gives_the_bounds_so_far(tmp_path):
    """The static value of this game is far out of reach, so the run is still going."""
    arguments = ["bounds", "--static", "--lies", "1", "--certificates", tmp_path]
    with subprocess.Popen(
        [sys.executable, "-m", "cpmind", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        try:
            while run.poll() is None and not any(tmp_path.glob("mm-*.cert")):
                time.sleep(0.05)
            run.send_signal(signal.SIGINT)
            out, err = run.communicate(timeout=120)
        finally:
            run.kill()
    assert (run.returncode, "Traceback" in err) == (130, False)
    assert "Lower bound" in out and "The bounds did not meet: interrupted." in out
    # A scratch folder may be left, which the next write clears away.
    assert all(cpmind.verify(path).valid for path in tmp_path.iterdir() if path.is_file())


def test_with_no_terminal_progress_is_logged_on_stderr(cli, monkeypatch):
    monkeypatch.setattr("cpmind.cli.output.FIRST_LOG", 0)
    monkeypatch.setattr("cpmind.cli.output._LONGEST_SILENCE", 0)  # so that no report is skipped
    result = cli("bounds", *GAME, "--engine", "search", "--json")
    assert result.json["upper"] == 6
    assert re.search(r"s: .*; trying \d+: .* positions a second, \d+% done", result.err)


def test_a_board_is_shown_with_what_was_assumed_of_it(cli):
    rows = ("--colors", 3, "--clue", "11 0A0B", "--clue", "11 1A0B")
    answer = cli("bounds", *rows, "--json").json
    assert (answer["game"]["lies"], answer["rows"], answer["candidates"]) == (1, 2, 8)
    assert "lies" in answer["assumed"]
    out = cli("bounds", *rows).out
    assert "Assumed: 1 lie in the whole game" in out
    assert f"after 2 rows: exactly {answer['upper']} more guesses" in out


def test_a_board_that_no_code_fits_exits_as_it_does_in_suggest(cli):
    rows = ("--colors", 3, "--clue", "11 0A0B", "--clue", "11 1A0B", "--lies", 0)
    for command in (("bounds",), ("exists", "--depth", 3)):
        assert "No code fits this board with no lies" in cli(*command, *rows).out
        result = cli(*command, *rows, "--json")
        assert (result.status, result.json["status"]) == (1, "none")
        assert result.json.get("upper") is None
