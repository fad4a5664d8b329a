import subprocess
import sys

import pytest

from cpmind import Game, Score, parse_board

ROWS = ("--clue", "1122 1A0B", "--clue", "1344 0A1B")


def test_json_has_the_guess_and_its_guarantee(cli):
    answer = cli("suggest", *ROWS, "--clue", "3526 1A2B", "--rule", "minimax", "--json").json
    assert answer["guess"] == list("1462")  # as in Knuth's own example
    assert (answer["status"], answer["is_candidate"], answer["guarantee"]) == ("found", False, 2)
    assert (answer["ending"], answer["static"], answer["candidates"]) == ("certain", False, 7)
    assert [part["candidates"] for part in answer["parts"]] == [1] * 7


def test_the_default_points_to_optimal_unless_its_guarantee_is_the_least(cli):
    assert "try --rule optimal" in cli("suggest", *ROWS, "--lies", 1).out
    assert "No strategy guarantees fewer" in cli("suggest", "--lies", 1).out
    answer = cli("suggest", *ROWS, "--lies", 1, "--rule", "optimal", "--json").json
    assert (answer["guarantee"], answer["optimal"], answer["proof"]) == (5, True, "certificate")


def test_candidates_only(cli):
    rows = (*ROWS, "--clue", "3526 1A2B")
    answer = cli("suggest", *rows, "--rule", "minimax", "--candidates-only", "--json").json
    assert parse_board("\n".join(rows[1::2])).is_consistent(answer["guess"])
    assert (answer["is_candidate"], answer["guarantee"]) == (True, 3)


def test_text_says_what_was_assumed_and_why_the_guess_is_good(cli):
    status, out, _ = cli("suggest", *ROWS)
    assert status == 0
    assert "Assuming no wrong row in the whole game; --lies 1 would allow 444 more codes." in out
    assert "It can win: it is one of 44 candidates." in out
    assert "At most 3 more guesses" in out
    assert "It cuts the candidates into 13 parts, the largest of 8:" in out


def test_a_certificate_plays_in_the_users_own_symbols(cli):
    colours = ["red", "green", "blue", "yellow", "white", "black"]
    answer = cli("suggest", "--symbols", ",".join(colours), "--lies", 1, "--json").json
    assert set(answer["guess"]) <= set(colours)
    assert (answer["rule"], answer["guarantee"], answer["proof"]) == ("certified", 7, "certificate")


@pytest.mark.parametrize("board", [(), ("--clue", "1234 0A1B")])
def test_a_certificate_says_what_the_board_leaves_open(cli, board):
    named = ("--certificate", "ab-4-10-lies-0-certain-at-most-7")
    answer = cli("suggest", *board, *named, "--json").json
    assert Game(**answer["game"]) == Game(symbols="0123456789", repeats=False)
    assert answer["guarantee"] == (6 if board else 7)


def test_a_solved_board(cli):
    status, out, _ = cli("suggest", *ROWS, "--clue", f"3632 {Score(4, 0)}")
    assert (status, "Solved: the secret is 3632" in out) == (0, True)


def test_no_code_points_to_explain(cli):
    status, out, _ = cli("suggest", *ROWS, "--clue", "1122 0A0B", "--lies", 0)
    assert (status, "cpmind explain" in out) == (1, True)


def test_the_time_limit(cli):
    result = cli("suggest", *ROWS, "--time-limit", 0, "--json")
    assert (result.status, result.json["status"], result.json["guess"]) == (3, "unknown", None)
    assert result.json["reason"] == "the time limit was reached"


@pytest.mark.parametrize(
    "options",
    [
        ("--rule", "minimax", "--engine", "sat"),
        ("--rule", "certified", "--candidates-only"),
        ("--rule", "certified", "--colors", "7"),
        ("--certificate", "no/such.cert"),
        ("--certificate", "mm-4-6-lies-0-certain-more-than-4"),
    ],
)
def test_options_that_make_no_sense(cli, options):
    result = cli("suggest", *ROWS, *options, "--json")
    assert (result.status, result.json["status"]) == (2, "error")


def test_a_classic_board_loads_no_solver_and_no_compiler():
    script = (
        "import sys; from cpmind.cli.main import run;"
        f"assert run(['suggest', *{ROWS}, '--lies', '2']) == 0;"
        "assert not {'numba', 'ortools', 'pysat'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_a_board_that_no_lies_explain_names_the_rule_to_blame(cli):
    result = cli("suggest", "--colors", 3, "--clue", "12 1A0B", "--min-lies", 2)
    assert (result.status, "the least number of lies" in result.out) == (1, True)


def test_a_certificate_of_a_board_does_not_drop_a_fixed_symbol(cli, tmp_path):
    path, board = tmp_path / "a.cert", ("--colors", 3, "--clue", "12 1A0B")
    cli("exists", *board, "--depth", 3, "--engine", "sat", "--certificate", path)
    answer = cli("suggest", "--certificate", path, "--fix", "1=1", "--forbid", "2=2", "--json")
    assert (answer.status, answer.json["candidates"]) == (0, 2)


def test_wide_columns_stay_apart(cli):
    out = cli("suggest", "--pegs", 6, "--colors", 10, "--lies", 1).out
    rows = [line.split() for line in out.splitlines() if line.endswith("1,000,000")]
    assert len(rows) > 20 and all(len(row) == 3 for row in rows)


def test_a_guarantee_names_what_it_rests_on(cli):
    assert "), if no row of the whole game is wrong" in cli("suggest", "--clue", "1122 1A0B").out
    board = ["--pegs", 1, "--colors", 2, "--lies", 1, "--min-lies", 1, "--clue", "1 1A0B"]
    assert "--min-lies-rows 1" in cli("suggest", *board).out
    assert cli("suggest", *board, "--clue", "2 1A0B", "--min-lies-rows", 1, "--json").json["solved"]


@pytest.mark.parametrize(("pegs", "false"), [(10, 3), (7, 3), (12, 0)])
def test_the_default_rule_ranks_less_where_answers_are_many(cli, pegs, false):
    game = ["--feedback", "marks", "--pegs", pegs, "--colors", 3, "--false-marks", false]
    assert cli("suggest", *game, "--time-limit", 30, "--json").json["rule"] == "sample"


def test_a_search_is_advised_only_where_it_is_within_reach(cli):
    assert "--rule optimal" in cli("suggest", "--clue", "1122 1A0B", "--lies", 1).out
    assert "--rule optimal" not in cli("suggest", "--pegs", 5, "--colors", 10).out
